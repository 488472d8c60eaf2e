// The functions that lib/coro asks of a program, empty, since a size probe is never run.
#ifndef BENCH_SIZE_CORO_BOARD_H
#define BENCH_SIZE_CORO_BOARD_H

#include "coro.h"

coro_time coro_board_now(void)
{
    return 0;
}

void coro_board_set_alarm(coro_time deadline)
{
    (void)deadline;
}

void coro_board_signal(unsigned long harts)
{
    (void)harts;
}

void coro_board_interrupt(void)
{
    coro_preempt(0);
}

void coro_board_idle(void)
{
}

void coro_board_overflow(void)
{
    coro_exit();
}

// Makes the linker keep a function.
#define KEEP(function) __asm__ volatile("" : : "r"(function))

// Setting up, preemption, and the task interface.
static inline void keep_tasks(void)
{
    KEEP(coro_hart_init);
    KEEP(coro_run);
    KEEP(coro_trap_entry);
    KEEP(coro_start);
    KEEP(coro_exit);
    KEEP(coro_join);
    KEEP(coro_self);
    KEEP(coro_yield);
    KEEP(coro_sleep);
    KEEP(coro_sleep_until);
    KEEP(coro_pause);
    KEEP(coro_resume);
    KEEP(coro_detach);
    KEEP(coro_attach);
    KEEP(coro_count);
}

#endif
