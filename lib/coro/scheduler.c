// Decides which of a hart's ready tasks runs, and switches to it.
#include "scheduler.h"

struct coro_shared coro_shared;

OUT_OF_LINE struct coro *coro_choose(void)
{
    INVARIANT(!port_interrupts_are_on());
    struct coro_hart *hart = port_hart();
    struct coro_ring *ring = hart->top;
    struct coro *next;
    while ((next = ring->first) == NULL)
        ring--;
    hart->top = ring;
    if (UNLIKELY(hart->ordinary_slice) && ring == &hart->rings[URGENT] &&
        hart->rings[ORDINARY].first != NULL)
        next = hart->rings[ORDINARY].first;
    next->displaced = false;
    return next;
}

// The urgent tasks' share is twice the ordinary ones'. So their lead grows by the time that they
// run, and shrinks by twice the time that ordinary ones do. Strict priorities do not count.
OUT_OF_LINE void coro_charge(coro_time now)
{
    struct coro *task = port_current();
    const struct coro_ring *ring = task->home;
    struct coro_hart *hart = port_hart();
    INVARIANT(!port_interrupts_are_on() && now >= hart->sampled_at);
    coro_time elapsed = now - hart->sampled_at, lead = hart->urgent_lead;
    hart->sampled_at = now;
    task->cpu_time += elapsed;
    if (ring == &hart->rings[URGENT]) {
        hart->urgent_lead = lead + elapsed;
    } else if (lead != 0 && ring == &hart->rings[ORDINARY]) {
        hart->urgent_lead = lead = lead > 2 * elapsed ? lead - 2 * elapsed : 0;
        if (lead == 0)
            hart->ordinary_slice = false;
    }
}

// Time is charged whenever the hart changes level, so that each level's share is exact.
OUT_OF_LINE enum coro_result coro_switch_level(void)
{
    coro_charge(coro_board_now());
    struct coro *next = coro_choose();
    return switch_and_unlock(port_current(), next);
}

RARE void coro_send_signals(void)
{
    struct coro_hart *hart = port_hart();
    unsigned long harts = hart->to_signal;
    hart->to_signal = 0;
    if (harts != 0)
        coro_board_signal(harts);
}

// Making the task's successor the ring's first ends its turn. Otherwise it stays first, and so goes
// on when the higher levels are done. If its home has changed meanwhile, this is where it leaves.
RARE void coro_reschedule(struct coro *self)
{
    INVARIANT(!port_interrupts_are_on() && self == port_current());
    take_lock();
    bool turn_over = self->deferred & DEFERRED_TICK;
    self->deferred = 0;
    self->displaced = !turn_over;
    self->ring->first = turn_over ? self->next : self;
    if (self->home != self->ring) {
        ring_leave(self);
        coro_settle(self);
    }
    struct coro *next = coro_choose();
    if (next != self)
        count_preemption(self);
    forget_own_signal();
    coro_send_signals();
    switch_and_unlock(self, next);
}

RARE static enum coro_result signal_and_restore(port_interrupts interrupts, enum coro_result result)
{
    coro_send_signals();
    port_interrupts_restore(interrupts);
    return result;
}

// Signals are sent after the lock is dropped: sending is slow, and the first thing that a signalled
// hart does is take the lock.
OUT_OF_LINE enum coro_result coro_unlock(port_interrupts interrupts, enum coro_result result)
{
    INVARIANT(LOCKED());
    drop_lock();
    if (port_hart()->to_signal != 0)
        return signal_and_restore(interrupts, result);
    port_interrupts_restore(interrupts);
    return result;
}

// The running task counts as the first of its ring, so moving on to the next puts it at the back.
void coro_yield(void)
{
    if (UNLIKELY(!port_interrupts_off()))
        return;
    struct coro *self = port_current();
    if (UNLIKELY(self->deferred != 0)) {
        // A section has put a preemption off, and the yield lets it happen.
        self->deferred = DEFERRED_TICK;
        coro_reschedule(self);
        return;
    }
    self->yields++;
    switch_to(self, self->next);
}
