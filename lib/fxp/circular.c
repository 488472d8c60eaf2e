// Sine, cosine and tangent, in radians and in degrees.
//
// An angle is reduced to a count of right angles and a rest of at most half of one, where the
// series hold. The rest is good to 2^-88 and each series to 2^-84, so a tangent is good to 2^-82.
#include "internal/precise.h"

enum circular { SIN, COS, TAN };

struct angle {
    fxp size;          // in radians and not negative, or in degrees and from -45 to 45
    bool in_degrees;   // which of the two
    unsigned quarters; // right angles to add to the size
    bool tangent;      // a cosine is the sine of one right angle more
};

// A turn's fraction is worked to 352 bits, from 108 digits. The coefficient takes 76 of those, and
// cancellation at most 80: the tests try the nearest approach to a right angle at every exponent.
enum { TURN_LIMBS = 11, TURN_GROUPS = 27 };

// Cancellation and whole turns may take this many bits of an estimate's 122.
enum { SPARE_BITS = 34 };

fxp fxp_pi(void)
{
    return (fxp){PI_DIGITS, make_tag(1 - FXP_DIGITS, FXP_TAG_MARKED)};
}

// Payne and Hanek's reduction, in decimal: digits of 1/2pi that the exponent moves before the point
// only count whole turns, and are skipped. Gives the rest in right angles, for x of 1/2 or more.
OUT_OF_LINE static unsigned reduce_precisely(struct precise *rest, fxp x)
{
    uint32_t turn[TURN_LIMBS + 1] = {0}, coefficient[2], quarters[TURN_LIMBS + 3];
    int first = exponent_of(x) >> 2;
    for (int group = first + TURN_GROUPS - 1; group >= first; group--) {
        turn[TURN_LIMBS] = group < 0 ? 0 : fxp_turns_per_radian[group];
        fxp_limbs_divide(turn, TURN_LIMBS + 1, 10000);
    }
    fxp_limbs_scale(turn, TURN_LIMBS + 1, 4 * (uint32_t)fxp_powers_of_ten[exponent_of(x) & 3], 0);
    limbs_put_word(coefficient, x.coefficient);
    fxp_limbs_multiply(quarters, turn, TURN_LIMBS + 1, coefficient, 2);

    rest->negative = quarters[TURN_LIMBS - 1] >> 31;
    if (rest->negative)
        fxp_limbs_negate(quarters, TURN_LIMBS);
    fxp_precise_set(rest, quarters, TURN_LIMBS, 0);
    return quarters[TURN_LIMBS] + rest->negative;
}

OUT_OF_LINE static unsigned reduce_slowly(struct estimate *rest, fxp x)
{
    struct precise p;
    unsigned quarters = reduce_precisely(&p, x);
    fxp_estimate_set(rest, limbs_get_wide(p.limbs + PRECISE_LIMBS - 4), 128 - 32 * p.exponent);
    rest->negative = p.negative;
    return quarters;
}

// Takes `rest` from x in right angles to what is left of it, and returns the count taken off.
static unsigned reduce(struct estimate *rest, fxp x)
{
    int whole_bits = rest->exponent;
    if (whole_bits < 0)
        return 0;
    if (whole_bits > SPARE_BITS)
        return reduce_slowly(rest, x);
    wide fraction = wide_left(rest->mantissa, whole_bits);
    bool negative = fraction.high >> 63;
    unsigned quarters = (unsigned)(rest->mantissa.high >> 1 >> (63 - whole_bits)) + negative;
    fxp_estimate_set(rest, negative ? wide_negate(fraction) : fraction, 128);
    rest->negative = negative;
    return whole_bits - rest->exponent > SPARE_BITS ? reduce_slowly(rest, x) : quarters;
}

// The sine of `quarters` right angles and `rest` radians, given rest^2 in fixed point.
static inline void estimate_sine(struct estimate *sine, unsigned quarters,
                                 const struct estimate *rest, wide square)
{
    const struct series *series = quarters % 2 ? &fxp_cos_series : &fxp_sin_series;
    fxp_estimate_set(sine, fxp_series_sum(series, square, true), 127);
    if (quarters % 2 == 0)
        fxp_estimate_mul(sine, rest);
    sine->negative ^= quarters >> 1 & 1;
}

OUT_OF_LINE static bool round_circular(const struct angle *angle, struct candidate *candidate)
{
    struct estimate rest, result, cosine;
    unsigned quarters = angle->quarters;
    fxp_estimate_load(&rest, angle->size);
    if (!angle->in_degrees) {
        fxp_estimate_mul(&rest, &fxp_two_over_pi);
        quarters += reduce(&rest, angle->size);
    }
    fxp_estimate_mul(&rest, angle->in_degrees ? &fxp_degree : &fxp_half_pi);
    wide square = fxp_estimate_fixed(&rest, 128);
    square = wide_mul_high(square, square);
    estimate_sine(&result, quarters, &rest, square);
    if (angle->tangent) {
        estimate_sine(&cosine, quarters + 1, &rest, square);
        fxp_estimate_div(&result, &cosine);
    }
    return fxp_estimate_round(&result, 0, candidate);
}

