// Calls any function of the library by name, with arguments and result as text.
#ifndef TESTS_FXP_OPERATIONS_H
#define TESTS_FXP_OPERATIONS_H

#include "fxp.h"

// A call from numbers to a number. Just one of the pointers is set.
struct operation {
    const char *name;
    fxp (*unary)(fxp);
    fxp (*binary)(fxp, fxp);
    fxp (*general)(const fxp *arguments);
    int numbers; // how many arguments `general` takes as numbers; the rest are C integers
};

enum { MOST_ARGUMENTS = 5 };

extern const struct operation operations[];
extern const size_t operation_count;

int operation_numbers(const struct operation *operation);
fxp operation_call(const struct operation *operation, const fxp *arguments);

// Whether x keeps the rules of its layout.
bool is_well_formed(fxp x);

// Numbers are written "1.5", "~1.5" if marked, and "inf!overflow" with a fault.
fxp number(const char *text);
const char *text_of(fxp x);

// Turns a line such as "add 1 ~2" into its result, "~3". A mode is its number in enum fxp_rounding.
// Bytes are written in hex, with no prefix.
// This and text_of return one buffer, which the next call overwrites.
const char *operate(const char *line);

#endif
