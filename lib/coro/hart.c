// Sets a hart up, and idles it while it has no task to run.
#include "scheduler.h"

#ifdef CORO_ONE_HART
// A function of its own, so that the trap's address names the cause.
RARE static _Noreturn void coro_built_for_hart_0_only(void)
{
    __builtin_trap();
}
#endif

// Notes and no errors, since many toolchains assume units that the program never uses.
#ifdef __riscv_flen
#pragma message "lib/coro saves no floating-point registers, so tasks must not use the FPU"
#endif
#ifdef __riscv_vector
#pragma message "lib/coro saves no vector registers, which compilers use unasked; leave V out"
#endif

RARE void coro_hart_init(struct coro_hart *hart, unsigned number, unsigned long slice)
{
#ifdef CORO_ONE_HART
    // Two harts that arrive at once may both find the list empty, but only one of them is number 0.
    if (number != 0 || coro_shared.harts != NULL)
        coro_built_for_hart_0_only();
#endif
    hart->current = &hart->idle;
    hart->lock = &coro_shared.lock;
    for (int level = ORDINARY; level <= URGENT + CORO_TOP_PRIORITY; level++)
        hart->rings[level].hart = hart;
    hart->top = &hart->rings[IDLE];
    hart->top->first = &hart->idle;
    hart->slice_end = hart->wake_at = CORO_FOREVER;
    hart->errands_end = &hart->errands;
    hart->slice = slice;
    hart->bit = 1ul << number;
    // An open section keeps the idle loop from being preempted, and FINISHED keeps ids from it.
    hart->idle.sections = 1;
    hart->idle.flags = FINISHED;
    hart->idle.home = &coro_shared.nowhere;
    port_set_hart(hart);

    take_lock();
    hart->next = coro_shared.harts;
    coro_shared.harts = hart;
    drop_lock();
}

void coro_set_slice(struct coro_hart *hart, unsigned long slice)
{
    hart->slice = slice;
}

// Starts or stops the hart's ticks, and its count of busy time. Subtracting the time at each start
// and adding it at each stop sums up the busy stretches.
RARE static void set_busy(struct coro_hart *hart, bool busy)
{
    take_lock();
    coro_time now = coro_board_now();
    hart->busy_time += busy ? -now : now;
    hart->busy = busy;
    drop_lock();

    hart->sampled_at = now;
    hart->slice_end = busy ? now + hart->slice : CORO_FOREVER;
    hart->urgent_lead = 0;
    hart->ordinary_slice = false;
    set_alarm(hart);
}

// Interrupts are off from the look at the rings to the wait, so one that comes in between is still
// pending, and ends the wait at once.
RARE void coro_run(void)
{
    struct coro_hart *hart = port_hart();
    coro_board_set_alarm(CORO_FOREVER);
    for (;;) {
        struct coro *next;
        while ((next = coro_choose()) == &hart->idle) {
            coro_board_idle();
            port_interrupts_restore(PORT_INTERRUPTS_ON);
            port_interrupts_off();
        }
        set_busy(hart, true);
        switch_to(&hart->idle, next);
        set_busy(hart, false);
    }
}
