// sum() and solve() on balls, around the steps of core/run/loops.c.
#include "../core/run/loops.h"
#include "bounded.h"

static const fxp one = {1, 0};

// Leaves nan, which is in doubt if it came of a value that is.
static bool give_up(fxp *state, bool is_doubtful)
{
    mx_finish_outside_domain(state);
    if (is_doubtful)
        mx_set_radius(&state[LOOP_RESULT], RADIUS_INFINITE);
    return false;
}

static bool has_term(struct mathex_evaluation *e, const parcel *pc, fxp *state)
{
    bool sure = true;
    enum fxp_order order = mx_ball_compare(&state[SUM_COUNT], &state[SUM_TO], &sure);
    if (!sure)
        mx_doubt_branch(e, pc);
    mx_copy(&state[LOOP_VARIABLE], &state[SUM_COUNT]);
    return order != FXP_GREATER;
}

static bool begin_sum(struct mathex_evaluation *e, const parcel *pc, fxp *state, const fxp *to)
{
    const fxp *from = &state[SUM_COUNT];
    if (!mx_is_marked(from) && !mx_is_marked(to))
        return mx_take_turn(e, OP_SUM, state, to);
    if (fxp_is_special(*from) || fxp_is_special(*to))
        return give_up(state, is_infinite(mx_plus(mx_radius_of(from), mx_radius_of(to))));
    mx_copy(&state[SUM_TO], to);
    state[SUM_TOTAL] = fxp_whole(0);
    return has_term(e, pc, state);
}

static inline void add(fxp *a, const fxp *b)
{
    if (!mx_is_marked(a) && !mx_is_marked(b))
        *a = fxp_add(*a, *b);
    else if (!mx_quick_add(a, b))
        mx_ball_calculate(VALUE_ADD, a, b);
}

static bool add_term(struct mathex_evaluation *e, const parcel *pc, fxp *state, fxp *term)
{
    fxp *total = &state[SUM_TOTAL], *count = &state[SUM_COUNT], *before = &state[LOOP_VARIABLE];
    if (mx_is_marked(total) || mx_is_marked(term))
        trim_exact_operand(total, term);
    add(total, term);
    if (!mx_is_marked(count) && !mx_is_marked(&state[SUM_TO])) {
        bool goes_on = mx_sum_advance(state);
        if (mx_is_marked(count))
            mx_doubt_branch(e, pc);
        return goes_on;
    }
    if (is_faulted(total))
        return false;
    mx_copy(before, count);
    add(count, &one);
    if (mx_ball_compare(before, count, NULL) != FXP_LESS)
        return give_up(state, true);
    return has_term(e, pc, state);
}

// A root that solve has found by the centres of the heights may be far from the true one. So it is
// then enclosed: trials go out on both sides of it until their heights have sure and opposite
// signs.
enum {
    MAY_HAVE_MET_ROOT = FIRST_FREE_FLAG, // so that it proves nothing to find none
    TRYING_BELOW = 2 * FIRST_FREE_FLAG,
    TRYING_ABOVE = 4 * FIRST_FREE_FLAG,
    NEGATIVE_BELOW = 8 * FIRST_FREE_FLAG,
    TRYING_ACROSS = 16 * FIRST_FREE_FLAG,
    AT_NARROW_LIMIT = 32 * FIRST_FREE_FLAG,
    AT_WIDE_LIMIT = 64 * FIRST_FREE_FLAG,
};

// These borrow the registers that the search has finished with, or has not begun to use.
enum {
    ROOT = LOOP_RESULT,
    DISTANCE = FAR,
    TRIES = PROBES,
    OUTER_DOUBT = PROBES,
    UPPER_LIMIT = WIDE_RISE
};
enum { CLOSE_TRIES = 12 };

static bool try_side(fxp *state, intptr_t side)
{
    fxp step = {state[DISTANCE].coefficient,
                state[DISTANCE].tag | (side == TRYING_BELOW ? FXP_TAG_NEGATIVE : 0)};
    fxp trial = fxp_add(state[ROOT], step);
    state[STEP].tag = (state[STEP].tag & ~(TRYING_BELOW | TRYING_ABOVE)) | side;
    state[LOOP_VARIABLE] = centre_of(&trial);
    return true;
}

static bool begin_enclosing(fxp *state)
{
    magnitude half_unit = mx_half_unit(&state[ROOT]);
    state[DISTANCE] = mx_radius_number(mx_plus(half_unit, half_unit));
    state[TRIES] = fxp_whole(0);
    return try_side(state, TRYING_BELOW);
}

// The last digits of a root near 0 are very small, so later tries go by the width of the range.
static bool go_further(fxp *state)
{
    magnitude distance = mx_times(mx_size(&state[DISTANCE]), RADIUS(400000000, 0));
    if (state[TRIES].coefficient++ >= CLOSE_TRIES) {
        magnitude nudge = mx_size(&state[NUDGE]);
        distance = larger_of(distance, mx_times(nudge, RADIUS(100000000, -14)));
        if (!is_smaller(distance, mx_times(nudge, RADIUS(100000000, 5)))) {
            mx_set_radius(&state[ROOT], RADIUS_INFINITE);
            return false;
        }
    }
    state[DISTANCE] = mx_radius_number(distance);
    return try_side(state, TRYING_BELOW);
}

// The sign changes across a pole or a jump too, and beside a steep expression no height need show
// that. So the last trial is of the root's whole ball, and any division by a ball around 0 is
// noted, as is any comparison or staircase that changes within it.
static bool seek_pole(struct mathex_evaluation *e, fxp *state)
{
    state[STEP].tag |= TRYING_ACROSS;
    state[OUTER_DOUBT] = fxp_whole(e->doubt);
    e->doubt = (e->doubt & DOUBT_BRANCH) | DOUBT_SEEKING_POLE;
    mx_copy(&state[LOOP_VARIABLE], &state[ROOT]);
    return true;
}

