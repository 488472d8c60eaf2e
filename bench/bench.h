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

// Defines `uint32_t name(void)`, which counts a loop of a statement over i from 0 to count - 1.
#define BENCH_LOOP(name, count, ...)                     \
    __attribute__((noinline)) static uint32_t name(void) \
    {                                                    \
        uint32_t start = bench_instructions();           \
        for (int i = 0; i < (count); i++)                \
            __VA_ARGS__;                                 \
        return bench_instructions() - start;             \
    }

// Prints a row whose figure is total / count.
void bench_report(const char *row, uint64_t total, uint32_t count);

#endif
