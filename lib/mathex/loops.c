// Steps the loops of sum() and solve(), whose bodies the VM runs between the steps.
#include "evaluation.h"

static bool finish(fxp *state, fxp result)
{
    state[LOOP_RESULT] = result;
    return false;
}

static bool finish_outside_domain(fxp *state)
{
    return finish(state, fxp_sub(fxp_inf(), fxp_inf()));
}

static bool is_less(fxp a, fxp b)
{
    return fxp_compare(a, b) == FXP_LESS;
}

// The body may assign to its variable, so the count is kept apart.
enum { SUM_COUNT = LOOP_START, SUM_TOTAL = LOOP_RESULT, SUM_TO };
_Static_assert(SUM_TO + 1 == SUM_REGISTERS, "the compiler reserves these");

static bool sum_has_term(fxp *state)
{
    state[LOOP_VARIABLE] = state[SUM_COUNT];
    return !is_less(state[SUM_TO], state[SUM_COUNT]);
}

bool mx_sum_begin(fxp *state, fxp to)
{
    fxp from = state[SUM_COUNT];
    if (!fxp_is_finite(from) || !fxp_is_finite(to))
        return finish_outside_domain(state);
    // With a rounded bound, the number of terms is in doubt.
    bool marked = fxp_is_marked(from) || fxp_is_marked(to);
    state[SUM_TOTAL] = marked ? fxp_mark(fxp_whole(0)) : fxp_whole(0);
    state[SUM_TO] = to;
    return sum_has_term(state);
}

bool mx_sum_next(fxp *state, fxp term)
{
    fxp count = state[SUM_COUNT];
    state[SUM_TOTAL] = fxp_add(state[SUM_TOTAL], term);
    if (fxp_is_special(state[SUM_TOTAL]) && fxp_fault_of(state[SUM_TOTAL]) != FXP_OK)
        return false;
    state[SUM_COUNT] = fxp_add(count, fxp_whole(1));
    if (!fxp_is_marked(state[SUM_COUNT]) || is_less(count, state[SUM_COUNT]))
        return sum_has_term(state);
    // The count is too large for 1 to show in it.
    return is_less(count, state[SUM_TO]) && finish_outside_domain(state);
}

// Dekker's method. NEAR is the latest point and FAR the latest of the other sign, so a root lies
// between them. The next TRIAL is on the secant through the last two points if that stays between,
// and otherwise half way. Every fourth is half way regardless, which bounds the number of steps.
enum {
    SOLVE_TRIAL = LOOP_START,
    SOLVE_NEAR = LOOP_RESULT,
    SOLVE_NEAR_HEIGHT,
    SOLVE_FAR,
    SOLVE_FAR_HEIGHT,
    SOLVE_FIRST_RISE, // from the height at one bound to that at the other
    SOLVE_STEP,
    SOLVE_END,
};
_Static_assert((int)SOLVE_END == SOLVE_REGISTERS, "the compiler reserves these");

enum {
    STEP_TO_TRY_ZERO = 62, // halving alone would take thousands of steps to reach a root at 0
    STEPS_TO_JUDGE = 16,   // bounds that met sooner were too close to tell a root from a jump
    LEAST_FALL = 10000,    // by which the rise between the bounds shrinks at a root
};

// A trial is an exact number, however it was found.
static bool try_point(fxp *state, fxp x)
{
    x.tag &= ~(intptr_t)FXP_TAG_MARKED;
    state[LOOP_VARIABLE] = state[SOLVE_TRIAL] = x;
    return true;
}

bool mx_solve_begin(fxp *state, fxp high)
{
    if (!fxp_is_finite(state[LOOP_START]) || !fxp_is_finite(high))
        return finish_outside_domain(state);
    state[SOLVE_NEAR] = high;
    state[SOLVE_STEP] = fxp_whole(0);
    return try_point(state, state[LOOP_START]);
}

static bool is_between(const fxp *state, fxp x)
{
    enum fxp_order order = fxp_compare(state[SOLVE_NEAR], x);
    return (order == FXP_LESS || order == FXP_GREATER) && order == fxp_compare(x, state[SOLVE_FAR]);
}

static fxp rise(const fxp *state)
{
    return fxp_abs(fxp_sub(state[SOLVE_NEAR_HEIGHT], state[SOLVE_FAR_HEIGHT]));
}

// No number is left between the bounds. At a pole or a jump the sign changes with no root.
static bool solve_conclude(fxp *state)
{
    fxp least_first_rise = fxp_mul(rise(state), fxp_whole(LEAST_FALL));
    if (state[SOLVE_STEP].coefficient > STEPS_TO_JUDGE &&
        !is_less(least_first_rise, state[SOLVE_FIRST_RISE]))
        return finish_outside_domain(state);
    bool far_is_better =
        is_less(fxp_abs(state[SOLVE_FAR_HEIGHT]), fxp_abs(state[SOLVE_NEAR_HEIGHT]));
    return finish(state, fxp_mark(state[far_is_better ? SOLVE_FAR : SOLVE_NEAR]));
}

// Where the line through the latest point and (x, height) crosses zero.
static fxp secant(const fxp *state, fxp x, fxp height)
{
    fxp share = fxp_div(state[SOLVE_NEAR_HEIGHT], fxp_sub(state[SOLVE_NEAR_HEIGHT], height));
    return fxp_add(state[SOLVE_NEAR], fxp_mul(share, fxp_sub(x, state[SOLVE_NEAR])));
}

static fxp half_way(const fxp *state)
{
    fxp width = fxp_sub(state[SOLVE_FAR], state[SOLVE_NEAR]);
    if (fxp_is_special(width)) // only bounds on either side of 0 can be so far apart
        return fxp_whole(0);
    return fxp_add(state[SOLVE_NEAR], fxp_div(width, fxp_whole(2)));
}

bool mx_solve_next(fxp *state, fxp height)
{
    fxp x = state[SOLVE_TRIAL], before = state[SOLVE_NEAR];
    uint64_t step = state[SOLVE_STEP].coefficient++;
    if (fxp_is_nan(height))
        return finish_outside_domain(state);
    if (fxp_is_zero(height))
        return finish(state, fxp_is_marked(height) ? fxp_mark(x) : x);
    fxp height_before = step > 0 ? state[SOLVE_NEAR_HEIGHT] : height;
    state[SOLVE_NEAR] = x;
    state[SOLVE_NEAR_HEIGHT] = height;
    if (step == 0)
        return try_point(state, before);

    if (fxp_is_negative(height) != fxp_is_negative(height_before)) {
        state[SOLVE_FAR] = before;
        state[SOLVE_FAR_HEIGHT] = height_before;
    } else if (step == 1) {
        return finish_outside_domain(state);
    }
    if (step == 1)
        state[SOLVE_FIRST_RISE] = rise(state);

    x = step == STEP_TO_TRY_ZERO ? fxp_whole(0) : secant(state, before, height_before);
    if (step % 4 == 0 || !is_between(state, x))
        x = half_way(state);
    return is_between(state, x) ? try_point(state, x) : solve_conclude(state);
}
