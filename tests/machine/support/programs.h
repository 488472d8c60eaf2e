// Writes seeded random programs for machine code to get wrong.
#ifndef TESTS_MACHINE_PROGRAMS_H
#define TESTS_MACHINE_PROGRAMS_H

#include <stdint.h>

enum { PROGRAM_BYTES = 900, LIST_LENGTH = 4 };

void programs_seed(uint32_t seed);
uint32_t programs_below(uint32_t limit);

// Each of these overwrites the text that any gave before.

// Defines g(a, b), h(l, a) and f(a, b, c). They use the variables u, w and port, the list v, and
// the C functions out(), tick(), peek32() and poke32().
const char *programs_definitions(void);
// Gives u, w, v, x, y and z their values. Some lie at the edges of what a register holds.
const char *programs_arguments(void);
// Calls f(x, y, z), or is a loop of its own.
const char *programs_line(void);

#endif
