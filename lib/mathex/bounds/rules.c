// Bounds the result of a function of balls. The functions with jumps are here: they are exact, or
// nearly so, while each ball stays clear of the jumps on both sides of it.
#include "ball.h"

_Static_assert(RULE_TRUNC == 2 && RULE_WORDS + 1 == RULE_LOW_BITS && RULE_LOW_BITS < RULE_GCD &&
                   RULE_IDIV < RULE_WORDS && RULE_CHOICE < RULE_POW,
               "rules of a kind are told by range");

enum { MOST_PLACES = 990 }; // so that half a step is in range

static const fxp zero, one = {1, 0};

// The ball spans a whole unit.
static bool has_lost_units(magnitude radius)
{
    return !is_smaller(radius, RADIUS_HALF);
}

// Whether the ball is clear of a jump at `from` + `offset`, or at `from` - `offset`.
static bool clears(const fxp *x, magnitude radius, const fxp *from, const fxp *offset, bool below)
{
    fxp jump = fxp_add(*from, (fxp){offset->coefficient, offset->tag | below});
    return mx_is_clear_of(x, radius, &jump);
}

// Whether all of the ball rounds, by that rule, to the same multiple of `step` as its centre did.
static bool rounds_alike(enum rule rule, const fxp *x, magnitude radius, const fxp *multiple,
                         const fxp *step)
{
    fxp reach = *step;
    if (rule == RULE_NEAREST)
        reach = (fxp){5 * step->coefficient, step->tag - FXP_TAG_UNIT};
    else if (rule == RULE_DIRECTED || multiple->coefficient != 0)
        return mx_is_clear_of(x, radius, multiple) &&
               clears(x, radius, multiple, step, fxp_compare(*x, *multiple) == FXP_LESS);
    // The jumps are as far on either side, so only the nearer matters. This difference is exact.
    fxp offset = fxp_sub(*x, *multiple);
    offset.tag &= ~FXP_TAG_NEGATIVE;
    return mx_is_clear_of(&offset, radius, &reach);
}

bool mx_truncates_alike(const fxp *x, magnitude radius)
{
    if (is_zero(radius))
        return true;
    fxp whole = fxp_round(*x, 0, FXP_DOWN);
    return rounds_alike(RULE_TRUNC, x, radius, &whole, &one);
}

static NOT_INLINE void bound_rounding(enum rule rule, const struct application *f)
{
    int64_t places = 0;
    if (f->count > 1 && (!is_zero(f->radii[1]) || !fxp_to_int64(f->arguments[1], &places) ||
                         places < -FXP_EXPONENT_MAX)) {
        mx_set_radius(f->result, RADIUS_INFINITE);
        return;
    }
    fxp step = {1, -(places < MOST_PLACES ? (intptr_t)places : MOST_PLACES) * FXP_TAG_UNIT};
    if (places > MOST_PLACES || !rounds_alike(rule, f->arguments, f->radii[0], f->result, &step))
        mx_round_off(f->result, mx_plus(f->radii[0], mx_size(&step)));
}

static NOT_INLINE void bound_idiv(const struct application *f)
{
    fxp quotient = f->arguments[0], divisor = f->arguments[1];
    mx_set_radius(&quotient, f->radii[0]);
    mx_set_radius(&divisor, f->radii[1]);
    mx_ball_calculate(VALUE_DIV, &quotient, &divisor);
    magnitude radius = mx_radius_of(&quotient);
    quotient = centre_of(&quotient);
    if (mx_is_marked(f->result) || !rounds_alike(RULE_TRUNC, &quotient, radius, f->result, &one))
        mx_round_off(f->result, mx_plus(radius, RADIUS_ONE));
}

