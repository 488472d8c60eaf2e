// Lets a benchmark type at the real console, with no serial line between them.
#ifndef BENCH_PROMPT_H
#define BENCH_PROMPT_H

// As in any application on the HiFive1, the pool gives up some RAM for a task's stack.
#if __riscv_xlen == 32
#define CAPACITY_ARENA 6912
#endif

#include "console/console.h"

// Opens the console with an empty pool. Each call below ends the benchmark if its text fails.
void prompt_open(void);
// The same, with one more part.
void prompt_open_with(const struct console_part *extra);

// Carries out one line, which is written as for printf.
void prompt_type(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Carries out a text of any length, with the limits of console_define().
void prompt_define(const char *text);

// The instructions that an expression takes once it is compiled. It must give exactly `answer`.
uint32_t prompt_count(const char *expression, const char *answer);

// Switches machine code on, and runs the expression twice so that it is hot.
void prompt_compile(const char *expression, const char *answer);

#endif
