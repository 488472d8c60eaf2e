// The variables and functions, and the way of a formula from text to reply.
#ifndef CONSOLE_CALCULATOR_H
#define CONSOLE_CALCULATOR_H

#include "mathex.h"

// The console task owns it, but for the time that a foreground calculation runs.
extern struct mathex *calculator;

void calculator_init(void);

// Prints any error or warning. `parameters` may be NULL.
struct mathex_formula *calculator_compile(const char *parameters, const char *text);

// Evaluates in the foreground. False after an error, which it has printed.
bool calculator_value(const char *text, fxp *value);

struct outcome {
    bool has_value; // false after an error, a definition or an empty line
    fxp value;
    uint64_t elapsed; // in timer counts
    uint64_t instructions;
};

// The same for a line of its own, which sets ans. It prints all of the reply but the value.
struct outcome calculator_evaluate(const char *text);

// Prints the lines that restore one name, or with NULL every name. False if the one has none.
bool calculator_list(const char *name);

#endif
