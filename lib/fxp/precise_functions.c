// Sine, exp and ln for the retry.
#include "internal/precise.h"

// The limbs after the point of a series' sum, which has one more before it.
enum { COUNT = 192 / LIMB_BITS };

// sum = (1 + z / d2 (1 + z / d3 (1 + ...))) / d1 within 2^-185, for |z| below 1. The last divisor
// is the product of `stride` whole numbers from n down, and the others take those that are left.
//
// The sum is kept multiplied by the divisors so far, until they no longer fit half a limb. The
// steps outside the one for n scale its error down by 2^(bits_per_n * n - 32) or more, so it leaves
// out that many bits. For a bits_per_n of 4, n! alone does that.
OUT_OF_LINE static void sum_terms(limb *sum, const struct precise *z, limb n, limb stride,
                                  limb bits_per_n)
{
    limb ratio[COUNT], scale = 1;
    fxp_precise_to_fixed(ratio, COUNT, z, 0);
    fxp_precise_to_fixed(sum, COUNT + 1, &fxp_precise_one, 1);
    for (;; n -= stride) {
        int skip = bits_per_n * n < 32 ? 0 : (int)((bits_per_n * n - 32) / LIMB_BITS);
        limb divisor = stride == 1 ? n : n * (n - 1);
        if (scale * divisor >> LIMB_BITS / 2 != 0) {
            fxp_limbs_divide(sum + skip, COUNT + 1 - skip, scale);
            scale = 1;
        }
        scale *= divisor;
        if (n < 2 * stride)
            break;
        fxp_limbs_mul_high(sum + skip, COUNT + 1 - skip, ratio + skip, COUNT - skip);
        if (z->negative)
            fxp_limbs_negate(sum + skip, COUNT + 1 - skip);
        sum[COUNT] += scale;
    }
    fxp_limbs_divide(sum, COUNT + 1, scale);
}

// z = 1 + z * that sum.
static void sum_series(struct precise *z, limb n, limb stride, limb bits_per_n)
{
    limb sum[COUNT + 1];
    sum_terms(sum, z, n, stride, bits_per_n);
    fxp_precise_mul_limbs(z, sum, COUNT + 1, 1);
    fxp_precise_add(z, &fxp_precise_one, 1);
}

void fxp_precise_sine(struct precise *sine, const struct precise *x, unsigned quarters)
{
    enum { LAST = 44 }; // the first term left out is below 1/46!, which is 2^-191
    bool is_cosine = quarters % 2 != 0;
    fxp_precise_copy(sine, x);
    fxp_precise_mul(sine, x);
    sine->negative = true;
    sum_series(sine, is_cosine ? LAST : LAST + 1, 2, 4);
    if (!is_cosine)
        fxp_precise_mul(sine, x);
    sine->negative ^= quarters >> 1 & 1;
}

enum { ROUGH_POINT = 16 };

// |p| * 2^ROUGH_POINT, for |p| below 2^16.
static limb roughly(const struct precise *p)
{
    limb top[2];
    fxp_precise_to_fixed(top, 2, p, 1);
    return top[1] << ROUGH_POINT | top[0] >> (LIMB_BITS - ROUGH_POINT);
}

// Takes p toward 0 by a whole number of ln 10, until it is below 2.4. Returns that number.
OUT_OF_LINE static int take_off_tens(struct precise *p)
{
    enum { ROUGH_LN_10 = 150903 }; // rounded up, so that the count is never too high
    limb tens = roughly(p) / ROUGH_LN_10;
    int sign = p->negative ? -1 : 1;
    struct precise part;
    fxp_precise_copy(&part, &fxp_precise_ln_10);
    fxp_precise_mul_limbs(&part, &tens, 1, 1);
    fxp_precise_add(p, &part, -sign);
    return sign * (int)tens;
}

// What is left of p is halved until it is below 1/16, and the series is squared as often.
int fxp_precise_exp(struct precise *p)
{
    enum { LAST = 26 }; // the first term left out is below 16^-26 / 27! of p, which is 2^-197
    if (p->exponent > 1 || (p->exponent == 1 && p->limbs[PRECISE_LIMBS - 1] >= 4096))
        return 0;
    int tens = take_off_tens(p), halvings = 0;
    for (limb size = roughly(p); size >> (ROUGH_POINT - 4) != 0; size >>= 1)
        halvings++;
    fxp_precise_div(p, (limb)1 << halvings);
    sum_series(p, LAST, 1, 8);
    while (halvings-- > 0)
        fxp_precise_mul(p, p);
    return tens;
}

OUT_OF_LINE static void load_estimated_ln(struct precise *p, const fxp *x)
{
    struct estimate e;
    fxp_estimate_ln(&e, x);
    int bits = e.exponent & (LIMB_BITS - 1);
    limb limbs[WIDE_LIMBS + 1];
    fxp_limbs_from_wide(limbs, e.mantissa.high, e.mantissa.low);
    limbs[WIDE_LIMBS] = fxp_limbs_scale(limbs, WIDE_LIMBS, (limb)1 << bits, 0);
    fxp_precise_set(p, limbs, WIDE_LIMBS + 1, (e.exponent - bits) / LIMB_BITS + 1);
    p->negative = e.negative;
}

// Corrects the estimate y, by ln x = y + ln(1 + d), where 1 + d is x / e^y. The estimate leaves d
// below 2^-93 of y, and below 2^-100. So ln(1 + d) is d, but for less than 2^-194 of y.
void fxp_precise_ln(struct precise *p, const fxp *x)
{
    load_estimated_ln(p, x);
    struct precise d;
    fxp_precise_copy(&d, p);
    d.negative = !d.negative;
    fxp shifted = {x->coefficient, x->tag + make_tag(fxp_precise_exp(&d), 0)};
    fxp_precise_times(&d, &shifted);
    fxp_precise_add(&d, &fxp_precise_one, -1);
    fxp_precise_add(p, &d, 1);
}
