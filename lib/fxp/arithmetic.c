// Signs, and the four operations.
//
// Each operation has three paths. Short exact operands need no rounding. Most others are padded to
// 19 digits, which leaves the result one of two lengths. Zero, inf, nan and 20 digits go last.
#include "internal/exact.h"

static fxp negated(fxp x)
{
    return (fxp){x.coefficient, x.tag ^ (x.coefficient != 0 ? FXP_TAG_NEGATIVE : 0)};
}

fxp fxp_neg(fxp x)
{
    return is_poison(x) ? fxp_poisoned(x, x) : negated(x);
}

fxp fxp_abs(fxp x)
{
    return is_poison(x) ? fxp_poisoned(x, x) : (fxp){x.coefficient, x.tag - sign_of(x)};
}

fxp fxp_sign(fxp x)
{
    return is_poison(x) ? fxp_poisoned(x, x) : make_whole(x.coefficient != 0, flags_of(x));
}

// Gives x exactly 19 digits, unless it is 0, inf or nan, or has 20.
static inline bool fill(fxp *x)
{
    if (x->coefficient - TEN_TO_18 < TEN_TO_19 - TEN_TO_18)
        return true;
    if (x->coefficient - 1 >= TEN_TO_18)
        return false;
    *x = padded(*x);
    return true;
}

// An exact result sheds its padding, so that what follows can take the short path.
OUT_OF_LINE static fxp finish_exact(fxp x)
{
    if (!mark_of(x))
        x = fxp_trim(x);
    return fxp_pack(x.coefficient, x.tag);
}

OUT_OF_LINE static fxp finish_with_care(fxp x, uint64_t rest, uint64_t unit)
{
    struct exact v;
    fxp_exact_load(&v, x);
    fxp_exact_extend(&v, rest, unit, -exponent_of(x));
    return fxp_exact_round(&v, ALL_PLACES, FXP_HALF_EVEN);
}

// The result for x + rest / unit in its last digit. Unless rest is 0, x has 19 digits.
static inline fxp finish(fxp x, uint64_t rest, uint64_t unit)
{
    if (rest == 0)
        return finish_exact(x);
    uint64_t rounded = x.coefficient + (rest + x.coefficient % 2 > unit - rest);
    // At exponent 1, the result may be a whole number of 20 digits.
    intptr_t exponent = fxp_exponent(x);
    if (rounded == TEN_TO_19 || exponent == 1 || exponent < -FXP_EXPONENT_MAX ||
        exponent > FXP_EXPONENT_MAX)
        return finish_with_care(x, rest, unit);
    return (fxp){rounded, x.tag | FXP_TAG_MARKED};
}

OUT_OF_LINE static fxp add_unusual(fxp a, fxp b)
{
    if (is_poison(a) || is_poison(b))
        return fxp_poisoned(a, b);
    if (fxp_is_special(a) && fxp_is_special(b) && a.tag != b.tag)
        return make_nan(FXP_DOMAIN);
    if (fxp_is_special(a) || b.coefficient == 0)
        return with_mark(a, mark_of(b));
    if (fxp_is_special(b) || a.coefficient == 0)
        return with_mark(b, mark_of(a));
    struct exact sum, addend;
    fxp_exact_load(&sum, a);
    fxp_exact_load(&addend, b);
    fxp_exact_add(&sum, &addend);
    return fxp_exact_round(&sum, ALL_PLACES, FXP_HALF_EVEN);
}

// The magnitude of `large` plus small / 10^gap.
static inline fxp add_magnitudes(fxp large, uint64_t small, intptr_t gap)
{
    struct division part = split_digits(small, gap);
    uint64_t unit = fxp_powers_of_ten[gap];
    uint64_t room = TEN_TO_19 - large.coefficient;
    if (part.quotient < room) {
        large.coefficient += part.quotient;
    } else {
        struct division over = split_digits(part.quotient - room, 1);
        large = (fxp){TEN_TO_18 + over.quotient, large.tag + FXP_TAG_UNIT};
        part.rest += over.rest * unit;
        unit *= 10;
    }
    return finish(large, part.rest, unit);
}

// The magnitude of `large` less small / 10^gap. If the first digit cancels, one more comes in.
// More than one can cancel only if that closes the gap, and then the result is exact.
static inline fxp subtract_magnitudes(fxp large, uint64_t small, intptr_t gap)
{
    struct division part = split_digits(small, gap);
    if (gap > 0 && large.coefficient - part.quotient - (part.rest != 0) < TEN_TO_18) {
        large = (fxp){large.coefficient * 10, large.tag - FXP_TAG_UNIT};
        part = split_digits(small, --gap);
    }
    uint64_t unit = fxp_powers_of_ten[gap];
    large.coefficient -= part.quotient + (part.rest != 0);
    return finish(large, part.rest != 0 ? unit - part.rest : 0, unit);
}

