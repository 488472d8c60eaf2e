// Signs, and the four operations.
//
// Each operation has three paths. Short exact operands need no rounding. Most others are filled to
// 19 digits, which leaves the result one of two lengths. Zero, inf, nan and 20 digits go last.
// Every step is a tail call with the operands' fields in registers.
#include "internal/arithmetic.h"

enum { SHORT_DIVISOR_MAX = 999999999 };

#define FIELDS(x) (x).coefficient, (x).tag

fxp fxp_neg(fxp x)
{
    x.tag ^= is_zero(&x) ? 0 : FXP_TAG_NEGATIVE;
    return fxp_pass(&x, 0);
}

fxp fxp_abs(fxp x)
{
    x.tag -= sign_of(&x);
    return fxp_pass(&x, 0);
}

fxp fxp_sign(fxp x)
{
    return is_poison(&x) ? make_nan(fault_of(&x)) : make_whole(!is_zero(&x), flags_of(&x));
}

// An exact result sheds its padding, so that what follows can take the short path.
OUT_OF_LINE static fxp finish_exact(uint64_t coefficient, intptr_t tag)
{
    fxp x = {coefficient, tag};
    if (!mark_of(&x))
        fxp_trim(&x);
    return fxp_pack(FIELDS(x));
}

// At exponent 1 the result may be a whole number of 20 digits, so it takes one more to tell.
RARE static fxp finish_tenths(uint64_t coefficient, intptr_t tag, uint64_t rest, uint64_t unit)
{
    // Ten times the rest may not fit a word, so it is added up modulo the unit.
    uint64_t left = 0;
    unsigned hundredths = 0;
    for (int i = 0; i < 10; i++) {
        bool wraps = left >= unit - rest;
        left += wraps ? rest - unit : rest;
        hundredths += wraps ? 10 : 0;
    }
    hundredths += left != 0;
    wide n;
    fxp_wide_product(&n, coefficient, 100);
    n.low += hundredths;
    n.high += n.low < hundredths;
    return fxp_pack_wide(&n, tag - make_tag(2, 0));
}

// The result for coefficient + rest / unit. Unless the rest is 0, the coefficient has 19 digits.
OUT_OF_LINE static fxp finish(uint64_t coefficient, intptr_t tag, uint64_t rest, uint64_t unit)
{
    if (rest == 0)
        return finish_exact(coefficient, tag);
    uint64_t rounded = coefficient + (rest + coefficient % 2 > unit - rest);
    // An exponent from -127 to 0 needs no further look.
    if ((uintptr_t)(tag + make_tag(127, 0)) >> (FXP_TAG_SHIFT + 7) == 0 && rounded != TEN_TO_19)
        return (fxp){rounded, tag | FXP_TAG_MARKED};
    if (tag >> FXP_TAG_SHIFT == 1)
        return finish_tenths(coefficient, tag, rest, unit);
    return fxp_pack(rounded, tag | FXP_TAG_MARKED);
}

// Any two finite numbers but 0. The one with the higher exponent is padded to at most 38 digits.
// What is left of the gap is cut off the other, which is made odd so that the loss still shows.
RARE static fxp add_any(uint64_t a, intptr_t a_tag, uint64_t b, intptr_t b_tag)
{
    bool ordered = a_tag >= b_tag;
    wide sum = {0, ordered ? a : b}, part = {0, ordered ? b : a};
    intptr_t tag = (ordered ? a_tag : b_tag) | ((a_tag | b_tag) & FXP_TAG_MARKED);
    intptr_t gap = (tag >> FXP_TAG_SHIFT) - ((ordered ? b_tag : a_tag) >> FXP_TAG_SHIFT);
    for (; gap > 0 && sum.high >> 58 == 0; gap--, tag -= FXP_TAG_UNIT)
        fxp_wide_times(&sum, 10);
    struct division d = fxp_split(part.low, gap < FXP_DIGITS ? gap : FXP_DIGITS);
    part.low = d.quotient | (d.rest != 0);
    if ((a_tag ^ b_tag) & FXP_TAG_NEGATIVE)
        fxp_wide_negate(&part);
    fxp_wide_add(&sum, &part);
    tag ^= fxp_wide_take_sign(&sum) ? FXP_TAG_NEGATIVE : 0;
    return fxp_pack_wide(&sum, tag);
}

