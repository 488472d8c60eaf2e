// The estimates of e^x and ln x, on which every exponential and logarithm is built.
//
// Each takes its argument to within 1/1700 of a point where the function is known, by three levels
// of tables with 16 entries, and leaves the rest to a short series. A number "at point n" is held
// as an integer, times 2^n.
#include "internal/estimate.h"

enum {
    LOG_POINT = 115,   // of a logarithm, which is below 2^12 in magnitude and has a sign
    SUM_POINT = 127,   // of a series' sum
    STEPS_POINT = 121, // of that sum times three steps, which are at points 124, 127 and 127
    STEP_BITS = 4,     // that each level of a table takes
};

// e^x is 10^(n / 4096) e^rest. The whole power of ten is free in decimal, and each hexadecimal
// digit of n below it picks a step from fxp_exp_steps. The series and the steps each err by 2^-86.
int fxp_estimate_exp(struct estimate *e)
{
    enum { COUNT_POINT = LOG_POINT - 64 - 11 }; // of the count, since 4096 / ln 10 is below 2^11
    bool negative = e->negative;
    if (e->exponent > 127 - LOG_POINT) {
        fxp_estimate_copy(e, ESTIMATE_ONE);
        return negative ? -FAR_EXPONENT : FAR_EXPONENT;
    }

    // The count of 4096ths is rounded toward -inf with room for its error, so the rest is positive.
    wide *rest = &e->mantissa;
    fxp_estimate_to_fixed(rest, e, LOG_POINT);
    uint64_t share = mul_high_roughly(rest->high, fxp_exp_steps_per_unit);
    limb count = (limb)(negative ? ((share + 8) >> COUNT_POINT) + 1 : share >> COUNT_POINT);
    fxp_wide_add_times(rest, &fxp_minus_exp_step, count);
    if (negative)
        fxp_wide_negate(rest);
    wide_left(rest, 128 - LOG_POINT);

    fxp_series_sum(rest, &fxp_exp_series, rest, false);
    struct fixed power = fixed_of(rest);
    int digits = negative ? -(int)count : (int)count;
    for (int level = STEP_LEVELS - 1; level >= 0; level--, digits >>= STEP_BITS)
        power = fixed_mul(power, fixed_of(&fxp_exp_steps[level][digits & 15]));
    wide_set_fixed(&e->mantissa, power);
    e->negative = false;
    fxp_estimate_normalize(e, STEPS_POINT);
    return digits;
}

// Takes m from 1/2 to below 1, and finds three short factors whose product r brings it just below
// 1. Sets *log to -ln r, and returns 1 - m r, which is exact and below 2^-11 + 2^-14 + 2^-19.
// The first factor comes from a table. The others are 1 + j / 2^8 and 1 + j / 2^11, where j is the
// start of what is still missing, as judged by a bound on the product so far.
FXP_INLINE struct fixed step_toward_one(wide *log, uint64_t m)
{
    enum { TOP_POINT = 20, FIRST = 10, SECOND = 8, THIRD = 11, POINT = TOP_POINT + FIRST };
    const uint32_t one = UINT32_C(1) << POINT, index = (uint32_t)(m >> 59) - 16;
    uint32_t r = fxp_ln_first_factors[index];
    uint32_t bound = ((uint32_t)(m >> (64 - TOP_POINT)) + 1) * r;
    uint32_t second = (one - bound) >> (POINT - SECOND);
    bound += ((bound >> SECOND) + 1) * second;
    uint32_t third = (one - bound) >> (POINT - THIRD);
    FXP_CHECK(second < 16 && third < 16);
    r *= ((1U << SECOND) + second) * ((1U << THIRD) + third);
    wide_set(log, fxp_ln_steps[0][index].high, fxp_ln_steps[0][index].low);
    fxp_wide_add(log, &fxp_ln_steps[1][second]);
    fxp_wide_add(log, &fxp_ln_steps[2][third]);

    // r is below 2, so the shift leaves r - 1.
    struct fixed product = fixed_scale(m, (uint64_t)r << (64 - FIRST - SECOND - THIRD), 0);
    return (struct fixed){~(m + product.whole) + (product.fraction == 0), -product.fraction};
}

// For x = m 2^k 10^n and u = 1 - m r, ln x = k ln 2 + n ln 10 - ln r - (u + u^2 series(u)). This
// works at LOG_POINT, and errs by 2^-106 where the logarithm is small.
OUT_OF_LINE static void ln_by_steps(struct estimate *e, const fxp *x)
{
    enum { GAIN = 10 }; // u times 2^GAIN is still below 1, and keeps more bits of the products
    wide *log = &e->mantissa, u, part;
    wide_set(log, x->coefficient, 0);
    fxp_estimate_normalize(e, 64);
    int tens = exponent_of(x);
    wide_set_fixed(&u, step_toward_one(log, log->high));
    fxp_wide_add_times(log, &fxp_ln_2, (limb)e->exponent);
    fxp_wide_add_times(log, &fxp_ln_tens[tens < 0], (limb)(tens < 0 ? -tens : tens));

    fxp_series_sum(&part, &fxp_log_series, &u, false);
    struct fixed gained = fixed_left(fixed_of(&u), GAIN);
    wide_set_fixed(&part, fixed_mul(fixed_mul(fixed_of(&part), gained), gained));
    wide_right(&part, SUM_POINT + 2 * GAIN - 128);
    fxp_wide_add(&part, &u);
    wide_right(&part, 128 - LOG_POINT);
    fxp_wide_sub(log, &part);
    e->negative = fxp_wide_take_sign(log);
}

// Here u = 1 - |x| goes straight into the series.
OUT_OF_LINE static void ln_near_one(struct estimate *e, const fxp *x)
{
    struct estimate u;
    fxp_estimate_one_less(&u, x);
    fxp_estimate_series(e, &fxp_log_series, &u);
    fxp_estimate_mul(e, &u);
    fxp_estimate_add(e, ESTIMATE_ONE);
    fxp_estimate_mul(e, &u);
    e->negative = !e->negative;
}

void fxp_estimate_ln(struct estimate *e, const fxp *x)
{
    enum { NEAR_ONE_BITS = 12 }; // a logarithm this far below 1 has lost too much to cancellation
    ln_by_steps(e, x);
    fxp_estimate_normalize(e, LOG_POINT);
    if (e->exponent <= -NEAR_ONE_BITS)
        ln_near_one(e, x);
}