// Two pieces of a curve may meet at a true root, so a jump leaves the result, but not its bound.
static bool end_seeking_pole(struct mathex_evaluation *e, fxp *state)
{
    bool has_pole = e->doubt & DOUBT_FOUND_POLE;
    if (e->doubt & DOUBT_FOUND_JUMP)
        mx_set_radius(&state[ROOT], RADIUS_INFINITE);
    e->doubt = (uint8_t)state[OUTER_DOUBT].coefficient;
    return has_pole && give_up(state, false);
}

static bool enclose(struct mathex_evaluation *e, fxp *state, const fxp *height, bool has_sign)
{
    intptr_t *flags = &state[STEP].tag, negative = fxp_is_negative(*height) ? NEGATIVE_BELOW : 0;
    if (!has_sign || ((*flags & TRYING_ABOVE) && (*flags & NEGATIVE_BELOW) == negative))
        return go_further(state);
    if (*flags & TRYING_BELOW) {
        *flags = (*flags & ~NEGATIVE_BELOW) | negative;
        return try_side(state, TRYING_ABOVE);
    }
    // A trial was itself rounded, perhaps to 0.
    fxp outer = mx_radius_number(mx_plus(mx_size(&state[ROOT]), mx_size(&state[DISTANCE])));
    mx_set_radius(&state[ROOT],
                  mx_plus(mx_size(&state[DISTANCE]), larger_of(mx_half_unit(&outer), RADIUS_TINY)));
    return seek_pole(e, state);
}

// The expression gets a marked limit with its bound, so a sure sign there is sure of the true
// limit.
static void try_limit(fxp *state, const fxp *limit)
{
    magnitude radius = mx_radius_of(limit);
    mx_copy(&state[LOOP_VARIABLE], limit);
    if (!is_zero(radius))
        state[STEP].tag |=
            is_smaller(radius, mx_size(&state[NUDGE])) ? AT_NARROW_LIMIT : AT_WIDE_LIMIT;
}

// A height that is well clear of its error counts as exact, for telling a root from a step.
static bool take_height(struct mathex_evaluation *e, const parcel *pc, fxp *state, const fxp *value)
{
    fxp height = centre_of(value);
    magnitude radius = mx_radius_of(value), size = mx_size_below(&height);
    bool has_sign = fxp_is_true(height) && !is_infinite(radius) && is_smaller(radius, size);
    intptr_t flags = state[STEP].tag;
    if (e->note.problem == PROBLEM_OUTGROWN) // trials do not feed one another
        take_back(&e->note);
    if (flags & (TRYING_BELOW | TRYING_ABOVE | TRYING_ACROSS)) {
        mx_solve_excuse(e, state);
        return flags & TRYING_ACROSS ? end_seeking_pole(e, state)
                                     : enclose(e, state, &height, has_sign);
    }
    // A root within a limit's bound may be inside the range or not. A pole there, as tan(x) has at
    // pi/2, is of no account if the bound is narrow.
    state[STEP].tag &= ~(AT_NARROW_LIMIT | AT_WIDE_LIMIT);
    if (!has_sign &&
        ((flags & AT_WIDE_LIMIT) || ((flags & AT_NARROW_LIMIT) && !is_infinite(radius))))
        mx_doubt_branch(e, pc);
    uint64_t step = state[STEP].coefficient;
    if (!is_zero(radius) && !is_smaller(mx_times(radius, RADIUS(400000000, 0)), size)) {
        height = mx_plain(value);
        // Heights beside a pole are in doubt too, but are far greater than those further off.
        if (step < 2 ? !has_sign
                     : fxp_is_nan(height) || !is_smaller(mx_size(&state[WIDE_RISE]), size))
            state[STEP].tag |= MAY_HAVE_MET_ROOT;
    }
    if (mx_take_turn(e, OP_SOLVE_NEXT, state, &height)) {
        if (step == 0 && state[STEP].coefficient == 1)
            try_limit(state, &state[UPPER_LIMIT]);
        return true;
    }
    if (fxp_is_special(state[ROOT]))
        return give_up(state, state[STEP].tag & MAY_HAVE_MET_ROOT);
    return mx_is_marked(&state[ROOT]) && begin_enclosing(state);
}

static bool begin_solving(struct mathex_evaluation *e, const parcel *pc, fxp *state, fxp *high)
{
    fxp low;
    mx_copy(&low, &state[LOOP_START]);
    mx_copy(&state[UPPER_LIMIT], high);
    if (is_infinite(mx_plus(mx_radius_of(&low), mx_radius_of(high))))
        mx_doubt_branch(e, pc);
    state[LOOP_START] = centre_of(&low);
    *high = centre_of(high);
    if (!mx_take_turn(e, OP_SOLVE, state, high))
        return false;
    try_limit(state, &low);
    return true;
}

bool mx_bounded_turn(struct mathex_evaluation *e, const parcel *pc, fxp *state)
{
    fxp *value = &e->accumulator;
    narrow(e, pc, value);
    if (opcode_of(pc) == OP_SUM_NEXT)
        return add_term(e, pc, state, value);
    if (opcode_of(pc) == OP_SOLVE_NEXT)
        return take_height(e, pc, state, value);
    narrow(e, pc, &state[LOOP_START]);
    return opcode_of(pc) == OP_SUM ? begin_sum(e, pc, state, value)
                                   : begin_solving(e, pc, state, value);
}
