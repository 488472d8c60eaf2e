// Inverse sine, cosine and tangent, each as the angle of a point.
#include "internal/exact.h"
#include "internal/precise.h"

// Below 10^SLIGHT_SLOPE, atan t falls short of t by less than any quotient can miss a tie.
enum { SLIGHT_SLOPE = -25 };

static const fxp zero = {0, 0}, one = {1, 0};

// Takes t, from 0 to 1, to (t - c) / (1 + t c), where c is the sixteenth below it. Returns 16 c.
static int reduce_slope(struct estimate *t, struct estimate *scratch)
{
    enum { POINT = 122, SIXTEENTH_BIT = POINT - 64 - 4 };
    if (t->exponent <= -4)
        return 0;
    fxp_estimate_to_fixed(&t->mantissa, t, POINT);
    uint64_t sixteenths = t->mantissa.high >> SIXTEENTH_BIT;
    fxp_estimate_copy(scratch, t);
    fxp_wide_times(&scratch->mantissa, sixteenths);
    scratch->mantissa.high += UINT64_C(256) << SIXTEENTH_BIT;
    fxp_estimate_normalize(scratch, POINT + 4);
    t->mantissa.high -= sixteenths << SIXTEENTH_BIT;
    fxp_estimate_normalize(t, POINT);
    fxp_estimate_div(t, scratch);
    return (int)sixteenths;
}

// Takes t to atan t = atan c + atan((t - c) / (1 + t c)). Errs by the series' 2^-84.
static void estimate_atan(struct estimate *t, struct estimate *scratch)
{
    const wide *base = &fxp_atan_sixteenths[reduce_slope(t, scratch)];
    fxp_estimate_copy(scratch, t);
    fxp_estimate_mul(scratch, t);
    scratch->negative = true;
    fxp_estimate_series(scratch, &fxp_atan_series, scratch);
    fxp_estimate_mul(t, scratch);
    fxp_estimate_set(scratch, base->high, base->low, 128);
    fxp_estimate_add(t, scratch);
}

// angle = quarters * pi/2 - angle, for one or two quarters.
static void reflect(struct estimate *angle, int quarters)
{
    angle->exponent -= quarters - 1;
    angle->negative = true;
    fxp_estimate_add(angle, &fxp_half_pi);
    angle->exponent += quarters - 1;
}

// Rounds the angle of the point (x, |y|), which is not the origin. Spoils both.
static bool round_angle(struct estimate *y, struct estimate *x, struct candidate *candidate)
{
    bool leftward = x->negative;
    bool steep = y->exponent != x->exponent ? y->exponent > x->exponent
                                            : fxp_wide_less(&x->mantissa, &y->mantissa);
    struct estimate *angle = steep ? x : y, *longer = steep ? y : x;
    x->negative = y->negative = false;
    fxp_estimate_div(angle, longer);
    estimate_atan(angle, longer);
    if (steep)
        reflect(angle, 1);
    if (leftward)
        reflect(angle, 2);
    return fxp_estimate_round(angle, 0, candidate);
}

OUT_OF_LINE static bool round_atan2(const fxp *y, const fxp *x, struct candidate *candidate)
{
    struct estimate height, width;
    fxp_estimate_load(&height, y);
    fxp_estimate_load(&width, x);
    return round_angle(&height, &width, candidate);
}

// p = the sine of the tie, or with a quarter turn more its cosine. The tie is below 4.
RARE static void sine_of_tie(struct precise *p, unsigned quarters,
                             const struct candidate *candidate)
{
    struct precise tie;
    fxp_precise_load_tie(&tie, candidate);
    for (; tie.exponent > 0; quarters++)
        fxp_precise_add(&tie, &fxp_precise_half_pi, -1);
    fxp_precise_sine(p, &tie, quarters);
}

// The angle is above the tie if |y| cos(tie) > x sin(tie). Both sides are divided by the power of
// ten of x, which spares converting a far one twice.
RARE static bool atan2_is_above(const fxp *y, const fxp *x, const struct candidate *candidate)
{
    struct precise left, right;
    sine_of_tie(&left, 1, candidate);
    fxp factor = {y->coefficient, make_tag(exponent_of(y) - exponent_of(x), 0)};
    fxp_precise_times(&left, &factor);
    sine_of_tie(&right, 0, candidate);
    factor = (fxp){x->coefficient, sign_of(x)};
    fxp_precise_times(&right, &factor);
    return fxp_precise_above(&left, &right);
}

