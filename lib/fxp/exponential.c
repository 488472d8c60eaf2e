// Exponentials and logarithms. Both kernels work in base 10, where whole powers are free, and share
// one table: 10^(i/16), 10^(i/16^2) and 10^(i/16^3) for each hexadecimal digit i.
#include "internal/power.h"
#include "internal/precise.h"

// Bits after the point: of the table, and of a signed logarithm, which is below 1024.
enum { STEP_POINT = 124, LOG_POINT = 116 };

// A logarithm this many bits below 1 has lost too much to cancellation.
enum { NEAR_ONE_BITS = 13 };

fxp fxp_e(void)
{
    return (fxp){E_DIGITS, make_tag(1 - FXP_DIGITS, FXP_TAG_MARKED)};
}

static inline wide times_step(wide n, const wide *step)
{
    return wide_left(wide_mul_high(n, *step), 128 - STEP_POINT);
}

// Errs by 2^-86 for the series, and 2^-114 for the rest.
int fxp_estimate_exp10(struct estimate *e)
{
    if (e->exponent > 10) {
        int power = e->negative ? -FAR_EXPONENT : FAR_EXPONENT;
        *e = fxp_one;
        return power;
    }
    wide log = fxp_estimate_fixed(e, LOG_POINT);
    if (e->negative)
        log = wide_negate(log);
    int64_t digits = (int64_t)log.high >> (LOG_POINT - 64 - 4 * STEP_LEVELS);

    // What the table leaves is below 16^-3. The mantissa of ln 10 is a quarter of it.
    log.high &= (UINT64_C(1) << (LOG_POINT - 64 - 4 * STEP_LEVELS)) - 1;
    wide rest = wide_mul_high(wide_left(log, 128 - LOG_POINT + 2), fxp_ln_10.mantissa);
    wide power = wide_right(fxp_series_sum(&fxp_exp_series, rest, false), 127 - STEP_POINT);
    for (int level = STEP_LEVELS - 1; level >= 0; level--, digits >>= 4)
        power = times_step(power, &fxp_steps[level][digits & 15]);
    fxp_estimate_set(e, power, STEP_POINT);
    return (int)digits;
}

// The largest of 16 steps that surely keeps n * step below 1, judged by the top 32 bits.
static inline const wide *largest_step(wide n, const wide *step)
{
    const uint64_t one = UINT64_C(1) << 2 * (STEP_POINT - 96);
    uint32_t top = (uint32_t)(n.high >> 32) + 1;
    uint64_t limit = one - top; // as if each step's top were rounded up too
    if (top * (step[8].high >> 32) < limit)
        step += 8;
    if (top * (step[4].high >> 32) < limit)
        step += 4;
    if (top * (step[2].high >> 32) < limit)
        step += 2;
    return top * (step[1].high >> 32) < limit ? step + 1 : step;
}

// log10 |x| in fixed point, within 2^-106. Steps take the digits of x from 0.1 or more up to
// 1 - u, and the series gives the logarithm of that.
static wide fixed_log10(fxp x)
{
    x = filled(x);
    bool twenty = x.coefficient >= TEN_TO_19;
    wide n = wide_mul_word(fxp_digits_to_fraction[twenty], x.coefficient);
    n = wide_right(n, 127 - STEP_POINT);
    int64_t digits = exponent_of(x) + FXP_DIGITS + twenty;
    for (int level = 0; level < STEP_LEVELS; level++) {
        const wide *step = largest_step(n, fxp_steps[level]);
        n = times_step(n, step);
        digits = digits * 16 - (step - fxp_steps[level]);
    }
    wide u = wide_negate(wide_left(n, 128 - STEP_POINT));
    wide rest = wide_mul_high(fxp_series_sum(&fxp_log_series, u, false), u);
    wide log = {(uint64_t)digits << (LOG_POINT - 64 - 4 * STEP_LEVELS), 0};
    return wide_sub(log, wide_right(rest, 127 - LOG_POINT));
}

// Here the difference from 1 is exact in decimal, and goes straight into the series.
OUT_OF_LINE static void log10_near_one(struct estimate *e, fxp x)
{
    struct estimate u;
    fxp_estimate_load(&u, fxp_sub(fxp_whole(1), bare(x)));
    fxp_estimate_series(e, &fxp_log_series, &u);
    fxp_estimate_mul(e, &u);
    e->negative = !e->negative;
}

void fxp_estimate_log10(struct estimate *e, fxp x)
{
    wide log = fixed_log10(x);
    bool negative = log.high >> 63;
    fxp_estimate_set(e, negative ? wide_negate(log) : log, LOG_POINT);
    e->negative = negative;
    if (e->exponent <= -NEAR_ONE_BITS)
        log10_near_one(e, x);
}

OUT_OF_LINE static bool exp_is_above(fxp x, const struct candidate *candidate)
{
    struct precise power;
    fxp_precise_load(&power, x);
    fxp_precise_exp(&power);
    return fxp_precise_above_tie(&power, candidate, NULL);
}

