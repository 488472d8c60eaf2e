// Arithmetic on estimates, and their conversion from and to decimal.
#include "internal/estimate.h"

// Below every real exponent, and safe to add to itself.
enum { ZERO_EXPONENT = -(1 << 20) };

void fxp_estimate_to_fixed(wide *fixed, const struct estimate *e, int point)
{
    int shift = 128 - point - e->exponent;
    wide n = {e->mantissa.high, e->mantissa.low};
    if (shift >= 64) {
        wide_set(&n, 0, shift < 128 ? n.high : 0);
        shift &= 63;
    }
    wide_right(&n, shift);
    wide_set(fixed, n.high, n.low);
}

OUT_OF_LINE void fxp_estimate_normalize(struct estimate *e, int point)
{
    if (e->mantissa.high == 0) {
        wide_set(&e->mantissa, e->mantissa.low, 0);
        point += 64;
        if (e->mantissa.high == 0) {
            e->exponent = ZERO_EXPONENT;
            return;
        }
    }
    int zeros = leading_zeros(e->mantissa.high);
    e->exponent = 128 - point - zeros;
    wide_left(&e->mantissa, zeros);
}

void fxp_estimate_set(struct estimate *e, uint64_t high, uint64_t low, int point)
{
    wide_set(&e->mantissa, high, low);
    e->negative = false;
    fxp_estimate_normalize(e, point);
}

void fxp_estimate_copy(struct estimate *e, const struct estimate *from)
{
    wide_set(&e->mantissa, from->mantissa.high, from->mantissa.low);
    e->exponent = from->exponent;
    e->negative = from->negative;
}

OUT_OF_LINE void fxp_estimate_mul(struct estimate *e, const struct estimate *factor)
{
    e->exponent += factor->exponent;
    e->negative ^= factor->negative;
    wide n = {e->mantissa.high, e->mantissa.low};
    wide_mul_high(&n, &factor->mantissa);
    if (n.high >> 63 == 0) {
        wide_left(&n, 1);
        e->exponent--;
    }
    wide_set(&e->mantissa, n.high, n.low);
}

void fxp_estimate_add(struct estimate *e, const struct estimate *addend)
{
    // Two spare bits hold the carry and the sign.
    int point = 126 - (e->exponent > addend->exponent ? e->exponent : addend->exponent);
    wide part;
    fxp_estimate_to_fixed(&part, addend, point);
    if (e->negative != addend->negative)
        fxp_wide_negate(&part);
    fxp_estimate_to_fixed(&e->mantissa, e, point);
    fxp_wide_add(&e->mantissa, &part);
    e->negative ^= fxp_wide_take_sign(&e->mantissa);
    fxp_estimate_normalize(e, point);
}

// Divides by the divisor's high word, then takes off the share of its low word.
void fxp_estimate_div(struct estimate *e, const struct estimate *divisor)
{
    uint64_t top = divisor->mantissa.high, reciprocal = fxp_reciprocal(top);
    wide part = {e->mantissa.high, e->mantissa.low};
    fxp_wide_right(&part, 1);
    struct division upper = fxp_wide_divide_by(&part, top, reciprocal);
    fxp_wide_product(&part, upper.quotient >> 1, divisor->mantissa.low);
    uint64_t half_share = fxp_wide_divide_by(&part, top, reciprocal).quotient;
    wide_set(&part, upper.rest, 0);
    wide_set(&e->mantissa, upper.quotient, fxp_wide_divide_by(&part, top, reciprocal).quotient);
    wide_set(&part, half_share >> 63, half_share << 1);
    fxp_wide_sub(&e->mantissa, &part);
    e->negative ^= divisor->negative;
    fxp_estimate_normalize(e, 127 - e->exponent + divisor->exponent);
}

void fxp_estimate_invert(struct estimate *e)
{
    struct estimate divisor;
    fxp_estimate_copy(&divisor, e);
    fxp_estimate_copy(e, ESTIMATE_ONE);
    fxp_estimate_div(e, &divisor);
}

// A whole root of 63 bits, then remainder / (2 root) for its fraction. e must be above 0.
void fxp_estimate_sqrt(struct estimate *e)
{
    int half = (e->exponent + 3) >> 1;
    fxp_estimate_to_fixed(&e->mantissa, e, 128 - 2 * half);
    uint64_t root = fxp_wide_sqrt(&e->mantissa);
    uint64_t fraction = fxp_divide_product(e->mantissa.low, INT64_MAX, root).quotient;
    fxp_estimate_set(e, root, fraction, 128 - half);
}

// Multiplies by 10^(32 * steps), with one factor for each bit of the count, then by the rest.
OUT_OF_LINE static void scale_far(struct estimate *e, int power)
{
    int steps = (power + 16) >> 5;
    const struct estimate *factor = fxp_far_powers_of_ten[steps < 0];
    for (int bits = steps < 0 ? -steps : steps; bits != 0; bits >>= 1, factor++) {
        if (bits & 1)
            fxp_estimate_mul(e, factor);
    }
    fxp_estimate_mul(e, &fxp_near_powers_of_ten[NEAR_POWER + power - 32 * steps]);
}

