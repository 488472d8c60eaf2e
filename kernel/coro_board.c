// Gives the scheduler what it asks of a board: a clock, an alarm, signals and an idle wait.
#include "board.h"
#include "boot/platform.h"
#include "drivers/csr.h"
#include "drivers/timer.h"
#include "kernel/hart.h"
#include "kernel/private.h"

enum { SOFTWARE_PENDING = 1 << IRQ_SOFTWARE };

// A hart balances at the first interrupt that comes 20 ms or more after it last did.
#define BALANCE_PERIOD ((coro_time)BOARD_TIMER_HZ / 50)

// The tick's path spares itself the calls where it can.
static inline coro_time read_clock(void)
{
#if MODE_SUPERVISOR
    return csr_read(time);
#else
    return timer_now();
#endif
}

coro_time coro_board_now(void)
{
    return read_clock();
}

// A busy hart is also interrupted for the load sample. An idle one must not be, but for a watchdog.
void coro_board_set_alarm(coro_time deadline)
{
    KERNEL_CHECK(!interrupts_are_on());
    struct hart *hart = this_hart();
    if (deadline > hart->sample_at) {
        if (coro_is_busy(&hart->scheduler))
            deadline = hart->sample_at;
        else if (deadline > watchdog_alarm.due)
            deadline = watchdog_alarm.due;
    }
#if MODE_SUPERVISOR
    if (__builtin_expect(hart->has_sstc, true)) {
        csr_write(stimecmp, deadline);
        return;
    }
    platform_set_alarm(deadline);
#else
    timer_set_alarm(deadline);
#endif
}

// Bit 0 stands for the board's first hart.
void coro_board_signal(unsigned long harts)
{
#if MODE_SUPERVISOR
    unsigned long self = 1ul << (hart_self() - BOARD_FIRST_HART);
    if (harts & self)
        csr_set(CSR_IP, SOFTWARE_PENDING);
    harts &= ~self;
#endif
    for (unsigned id = BOARD_FIRST_HART; harts != 0; id++, harts >>= 1) {
        if (harts & 1)
            platform_send_ipi(id);
    }
}

// The busy harts do the balancing, so that the idle ones can sleep until they are given a task.
static inline __attribute__((always_inline)) void do_chores(coro_time now)
{
    struct hart *hart = this_hart();
    if (now < hart->chores_at)
        return;
    if (now >= watchdog_alarm.due)
        watchdog_bite();
    if (now >= hart->sample_at)
        hart->sample_at = load_sample(now);
    hart->chores_at = hart->sample_at;
    heed_watchdog(hart);
    if (BOARD_HARTS > 1) {
        if (hart->chores_at > now + BALANCE_PERIOD)
            hart->chores_at = now + BALANCE_PERIOD;
        coro_balance();
    }
}

// Out of line, so that a plain tick saves no registers for it.
static __attribute__((noinline)) void more_than_a_tick(coro_time now)
{
    platform_clear_ipi();
    if (BOARD_HARTS > 1)
        fatal_check();
    if (BOARD_HARTS > 1 && !MODE_SUPERVISOR)
        pmp_catch_up();
    do_chores(now);
    coro_preempt(now);
}

void coro_board_interrupt(void)
{
    coro_time now = read_clock();
    if ((csr_read(CSR_IP) & SOFTWARE_PENDING) || now >= this_hart()->chores_at)
        more_than_a_tick(now);
    else
        coro_preempt(now);
}

// The handler of what woke the hart has not run yet, so the samples slept through see no work.
void coro_board_idle(void)
{
    __asm__ volatile("wfi" ::: "memory");
    atomic_fetch_add_explicit(&this_hart()->wakeups, 1, memory_order_relaxed);
    coro_time now = read_clock();
    if (now >= this_hart()->sample_at)
        load_catch_up(now);
    do_chores(now);
}
