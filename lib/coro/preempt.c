// What a task does when the trampoline interrupts it, and how it puts that off.
#include "scheduler.h"

enum { DEFERRED_INTERRUPT = 1 << 0, DEFERRED_TICK = 1 << 1 };

// The canary holds its own address.
INLINE bool overflowed(const struct coro *task)
{
    uintptr_t limit = (uintptr_t)task->canary;
    return *task->canary != limit || port_stack_pointer() < limit;
}

// Wakes sleepers and runs errands, in that order, as a wake can leave an errand here. Handing
// `now` back spares the tick's fast path a saved register.
OUT_OF_LINE static coro_time gather_ready(coro_time now)
{
    struct coro_hart *hart = port_hart();
    port_acquire(port_lock());
    struct coro *first;
    while ((first = coro_sleepers_first(hart)) != NULL && first->deadline <= now) {
        bool sleeping = first->queue == NULL && !(first->flags & RESUMABLE);
        coro_unblock(first, sleeping ? CORO_OK : CORO_TIMEOUT);
    }
    hart->wake_at = first != NULL ? first->deadline : CORO_FOREVER;
    coro_run_errands(hart);
    hart->to_signal &= ~hart->bit; // this hart is about to choose anyway
    coro_unlock(0, CORO_OK);
    return now;
}

INLINE void count_preemption(struct coro_hart *hart, struct coro *task)
{
    task->preemptions++;
    hart->preemptions++;
}

// The running task has been detached, moved, or put in the other class.
RARE static void go_home(struct coro *self)
{
    struct coro_hart *hart = port_hart();
    port_acquire(port_lock());
    ring_leave(self);
    coro_settle(self);
    struct coro *next = coro_successor(self);
    if (next != self)
        count_preemption(hart, self);
    coro_send_signals(hart);
    coro_port_switch_unlock(self, next);
}

RARE static void call_injected(struct coro *self)
{
    port_acquire(port_lock());
    void (*function)(void) = self->injected;
    self->injected = NULL;
    coro_unlock(PORT_INTERRUPTS_ON, CORO_OK);
    function();
    port_interrupts_off();
}

// Who runs now. Without a tick an urgent task only borrows the turn, and does not end it.
OUT_OF_LINE static struct coro *choose_among_classes(struct coro *self, bool tick)
{
    struct coro_hart *hart = port_hart();
    if (tick) {
        bool urgent = self->ring == &hart->rings[URGENT];
        hart->urgent_ticks =
            urgent && hart->urgent_ticks < MOST_URGENT_TICKS ? hart->urgent_ticks + 1 : 0;
    }
    self->ring->first = tick ? self->next : self;
    return choose(hart);
}

// The task comes back with interrupts still off, so no trampoline frame is piled on this one.
INLINE void give_way(struct coro *self, struct coro *next)
{
    self->interrupts = 0;
    if (UNLIKELY(PEEK(self->home) != self->ring)) {
        go_home(self);
    } else if (LIKELY(next != self)) {
        count_preemption(port_hart(), self);
        coro_port_switch(self, next);
    }
    self->interrupts = PORT_INTERRUPTS_ON;
}

void coro_preempt(coro_time now)
{
    struct coro_hart *hart = port_hart();
    if (UNLIKELY(now >= hart->wake_at || PEEK(hart->errands) != NULL)) {
        now = gather_ready(now);
        hart = port_hart();
    }
    struct coro *self = hart->current, *next;
    charge(hart, self, now);
    bool tick = now >= hart->slice_end;
    if (LIKELY(tick))
        hart->slice_end = now + hart->slice;

    if (UNLIKELY(self->sections != 0)) {
        self->deferred |= tick ? DEFERRED_TICK : DEFERRED_INTERRUPT;
        set_alarm(hart);
        return;
    }
    if (LIKELY(tick && hart->rings[URGENT].first == NULL)) {
        hart->urgent_ticks = 0;
        next = self->next; // a plain yield
    } else {
        next = choose_among_classes(self, tick);
        hart = port_hart();
    }
    set_alarm(hart);
    if (UNLIKELY(overflowed(self)))
        coro_board_overflow();
    give_way(self, next);
    if (UNLIKELY(PEEK(self->injected) != NULL))
        call_injected(self);
}

// The fence holds the section's accesses inside it, as this hart's interrupts see them.
unsigned coro_preempt_disable(void)
{
    unsigned open = port_current()->sections++;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return open;
}

// With interrupts off, what was deferred is left to the next tick.
enum coro_result coro_preempt_enable(void)
{
    struct coro *self = port_current();
    if (self->sections == 0)
        return CORO_MISUSE;
    port_interrupts interrupts = port_interrupts_off();
    if (--self->sections == 0 && self->deferred != 0 && interrupts) {
        if (self->deferred & DEFERRED_TICK)
            port_hart()->slice_end = 0;
        self->deferred = 0;
        coro_preempt(coro_board_now());
    }
    port_interrupts_restore(interrupts);
    return CORO_OK;
}
