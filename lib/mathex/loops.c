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

static bool is_equal(const fxp *a, const fxp *b)
{
    return !is_less(a, b) && !is_less(b, a);
}

static bool is_marked(const fxp *finite)
{
    return (finite->tag & FXP_TAG_MARKED) != 0;
}

static void mark_if(fxp *x, bool marked)
{
    if (marked && !fxp_is_special(*x))
        x->tag |= FXP_TAG_MARKED;
}

static bool finish(fxp *state, const fxp *finite, bool marked)
{
    state[LOOP_RESULT] = *finite;
    mark_if(&state[LOOP_RESULT], marked);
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
    state[SUM_TO] = *to;
    mark_if(&state[SUM_TO], is_marked(&state[SUM_COUNT]));
    finish(state, &zero, is_marked(&state[SUM_TO]));
    return sum_has_term(state);
}

bool mx_sum_next(fxp *state, const fxp *term)
{
    fxp *count = &state[SUM_COUNT], *before = &state[LOOP_VARIABLE];
    compute(&state[SUM_TOTAL], fxp_add, &state[SUM_TOTAL], term);
    if (is_faulted(&state[SUM_TOTAL]) || !is_less(count, &state[SUM_TO]))
        return false;
    *before = *count;
    compute(count, fxp_add, count, &one);
    if (!is_marked(count))
        return sum_has_term(state);
    // A rounded count may stand still, or land on an exact bound that it has really passed.
    mark_if(&state[SUM_TOTAL], true);
    bool lands_on_bound = is_equal(count, &state[SUM_TO]);
    if (!is_less(before, count) || (lands_on_bound && !is_marked(&state[SUM_TO])))
        return finish_outside_domain(state);
    return sum_has_term(state);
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
    WIDE_RISE, // from one of those heights to the other, when the points were last far apart
    CENTRE,    // of the first bounds,
    NUDGE,     // and a small part of their distance
    SUSPECT,   // a point whose height is a rounded 0,
    PROBES,    // and the count of trials made to see whether that is a root
    STEP,
};
_Static_assert(STEP + 1 == SOLVE_REGISTERS, "the compiler reserves these");

enum {
    STEP_TO_TRY_ZERO = 62, // halving alone would take thousands of steps to reach a root at 0
    STEPS_TO_JUDGE = 16,   // bounds that met sooner were too close to tell a root from a jump
    MOST_PROBES = 64,
};

// Points are far apart if they differ in the first nine digits. By the time they meet at a root,
// the rise between them has shrunk a hundredfold.
static const fxp nine_digits = {1000000000, 0}, least_fall = {100, 0}, nudges_in_half = {500000, 0};

static void measure(fxp *distance, const fxp *a, const fxp *b)
{
    compute(distance, fxp_sub, a, b);
    transform(distance, fxp_abs, distance);
}

// `middle` must be neither of the others.
static void go_half_way(fxp *middle, const fxp *a, const fxp *b)
{
    compute(middle, fxp_sub, b, a);
    compute(middle, fxp_div, middle, &two);
    compute(middle, fxp_add, middle, a);
    if (fxp_is_special(*middle)) // only points on either side of 0 can be so far apart
        *middle = zero;
}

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
    state[NEAR_HEIGHT] = state[PROBES] = state[STEP] = zero;
    go_half_way(&state[CENTRE], &state[TRIAL], high);
    measure(&state[NUDGE], &state[CENTRE], high);
    compute(&state[NUDGE], fxp_div, &state[NUDGE], &nudges_in_half);
    return run_trial(state);
}

static bool trial_is_between(const fxp *state)
{
    bool ascending = is_less(&state[NEAR], &state[FAR]);
    return is_less(&state[ascending ? NEAR : FAR], &state[TRIAL]) &&
           is_less(&state[TRIAL], &state[ascending ? FAR : NEAR]);
}

// No number is left between the bounds. At a pole or a jump the sign changes with no root.
static bool conclude(fxp *state)
{
    fxp *rise = &state[TRIAL];
    measure(rise, &state[NEAR_HEIGHT], &state[FAR_HEIGHT]);
    compute(rise, fxp_mul, rise, &least_fall);
    if (state[STEP].coefficient > STEPS_TO_JUDGE && !is_less(rise, &state[WIDE_RISE]))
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

// A rounded 0 may be a root, or a height too small to show, as exp(-x*x) is at 100. It is a root if
// the height a nudge away is not 0. Otherwise a bound moves inward until its height has a sign.
static bool probe(fxp *state)
{
    uint64_t probes = state[PROBES].coefficient++;
    state[SUSPECT] = state[TRIAL];
    if (probes == 0) {
        compute(&state[TRIAL], is_less(&state[TRIAL], &state[CENTRE]) ? fxp_add : fxp_sub,
                &state[TRIAL], &state[NUDGE]);
        if (is_equal(&state[TRIAL], &state[SUSPECT]))
            return finish(state, &state[SUSPECT], true);
    } else if (state[STEP].coefficient < 2 && probes < MOST_PROBES) {
        go_half_way(&state[TRIAL], &state[SUSPECT], &state[NEAR]);
    } else {
        return finish_outside_domain(state);
    }
    return run_trial(state);
}

static bool are_far_apart(const fxp *state)
{
    fxp width, size;
    measure(&width, &state[NEAR], &state[FAR]);
    compute(&width, fxp_mul, &width, &nine_digits);
    measure(&size, &state[NEAR], &zero);
    return is_less(&size, &width);
}

// Takes in a height that has a sign, and chooses the next trial.
static bool narrow(fxp *state, const fxp *height)
{
    uint64_t step = state[STEP].coefficient++;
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
    if (step == 1 || are_far_apart(state))
        measure(&state[WIDE_RISE], &state[NEAR_HEIGHT], &state[FAR_HEIGHT]);

    follow_secant(state, height_before);
    if (step == STEP_TO_TRY_ZERO)
        state[TRIAL] = zero;
    if (step % 4 == 0 || !trial_is_between(state))
        go_half_way(&state[TRIAL], &state[NEAR], &state[FAR]);
    return trial_is_between(state) ? run_trial(state) : conclude(state);
}

bool mx_solve_next(fxp *state, const fxp *height)
{
    uint64_t probes = state[PROBES].coefficient;
    if (height->coefficient == 0)
        return probes > 0 || is_marked(height) ? probe(state) : finish(state, &state[TRIAL], false);
    if (!fxp_is_true(*height))
        return finish_outside_domain(state);
    state[PROBES] = zero;
    return probes == 1 ? finish(state, &state[SUSPECT], true) : narrow(state, height);
}
