// Sine, cosine and tangent, in radians and in degrees.
//
// An angle is reduced to a count of right angles and a rest of at most half of one, where the
// series hold. The rest is good to 2^-88 and each series to 2^-83, so a tangent is good to 2^-82.
#include "internal/arithmetic.h"
#include "internal/precise.h"

enum circular { SIN, COS, TAN };

struct angle {
    fxp size;          // in radians and not negative, or in degrees and from -45 to 45
    bool in_degrees;   // which of the two
    unsigned quarters; // right angles to add to the size
    bool tangent;      // a cosine is the sine of one right angle more
};

// A turn's fraction is worked to 352 bits or more, from 112 digits. The coefficient takes 76 of
// those, and cancellation at most 80: the tests try the nearest approach to a right angle at every
// exponent.
enum { TURN_LIMBS = (352 + LIMB_BITS - 1) / LIMB_BITS, TURN_GROUPS = 28 };

// The quick reduction counts up to 2^WHOLE_BITS right angles. Those and cancellation together may
// take SPARE_BITS of an estimate's 122.
enum { WHOLE_BITS = 31, SPARE_BITS = 34 };

// Payne and Hanek's reduction, in decimal: digits of 1/2pi that the exponent moves before the point
// only count whole turns, and are skipped. Gives the rest in right angles, for x of 1/2 or more.
RARE static unsigned reduce_precisely(struct precise *rest, const fxp *x)
{
    limb turn[TURN_LIMBS + 1] = {0}, coefficient[WIDE_LIMBS];
    int first = exponent_of(x) >> 2;
    for (int group = first + TURN_GROUPS; group > first;) {
        limb unit = 1;
        turn[TURN_LIMBS] = 0;
        for (int i = 0; i < LIMB_DIVIDE_DIGITS / 4; i++, unit *= 10000)
            turn[TURN_LIMBS] += --group < 0 ? 0 : fxp_turns_per_radian[group] * unit;
        fxp_limbs_divide(turn, TURN_LIMBS + 1, unit);
    }
    fxp_limbs_scale(turn, TURN_LIMBS + 1, 4 * (limb)fxp_powers_of_ten[exponent_of(x) & 3], 0);
    fxp_limbs_from_wide(coefficient, 0, x->coefficient);
    fxp_limbs_mul_high(turn, TURN_LIMBS + 1, coefficient, WORD_LIMBS);

    enum { POINT = TURN_LIMBS - WORD_LIMBS }; // the limbs after it
    rest->negative = turn[POINT - 1] >> (LIMB_BITS - 1);
    if (rest->negative)
        fxp_limbs_negate(turn, POINT);
    fxp_precise_set(rest, turn, POINT, 0);
    return (unsigned)turn[POINT] + rest->negative;
}

RARE static unsigned reduce_slowly(struct estimate *rest, const fxp *x)
{
    struct precise p;
    unsigned quarters = reduce_precisely(&p, x);
    int zeros = fxp_leading_zeros(p.limbs[PRECISE_LIMBS - 1]) % LIMB_BITS;
    fxp_limbs_scale(p.limbs, PRECISE_LIMBS, (limb)1 << zeros, 0);
    fxp_limbs_to_wide(p.limbs + PRECISE_LIMBS - WIDE_LIMBS, &rest->mantissa);
    rest->exponent = LIMB_BITS * p.exponent - zeros;
    rest->negative = p.negative;
    fxp_estimate_mul(rest, &fxp_half_pi);
    return quarters;
}

// Takes `rest` from x to what is left of it by the nearest count of right angles, and returns that.
// What is left is below 1, so the subtraction can be modulo 2.
static unsigned reduce(struct estimate *rest, const fxp *x)
{
    enum { POINT = 127 };
    int whole_bits = rest->exponent;
    if (whole_bits < 0)
        return 0;
    if (whole_bits > WHOLE_BITS)
        return reduce_slowly(rest, x);
    wide *n = &rest->mantissa;
    uint32_t share = (uint32_t)(mul_high_roughly(n->high, fxp_two_over_pi) >> 32);
    unsigned quarters = ((share >> (WHOLE_BITS - whole_bits)) + 1) / 2;
    if (whole_bits == 0)
        fxp_wide_right(n, 1);
    else
        fxp_wide_left(n, whole_bits - 1);
    fxp_wide_add_times(n, &fxp_minus_half_pi, quarters);
    rest->negative = fxp_wide_take_sign(n);
    fxp_estimate_normalize(rest, POINT);
    return whole_bits - rest->exponent > SPARE_BITS ? reduce_slowly(rest, x) : quarters;
}

// The sine of `quarters` right angles and `rest` radians.
static void estimate_sine(struct estimate *sine, unsigned quarters, const struct estimate *rest)
{
    wide *sum = &sine->mantissa;
    fxp_estimate_to_fixed(sum, rest, 128);
    wide_set_fixed(sum, fixed_mul(fixed_of(sum), fixed_of(sum)));
    fxp_series_sum(sum, quarters % 2 ? &fxp_cos_series : &fxp_sin_series, sum, true);
    sine->negative = quarters >> 1 & 1;
    // An alternating sum stays just below its first term, so this one is between 1/2 and 1.
    sine->exponent = 0;
    wide_left(sum, 1);
    if (quarters % 2 == 0)
        fxp_estimate_mul(sine, rest);
}

