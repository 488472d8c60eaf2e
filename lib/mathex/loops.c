// Steps the loops of sum() and solve(), whose bodies the VM runs between the steps.
//
// Numbers go by pointer here: on 32-bit machines each one passed by value takes stack of its own.
#include "evaluation.h"

static NOT_INLINE void compute(fxp *result, fxp (*operation)(fxp, fxp), const fxp *a, const fxp *b)
{
    *result = operation(*a, *b);
}

static NOT_INLINE void transform(fxp *result, fxp (*change)(fxp), const fxp *x)
{
    *result = change(*x);
}

static NOT_INLINE bool is_less(const fxp *a, const fxp *b)
{
    return fxp_compare(*a, *b) == FXP_LESS;
}

static bool is_marked(const fxp *finite)
{
    return (finite->tag & FXP_TAG_MARKED) != 0;
}

static bool finish(fxp *state, const fxp *finite, bool marked)
{
    state[LOOP_RESULT] = *finite;
    state[LOOP_RESULT].tag |= marked ? FXP_TAG_MARKED : 0;
    return false;
}

static const fxp zero = {0, 0}, one = {1, 0}, two = {2, 0};

static bool finish_outside_domain(fxp *state)
{
    state[LOOP_RESULT] = fxp_inf();
    compute(&state[LOOP_RESULT], fxp_mul, &state[LOOP_RESULT], &zero);
    return false;
}

// The body may assign to its variable, so the count is kept apart.
enum { SUM_COUNT = LOOP_START, SUM_TOTAL = LOOP_RESULT, SUM_TO };
_Static_assert(SUM_TO + 1 == SUM_REGISTERS, "the compiler reserves these");

static bool sum_has_term(fxp *state)
{
    state[LOOP_VARIABLE] = state[SUM_COUNT];
    return !is_less(&state[SUM_TO], &state[SUM_COUNT]);
}

bool mx_sum_begin(fxp *state, const fxp *to)
{
    if (fxp_is_special(state[SUM_COUNT]) || fxp_is_special(*to))
        return finish_outside_domain(state);
    // With a rounded bound, the number of terms is in doubt.
    finish(state, &zero, is_marked(&state[SUM_COUNT]) || is_marked(to));
    state[SUM_TO] = *to;
    return sum_has_term(state);
}

bool mx_sum_next(fxp *state, const fxp *term)
{
    fxp *count = &state[SUM_COUNT], *before = &state[LOOP_VARIABLE];
    compute(&state[SUM_TOTAL], fxp_add, &state[SUM_TOTAL], term);
    if (is_faulted(&state[SUM_TOTAL]))
        return false;
    *before = *count;
    compute(count, fxp_add, count, &one);
    if (!is_marked(count) || is_less(before, count))
        return sum_has_term(state);
    // The count is too large for 1 to show in it.
    return is_less(count, &state[SUM_TO]) && finish_outside_domain(state);
}

// Dekker's method. NEAR is the latest point and FAR the latest of the other sign, so a root lies
// between them. The next TRIAL is on the secant through the last two points if that stays between,
// and otherwise half way. Every fourth is half way regardless, which bounds the number of steps.
enum {
    TRIAL = LOOP_START,
    NEAR = LOOP_RESULT,
    NEAR_HEIGHT,
    FAR,
    FAR_HEIGHT,
    FIRST_RISE, // from the height at one bound to that at the other
    STEP,
};
_Static_assert(STEP + 1 == SOLVE_REGISTERS, "the compiler reserves these");

enum {
    STEP_TO_TRY_ZERO = 62, // halving alone would take thousands of steps to reach a root at 0
    STEPS_TO_JUDGE = 16,   // bounds that met sooner were too close to tell a root from a jump
};
static const fxp least_fall = {10000, 0}; // by which the rise between the bounds shrinks at a root

// A trial is an exact number, however it was found.
static bool run_trial(fxp *state)
{
    state[TRIAL].tag &= ~(intptr_t)FXP_TAG_MARKED;
    state[LOOP_VARIABLE] = state[TRIAL];
    return true;
}

