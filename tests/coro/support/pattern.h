// Holds a pattern in the registers, to show that nothing else changes them.
#ifndef TESTS_CORO_PATTERN_H
#define TESTS_CORO_PATTERN_H

#include <stdbool.h>
#include <stdint.h>

// Puts a different full-width value, made from `seed`, in every register but sp, gp and tp, turns
// interrupts on, and compares them all `rounds` times. Returns whether they stayed the same.
bool pattern_hold(uintptr_t seed, unsigned long rounds);

// The same for the callee-saved registers, across one call.
bool pattern_call(uintptr_t seed, void (*function)(void));

// Runs PATTERN_NOPS two-byte instructions, which start at its own address.
enum { PATTERN_NOPS = 32 };
void pattern_nops(void);

// Takes `count` instructions more than it does for 0.
void pattern_delay(unsigned long count);

#endif
