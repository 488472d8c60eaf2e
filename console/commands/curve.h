// Samples a formula once a column, and chooses the range of values to show.
#ifndef CONSOLE_CURVE_H
#define CONSOLE_CURVE_H

#include "mathex.h"

// Keeps a function's temporaries from piling on the stack under the samples, or under the running
// formula. The HiFive1 has no room for that.
#define OWN_FRAME __attribute__((noinline))

// Odd, so that a symmetric range has a column on 0.
enum { CURVE_COLUMNS = 61 };

struct curve {
    const struct mathex_formula *formula; // of one parameter
    fxp left, right;

    fxp y[CURVE_COLUMNS]; // nan where there is no value
    fxp bottom, top;      // nan if there is none at all

    // curve_measure()'s own. They are here to spare the HiFive1's calculation stacks.
    struct mathex_evaluation *evaluation;
    bool failed;
    fxp x, peak_x, peak_y;
};

// A calculation's work, whose context is the curve with its first three fields set.
bool curve_measure(struct mathex_evaluation *evaluation, void *context);

// The point `step` of `steps` along the way.
fxp curve_between(const fxp *from, const fxp *to, int step, int steps);

#endif
