// Whole quotients, remainders and greatest common divisors.
#include "internal/exact.h"

static bool can_divide(fxp a, fxp b)
{
    return !fxp_is_special(a) && !fxp_is_special(b) && b.coefficient != 0;
}

OUT_OF_LINE static fxp idiv_long(fxp a, fxp b)
{
    struct exact quotient;
    fxp_exact_quotient(&quotient, a, b, 0);
    fxp_exact_cut(&quotient, -quotient.exponent, TAIL_NONE);
    return fxp_exact_round(&quotient, ALL_PLACES, FXP_HALF_EVEN);
}

fxp fxp_idiv(fxp a, fxp b)
{
    if (!can_divide(a, b))
        return fxp_div(a, b);
    if (!fxp_try_align(&a, &b))
        return idiv_long(a, b);
    struct division d = fxp_wide_divide(wide_of(a.coefficient), b.coefficient);
    return fxp_pack(d.quotient, product_flags(a, b));
}

// n * 10^zeros modulo the divisor, taking in 19 zeros at a time.
static uint64_t padded_remainder(uint64_t n, int zeros, uint64_t divisor)
{
    uint64_t rest = fxp_wide_divide(wide_of(n), divisor).rest;
    for (; zeros > 0; zeros -= FXP_DIGITS) {
        uint64_t power = fxp_powers_of_ten[zeros < FXP_DIGITS ? zeros : FXP_DIGITS];
        rest = fxp_wide_divide(wide_product(rest, power), divisor).rest;
    }
    return rest;
}

static fxp rem_unusual(fxp a, fxp b)
{
    if (is_poison(a) || is_poison(b))
        return fxp_poisoned(a, b);
    if (b.coefficient == 0)
        return make_nan(FXP_DIVISION_BY_ZERO);
    return fxp_is_special(a) ? make_nan(FXP_DOMAIN) : a;
}

fxp fxp_rem(fxp a, fxp b)
{
    if (!can_divide(a, b))
        return rem_unusual(a, b);
    a.tag |= mark_of(b);
    int gap = exponent_of(a) - exponent_of(b);
    if (gap >= 0)
        return fxp_pack(padded_remainder(a.coefficient, gap, b.coefficient),
                        a.tag - make_tag(gap, 0));
    if (-gap > FXP_DIGITS)
        return a;
    wide divisor = wide_product(b.coefficient, fxp_powers_of_ten[-gap]);
    return divisor.high != 0 ? a : fxp_pack(padded_remainder(a.coefficient, 0, divisor.low), a.tag);
}

fxp fxp_mod(fxp a, fxp b)
{
    if (sign_of(a) == sign_of(b) || is_poison(a) || is_poison(b))
        return fxp_rem(a, b);
    // A remainder below 1e-999 would be lost, so small operands are first moved up.
    intptr_t lift = 0;
    if (can_divide(a, b) && exponent_of(a) < 0 && exponent_of(b) < 0)
        lift = make_tag(2 * FXP_DIGITS, 0);
    a.tag += lift;
    b.tag += lift;
    fxp rest = fxp_rem(a, b);
    if (rest.coefficient != 0)
        rest = fxp_add(rest, b);
    return lift ? fxp_pack(rest.coefficient, rest.tag - lift) : rest;
}

fxp fxp_gcd(fxp a, fxp b)
{
    if (is_poison(a) || is_poison(b))
        return fxp_poisoned(a, b);
    if (!fxp_is_whole(a) || !fxp_is_whole(b))
        return make_nan(FXP_DOMAIN);
    intptr_t mark = mark_of(a) | mark_of(b);
    while (b.coefficient != 0) {
        fxp rest = fxp_rem(a, b);
        a = b;
        b = rest;
    }
    return with_mark(bare(a), mark);
}
