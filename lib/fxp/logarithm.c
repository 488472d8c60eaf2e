// Logarithms.
#include "internal/arithmetic.h"
#include "internal/precise.h"

// Whether x has a logarithm that is finite and not 0.
static bool has_usual_log(const fxp *x)
{
    return is_positive(x) && !is_unit(x);
}

RARE static fxp ln_unusual(const fxp *x)
{
    if (sign_of(x) && !is_poison(x))
        return make_nan(FXP_DOMAIN);
    if (is_zero(x))
        return make_inf(FXP_TAG_NEGATIVE, FXP_DIVISION_BY_ZERO);
    return is_special(x) ? fxp_pass(x, 0) : make_whole(0, mark_of(x));
}

// The base is e if it is NULL.
RARE static bool log_is_above(const fxp *x, const fxp *base, const struct candidate *candidate)
{
    struct precise dividend, divisor;
    fxp_precise_ln(&dividend, x);
    if (base != NULL)
        fxp_precise_ln(&divisor, base);
    return fxp_precise_above_tie(&dividend, 0, candidate, base != NULL ? &divisor : NULL);
}

fxp fxp_ln(fxp x)
{
    if (!has_usual_log(&x))
        return ln_unusual(&x);
    struct estimate e;
    struct candidate candidate;
    fxp_estimate_ln(&e, &x);
    if (!fxp_estimate_round(&e, 0, &candidate))
        candidate.up = log_is_above(&x, NULL, &candidate);
    return candidate_result(&candidate, 0);
}

// `factor` is 1 / ln(base), or NULL if that must be worked out.
OUT_OF_LINE static bool round_log(const fxp *x, const fxp *base, const struct estimate *factor,
                                  struct candidate *candidate)
{
    struct estimate e, divisor;
    fxp_estimate_ln(&e, x);
    if (factor != NULL) {
        fxp_estimate_mul(&e, factor);
    } else {
        fxp_estimate_ln(&divisor, base);
        fxp_estimate_div(&e, &divisor);
    }
    return fxp_estimate_round(&e, 0, candidate);
}

// An exact logarithm is a fraction of numbers below 1000, so it has at most 13 digits: it is never
// a tie, and only a result that ends in zeros needs the test.
OUT_OF_LINE static fxp log_result(const fxp *x, const fxp *base, struct candidate *candidate)
{
    fxp *log = &candidate->truncated;
    log->coefficient += candidate->up;
    if (fxp_split(log->coefficient, 6).rest == 0 && fxp_is_exact_power(x, base, log)) {
        fxp_trim(log);
        log->tag = (log->tag - FXP_TAG_MARKED) | mark_of(x) | mark_of(base);
    }
    return fxp_pack(log->coefficient, log->tag);
}

static fxp log_to_base(const fxp *x, const fxp *base, const struct estimate *factor)
{
    if (!has_usual_log(x))
        return ln_unusual(x);
    struct candidate candidate;
    if (!round_log(x, base, factor, &candidate))
        candidate.up = log_is_above(x, base, &candidate);
    return log_result(x, base, &candidate);
}

fxp fxp_log10(fxp x)
{
    static const fxp ten = {10, 0};
    return log_to_base(&x, &ten, &fxp_log10_e);
}

fxp fxp_log2(fxp x)
{
    static const fxp two = {2, 0};
    return log_to_base(&x, &two, &fxp_log2_e);
}

// Where ln x is 0, inf or nan, that. Otherwise anything with its sign and the mark of x.
static fxp ln_outline(const fxp *x)
{
    if (!has_usual_log(x))
        return ln_unusual(x);
    return make_whole(1, mark_of(x) | (fxp_magnitude(x) < 0 ? FXP_TAG_NEGATIVE : 0));
}

RARE static fxp log_unusual(const fxp *x, const fxp *base)
{
    if (is_poison(x) || is_poison(base))
        return fxp_poisoned(x, base);
    fxp dividend = ln_outline(x), divisor = ln_outline(base);
    if (is_zero(x) && is_positive(base))
        return make_inf(product_flags(&dividend, &divisor), FXP_DIVISION_BY_ZERO);
    return fxp_div(dividend, divisor);
}

fxp fxp_log(fxp x, fxp base)
{
    if (!has_usual_log(&x) || !has_usual_log(&base))
        return log_unusual(&x, &base);
    return log_to_base(&x, &base, NULL);
}