// large + small / 10^gap.
FXP_INLINE fxp add_magnitudes(uint64_t large, intptr_t tag, uint64_t small, intptr_t gap)
{
    struct division part = fxp_split(small, gap);
    uint64_t unit = fxp_powers_of_ten[gap], room = fxp_powers_of_ten[FXP_DIGITS] - large;
    if (part.quotient < room)
        return finish(large + part.quotient, tag, part.rest, unit);
    struct division over = fxp_split(part.quotient - room, 1);
    return finish(fxp_powers_of_ten[FXP_DIGITS - 1] + over.quotient, tag + FXP_TAG_UNIT,
                  over.rest * unit + part.rest, fxp_powers_of_ten[gap + 1]);
}

// large - small / 10^gap. If the first digit cancels, one more comes in. More than one can cancel
// only if that closes the gap, and then the result is exact.
FXP_INLINE fxp subtract_magnitudes(uint64_t large, intptr_t tag, uint64_t small, intptr_t gap)
{
    for (;; gap--, large *= 10, tag -= FXP_TAG_UNIT) {
        struct division part = fxp_split(small, gap);
        uint64_t difference = large - part.quotient - (part.rest != 0);
        uint64_t unit = fxp_powers_of_ten[gap];
        if (gap == 0 || difference >= fxp_powers_of_ten[FXP_DIGITS - 1])
            return finish(difference, tag, part.rest != 0 ? unit - part.rest : 0, unit);
    }
}

OUT_OF_LINE static fxp add_full(uint64_t a, intptr_t a_tag, uint64_t b, intptr_t b_tag)
{
    intptr_t gap = (a_tag >> FXP_TAG_SHIFT) - (b_tag >> FXP_TAG_SHIFT);
    intptr_t tag = a_tag | (b_tag & FXP_TAG_MARKED);
    uint64_t large = a, small = b;
    if (gap < 0 || (gap == 0 && a < b)) {
        gap = -gap;
        tag = b_tag | (a_tag & FXP_TAG_MARKED);
        large = b;
        small = a;
    }
    if (gap > FXP_DIGITS) {
        if (gap == FXP_DIGITS + 1)
            return add_any(a, a_tag, b, b_tag);
        return (fxp){large, tag | FXP_TAG_MARKED}; // the other is below a hundredth of a unit
    }
    if ((a_tag ^ b_tag) & FXP_TAG_NEGATIVE)
        return subtract_magnitudes(large, tag, small, gap);
    return add_magnitudes(large, tag, small, gap);
}

// The tag of a product, or of a quotient if `direction` is -1, moved up by `digits`.
FXP_INLINE intptr_t product_tag(intptr_t a_tag, intptr_t b_tag, int direction, intptr_t digits)
{
    fxp a = {0, a_tag}, b = {0, b_tag};
    return (a_tag & -FXP_TAG_UNIT) + direction * (b_tag & -FXP_TAG_UNIT) +
           make_tag(digits, product_flags(&a, &b));
}

OUT_OF_LINE static fxp mul_full(uint64_t a, intptr_t a_tag, uint64_t b, intptr_t b_tag)
{
    intptr_t tag = product_tag(a_tag, b_tag, 1, FXP_DIGITS);
    wide product, least = {TEN_TO_37_HIGH, TEN_TO_18 * TEN_TO_19};
    fxp_wide_product(&product, a, b);
    if (fxp_wide_less(&product, &least)) {
        fxp_wide_times(&product, fxp_powers_of_ten[1]);
        tag -= FXP_TAG_UNIT;
    }
    uint64_t unit = fxp_powers_of_ten[FXP_DIGITS];
    struct division d = fxp_wide_divide_by(&product, unit, RECIPROCAL_OF_TEN_TO_19);
    return finish(d.quotient, tag, d.rest, unit);
}