OUT_OF_LINE static fxp exp_unusual(fxp x)
{
    if (is_poison(x))
        return fxp_poisoned(x, x);
    if (fxp_is_special(x))
        return sign_of(x) ? fxp_whole(0) : x;
    return make_whole(1, mark_of(x));
}

fxp fxp_exp(fxp x)
{
    if (fxp_is_special(x) || x.coefficient == 0)
        return exp_unusual(x);
    struct estimate e;
    struct candidate candidate;
    fxp_estimate_load(&e, x);
    fxp_estimate_mul(&e, &fxp_log10_e);
    if (!fxp_estimate_round(&e, fxp_estimate_exp10(&e), &candidate))
        candidate.up = exp_is_above(x, &candidate);
    return candidate_result(&candidate);
}

static bool is_positive(fxp x)
{
    return !(x.tag & (FXP_TAG_SPECIAL | FXP_TAG_NEGATIVE)) && x.coefficient != 0;
}

// Whether x has a logarithm that is finite and not 0.
static bool has_usual_log(fxp x)
{
    return is_positive(x) && !is_unit(x);
}

OUT_OF_LINE static fxp ln_unusual(fxp x)
{
    if (is_poison(x))
        return fxp_poisoned(x, x);
    if (sign_of(x))
        return make_nan(FXP_DOMAIN);
    if (x.coefficient == 0)
        return make_inf(FXP_TAG_NEGATIVE, FXP_DIVISION_BY_ZERO);
    return fxp_is_special(x) ? x : make_whole(0, mark_of(x));
}

OUT_OF_LINE static bool ln_is_above(fxp x, const struct candidate *candidate)
{
    struct precise log;
    fxp_precise_ln(&log, x);
    return fxp_precise_above_tie(&log, candidate, NULL);
}

fxp fxp_ln(fxp x)
{
    if (!has_usual_log(x))
        return ln_unusual(x);
    struct estimate e;
    struct candidate candidate;
    fxp_estimate_log10(&e, x);
    fxp_estimate_mul(&e, &fxp_ln_10);
    if (!fxp_estimate_round(&e, 0, &candidate))
        candidate.up = ln_is_above(x, &candidate);
    return candidate_result(&candidate);
}

OUT_OF_LINE static bool log_is_above(fxp x, fxp base, const struct candidate *candidate)
{
    struct precise dividend, divisor;
    fxp_precise_ln(&dividend, x);
    fxp_precise_ln(&divisor, base);
    return fxp_precise_above_tie(&dividend, candidate, &divisor);
}

// Rounds e, the estimate of a logarithm. An exact one is a fraction of numbers below 1000, so it
// has at most 13 digits: it is never a tie, and only a result that ends in zeros needs the test.
static fxp round_log(struct estimate *e, fxp x, fxp base)
{
    struct candidate candidate;
    if (!fxp_estimate_round(e, 0, &candidate))
        candidate.up = log_is_above(x, base, &candidate);
    fxp log = candidate_result(&candidate);
    if (split_digits(log.coefficient, 6).rest == 0 && fxp_is_exact_power(x, base, log))
        return with_mark(fxp_trim(unmarked(log)), mark_of(x) | mark_of(base));
    return log;
}

fxp fxp_log10(fxp x)
{
    if (!has_usual_log(x))
        return ln_unusual(x);
    struct estimate e;
    fxp_estimate_log10(&e, x);
    return round_log(&e, x, fxp_whole(10));
}

fxp fxp_log2(fxp x)
{
    if (!has_usual_log(x))
        return ln_unusual(x);
    struct estimate e;
    fxp_estimate_log10(&e, x);
    fxp_estimate_mul(&e, &fxp_log2_10);
    return round_log(&e, x, fxp_whole(2));
}

// Where ln x is 0, inf or nan, that. Otherwise anything with its sign and the mark of x.
static fxp ln_outline(fxp x)
{
    if (!has_usual_log(x))
        return ln_unusual(x);
    return make_whole(1, mark_of(x) | (fxp_magnitude(x) < 0 ? FXP_TAG_NEGATIVE : 0));
}

OUT_OF_LINE static fxp log_unusual(fxp x, fxp base)
{
    if (is_poison(x) || is_poison(base))
        return fxp_poisoned(x, base);
    if (x.coefficient == 0 && is_positive(base))
        return make_inf(sign_of(ln_outline(base)) ^ FXP_TAG_NEGATIVE, FXP_DIVISION_BY_ZERO);
    return fxp_div(ln_outline(x), ln_outline(base));
}

OUT_OF_LINE static void divide_by_log10(struct estimate *e, fxp base)
{
    struct estimate divisor;
    fxp_estimate_log10(&divisor, base);
    fxp_estimate_div(e, &divisor);
}

fxp fxp_log(fxp x, fxp base)
{
    if (!has_usual_log(x) || !has_usual_log(base))
        return log_unusual(x, base);
    struct estimate e;
    fxp_estimate_log10(&e, x);
    divide_by_log10(&e, base);
    return round_log(&e, x, base);
}
