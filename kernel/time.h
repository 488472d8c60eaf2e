// The clock, in counts of the board's timer since reset.
#ifndef KERNEL_TIME_H
#define KERNEL_TIME_H

#include "coro.h"

// Units for the conversions, as so many to the second.
enum { TIME_SECONDS = 1, TIME_MS = 1000, TIME_US = 1000000, TIME_NS = 1000000000 };

// All of these work in any context.
coro_time time_now(void);

// Nothing overflows on the way, and a result past 64 bits is UINT64_MAX, which is CORO_FOREVER.
// Counts are rounded up, so that a wait is not cut short; amounts are rounded down.
coro_time time_from(uint64_t amount, uint32_t unit);
uint64_t time_to(coro_time counts, uint32_t unit);

// The deadline that far from now, as in time_after(50, TIME_MS).
coro_time time_after(uint64_t amount, uint32_t unit);

#endif
