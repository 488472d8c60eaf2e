// Comparison, and choosing the lesser or greater of two numbers.
#include "internal/number.h"

static enum fxp_order order_of(bool less, bool greater)
{
    return (enum fxp_order)(greater - less);
}

// Grows with the magnitude of x, and is the same for numbers whose first digits share a place.
static int rank_of(fxp x)
{
    if (fxp_is_special(x))
        return FAR_EXPONENT;
    return x.coefficient == 0 ? -FAR_EXPONENT : fxp_magnitude(x);
}

static enum fxp_order compare_magnitudes(fxp a, fxp b)
{
    int a_rank = rank_of(a), b_rank = rank_of(b);
    if (a_rank != b_rank || fxp_is_special(a) || a.coefficient == 0)
        return order_of(a_rank < b_rank, b_rank < a_rank);
    int gap = exponent_of(a) - exponent_of(b);
    wide left = wide_product(a.coefficient, fxp_powers_of_ten[gap > 0 ? gap : 0]);
    wide right = wide_product(b.coefficient, fxp_powers_of_ten[gap < 0 ? -gap : 0]);
    return order_of(wide_less(left, right), wide_less(right, left));
}

OUT_OF_LINE static enum fxp_order compare_long(fxp a, fxp b)
{
    if (fxp_is_special(a) || fxp_is_special(b)) {
        if (fxp_is_nan(a) || fxp_is_nan(b))
            return FXP_UNORDERED;
    }
    if (sign_of(a) != sign_of(b))
        return sign_of(a) ? FXP_LESS : FXP_GREATER;
    enum fxp_order order = compare_magnitudes(a, b);
    return sign_of(a) ? (enum fxp_order) - order : order;
}

enum fxp_order fxp_compare(fxp a, fxp b)
{
    int64_t left, right;
    if (fxp_try_compare(a, b, &left, &right))
        return order_of(left < right, right < left);
    return compare_long(a, b);
}

static fxp choose(fxp a, fxp b, enum fxp_order order_for_b)
{
    if (is_poison(a) || is_poison(b))
        return fxp_poisoned(a, b);
    return fxp_compare(a, b) == order_for_b ? b : a;
}

fxp fxp_min(fxp a, fxp b)
{
    return choose(a, b, FXP_GREATER);
}

fxp fxp_max(fxp a, fxp b)
{
    return choose(a, b, FXP_LESS);
}
