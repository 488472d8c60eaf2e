// A small calculator on lib/mathex, which replies in one line so that a test can compare text.
#ifndef TESTS_MATHEX_CALCULATOR_H
#define TESTS_MATHEX_CALCULATOR_H

#include "mathex.h"

// The capacities of the smallest board.
enum {
    NESTING = 16,
    VARIABLES = 16,
    FUNCTIONS = 8,
    CALL_DEPTH = 20,
    ARENA_SIZE = 1024 * sizeof(void *)
};

extern struct mathex *mathex;
// Of the latest error or, with none, of the latest warning.
extern struct mathex_diagnostic diagnostic;

// Starts afresh, with every maths function and those of `table`, which may be NULL.
void calculator_start(const struct mathex_function *table);
// The same in the first `size` bytes of the arena; false if they are too few.
bool calculator_start_in(size_t size, const struct mathex_function *table);

// Replies "= 1", "~ 0.3333333333333333333", "defined f" or "error: ...", after any "warning: ...;
// ".
const char *calculate(const char *line);
// Opens the evaluation that calculate() otherwise opens and closes for each line.
struct mathex_evaluation *calculator_open(void);
// Replies on an evaluation of the caller's.
const char *calculate_on(struct mathex_evaluation *evaluation, const char *line);
// These reply "ok" or "error: ...".
const char *assemble(const char *name, const char *text);
const char *patch(const char *text);

// The source of the latest diagnostic, with @ put in at the fault.
const char *fault_place(void);
size_t bytes_in_use(void);

#endif
