// Remainders and greatest common divisors.
#include "internal/arithmetic.h"

OUT_OF_LINE void fxp_reduce(fxp *a, const fxp *b)
{
    int gap = exponent_of(a) - exponent_of(b);
    uint64_t divisor = b->coefficient;
    a->tag |= mark_of(b);
    if (gap < 0) {
        // A divisor that cannot be padded within 64 bits is the larger, and leaves all of a.
        if (-gap > FXP_DIGITS || fxp_mul_high(divisor, fxp_powers_of_ten[-gap]) != 0)
            return;
        divisor *= fxp_powers_of_ten[-gap];
        gap = 0;
    }
    a->tag -= make_tag(gap, 0);
    a->coefficient = fxp_divide(a->coefficient, divisor).rest;
    for (; gap > 0; gap -= FXP_DIGITS) {
        uint64_t padding = fxp_powers_of_ten[gap < FXP_DIGITS ? gap : FXP_DIGITS];
        a->coefficient = fxp_divide_product(a->coefficient, padding, divisor).rest;
    }
}

static fxp remainder_of(fxp *a, const fxp *b, bool floored)
{
    if (is_poison(a) || is_poison(b))
        return fxp_poisoned(a, b);
    if (is_zero(b) || is_special(a))
        return make_nan(is_zero(b) ? FXP_DIVISION_BY_ZERO : FXP_DOMAIN);
    if (!is_special(b))
        fxp_reduce(a, b);
    if (floored && !is_zero(a) && sign_of(a) != sign_of(b))
        return fxp_add(*a, *b);
    return fxp_pack(a->coefficient, a->tag);
}

fxp fxp_rem(fxp a, fxp b)
{
    return remainder_of(&a, &b, false);
}

fxp fxp_mod(fxp a, fxp b)
{
    return remainder_of(&a, &b, true);
}

fxp fxp_gcd(fxp a, fxp b)
{
    if (is_poison(&a) || is_poison(&b))
        return fxp_poisoned(&a, &b);
    if (!fxp_trim_whole(&a) || !fxp_trim_whole(&b))
        return make_nan(FXP_DOMAIN);
    intptr_t mark = (take_flags(&a) | take_flags(&b)) & FXP_TAG_MARKED;
    fxp *larger = &a, *smaller = &b;
    while (!is_zero(smaller)) {
        fxp *rest = larger;
        fxp_reduce(rest, smaller);
        larger = smaller;
        smaller = rest;
    }
    return fxp_pack(larger->coefficient, larger->tag | mark);
}
