// Converts between the timer's counts and units of time.
#include "kernel/time.h"

#include "board.h"
#include "boot/platform.h"

coro_time time_now(void)
{
    return platform_time();
}

// value * to / from. The remainder is below 2^32, like `to`, so their product fits.
static uint64_t scale(uint64_t value, uint32_t from, uint32_t to, uint32_t rounding)
{
    uint64_t whole, part = (value % from * to + rounding) / from;
    if (__builtin_mul_overflow(value / from, to, &whole) ||
        __builtin_add_overflow(whole, part, &whole))
        return UINT64_MAX;
    return whole;
}

coro_time time_from(uint64_t amount, uint32_t unit)
{
    return scale(amount, unit, BOARD_TIMER_HZ, unit - 1);
}

uint64_t time_to(coro_time counts, uint32_t unit)
{
    return scale(counts, BOARD_TIMER_HZ, unit, 0);
}

coro_time time_after(uint64_t amount, uint32_t unit)
{
    coro_time deadline;
    if (__builtin_add_overflow(time_now(), time_from(amount, unit), &deadline))
        return CORO_FOREVER;
    return deadline;
}