bool mx_solve_begin(fxp *state, const fxp *high)
{
    if (fxp_is_special(state[TRIAL]) || fxp_is_special(*high))
        return finish_outside_domain(state);
    state[NEAR] = *high;
    state[NEAR_HEIGHT] = state[STEP] = zero;
    return run_trial(state);
}

static bool trial_is_between(const fxp *state)
{
    bool ascending = is_less(&state[NEAR], &state[FAR]);
    return is_less(&state[ascending ? NEAR : FAR], &state[TRIAL]) &&
           is_less(&state[TRIAL], &state[ascending ? FAR : NEAR]);
}

static void measure_rise(const fxp *state, fxp *rise)
{
    compute(rise, fxp_sub, &state[NEAR_HEIGHT], &state[FAR_HEIGHT]);
    transform(rise, fxp_abs, rise);
}

// No number is left between the bounds. At a pole or a jump the sign changes with no root.
static bool conclude(fxp *state)
{
    fxp *rise = &state[TRIAL];
    measure_rise(state, rise);
    compute(rise, fxp_mul, rise, &least_fall);
    if (state[STEP].coefficient > STEPS_TO_JUDGE && !is_less(rise, &state[FIRST_RISE]))
        return finish_outside_domain(state);
    transform(&state[NEAR_HEIGHT], fxp_abs, &state[NEAR_HEIGHT]);
    transform(&state[FAR_HEIGHT], fxp_abs, &state[FAR_HEIGHT]);
    return finish(state, &state[is_less(&state[FAR_HEIGHT], &state[NEAR_HEIGHT]) ? FAR : NEAR],
                  true);
}

// Moves TRIAL, whose height is given, to where the line from it through NEAR crosses zero.
static void follow_secant(fxp *state, fxp *height)
{
    compute(height, fxp_sub, &state[NEAR_HEIGHT], height);
    compute(height, fxp_div, &state[NEAR_HEIGHT], height);
    compute(&state[TRIAL], fxp_sub, &state[TRIAL], &state[NEAR]);
    compute(&state[TRIAL], fxp_mul, &state[TRIAL], height);
    compute(&state[TRIAL], fxp_add, &state[TRIAL], &state[NEAR]);
}

static void go_half_way(fxp *state)
{
    compute(&state[TRIAL], fxp_sub, &state[FAR], &state[NEAR]);
    compute(&state[TRIAL], fxp_div, &state[TRIAL], &two);
    compute(&state[TRIAL], fxp_add, &state[TRIAL], &state[NEAR]);
    if (fxp_is_special(state[TRIAL])) // only bounds on either side of 0 can be so far apart
        state[TRIAL] = zero;
}

bool mx_solve_next(fxp *state, const fxp *height)
{
    uint64_t step = state[STEP].coefficient++;
    if (!fxp_is_true(*height))
        return fxp_is_special(*height) ? finish_outside_domain(state)
                                       : finish(state, &state[TRIAL], is_marked(height));

    // The trial becomes NEAR, and TRIAL holds the point before it.
    fxp *height_before = &state[LOOP_VARIABLE], before = state[NEAR];
    *height_before = state[NEAR_HEIGHT];
    state[NEAR] = state[TRIAL];
    state[NEAR_HEIGHT] = *height;
    state[TRIAL] = before;
    if (step == 0)
        return run_trial(state);
    if (is_less(height, &zero) != is_less(height_before, &zero)) {
        state[FAR] = state[TRIAL];
        state[FAR_HEIGHT] = *height_before;
    } else if (step == 1) {
        return finish_outside_domain(state);
    }
    if (step == 1)
        measure_rise(state, &state[FIRST_RISE]);

    follow_secant(state, height_before);
    if (step == STEP_TO_TRY_ZERO)
        state[TRIAL] = zero;
    if (step % 4 == 0 || !trial_is_between(state))
        go_half_way(state);
    return trial_is_between(state) ? run_trial(state) : conclude(state);
}
