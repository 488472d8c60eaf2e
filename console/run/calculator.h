// The variables and functions that the user has made.
#ifndef CONSOLE_CALCULATOR_H
#define CONSOLE_CALCULATOR_H

#include "console/run/memory.h"

// False if the arena is too small.
bool calculator_create(void *arena, size_t size, const struct mathex_function *const *tables,
                       const struct mathex_host *host);

// Prints any error or warning. `parameters` may be NULL.
struct mathex_formula *calculator_compile(const char *parameters, const char *text);

// Prints the error of a text that did not compile, or else its warnings and notes.
void calculator_report(bool compiled, const struct mathex_diagnostic *diagnostic);

// Whether the name is that of a function which has no source.
bool calculator_is_built_in(const char *name);

// Whether the user has defined a function of that name.
bool calculator_is_defined(const char *name);

// Whether a function of that name is there at each boot, before anything is defined or patched.
bool calculator_has_at_boot(const char *name);

#endif
