// The registers in which sum() and solve() keep their state.
#ifndef MATHEX_LOOPS_H
#define MATHEX_LOOPS_H

#include "evaluation.h"

// The body may assign to its variable, so the count is kept apart.
enum { SUM_COUNT = LOOP_START, SUM_TOTAL = LOOP_RESULT, SUM_TO };
_Static_assert(SUM_TO + 1 == SUM_REGISTERS, "the compiler reserves these");

// The rest of mx_sum_next(), once the term has been added.
bool mx_sum_advance(fxp *state);

// Dekker's method. NEAR is the latest point and FAR the latest of the other sign, so a root lies
// between them. The next TRIAL is on the secant through the last two points if that stays between,
// and otherwise half way. Every fourth is half way regardless, which bounds the number of steps.
enum {
    TRIAL = LOOP_START,
    NEAR = LOOP_RESULT,
    NEAR_HEIGHT,
    FAR,
    FAR_HEIGHT,
    WIDE_RISE, // from one of those heights to the other, when the points were last far apart
    CENTRE,    // of the first bounds,
    NUDGE,     // and a small part of their distance
    SUSPECT,   // a point whose height is a rounded 0,
    PROBES,    // and the count of trials made to see whether that is a root
    STEP,      // counts the heights that had a sign; its tag holds the flags below
};
_Static_assert(STEP + 1 == SOLVE_REGISTERS, "the compiler reserves these");

enum {
    WARNED_BEFORE = 1, // the evaluation had a warning before this trial
    JUDGING = 2,       // the trial is to tell a root from a step
    FIRST_FREE_FLAG = 4,
};

enum { NUDGES_IN_HALF = 500000 }; // of the first bounds' distance

// Forgets a warning from the latest trial, which was at a bound or beyond one.
void mx_solve_excuse(struct mathex_evaluation *e, const fxp *state);

// Leaves nan and its fault as the result, and returns false.
bool mx_finish_outside_domain(fxp *state);

#endif
