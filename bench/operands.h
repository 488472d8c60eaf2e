// Seeded operands for the benchmarks, and the check of each result against soft double's.
#ifndef BENCH_OPERANDS_H
#define BENCH_OPERANDS_H

#include "fxp.h"

// A row is the mean of SAMPLES calls. They are made BATCH at a time, to fit the HiFive1's RAM.
enum { SAMPLES = 1000, BATCH = 50 };

// Starts the sequence again, so that a row's operands do not depend on the rows before it.
void draw_restart(void);
uint32_t draw_below(uint32_t limit);

fxp draw_money(void); // two places, 0.01 to 99999.99
fxp draw_typed(void); // 1 to 7 digits and 0 to 4 places; a quarter are negative
fxp draw_long(void);  // the same with 9 to 18 digits
fxp draw_full(void);  // the quotient of two typed numbers, if it is rounded: 19 digits, marked

// 19 digits, marked, spread evenly from 0 to the limit.
fxp draw_full_below(uint32_t limit);

// The instructions of a BENCH_LOOP over a batch that does nothing.
uint32_t empty_loop(void);

double as_double(fxp x);

// Stops the benchmark unless the two agree to that many digits.
void check_result(const char *row, fxp ours, double theirs, int digits);

// Reports a row of SAMPLES calls as soft double's.
void report_double(const char *row, uint64_t total);

#endif
