// Steps the loops of sum() and solve(), whose bodies the VM runs between the steps.
//
// Numbers go by pointer here: on 32-bit machines each one passed by value takes stack of its own.
#include "internal/loops.h"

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

bool mx_finish_outside_domain(fxp *state)
{
    state[LOOP_RESULT] = fxp_inf();
    compute(&state[LOOP_RESULT], fxp_mul, &state[LOOP_RESULT], &zero);
    return false;
}

static bool sum_has_term(fxp *state)
{
    state[LOOP_VARIABLE] = state[SUM_COUNT];
    return !is_less(&state[SUM_TO], &state[SUM_COUNT]);
}

bool mx_sum_begin(fxp *state, const fxp *to)
{
    if (fxp_is_special(state[SUM_COUNT]) || fxp_is_special(*to))
        return mx_finish_outside_domain(state);
    // With a rounded bound, the number of terms is in doubt.
    state[SUM_TO] = *to;
    mark_if(&state[SUM_TO], mx_is_marked(&state[SUM_COUNT]));
    finish(state, &zero, mx_is_marked(&state[SUM_TO]));
    return sum_has_term(state);
}

bool mx_sum_next(fxp *state, const fxp *term)
{
    compute(&state[SUM_TOTAL], fxp_add, &state[SUM_TOTAL], term);
    return mx_sum_advance(state);
}

bool mx_sum_advance(fxp *state)
{
    fxp *count = &state[SUM_COUNT], *before = &state[LOOP_VARIABLE];
    if (is_faulted(&state[SUM_TOTAL]) || !is_less(count, &state[SUM_TO]))
        return false;
    *before = *count;
    compute(count, fxp_add, count, &one);
    if (!mx_is_marked(count))
        return sum_has_term(state);
    // A rounded count may stand still, or land on an exact bound that it has really passed.
    mark_if(&state[SUM_TOTAL], true);
    bool lands_on_bound = is_equal(count, &state[SUM_TO]);
    if (!is_less(before, count) || (lands_on_bound && !mx_is_marked(&state[SUM_TO])))
        return mx_finish_outside_domain(state);
    return sum_has_term(state);
}

enum {
    STEP_TO_TRY_ZERO = 62, // halving alone would take thousands of steps to reach a root at 0
    STEPS_TO_JUDGE = 16,   // bounds that met sooner were too close to tell a root from a jump
    MOST_PROBES = 64,
};

// Points are far apart if they differ in the first nine digits. By the time they meet at a root,
// the rise between them has shrunk a hundredfold.
static const fxp nine_digits = {1000000000, 0}, least_fall = {100, 0},
                 nudges_in_half = {NUDGES_IN_HALF, 0};

// Even a fifth root doubles within this many numbers of its zero.
static const fxp stride = {32, 0}, least_growth = {15, -FXP_TAG_UNIT};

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

bool mx_solve_begin(struct mathex_evaluation *e, fxp *state, const fxp *high)
{
    if (fxp_is_special(state[TRIAL]) || fxp_is_special(*high))
        return mx_finish_outside_domain(state);
    state[NEAR] = *high;
    state[NEAR_HEIGHT] = state[PROBES] = state[STEP] = zero;
    state[STEP].tag = has_warned(e) ? WARNED_BEFORE : 0;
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

static NOT_INLINE void exchange(fxp *a, fxp *b)
{
    fxp first = *a;
    *a = *b;
    *b = first;
}

// No number is left between the bounds. At a pole or a jump the sign changes with no root. Rounding
// makes small steps of any curve, so rounded heights are judged from far apart. Exact ones are
// judged by one more trial, a few numbers beyond the greater height, where a curve goes on rising.
static bool conclude(fxp *state)
{
    fxp *rise = &state[TRIAL];
    measure(rise, &state[NEAR_HEIGHT], &state[FAR_HEIGHT]);
    compute(rise, fxp_mul, rise, &least_fall);
    transform(&state[NEAR_HEIGHT], fxp_abs, &state[NEAR_HEIGHT]);
    transform(&state[FAR_HEIGHT], fxp_abs, &state[FAR_HEIGHT]);
    if (is_less(&state[FAR_HEIGHT], &state[NEAR_HEIGHT])) {
        exchange(&state[NEAR], &state[FAR]);
        exchange(&state[NEAR_HEIGHT], &state[FAR_HEIGHT]);
    }
    if (!mx_is_marked(&state[NEAR_HEIGHT]) && !mx_is_marked(&state[FAR_HEIGHT])) {
        state[STEP].tag |= JUDGING;
        compute(&state[TRIAL], fxp_sub, &state[FAR], &state[NEAR]);
        compute(&state[TRIAL], fxp_mul, &state[TRIAL], &stride);
        compute(&state[TRIAL], fxp_add, &state[TRIAL], &state[FAR]);
        return run_trial(state);
    }
    if (state[STEP].coefficient > STEPS_TO_JUDGE && !is_less(rise, &state[WIDE_RISE]))
        return mx_finish_outside_domain(state);
    return finish(state, &state[NEAR], true);
}

// A nan, from beyond the end of the curve, says nothing against the root.
static bool judge(fxp *state, const fxp *height)
{
    transform(&state[NEAR_HEIGHT], fxp_abs, height);
    compute(&state[FAR_HEIGHT], fxp_mul, &state[FAR_HEIGHT], &least_growth);
    if (is_less(&state[NEAR_HEIGHT], &state[FAR_HEIGHT]))
        return mx_finish_outside_domain(state);
    return finish(state, &state[NEAR], true);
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
        return mx_finish_outside_domain(state);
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
        return mx_finish_outside_domain(state);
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

static bool take_height(fxp *state, const fxp *height)
{
    uint64_t probes = state[PROBES].coefficient;
    if (state[STEP].tag & JUDGING)
        return judge(state, height);
    if (height->coefficient == 0)
        return probes > 0 || mx_is_marked(height) ? probe(state)
                                                  : finish(state, &state[TRIAL], false);
    if (!fxp_is_true(*height))
        return mx_finish_outside_domain(state);
    state[PROBES] = zero;
    return probes == 1 ? finish(state, &state[SUSPECT], true) : narrow(state, height);
}

void mx_solve_excuse(struct mathex_evaluation *e, const fxp *state)
{
    if (!(state[STEP].tag & WARNED_BEFORE) && has_warned(e))
        STORE_RELEASE(e->warning.code, NULL);
}

// A pole at a bound, as ln(x) has at 0, has a sign like any other height.
bool mx_solve_next(struct mathex_evaluation *e, fxp *state, const fxp *height)
{
    bool is_at_edge = state[STEP].coefficient < 2 || (state[STEP].tag & JUDGING);
    bool goes_on = take_height(state, height);
    if (is_at_edge && (goes_on || !fxp_is_special(state[LOOP_RESULT])))
        mx_solve_excuse(e, state);
    else if (has_warned(e))
        state[STEP].tag |= WARNED_BEFORE;
    return goes_on;
}
