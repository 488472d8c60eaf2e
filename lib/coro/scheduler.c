// Keeps each task in the ring where it belongs, and runs a hart's rings.
#include "scheduler.h"

struct coro_shared coro_shared;

RARE void coro_send_signals(struct coro_hart *hart)
{
    unsigned long harts = hart->to_signal;
    hart->to_signal = 0;
    if (harts != 0)
        coro_board_signal(harts);
}

RARE static enum coro_result signal_and_restore(port_interrupts interrupts, enum coro_result result)
{
    coro_send_signals(port_hart());
    port_interrupts_restore(interrupts);
    return result;
}

// Signals wait until here because they are slow, and their receivers want the lock at once.
OUT_OF_LINE enum coro_result coro_unlock(port_interrupts interrupts, enum coro_result result)
{
    port_release(port_lock());
    if (port_hart()->to_signal != 0)
        return signal_and_restore(interrupts, result);
    port_interrupts_restore(interrupts);
    return result;
}

// A hart with errands has been signalled already, and will run them all.
static void post(struct coro_hart *hart, struct coro *task)
{
    if (hart->errands == NULL)
        port_hart()->to_signal |= hart->bit;
    task->flags |= POSTED;
    task->next_errand = NULL;
    PUBLISH(*hart->errands_end, task);
    hart->errands_end = &task->next_errand;
}

static void link_at_home(struct coro_hart *hart, struct coro *task)
{
    struct coro *running = hart->current;
    if (running->ring == task->home) {
        ring_join(running, task);
        return;
    }
    task->ring = task->home;
    circle_append(&task->home->first, task);
    if (task->urgent && running->ring != NULL)
        hart->to_signal |= hart->bit;
}

static void unlink_ready(struct coro *task)
{
    struct coro *next = circle_remove(task);
    if (task->ring->first == task)
        task->ring->first = next;
    task->ring = NULL;
}

void coro_settle(struct coro *task)
{
    struct coro_hart *here = port_hart();
    if (task->flags & (POSTED | WAITING | FINISHED))
        return;
    if (task->ring != NULL && task->ring->hart == here && task != here->current) {
        if (task->ring == task->home)
            return;
        unlink_ready(task);
    }
    struct coro_hart *owner = (task->ring != NULL ? task->ring : task->home)->hart;
    if (owner == here && task->ring == NULL)
        link_at_home(here, task);
    else if (owner != NULL)
        post(owner, task);
}

// The running task is left for coro_preempt(), which alone can stop it.
void coro_run_errands(struct coro_hart *hart)
{
    struct coro *task = hart->errands;
    hart->errands = NULL;
    hart->errands_end = &hart->errands;
    while (task != NULL) {
        struct coro *next = task->next_errand;
        task->flags &= (uint8_t)~POSTED;
        if (task != hart->current)
            coro_settle(task);
        task = next;
    }
}

OUT_OF_LINE struct coro *coro_successor(struct coro *task)
{
    struct coro_hart *hart = port_hart();
    struct coro *next = choose(hart);
    if (next == &hart->idle)
        charge(hart, task, coro_board_now());
    return next;
}

// The running task is the head of its ring, so moving on to the next puts it at the back.
void coro_yield(void)
{
    if (UNLIKELY(!port_interrupts_off()))
        return;
    struct coro *self = port_current();
    self->yields++;
    coro_port_switch(self, self->next);
}

RARE void coro_hart_init(struct coro_hart *hart, unsigned number, unsigned long slice)
{
    hart->current = &hart->idle;
    hart->lock = &coro_shared.lock;
    hart->rings[ORDINARY].hart = hart->rings[URGENT].hart = hart;
    hart->slice_end = hart->wake_at = hart->busy_since = CORO_FOREVER;
    hart->errands_end = &hart->errands;
    hart->slice = slice;
    hart->bit = 1ul << number;
    // The idle loop stands in for a task that is never preempted, and that no id reaches.
    hart->idle.sections = 1;
    hart->idle.flags = FINISHED;
    hart->idle.home = &coro_shared.nowhere;
    port_set_hart(hart);

    port_interrupts interrupts = lock();
    hart->next = coro_shared.harts;
    coro_shared.harts = hart;
    coro_unlock(interrupts, CORO_OK);
}

void coro_set_slice(struct coro_hart *hart, unsigned long slice)
{
    hart->slice = slice;
}

// Starts or stops the hart's ticks, and its count of busy time.
RARE static void set_busy(struct coro_hart *hart, bool busy)
{
    port_acquire(port_lock());
    coro_time now = coro_board_now();
    if (hart->busy_since != CORO_FOREVER)
        hart->busy_time += now - hart->busy_since;
    hart->busy_since = busy ? now : CORO_FOREVER;
    port_release(port_lock());

    hart->sampled_at = now;
    hart->slice_end = busy ? now + hart->slice : CORO_FOREVER;
    hart->urgent_ticks = 0;
    set_alarm(hart);
}

// Interrupts are off from the look at the rings to the wait, so one that comes in between is still
// pending, and ends the wait at once.
RARE void coro_run(void)
{
    struct coro_hart *hart = port_hart();
    for (;;) {
        set_busy(hart, false);
        while (choose(hart) == &hart->idle) {
            coro_board_idle();
            port_interrupts_restore(PORT_INTERRUPTS_ON);
            port_interrupts_off();
        }
        set_busy(hart, true);
        coro_port_switch(&hart->idle, choose(hart));
    }
}
