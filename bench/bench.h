// Counts retired instructions, which QEMU's -icount makes exact.
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include <stdint.h>

// The low word of the counter: subtract two readings less than 2^32 instructions apart.
static inline uint32_t bench_instructions(void)
{
    unsigned long count;
    __asm__ volatile("rdinstret %0" : "=r"(count) : : "memory");
    return (uint32_t)count;
}

// Prints a row whose figure is total / count.
void bench_report(const char *row, uint64_t total, uint32_t count);

#endif