OUT_OF_LINE static bool round_circular(const struct angle *angle, struct candidate *candidate)
{
    struct estimate rest, result, cosine;
    unsigned quarters = angle->quarters;
    fxp_estimate_load(&rest, &angle->size);
    if (angle->in_degrees)
        fxp_estimate_mul(&rest, &fxp_degree);
    else
        quarters += reduce(&rest, &angle->size);
    estimate_sine(&result, quarters, &rest);
    if (angle->tangent) {
        estimate_sine(&cosine, quarters + 1, &rest);
        fxp_estimate_div(&result, &cosine);
    }
    return fxp_estimate_round(&result, 0, candidate);
}

// Sets `rest` in radians, and returns the count of right angles.
static unsigned precise_rest(struct precise *rest, const struct angle *angle)
{
    unsigned quarters = angle->quarters;
    fxp_precise_load(rest, &angle->size);
    if (angle->in_degrees)
        fxp_precise_div(rest, 90);
    else if (rest->exponent > 0)
        quarters += reduce_precisely(rest, &angle->size);
    else
        return quarters;
    fxp_precise_mul(rest, &fxp_precise_half_pi);
    return quarters;
}

RARE static bool circular_is_above(const struct angle *angle, const struct candidate *candidate)
{
    struct precise rest, sine, cosine;
    unsigned quarters = precise_rest(&rest, angle);
    fxp_precise_sine(&sine, &rest, quarters);
    if (angle->tangent)
        fxp_precise_sine(&cosine, &rest, quarters + 1);
    return fxp_precise_above_tie(&sine, 0, candidate, angle->tangent ? &cosine : NULL);
}

static fxp evaluate(const struct angle *angle, intptr_t sign)
{
    struct candidate candidate;
    if (!round_circular(angle, &candidate))
        candidate.up = circular_is_above(angle, &candidate);
    return candidate_result(&candidate, sign);
}

// Sets the angle to |x|, and returns the flags that x gives the result.
FXP_INLINE intptr_t set_angle(struct angle *angle, const fxp *x, enum circular function)
{
    angle->size = without(x, FXP_TAG_NEGATIVE | FXP_TAG_MARKED);
    angle->in_degrees = false;
    angle->quarters = function == COS;
    angle->tangent = function == TAN;
    return function == COS ? mark_of(x) : flags_of(x);
}

RARE static fxp circular_unusual(const fxp *x, enum circular function)
{
    if (is_special(x))
        return make_nan(is_poison(x) ? fault_of(x) : FXP_DOMAIN);
    return make_whole(function == COS, mark_of(x));
}

static fxp in_radians(const fxp *x, enum circular function)
{
    if (is_special(x) || is_zero(x))
        return circular_unusual(x, function);
    struct angle angle;
    return evaluate(&angle, set_angle(&angle, x, function) & FXP_TAG_NEGATIVE);
}

// Each step is exact: none lengthens the number.
OUT_OF_LINE static void reduce_degrees(struct angle *angle)
{
    static const fxp turn = {360, 0}, eighth = {45, 0}, quarter_back = {90, FXP_TAG_NEGATIVE};
    angle->in_degrees = true;
    fxp_reduce(&angle->size, &turn);
    for (; fxp_order_of(&angle->size, &eighth) == FXP_GREATER; angle->quarters++)
        angle->size = fxp_add(angle->size, quarter_back);
}

// The only rational values are 0, 1/2 and 1 for a sine, and 0 and 1 for a tangent.
static fxp in_degrees(const fxp *x, enum circular function)
{
    if (is_special(x))
        return circular_unusual(x, function);
    struct angle angle;
    intptr_t flags = set_angle(&angle, x, function);
    reduce_degrees(&angle);
    uint64_t degrees;
    if (fxp_whole_magnitude(&angle.size, &degrees)) {
        bool odd = angle.quarters % 2;
        intptr_t turned = flags ^ (angle.quarters & 2 ? FXP_TAG_NEGATIVE : 0);
        if (degrees == 0)
            return odd && angle.tangent ? make_inf(turned, FXP_DIVISION_BY_ZERO)
                                        : fxp_pack(odd, turned);
        if (degrees == 45 && angle.tangent)
            return make_whole(1, flags ^ (odd ? FXP_TAG_NEGATIVE : 0));
        if (degrees == 30 && !angle.tangent && !odd)
            return fxp_pack(5, make_tag(-1, turned ^ sign_of(&angle.size)));
    }
    return evaluate(&angle, flags & FXP_TAG_NEGATIVE);
}

fxp fxp_sin(fxp x)
{
    return in_radians(&x, SIN);
}

fxp fxp_cos(fxp x)
{
    return in_radians(&x, COS);
}

fxp fxp_tan(fxp x)
{
    return in_radians(&x, TAN);
}

fxp fxp_sind(fxp x)
{
    return in_degrees(&x, SIN);
}

fxp fxp_cosd(fxp x)
{
    return in_degrees(&x, COS);
}

fxp fxp_tand(fxp x)
{
    return in_degrees(&x, TAN);
}
