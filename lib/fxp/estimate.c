// Arithmetic on estimates, and their conversion from and to decimal.
#include "internal/estimate.h"

// Below every real exponent, and safe to add to itself.
enum { ZERO_EXPONENT = -(1 << 20) };

void fxp_estimate_set(struct estimate *e, wide fixed, int point)
{
    int exponent = 128 - point;
    if (fixed.high == 0) {
        fixed = (wide){fixed.low, 0};
        exponent -= 64;
    }
    int zeros = word_leading_zeros(fixed.high | 1);
    e->mantissa = wide_left(fixed, zeros);
    e->exponent = fixed.high == 0 ? ZERO_EXPONENT : exponent - zeros;
    e->negative = false;
}

wide fxp_estimate_fixed(const struct estimate *e, int point)
{
    int shift = 128 - point - e->exponent;
    if (shift < 64)
        return wide_right(e->mantissa, shift);
    return wide_of(shift < 128 ? e->mantissa.high >> (shift - 64) : 0);
}

// Takes the product of two mantissas, which has at most one leading zero.
static inline void set_product(struct estimate *e, wide product, int exponent)
{
    if (product.high >> 63 == 0) {
        product = wide_left(product, 1);
        exponent--;
    }
    e->mantissa = product;
    e->exponent = exponent;
}

OUT_OF_LINE void fxp_estimate_mul(struct estimate *e, const struct estimate *factor)
{
    e->negative ^= factor->negative;
    set_product(e, wide_mul_high(e->mantissa, factor->mantissa), e->exponent + factor->exponent);
}

void fxp_estimate_add(struct estimate *e, const struct estimate *addend)
{
    // Two spare bits hold the carry and the sign.
    int point = 126 - (e->exponent > addend->exponent ? e->exponent : addend->exponent);
    wide sum = fxp_estimate_fixed(e, point), part = fxp_estimate_fixed(addend, point);
    sum = wide_add(sum, e->negative == addend->negative ? part : wide_negate(part));
    bool flipped = sum.high >> 63, negative = e->negative != flipped;
    fxp_estimate_set(e, flipped ? wide_negate(sum) : sum, point);
    e->negative = negative;
}

// Divides by the divisor's high word, then takes off the share of its low word.
void fxp_estimate_div(struct estimate *e, const struct estimate *divisor)
{
    bool negative = e->negative != divisor->negative;
    uint64_t top = divisor->mantissa.high;
    struct division upper = fxp_wide_divide(wide_right(e->mantissa, 1), top);
    wide quotient = {upper.quotient, fxp_wide_divide((wide){upper.rest, 0}, top).quotient};
    wide share = wide_product(upper.quotient / 2, divisor->mantissa.low);
    quotient = wide_sub(quotient, wide_left(wide_of(fxp_wide_divide(share, top).quotient), 1));
    fxp_estimate_set(e, quotient, 127 - e->exponent + divisor->exponent);
    e->negative = negative;
}

// The whole root of the mantissa, then one Newton step. e must be above 0.
void fxp_estimate_sqrt(struct estimate *e)
{
    int half = (e->exponent + 1) >> 1;
    struct estimate root;
    fxp_estimate_set(&root, wide_of(fxp_wide_sqrt(fxp_estimate_fixed(e, 128 - 2 * half))),
                     64 - half);
    fxp_estimate_div(e, &root);
    fxp_estimate_add(e, &root);
    e->exponent--;
}

// e *= 10^(16 * steps), with one factor for each bit of the count.
static inline void scale_far(struct estimate *e, int steps)
{
    const struct estimate *factor = fxp_far_powers_of_ten[steps < 0];
    for (int bits = steps < 0 ? -steps : steps; bits != 0; bits >>= 1, factor++) {
        if (bits & 1)
            fxp_estimate_mul(e, factor);
    }
}

void fxp_estimate_scale(struct estimate *e, int power)
{
    if (power < 0 || power > FXP_DIGITS) {
        scale_far(e, power >> 4);
        power &= 15;
    }
    int bits = (power * 1701 >> 9) + 1; // the length of 10^power; 1701 / 2^9 is about log2(10)
    uint64_t factor = fxp_powers_of_ten[power] << (64 - bits);
    set_product(e, wide_mul_word(e->mantissa, factor), e->exponent + bits);
}

void fxp_estimate_load(struct estimate *e, fxp x)
{
    int exponent = exponent_of(x);
    fxp_estimate_set(e, wide_product(x.coefficient, fxp_powers_of_ten[exponent & 15]), 0);
    e->negative = sign_of(x);
    scale_far(e, exponent >> 4);
}

wide fxp_series_sum(const struct series *series, wide z, bool alternating)
{
    const uint64_t *small = series->small;
    uint64_t partial = *small++;
    do {
        uint64_t product = word_mul_high(partial, z.high);
        partial = alternating ? *small - product : *small + product;
    } while (++small < series->small_end);

    const wide *large = series->large;
    wide sum = wide_right((wide){partial, 0}, series->small_shift);
    do {
        wide product = wide_mul_high(sum, z);
        sum = alternating ? wide_sub(*large, product) : wide_add(*large, product);
    } while (++large < series->large_end);
    return sum;
}

void fxp_estimate_series(struct estimate *sum, const struct series *series,
                         const struct estimate *z)
{
    fxp_estimate_set(sum, fxp_series_sum(series, fxp_estimate_fixed(z, 128), z->negative), 127);
}

bool fxp_estimate_round(struct estimate *e, int power, struct candidate *candidate)
{
    // The constant is 2^32 log10(2). This places the first digit rightly, or one too high.
    int exponent = (int)(e->exponent * INT64_C(1292913986) >> 32) - (FXP_DIGITS - 1);
    fxp_estimate_scale(e, -exponent);
    wide digits = wide_right(e->mantissa, 64 - e->exponent);
    if (digits.high < TEN_TO_18) {
        digits = wide_times(digits, 10);
        exponent--;
    }
    intptr_t flags = FXP_TAG_MARKED | (e->negative ? FXP_TAG_NEGATIVE : 0);
    candidate->truncated = (fxp){digits.high, make_tag(exponent + power, flags)};
    candidate->up = digits.low >> 63;

    // An error of 2^-80 in 10^19 is less than 2^-16 of the last digit.
    const uint64_t tie = UINT64_C(1) << 63, margin = UINT64_C(1) << 48;
    return digits.low - (tie - margin) > 2 * margin;
}