// Sets `rest` in radians, and returns the count of right angles.
static unsigned precise_rest(struct precise *rest, const struct angle *angle)
{
    unsigned quarters = angle->quarters;
    fxp_precise_load(rest, angle->size);
    if (angle->in_degrees)
        fxp_precise_div(rest, 90);
    else if (rest->exponent > 0)
        quarters += reduce_precisely(rest, angle->size);
    else
        return quarters;
    fxp_precise_mul(rest, &fxp_precise_half_pi);
    return quarters;
}

OUT_OF_LINE static bool circular_is_above(const struct angle *angle,
                                          const struct candidate *candidate)
{
    struct precise rest, sine, cosine;
    bool swapped = precise_rest(&rest, angle) % 2;
    fxp_precise_taylor(&sine, &rest, swapped ? TAYLOR_COS : TAYLOR_SIN);
    if (angle->tangent)
        fxp_precise_taylor(&cosine, &rest, swapped ? TAYLOR_SIN : TAYLOR_COS);
    return fxp_precise_above_tie(&sine, candidate, angle->tangent ? &cosine : NULL);
}

static inline fxp evaluate(const struct angle *angle, intptr_t sign)
{
    struct candidate candidate;
    if (!round_circular(angle, &candidate))
        candidate.up = circular_is_above(angle, &candidate);
    candidate.truncated.tag ^= sign;
    return candidate_result(&candidate);
}

OUT_OF_LINE static fxp circular_unusual(fxp x, enum circular function)
{
    if (fxp_is_special(x))
        return is_poison(x) ? fxp_poisoned(x, x) : make_nan(FXP_DOMAIN);
    return make_whole(function == COS, mark_of(x));
}

static fxp in_radians(fxp x, enum circular function)
{
    if (fxp_is_special(x) || x.coefficient == 0)
        return circular_unusual(x, function);
    struct angle angle = {bare(x), false, function == COS, function == TAN};
    return evaluate(&angle, function == COS ? 0 : sign_of(x));
}

// Each step is exact: none lengthens the number.
OUT_OF_LINE static void reduce_degrees(struct angle *angle)
{
    angle->size = fxp_rem(angle->size, fxp_whole(360));
    for (; fxp_compare(angle->size, fxp_whole(45)) == FXP_GREATER; angle->quarters++)
        angle->size = fxp_sub(angle->size, fxp_whole(90));
    angle->size = fxp_trim(angle->size);
}

// The only rational values are 0, 1/2 and 1 for a sine, and 0 and 1 for a tangent.
static bool exact_in_degrees(const struct angle *angle, intptr_t flags, fxp *result)
{
    bool odd = angle->quarters % 2, zero = angle->size.coefficient == 0;
    intptr_t half_turn = angle->quarters & 2 ? FXP_TAG_NEGATIVE : 0;
    uint64_t degrees;
    if (!fxp_whole_magnitude(angle->size, &degrees))
        return false;
    if (zero && odd && angle->tangent)
        *result = make_inf(flags ^ half_turn, FXP_DIVISION_BY_ZERO);
    else if (zero)
        *result = fxp_pack(odd, flags ^ half_turn);
    else if (angle->tangent && degrees == 45)
        *result = make_whole(1, flags ^ (odd ? FXP_TAG_NEGATIVE : 0));
    else if (!angle->tangent && !odd && degrees == 30)
        *result = (fxp){5, make_tag(-1, flags ^ half_turn ^ sign_of(angle->size))};
    else
        return false;
    return true;
}

static fxp in_degrees(fxp x, enum circular function)
{
    if (fxp_is_special(x))
        return circular_unusual(x, function);
    struct angle angle = {bare(x), true, function == COS, function == TAN};
    intptr_t sign = function == COS ? 0 : sign_of(x);
    reduce_degrees(&angle);
    fxp result;
    return exact_in_degrees(&angle, sign | mark_of(x), &result) ? result : evaluate(&angle, sign);
}

fxp fxp_sin(fxp x)
{
    return in_radians(x, SIN);
}

fxp fxp_cos(fxp x)
{
    return in_radians(x, COS);
}

fxp fxp_tan(fxp x)
{
    return in_radians(x, TAN);
}

fxp fxp_sind(fxp x)
{
    return in_degrees(x, SIN);
}

fxp fxp_cosd(fxp x)
{
    return in_degrees(x, COS);
}

fxp fxp_tand(fxp x)
{
    return in_degrees(x, TAN);
}
