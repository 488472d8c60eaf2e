// Prints the benchmarks' rows through semihosting.
#include "bench/bench.h"

#include "boot/semihost.h"

#include <stdio.h>

void bench_report(const char *row, uint64_t total, uint32_t count)
{
    uint64_t tenths = (total * 10 + count / 2) / count;
    char text[96];
    snprintf(text, sizeof text, "%s\t%lu.%u\n", row, (unsigned long)(tenths / 10),
             (unsigned)(tenths % 10));
    semihost_write(text);
}
