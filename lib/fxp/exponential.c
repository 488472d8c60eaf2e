// The estimates of 10^x and log10 x, on which every exponential and logarithm is built.
//
// In base 10 whole powers are free. Three hexadecimal digits of a logarithm's fraction go through
// one table, which holds 10^(i/16), 10^(i/16^2) and 10^(i/16^3), and a series takes the rest.
#include "internal/estimate.h"

// Bits after the point. Each product with a step costs four of them.
enum {
    STEP_POINT = 124,
    STEPPED_POINT = 127 - 4 * STEP_LEVELS,
    LOG_POINT = 116,                             // a signed logarithm, which is below 1024
    REST_BITS = LOG_POINT - 64 - 4 * STEP_LEVELS // of its high word, below the table's digits
};

// A logarithm this many bits below 1 has lost too much to cancellation.
enum { NEAR_ONE_BITS = 13 };

// Errs by 2^-86 for the series, and 2^-112 for the rest.
int fxp_estimate_exp10(struct estimate *e)
{
    bool negative = e->negative;
    if (e->exponent > 10) {
        fxp_estimate_copy(e, ESTIMATE_ONE);
        return negative ? -FAR_EXPONENT : FAR_EXPONENT;
    }
    wide rest;
    fxp_estimate_to_fixed(&rest, e, LOG_POINT);
    if (negative)
        fxp_wide_negate(&rest);
    int digits = (int)((int64_t)rest.high >> REST_BITS);

    // The mantissa of ln 10 is a quarter of it, hence two bits more.
    rest.high &= (UINT64_C(1) << REST_BITS) - 1;
    fxp_wide_left(&rest, 128 - LOG_POINT + 2);
    fxp_wide_mul_high(&rest, &fxp_ln_10.mantissa);
    wide_set(&e->mantissa, rest.high, rest.low);
    fxp_series_sum(&e->mantissa, &fxp_exp_series, &e->mantissa, false);
    for (int level = STEP_LEVELS - 1; level >= 0; level--, digits >>= 4)
        fxp_wide_mul_high(&e->mantissa, &fxp_steps[level][digits & 15]);
    e->negative = false;
    fxp_estimate_normalize(e, STEPPED_POINT);
    return digits;
}

// The largest of 16 steps that surely keeps n * step below 1, judged by the top 32 bits of each.
FXP_INLINE const wide *largest_step(const wide *n, const wide *step, uint64_t one)
{
    uint64_t top = (n->high >> 32) + 1;
    uint64_t limit = one - top; // as if each step's top were rounded up too
    if (top * (step[8].high >> 32) < limit)
        step += 8;
    if (top * (step[4].high >> 32) < limit)
        step += 4;
    if (top * (step[2].high >> 32) < limit)
        step += 2;
    return top * (step[1].high >> 32) < limit ? step + 1 : step;
}

// Finds u, of less than one last step, and a logarithm L in the table's units: x = 10^L (1 - u).
FXP_INLINE int step_toward_one(wide *u, const fxp *x)
{
    fxp full = copy_of(x);
    fxp_fill(&full);
    bool twenty = full.coefficient >= fxp_powers_of_ten[FXP_DIGITS];
    int digits = exponent_of(&full) + FXP_DIGITS + twenty;
    wide n = {full.coefficient, 0};
    fxp_wide_mul_high(&n, &fxp_digits_to_fraction[twenty]);
    uint64_t one = UINT64_C(1) << (127 - 96 + STEP_POINT - 96);
    for (int level = 0; level < STEP_LEVELS; level++, one >>= 4) {
        const wide *step = largest_step(&n, fxp_steps[level], one);
        fxp_wide_mul_high(&n, step);
        digits = digits * 16 - (int)(step - fxp_steps[level]);
    }
    fxp_wide_left(&n, 128 - STEPPED_POINT);
    wide_set(u, ~n.high, ~n.low);
    return digits;
}

// Here the difference from 1 goes straight into the series.
OUT_OF_LINE static void log10_near_one(struct estimate *e, const fxp *x)
{
    struct estimate u;
    fxp_estimate_one_less(&u, x);
    fxp_estimate_series(e, &fxp_log_series, &u);
    fxp_estimate_mul(e, &u);
    e->negative = !e->negative;
}

// This works in fixed point, and errs by 2^-106 whatever the size of the logarithm.
OUT_OF_LINE static void log10_by_steps(struct estimate *e, const fxp *x)
{
    wide u, *log = &e->mantissa;
    int digits = step_toward_one(&u, x);
    fxp_series_sum(log, &fxp_log_series, &u, false);
    fxp_wide_mul_high(log, &u);
    fxp_wide_right(log, 127 - LOG_POINT);
    log->high -= (uint64_t)digits << REST_BITS;
    e->negative = !fxp_wide_take_sign(log);
}

void fxp_estimate_log10(struct estimate *e, const fxp *x)
{
    log10_by_steps(e, x);
    fxp_estimate_normalize(e, LOG_POINT);
    if (e->exponent <= -NEAR_ONE_BITS)
        log10_near_one(e, x);
}
