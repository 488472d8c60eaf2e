// Inverse sine, cosine and tangent, each as the angle of a point.
#include "internal/exact.h"
#include "internal/power.h"
#include "internal/precise.h"

// Below 10^SLIGHT_SLOPE, atan t falls short of t by less than any quotient can miss a tie.
enum { SLIGHT_SLOPE = -25 };

// Sets t, from 0 to 1, to atan t = atan c + atan((t - c) / (1 + t c)), where c is the sixteenth
// below it. Errs by the series' 2^-84. `scratch` is any spare estimate.
static void estimate_atan(struct estimate *t, struct estimate *scratch)
{
    uint64_t sixteenths = fxp_estimate_fixed(t, 4).low;
    if (sixteenths != 0) {
        wide fixed = fxp_estimate_fixed(t, 122);
        wide divisor = wide_add(wide_times(fixed, sixteenths), (wide){UINT64_C(1) << 62, 0});
        fxp_estimate_set(scratch, divisor, 126);
        fixed.high -= sixteenths << 54;
        fxp_estimate_set(t, fixed, 122);
        fxp_estimate_div(t, scratch);
    }
    *scratch = *t;
    fxp_estimate_mul(scratch, t);
    scratch->negative = true;
    fxp_estimate_series(scratch, &fxp_atan_series, scratch);
    fxp_estimate_mul(t, scratch);
    fxp_estimate_set(scratch, fxp_atan_sixteenths[sixteenths], 128);
    fxp_estimate_add(t, scratch);
}

// angle = quarters * pi/2 - angle, for one or two quarters.
static void reflect(struct estimate *angle, int quarters)
{
    struct estimate axis = fxp_half_pi;
    axis.exponent += quarters - 1;
    angle->negative = !angle->negative;
    fxp_estimate_add(angle, &axis);
}

// Rounds the angle of the point (x, |y|), which is not the origin. Spoils both.
static bool round_angle(struct estimate *y, struct estimate *x, struct candidate *candidate)
{
    bool leftward = x->negative;
    bool steep = y->exponent != x->exponent ? y->exponent > x->exponent
                                            : wide_less(x->mantissa, y->mantissa);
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

OUT_OF_LINE static bool round_atan2(fxp y, fxp x, struct candidate *candidate)
{
    struct estimate height, width;
    fxp_estimate_load(&height, y);
    fxp_estimate_load(&width, x);
    return round_angle(&height, &width, candidate);
}

// p = factor * sin(tie), or the same with the cosine.
OUT_OF_LINE static void at_tie(struct precise *p, fxp factor, enum taylor function,
                               const struct candidate *candidate)
{
    struct precise tie;
    fxp_precise_load_tie(&tie, candidate);
    fxp_precise_taylor(p, &tie, function);
    fxp_precise_times(p, factor);
}

OUT_OF_LINE static bool atan2_is_above(fxp y, fxp x, const struct candidate *candidate)
{
    struct precise left, right;
    at_tie(&left, bare(y), TAYLOR_COS, candidate);
    at_tie(&right, x, TAYLOR_SIN, candidate);
    return fxp_precise_above(&left, &right);
}

// The quotient may be exactly a tie, and the angle too little below it for the retry to see.
OUT_OF_LINE static fxp slight_angle(fxp y, fxp x)
{
    struct exact slope;
    fxp_exact_quotient(&slope, y, x, ALL_PLACES);
    slope.flags |= FXP_TAG_MARKED;
    return fxp_exact_round(&slope, ALL_PLACES, FXP_HALF_DOWN);
}

// Beside an inf, what counts of a coordinate is only whether it is one too.
static fxp direction_of(fxp x)
{
    return fxp_is_special(x) ? make_whole(1, sign_of(x)) : fxp_whole(0);
}

fxp fxp_atan2(fxp y, fxp x)
{
    if (is_poison(y) || is_poison(x))
        return fxp_poisoned(y, x);
    intptr_t sign = sign_of(y), mark = mark_of(y) | mark_of(x);
    if (fxp_is_special(y) || fxp_is_special(x)) {
        y = direction_of(y);
        x = direction_of(x);
    }
    if (y.coefficient == 0 && !sign_of(x))
        return make_whole(0, mark);
    if (x.coefficient != 0 && !sign_of(x) && fxp_magnitude(y) - fxp_magnitude(x) < SLIGHT_SLOPE)
        return slight_angle(y, x);
    struct candidate candidate;
    if (!round_atan2(y, x, &candidate))
        candidate.up = atan2_is_above(y, x, &candidate);
    candidate.truncated.tag |= sign;
    return candidate_result(&candidate);
}

fxp fxp_atan(fxp x)
{
    return fxp_atan2(x, fxp_whole(1));
}

// The other side is sqrt(1 - x^2) = sqrt((1 - |x|) (1 + |x|)). From 1/2 on, where the difference
// could cancel, it is exact in decimal.
OUT_OF_LINE static bool round_arc(fxp x, bool cosine, struct candidate *candidate)
{
    struct estimate side, other;
    fxp_estimate_load(&side, bare(x));
    if (side.exponent >= 0) {
        fxp_estimate_load(&other, fxp_sub(fxp_whole(1), bare(x)));
    } else {
        other = side;
        other.negative = true;
        fxp_estimate_add(&other, &fxp_one);
    }
    struct estimate sum = side;
    fxp_estimate_add(&sum, &fxp_one);
    fxp_estimate_mul(&other, &sum);
    fxp_estimate_sqrt(&other);
    side.negative = sign_of(x);
    return cosine ? round_angle(&other, &side, candidate) : round_angle(&side, &other, candidate);
}

OUT_OF_LINE static bool arc_is_above(fxp x, bool cosine, const struct candidate *candidate)
{
    struct precise side, of_tie;
    fxp_precise_load(&side, cosine ? x : bare(x));
    at_tie(&of_tie, fxp_whole(1), cosine ? TAYLOR_COS : TAYLOR_SIN, candidate);
    return fxp_precise_above(&side, &of_tie) != cosine;
}

// For a finite x between -1 and 1.
static fxp arc_inside(fxp x, bool cosine)
{
    struct candidate candidate;
    if (!round_arc(x, cosine, &candidate))
        candidate.up = arc_is_above(x, cosine, &candidate);
    candidate.truncated.tag |= cosine ? 0 : sign_of(x);
    return candidate_result(&candidate);
}

static fxp arc(fxp x, bool cosine)
{
    if (is_poison(x))
        return fxp_poisoned(x, x);
    if (x.coefficient == 0)
        return cosine ? fxp_atan2(fxp_whole(1), x) : x;
    if (!fxp_is_special(x) && is_unit(x))
        return cosine ? fxp_atan2(fxp_whole(0), x) : fxp_atan2(x, fxp_whole(0));
    if (fxp_is_special(x) || fxp_magnitude(x) >= 0)
        return make_nan(FXP_DOMAIN);
    return arc_inside(x, cosine);
}

fxp fxp_asin(fxp x)
{
    return arc(x, false);
}

fxp fxp_acos(fxp x)
{
    return arc(x, true);
}