// Also right for 20 digits, if the coefficients are within a factor of ten.
OUT_OF_LINE static fxp div_full(uint64_t a, intptr_t a_tag, uint64_t b, intptr_t b_tag)
{
    intptr_t zeros = FXP_DIGITS - (a >= b);
    int shift = fxp_top_leading_zeros[b >> 59];
    wide dividend;
    fxp_wide_product(&dividend, a, fxp_powers_of_ten[zeros]);
    fxp_wide_left(&dividend, shift);
    b <<= shift;
    struct division d = fxp_wide_divide_by(&dividend, b, fxp_reciprocal(b));
    return finish(d.quotient, product_tag(a_tag, b_tag, -1, -zeros), d.rest, b);
}

// Where the divisor has at most nine digits, two steps of long division in 64-bit words give the
// quotient, and an exact one mostly ends after the first. A 32-bit core has no such division.
OUT_OF_LINE static fxp div_short(uint64_t a_digits, intptr_t a_tag, uint64_t b, intptr_t b_tag)
{
    fxp a = {a_digits, product_tag(a_tag, b_tag, -1, 0)};
    fxp_fill(&a);
    uint64_t quotient = a.coefficient / b, rest = a.coefficient - quotient * b;
    if (rest == 0)
        return finish_exact(quotient, a.tag);
    intptr_t more = 0;
    while (quotient < fxp_powers_of_ten[FXP_DIGITS - 1 - more])
        more++;
    rest *= fxp_powers_of_ten[more];
    uint64_t last = rest / b;
    return finish(quotient * fxp_powers_of_ten[more] + last, a.tag - make_tag(more, 0),
                  rest - last * b, b);
}

static fxp add_unusual(const fxp *a, const fxp *b)
{
    if (is_special(a) && is_special(b) && a->tag != b->tag)
        return make_nan(FXP_DOMAIN);
    if (is_special(a) || is_special(b))
        return make_inf(is_special(a) ? a->tag : b->tag, FXP_OK);
    if (is_zero(a) || is_zero(b))
        return fxp_pack(a->coefficient | b->coefficient,
                        (is_zero(a) ? b : a)->tag | mark_of(a) | mark_of(b));
    return add_any(FIELDS(*a), FIELDS(*b));
}

static fxp mul_unusual(const fxp *a, const fxp *b)
{
    intptr_t tag = product_tag(a->tag, b->tag, 1, 0);
    if (is_special(a) || is_special(b))
        return is_zero(a) || is_zero(b) ? make_nan(FXP_DOMAIN) : make_inf(tag, FXP_OK);
    wide product;
    fxp_wide_product(&product, a->coefficient, b->coefficient);
    return fxp_pack_wide(&product, tag);
}

// Pads x for as long as it fits 64 bits.
static void fill_word(fxp *x)
{
    for (; x->coefficient <= UINT64_MAX / 10; x->tag -= FXP_TAG_UNIT)
        x->coefficient *= 10;
}

static fxp div_unusual(fxp *a, fxp *b)
{
    intptr_t flags = product_flags(a, b);
    if (is_zero(b))
        return is_zero(a) ? make_nan(FXP_DIVISION_BY_ZERO) : make_inf(flags, FXP_DIVISION_BY_ZERO);
    if (is_special(a))
        return is_special(b) ? make_nan(FXP_DOMAIN) : make_inf(flags, FXP_OK);
    if (is_special(b) || is_zero(a))
        return make_whole(0, flags & FXP_TAG_MARKED);
    fill_word(a);
    fill_word(b);
    return div_full(FIELDS(*a), FIELDS(*b));
}