OUT_OF_LINE static fxp add_long(fxp a, fxp b)
{
    if (!fill(&a) || !fill(&b))
        return add_unusual(a, b);
    intptr_t gap = fxp_exponent(a) - fxp_exponent(b);
    if (gap < 0 || (gap == 0 && a.coefficient < b.coefficient)) {
        fxp larger = b;
        b = a;
        a = larger;
        gap = -gap;
    }
    if (gap > FXP_DIGITS) {
        if (gap == FXP_DIGITS + 1)
            return add_unusual(a, b);
        // b is too small to do more than mark the result, as any speck would.
        b.coefficient = 1;
        gap = FXP_DIGITS;
    }
    a.tag |= mark_of(b);
    if (sign_of(a) == sign_of(b))
        return add_magnitudes(a, b.coefficient, gap);
    return subtract_magnitudes(a, b.coefficient, gap);
}

fxp fxp_add(fxp a, fxp b)
{
    fxp sum;
    return fxp_try_add(a, b, &sum) ? sum : add_long(a, b);
}

fxp fxp_sub(fxp a, fxp b)
{
    return fxp_add(a, negated(b));
}

OUT_OF_LINE static fxp mul_unusual(fxp a, fxp b)
{
    if (is_poison(a) || is_poison(b))
        return fxp_poisoned(a, b);
    if (fxp_is_special(a) || fxp_is_special(b)) {
        bool by_zero = a.coefficient == 0 || b.coefficient == 0;
        return by_zero ? make_nan(FXP_DOMAIN) : make_inf(product_flags(a, b), FXP_OK);
    }
    return fxp_from_wide(wide_product(a.coefficient, b.coefficient),
                         make_tag(fxp_exponent(a) + fxp_exponent(b), product_flags(a, b)));
}

OUT_OF_LINE static fxp mul_long(fxp a, fxp b)
{
    if (!fill(&a) || !fill(&b))
        return mul_unusual(a, b);
    intptr_t exponent = fxp_exponent(a) + fxp_exponent(b) + FXP_DIGITS;
    wide product = wide_product(a.coefficient, b.coefficient);
    if (wide_less(product, wide_product(TEN_TO_18, TEN_TO_19))) {
        product = wide_times(product, 10);
        exponent--;
    }
    struct division d = wide_divide_by(product, TEN_TO_19, RECIPROCAL_OF_TEN_TO_19);
    return finish((fxp){d.quotient, make_tag(exponent, product_flags(a, b))}, d.rest, TEN_TO_19);
}

fxp fxp_mul(fxp a, fxp b)
{
    fxp product;
    return fxp_try_mul(a, b, &product) ? product : mul_long(a, b);
}

OUT_OF_LINE static fxp div_unusual(fxp a, fxp b)
{
    intptr_t flags = product_flags(a, b);
    if (is_poison(a) || is_poison(b))
        return fxp_poisoned(a, b);
    if (b.coefficient == 0)
        return a.coefficient == 0 ? make_nan(FXP_DIVISION_BY_ZERO)
                                  : make_inf(flags, FXP_DIVISION_BY_ZERO);
    if (fxp_is_special(a))
        return fxp_is_special(b) ? make_nan(FXP_DOMAIN) : make_inf(flags, FXP_OK);
    if (fxp_is_special(b))
        return make_whole(0, mark_of(a));
    struct exact quotient;
    fxp_exact_quotient(&quotient, a, b, ALL_PLACES);
    return fxp_exact_round(&quotient, ALL_PLACES, FXP_HALF_EVEN);
}

fxp fxp_div(fxp a, fxp b)
{
    if (!fill(&a) || !fill(&b))
        return div_unusual(a, b);
    intptr_t zeros = FXP_DIGITS - (a.coefficient >= b.coefficient);
    intptr_t tag = make_tag(fxp_exponent(a) - fxp_exponent(b) - zeros, product_flags(a, b));
    int shift = fxp_top_leading_zeros[b.coefficient >> 59];
    uint64_t divisor = b.coefficient << shift;
    wide dividend = wide_left(wide_product(a.coefficient, fxp_powers_of_ten[zeros]), shift);
    struct division d = wide_divide_by(dividend, divisor, word_reciprocal(divisor));
    return finish((fxp){d.quotient, tag}, d.rest, divisor);
}
