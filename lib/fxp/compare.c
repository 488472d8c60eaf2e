// Comparison, and choosing the lesser or greater of two numbers.
#include "internal/arithmetic.h"

// Grows with the magnitude of x, and is the same for numbers whose first digits share a place.
static int rank_of(const fxp *x)
{
    if (is_special(x))
        return FAR_EXPONENT;
    return is_zero(x) ? -FAR_EXPONENT : fxp_magnitude(x);
}

// -1, 0 or 1.
static int compare_magnitudes(const fxp *a, const fxp *b)
{
    int a_rank = rank_of(a), b_rank = rank_of(b);
    if (a_rank != b_rank || is_special(a) || is_zero(a))
        return (a_rank > b_rank) - (a_rank < b_rank);
    int gap = exponent_of(a) - exponent_of(b);
    wide left, right;
    fxp_wide_product(&left, a->coefficient, fxp_powers_of_ten[gap > 0 ? gap : 0]);
    fxp_wide_product(&right, b->coefficient, fxp_powers_of_ten[gap < 0 ? -gap : 0]);
    return fxp_wide_less(&right, &left) - fxp_wide_less(&left, &right);
}

OUT_OF_LINE enum fxp_order fxp_order_of(const fxp *a, const fxp *b)
{
    if (is_nan(a) || is_nan(b))
        return FXP_UNORDERED;
    int order = sign_of(a) != sign_of(b) ? 1 : compare_magnitudes(a, b);
    return (enum fxp_order)(sign_of(a) ? -order : order);
}

OUT_OF_LINE static enum fxp_order compare_long(uint64_t a, intptr_t a_tag, uint64_t b,
                                               intptr_t b_tag)
{
    return fxp_order_of(&(fxp){a, a_tag}, &(fxp){b, b_tag});
}

enum fxp_order fxp_compare_fields(uint64_t a, intptr_t a_tag, uint64_t b, intptr_t b_tag)
{
    int64_t left, right;
    if (fxp_try_compare((fxp){a, a_tag}, (fxp){b, b_tag}, &left, &right))
        return (enum fxp_order)((left > right) - (left < right));
    return compare_long(a, a_tag, b, b_tag);
}

OUT_OF_LINE static fxp choose(const fxp *a, const fxp *b, enum fxp_order order_for_b)
{
    if (is_poison(a) || is_poison(b))
        return fxp_poisoned(a, b);
    // The true value of a marked loser might have won.
    return fxp_pass(fxp_order_of(a, b) == order_for_b ? b : a, mark_of(a) | mark_of(b));
}

fxp fxp_min(fxp a, fxp b)
{
    return choose(&a, &b, FXP_GREATER);
}

fxp fxp_max(fxp a, fxp b)
{
    return choose(&a, &b, FXP_LESS);
}
