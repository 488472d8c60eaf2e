// What a task does when the trampoline interrupts it, and how it puts that off.
#include "scheduler.h"

// The canary is the stack's lowest word. It holds its own address until something overwrites it.
INLINE void check_stack(const struct coro *task)
{
    uintptr_t limit = (uintptr_t)task->canary;
    if (UNLIKELY(*task->canary != limit || port_stack_pointer() < limit))
        coro_board_overflow();
}

// A sleep that reaches its deadline has succeeded, and any other wait has timed out.
INLINE void wake_sleepers(coro_time now)
{
    struct coro *first;
    while ((first = coro_sleepers_first(port_hart())) != NULL && first->deadline <= now)
        coro_abort_wait(first, first->flags & (QUEUED | RESUMABLE) ? CORO_TIMEOUT : CORO_OK);
    port_hart()->wake_at = first != NULL ? first->deadline : CORO_FOREVER;
}

// A tick also ends the turns of the tasks that the running one displaced. Otherwise a periodic task
// that happened to run at every tick would leave one of them on the hart for good.
INLINE void end_displaced_turns(struct coro_hart *hart, const struct coro_ring *running)
{
    for (struct coro_ring *ring = &hart->rings[ORDINARY]; ring < running; ring++) {
        struct coro *first = ring->first;
        if (first != NULL && first->displaced) {
            first->displaced = false;
            ring->first = first->next;
        }
    }
}

// Once urgent tasks are two slices ahead of their share, the coming slice goes to the ordinary
// ones, which cancels that lead. A lead of more than three slices can only have grown while no
// ordinary task was ready, so it is cut back.
INLINE void share_slice(struct coro_hart *hart)
{
    coro_time slice = hart->slice;
    hart->ordinary_slice = hart->urgent_lead >= 2 * slice;
    if (hart->urgent_lead > 3 * slice)
        hart->urgent_lead = 3 * slice;
}

// Any interrupt but a plain tick. Returns when the task runs again, with interrupts still off.
RARE static void preempt_in_general(struct coro *self, coro_time now)
{
    coro_charge(now);
    struct coro_hart *hart = port_hart();
    self->deferred |= DEFERRED_INTERRUPT;
    if (now >= hart->slice_end) {
        self->deferred |= DEFERRED_TICK;
        hart->slice_end = now + hart->slice;
        share_slice(hart);
        end_displaced_turns(hart, self->ring);
    }
    take_lock();
    wake_sleepers(now);
    coro_run_errands();
    forget_own_signal();
    coro_unlock(0, CORO_OK);
    set_alarm(port_hart()); // which can be slow, and so is done without the lock
    if (self->sections != 0)
        return;
    self->interrupts = 0;
    coro_reschedule(self);
    self->interrupts = PORT_INTERRUPTS_ON;
}

RARE static void call_injected(struct coro *self)
{
    take_lock();
    void (*function)(void) = self->injected;
    self->injected = NULL;
    unlock_quietly(PORT_INTERRUPTS_ON, CORO_OK);
    function();
    port_interrupts_off();
}

// Whether the interrupt is just a tick among ordinary tasks: no sleeper is due, no errand waits,
// and no higher level is ready or ahead of its share. Passing to the next task then needs no lock.
INLINE bool is_plain_tick(const struct coro_hart *hart, const struct coro *self, coro_time now)
{
    const struct coro_ring *ordinary = &hart->rings[ORDINARY];
    return now >= hart->slice_end && now < hart->wake_at && PEEK(hart->errands) == NULL &&
           hart->top == ordinary && PEEK(self->home) == ordinary && hart->urgent_lead == 0;
}

// A preempted task comes back with interrupts still off, or a second trampoline frame could be
// piled on the one that it is about to leave.
void coro_preempt(coro_time now)
{
    INVARIANT(!port_interrupts_are_on() && !port_holds(port_lock()));
    struct coro_hart *hart = port_hart();
    struct coro *self = port_current();
    bool preemptible = self->sections == 0;
    if (LIKELY(preemptible))
        check_stack(self);
    if (LIKELY(preemptible && is_plain_tick(hart, self, now))) {
        self->cpu_time += now - hart->sampled_at;
        hart->sampled_at = now;
        hart->slice_end = now + hart->slice;
        set_alarm(hart);
        struct coro *next = self->next;
        if (LIKELY(next != self)) {
            count_preemption(self);
            self->interrupts = 0;
            switch_to(self, next);
            self->interrupts = PORT_INTERRUPTS_ON;
        }
    } else {
        preempt_in_general(self, now);
    }
    if (UNLIKELY(PEEK(self->injected) != NULL) && self->sections == 0)
        call_injected(self);
}

// The fence holds the section's accesses inside it, as this hart's interrupts see them.
unsigned coro_preempt_disable(void)
{
    unsigned open = port_current()->sections++;
    INVARIANT(open < UINT16_MAX);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return open;
}

// A preemption that was put off happens here. If the caller has interrupts off it cannot, so the
// hart signals itself, and is preempted as soon as they are on again.
enum coro_result coro_preempt_enable(void)
{
    struct coro *self = port_current();
    if (self->sections == 0)
        return CORO_MISUSE;
    port_interrupts interrupts = port_interrupts_off();
    if (--self->sections == 0 && UNLIKELY(self->deferred != 0)) {
        if (self->deferred & DEFERRED_TICK)
            port_hart()->slice_end = 0; // so that the next task gets a whole slice
        if (interrupts) {
            self->deferred = 0;
            coro_preempt(coro_board_now());
        } else {
            coro_board_signal(port_hart()->bit);
        }
    }
    port_interrupts_restore(interrupts);
    return CORO_OK;
}