// a - q b moves by ra + |q| rb, for as long as q stays the same: until the rest reaches 0 or b.
static NOT_INLINE bool bound_remainder(enum rule rule, const struct application *f)
{
    const fxp *a = &f->arguments[0], *b = &f->arguments[1];
    magnitude radius = f->radii[0], rb = f->radii[1];
    if (b->coefficient == 0) {
        mx_set_radius(f->result, is_zero(rb) ? RADIUS_ZERO : RADIUS_INFINITE);
        return true;
    }
    bool is_untouched = fxp_compare(*f->result, *a) == FXP_EQUAL;
    if (!is_untouched)
        radius = mx_plus(radius,
                         mx_times(mx_plus(mx_over(mx_size(a), mx_size_below(b)), RADIUS_ONE), rb));
    mx_round_off(f->result, radius);
    radius = mx_radius_of(f->result);
    fxp rest = centre_of(f->result);
    fxp end = {b->coefficient, (b->tag & ~FXP_TAG_NEGATIVE) | (rest.tag & FXP_TAG_NEGATIVE)};
    if (!has_lost_units(f->radii[0]) && mx_is_clear_of(&rest, mx_plus(radius, rb), &end) &&
        ((is_untouched && rule == RULE_REMAINDER) || mx_is_clear_of(&rest, radius, &zero)))
        return true;
    mx_set_radius(f->result, RADIUS_INFINITE);
    return !has_lost_units(f->radii[0]) && !has_lost_units(rb);
}

// The result is one of the arguments. If the others are clear of it, it keeps its own radius.
static NOT_INLINE void bound_choice(const struct application *f)
{
    unsigned chosen = 0;
    while (chosen + 1 < f->count && fxp_compare(f->arguments[chosen], *f->result) != FXP_EQUAL)
        chosen++;
    magnitude own = f->radii[chosen], radius = own;
    for (unsigned i = 0; i < f->count; i++)
        if (i != chosen && !mx_is_clear_of(&f->arguments[i], mx_plus(f->radii[i], own), f->result))
            radius = larger_of(radius, f->radii[i]);
    if (!is_zero(radius))
        mx_set_radius(f->result, radius);
}

// A width or a count may be refused unless it is whole, so even 0 is a jump for those.
static NOT_INLINE void bound_words(enum rule rule, const struct application *f)
{
    for (unsigned i = 0; i < f->count; i++) {
        const fxp *x = &f->arguments[i];
        if (!mx_truncates_alike(x, f->radii[i]) ||
            (i > 0 && rule == RULE_LOW_BITS && !mx_is_clear_of(x, f->radii[i], &zero)))
            mx_set_radius(f->result, RADIUS_INFINITE);
    }
}

bool mx_apply_rule(enum rule rule, const struct application *f)
{
    magnitude widest = RADIUS_ZERO;
    bool all_finite = true;
    for (unsigned i = 0; i < f->count; i++) {
        widest = larger_of(widest, f->radii[i]);
        all_finite &= !fxp_is_special(f->arguments[i]);
    }
    bool needs_units = rule >= RULE_WORDS && rule <= RULE_GCD;
    if (is_infinite(widest) || (!all_finite && !is_zero(widest) && rule != RULE_CHOICE)) {
        mx_set_radius(f->result, RADIUS_INFINITE);
    } else if (rule == RULE_CHOICE) {
        bound_choice(f);
    } else if (rule == RULE_WORDS || rule == RULE_LOW_BITS) {
        bound_words(rule, f);
    } else if (is_zero(widest)) {
        if (rule > RULE_LOW_BITS)
            mx_round_off(f->result, RADIUS_ZERO);
    } else if (rule == RULE_SIGN) {
        if (!mx_is_clear_of(f->arguments, widest, &zero))
            mx_set_radius(f->result, RADIUS_TWO);
    } else if (rule == RULE_IDIV) {
        bound_idiv(f);
    } else if (rule <= RULE_TRUNC) {
        bound_rounding(rule, f);
    } else if (rule == RULE_REMAINDER || rule == RULE_MOD) {
        return bound_remainder(rule, f);
    } else {
        mx_round_off(f->result, mx_spread(rule, f));
    }
    return !needs_units || !has_lost_units(widest) || !mx_is_marked(f->result);
}
