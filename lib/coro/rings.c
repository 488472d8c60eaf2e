// Keeps each task in the ring where it belongs, across harts.
#include "scheduler.h"

// Only the first errand needs a signal: the hart has not yet answered that, and will run them all.
INLINE void post_errand(struct coro_hart *hart, struct coro *task)
{
    INVARIANT(*hart->errands_end == NULL);
    if (hart->errands == NULL)
        port_hart()->to_signal |= hart->bit;
    task->flags |= POSTED;
    task->next_errand = NULL;
    PUBLISH(*hart->errands_end, task);
    hart->errands_end = &task->next_errand;
}

// Links a task at the back of its home, which is on this hart. Returns whether it outranks the
// running task. If that is in no ring, it is idle or leaving, and the hart will choose anyway.
INLINE bool link_at_home(struct coro *task)
{
    struct coro *running = port_current();
    struct coro_ring *home = task->home, *running_ring = running->ring;
    INVARIANT(task->ring == NULL && home->hart == port_hart());
    if (running_ring == home) {
        ring_join(running, task);
        return false;
    }
    task->ring = home;
    circle_append(&home->first, task);
    if (home > port_hart()->top)
        port_hart()->top = home;
    return running_ring != NULL && home > running_ring;
}

// A task that is POSTED or WAITING will be settled again when that ends. The running task cannot be
// unlinked from under itself, so even its own hart gets an errand, and with it an interrupt.
RARE void coro_settle(struct coro *task)
{
    INVARIANT(LOCKED());
    struct coro_hart *here = port_hart();
    struct coro_ring *ring = task->ring, *home = task->home;
    if (task->flags & (POSTED | WAITING | FINISHED))
        return;
    if (ring != NULL && ring->hart == here && task != port_current()) {
        if (ring == home)
            return;
        circle_remove(&ring->first, task);
        task->ring = ring = NULL;
    }
    struct coro_hart *owner = (ring != NULL ? ring : home)->hart;
    if (owner == here && ring == NULL) {
        if (link_at_home(task))
            here->to_signal |= here->bit;
    } else if (owner != NULL) {
        post_errand(owner, task);
    }
}

RARE static enum coro_result settle_and_unlock(struct coro *task, port_interrupts interrupts)
{
    coro_settle(task);
    return coro_unlock(interrupts, CORO_OK);
}

// If the task outranks the caller, the hart could signal itself and be preempted. For a strict
// priority it switches here, which costs much less. It still takes the signal if the caller cannot
// be preempted yet, or has an injected call waiting, which only a preemption makes.
OUT_OF_LINE enum coro_result coro_admit_and_unlock(struct coro *task, port_interrupts interrupts)
{
    INVARIANT(LOCKED());
    if (UNLIKELY((task->flags & POSTED) || task->home->hart != port_hart()))
        return settle_and_unlock(task, interrupts);
    if (!link_at_home(task))
        return unlock_quietly(interrupts, CORO_OK);
    struct coro *self = port_current();
    if (UNLIKELY(!interrupts || task->priority == 0 || self->sections != 0 ||
                 self->injected != NULL)) {
        port_hart()->to_signal = port_hart()->bit;
        return coro_unlock(interrupts, CORO_OK);
    }
    self->ring->first = self;
    self->displaced = true;
    self->outcome = CORO_OK;
    count_preemption(self);
    return coro_switch_level();
}

// The running task is left for coro_reschedule(), which alone can stop it.
RARE void coro_run_errands(void)
{
    INVARIANT(LOCKED());
    struct coro_hart *hart = port_hart();
    struct coro *task = hart->errands;
    hart->errands = NULL;
    hart->errands_end = &hart->errands;
    while (task != NULL) {
        INVARIANT(task->flags & POSTED);
        struct coro *next = task->next_errand;
        task->flags &= ~(unsigned)POSTED;
        if (task != port_current())
            coro_settle(task);
        task = next;
    }
}

RARE void coro_rehome(struct coro *task, struct coro_hart *hart)
{
    INVARIANT(LOCKED() && !(task->flags & FINISHED));
    bool runnable = !(task->flags & WAITING);
    struct coro_hart *old = task->home->hart;
    struct coro_ring *home = &coro_shared.nowhere;
    if (old != NULL)
        old->load -= runnable;
    else
        coro_shared.detached--;
    if (hart != NULL) {
        hart->load += runnable;
        home = ring_for(hart, task->priority, task->urgent);
    } else {
        coro_shared.detached++;
    }
    PUBLISH(task->home, home);
    coro_settle(task);
}
