// The pool of memory that the calculator and its calculations draw on.
#ifndef CONSOLE_MEMORY_H
#define CONSOLE_MEMORY_H

#include "mathex_pool.h"

// The console task is its owner, in the sense of mathex.h. Where a calculation needs a call that
// only the owner may make, it asks the console to make it.
extern struct mathex *calculator;

// As the user knows each enum mathex_use.
extern const char *const memory_use_names[MATHEX_USES];

// Prints a note of what the memory is taken by, to follow an error about the lack of it.
void memory_explain(void);

// Prints such an error, and the note. `what` follows the word "for".
void memory_refuse(const char *what);

#endif