// The quotient may be exactly a tie, and the angle too little below it for the retry to see.
RARE static fxp slight_angle(const fxp *y, const fxp *x)
{
    struct exact slope;
    fxp_exact_quotient(&slope, y, x, ALL_PLACES);
    slope.flags |= FXP_TAG_MARKED;
    return fxp_exact_round(&slope, ALL_PLACES, FXP_HALF_DOWN);
}

// For finite y and x. An angle of 0 takes the mark in `flags`, and any other their sign.
static fxp angle_of(const fxp *y, const fxp *x, intptr_t flags)
{
    if (is_zero(y) && !sign_of(x))
        return make_whole(0, flags & FXP_TAG_MARKED);
    if (is_positive(x) && fxp_magnitude(y) - fxp_magnitude(x) < SLIGHT_SLOPE)
        return slight_angle(y, x);
    struct candidate candidate;
    if (!round_atan2(y, x, &candidate))
        candidate.up = atan2_is_above(y, x, &candidate);
    return candidate_result(&candidate, flags & FXP_TAG_NEGATIVE);
}

// Beside an inf, what counts of a coordinate is only whether it is one too.
static void keep_direction(fxp *x)
{
    x->coefficient = is_special(x);
    x->tag = is_special(x) ? sign_of(x) : 0;
}

static fxp arctangent(fxp *y, fxp *x)
{
    if (is_poison(y) || is_poison(x))
        return fxp_poisoned(y, x);
    intptr_t flags = flags_of(y) | mark_of(x);
    if (is_special(y) || is_special(x)) {
        keep_direction(y);
        keep_direction(x);
    }
    return angle_of(y, x, flags);
}

fxp fxp_atan2(fxp y, fxp x)
{
    return arctangent(&y, &x);
}

fxp fxp_atan(fxp x)
{
    fxp width = copy_of(&one);
    return arctangent(&x, &width);
}

// The other side is sqrt(1 - x^2) = sqrt((1 + |x|) (1 - |x|)).
static void estimate_other_side(struct estimate *other, struct estimate *scratch, const fxp *x)
{
    fxp_estimate_load(other, x);
    other->negative = true;
    fxp_estimate_copy(scratch, other);
    if (other->exponent < 0)
        fxp_estimate_add(scratch, ESTIMATE_ONE);
    else
        fxp_estimate_one_less(scratch, x);
    other->negative = false;
    fxp_estimate_add(other, ESTIMATE_ONE);
    fxp_estimate_mul(other, scratch);
    fxp_estimate_sqrt(other);
}

OUT_OF_LINE static bool round_arc(const fxp *x, bool cosine, struct candidate *candidate)
{
    struct estimate side, other;
    estimate_other_side(&other, &side, x);
    fxp_estimate_load(&side, x);
    return round_angle(cosine ? &other : &side, cosine ? &side : &other, candidate);
}

// The cosine falls as the angle grows.
RARE static bool arc_is_above(const fxp *x, bool cosine, const struct candidate *candidate)
{
    struct precise side, of_tie;
    fxp_precise_load(&side, x);
    side.negative &= cosine;
    sine_of_tie(&of_tie, cosine, candidate);
    return fxp_precise_above(&side, &of_tie) != cosine;
}

// For an x between -1 and 1 other than 0.
OUT_OF_LINE static fxp arc_inside(const fxp *x, bool cosine)
{
    struct candidate candidate;
    if (!round_arc(x, cosine, &candidate))
        candidate.up = arc_is_above(x, cosine, &candidate);
    return candidate_result(&candidate, cosine ? 0 : sign_of(x));
}

static fxp arc(const fxp *x, bool cosine)
{
    if (is_poison(x))
        return fxp_pass(x, 0);
    if (is_zero(x) || is_unit(x)) {
        const fxp *other = is_zero(x) ? &one : &zero;
        return cosine ? angle_of(other, x, mark_of(x)) : angle_of(x, other, flags_of(x));
    }
    return is_special(x) || fxp_magnitude(x) >= 0 ? make_nan(FXP_DOMAIN) : arc_inside(x, cosine);
}

fxp fxp_asin(fxp x)
{
    return arc(&x, false);
}

fxp fxp_acos(fxp x)
{
    return arc(&x, true);
}