void fxp_estimate_scale(struct estimate *e, int power)
{
    if (power < -NEAR_POWER || power > NEAR_POWER)
        scale_far(e, power);
    else
        fxp_estimate_mul(e, &fxp_near_powers_of_ten[NEAR_POWER + power]);
}

void fxp_estimate_load(struct estimate *e, const fxp *x)
{
    wide_set(&e->mantissa, x->coefficient, 0);
    fxp_estimate_normalize(e, 64);
    e->negative = sign_of(x);
    fxp_estimate_scale(e, exponent_of(x));
}

void fxp_estimate_one_less(struct estimate *e, const fxp *x)
{
    uint64_t one = fxp_powers_of_ten[-exponent_of(x)];
    fxp difference = {one - x->coefficient, make_tag(exponent_of(x), 0)};
    if (one < x->coefficient)
        difference = (fxp){-difference.coefficient, difference.tag | FXP_TAG_NEGATIVE};
    fxp_estimate_load(e, &difference);
}

// Horner's rule. To alternate, each product is complemented: one unit less than negating it.
OUT_OF_LINE void fxp_series_sum(wide *sum, const struct series *series, const wide *z,
                                bool alternating)
{
    const limb flip = alternating ? ~(limb)0 : 0;
    const uint64_t flip_whole = (uint64_t)flip << (64 - LIMB_BITS) | flip, *small = series->small;
    const struct fixed factor = fixed_of(z);
    uint64_t partial = *small++;
    do {
        partial = *small + (mul_high_roughly(partial, factor.whole) ^ flip_whole);
    } while (++small != series->small_end);

    const wide *large = series->large;
    struct fixed total = fixed_right((struct fixed){partial, 0}, series->small_shift);
    do {
        total = fixed_mul(total, factor);
        total = fixed_add((struct fixed){total.whole ^ flip_whole, total.fraction ^ flip},
                          fixed_of(large));
    } while (++large != series->large_end);
    wide_set_fixed(sum, total);
}

void fxp_estimate_series(struct estimate *sum, const struct series *series,
                         const struct estimate *z)
{
    fxp_estimate_to_fixed(&sum->mantissa, z, 128);
    fxp_series_sum(&sum->mantissa, series, &sum->mantissa, z->negative);
    sum->negative = false;
    fxp_estimate_normalize(sum, 127);
}

// Takes e as between 1/2 and 1 of 2^exponent, and gives the power of ten that brings the upper end
// to 19 digits. The constant is 2^32 log10(2).
FXP_INLINE int power_to_fill(const struct estimate *e)
{
    return FXP_DIGITS - 1 - (int)(e->exponent * INT64_C(1292913986) >> 32);
}

// Rounds an e that one factor from the table of near powers brings to 18 or 19 digits.
OUT_OF_LINE static bool round_near(struct estimate *e, int power, struct candidate *candidate)
{
    int scale = power_to_fill(e);
    FXP_CHECK(scale >= -NEAR_POWER && scale <= NEAR_POWER);
    const struct estimate *factor = &fxp_near_powers_of_ten[NEAR_POWER + scale];
    fxp *x = &candidate->truncated;
    x->tag = make_tag(power - scale, FXP_TAG_MARKED | (e->negative ? FXP_TAG_NEGATIVE : 0));
    int shift = 64 - e->exponent - factor->exponent;
    struct fixed digits =
        fixed_right(fixed_mul(fixed_of(&e->mantissa), fixed_of(&factor->mantissa)), shift);
    if (digits.whole < fxp_powers_of_ten[FXP_DIGITS - 1]) {
        digits = fixed_times(digits, (limb)fxp_powers_of_ten[1]);
        x->tag -= FXP_TAG_UNIT;
    }
    x->coefficient = digits.whole;
    candidate->up = fixed_fraction(digits) >> 31;

    // An error of 2^-80 in 10^19, and 2^-89 from here, is less than 2^-16 of the last digit.
    return (fixed_fraction(digits) >> 16) - 0x7fff > 1;
}

OUT_OF_LINE static bool round_far(struct estimate *e, int power, struct candidate *candidate)
{
    int scale = power_to_fill(e);
    fxp_estimate_scale(e, scale);
    return round_near(e, power - scale, candidate);
}

bool fxp_estimate_round(struct estimate *e, int power, struct candidate *candidate)
{
    enum { LEAST = -13, MOST = 136 }; // the exponents for which power_to_fill() is a near power
    if (e->exponent < LEAST || e->exponent > MOST)
        return round_far(e, power, candidate);
    return round_near(e, power, candidate);
}