RARE static fxp operate_unusual(uint64_t a_digits, intptr_t a_tag, uint64_t b_digits,
                                intptr_t b_tag, enum operation operation)
{
    fxp a = {a_digits, a_tag}, b = {b_digits, b_tag};
    if (is_poison(&a) || is_poison(&b))
        return fxp_poisoned(&a, &b);
    if (operation == ADD)
        return add_unusual(&a, &b);
    return operation == MUL ? mul_unusual(&a, &b) : div_unusual(&a, &b);
}

OUT_OF_LINE static fxp fill_and_operate(uint64_t a_digits, intptr_t a_tag, uint64_t b_digits,
                                        intptr_t b_tag, enum operation operation)
{
    uint64_t limit = fxp_powers_of_ten[FXP_DIGITS];
    if (a_digits == 0 || a_digits >= limit || b_digits == 0 || b_digits >= limit)
        return operate_unusual(a_digits, a_tag, b_digits, b_tag, operation);
    fxp a = {a_digits, a_tag}, b = {b_digits, b_tag};
    fxp_fill(&a);
    fxp_fill(&b);
    if (operation == DIV)
        return div_full(FIELDS(a), FIELDS(b));
    if (operation == ADD)
        return add_full(FIELDS(a), FIELDS(b));
    return mul_full(FIELDS(a), FIELDS(b));
}

fxp fxp_operate(const fxp *a, enum operation operation, const fxp *b)
{
    return fill_and_operate(FIELDS(*a), FIELDS(*b), operation);
}

FXP_INLINE bool both_full(uint64_t a, uint64_t b)
{
    uint64_t least = fxp_powers_of_ten[FXP_DIGITS - 1], limit = fxp_powers_of_ten[FXP_DIGITS];
    return a >= least && a < limit && b >= least && b < limit;
}

OUT_OF_LINE static fxp add_short(uint64_t a_digits, intptr_t a_tag, uint64_t b_digits,
                                 intptr_t b_tag)
{
    fxp sum;
    if (fxp_try_add((fxp){a_digits, a_tag}, (fxp){b_digits, b_tag}, &sum))
        return copy_of(&sum);
    return fill_and_operate(a_digits, a_tag, b_digits, b_tag, ADD);
}

OUT_OF_LINE static fxp add_unlike(uint64_t a, intptr_t a_tag, uint64_t b, intptr_t b_tag)
{
    if (both_full(a, b))
        return add_full(a, a_tag, b, b_tag);
    return add_short(a, a_tag, b, b_tag);
}

fxp fxp_add(fxp a, fxp b)
{
    fxp sum;
    if (a.tag == b.tag && fxp_try_add_alike(a.coefficient, b.coefficient, a.tag, &sum))
        return copy_of(&sum);
    return add_unlike(FIELDS(a), FIELDS(b));
}

fxp fxp_sub(fxp a, fxp b)
{
    fxp difference;
    if (a.tag == b.tag && fxp_try_sub_alike(a.coefficient, b.coefficient, a.tag, &difference))
        return copy_of(&difference);
    return add_unlike(FIELDS(a), b.coefficient, b.tag ^ (is_zero(&b) ? 0 : FXP_TAG_NEGATIVE));
}

OUT_OF_LINE static fxp mul_long(uint64_t a, intptr_t a_tag, uint64_t b, intptr_t b_tag)
{
    if (both_full(a, b))
        return mul_full(a, a_tag, b, b_tag);
    return fill_and_operate(a, a_tag, b, b_tag, MUL);
}

fxp fxp_mul(fxp a, fxp b)
{
    fxp product;
    if (fxp_try_mul(a, b, &product))
        return copy_of(&product);
    return mul_long(FIELDS(a), FIELDS(b));
}

fxp fxp_div(fxp a, fxp b)
{
    if (both_full(a.coefficient, b.coefficient))
        return div_full(FIELDS(a), FIELDS(b));
    if (UINTPTR_MAX > UINT32_MAX && (int64_t)a.coefficient > 0 &&
        b.coefficient - 1 < SHORT_DIVISOR_MAX)
        return div_short(FIELDS(a), FIELDS(b));
    return fill_and_operate(FIELDS(a), FIELDS(b), DIV);
}
