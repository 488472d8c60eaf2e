// The four operations on what most balls are: long numbers, with only their last digits in doubt.
//
// Here a radius is a count of thousandths of the number's last place, so it needs no exponent.
// Operands keep their marks, which stops lib/fxp from trimming a result to a coarser last place.
#include "ball.h"

enum {
    HALF_A_UNIT = CLOSE_UNIT / 2,
    TOO_WIDE = 1 << 30,  // also stands for a ball of any other form
    LEAST_TOP = 1 << 20, // of a coefficient's upper word, if that is to stand for all of it
    LONGEST_SHIFT = 9,   // by a power of ten that fits a word
};

FXP_INLINE bool has_19_digits(uint64_t coefficient)
{
    return coefficient >= fxp_powers_of_ten[FXP_DIGITS - 1] &&
           coefficient < fxp_powers_of_ten[FXP_DIGITS];
}

FXP_INLINE uint32_t thousandths_of(const fxp *value)
{
    if (form_of(value) == FORM_CLOSE)
        return spare_word(value);
    if (!(value->tag & (FXP_TAG_MARKED | FXP_TAG_SPECIAL)))
        return 0;
    return value->tag == (int16_t)value->tag && has_19_digits(value->coefficient) ? HALF_A_UNIT
                                                                                  : TOO_WIDE;
}

FXP_INLINE intptr_t tag_of(const fxp *value)
{
    return (int16_t)value->tag;
}

// Multiplying by the inverse of 5 gives the quotient if there is one, and else a larger number.
void mx_trim_zeros(fxp *exact)
{
    if (exact->coefficient == 0)
        exact->tag = 0;
    while (exact->coefficient % 2 == 0 && fxp_exponent(*exact) < FXP_DIGITS) {
        uint64_t tenth = exact->coefficient / 2 * UINT64_C(0xCCCCCCCCCCCCCCCD);
        if (tenth - 1 >= UINT64_MAX / 10)
            return;
        exact->coefficient = tenth;
        exact->tag += FXP_TAG_UNIT;
    }
}

// A result of 19 digits may have been rounded. One that is 0 may have underflowed.
FXP_INLINE bool try_finish(fxp *a, fxp result, uint32_t radius)
{
    if (result.coefficient >= fxp_powers_of_ten[FXP_DIGITS - 1])
        radius += HALF_A_UNIT;
    if (radius >= TOO_WIDE || result.coefficient == 0 || fxp_is_special(result))
        return false;
    a->coefficient = result.coefficient;
    a->tag = result.tag;
    set_form(a, FORM_CLOSE, 0, radius);
    return true;
}

// A term's radius, in thousandths of the last place of its sum.
FXP_INLINE uint32_t share_of_sum(const fxp *term, intptr_t sum_tag)
{
    uint32_t radius = thousandths_of(term);
    intptr_t gap = (sum_tag >> FXP_TAG_SHIFT) - (tag_of(term) >> FXP_TAG_SHIFT);
    if (gap == 0 || radius == 0 || radius == TOO_WIDE)
        return radius;
    if (gap > 0)
        return (radius - 1) /
                   (uint32_t)fxp_powers_of_ten[gap < LONGEST_SHIFT ? gap : LONGEST_SHIFT] +
               1;
    uint64_t wider =
        gap < -LONGEST_SHIFT ? TOO_WIDE : (uint64_t)radius * (uint32_t)fxp_powers_of_ten[-gap];
    return wider < TOO_WIDE ? (uint32_t)wider : TOO_WIDE;
}

bool mx_quick_add(fxp *a, const fxp *b)
{
    intptr_t tag;
    uint64_t sum = fxp_add_fields(a->coefficient, tag_of(a), b->coefficient, tag_of(b), &tag);
    return try_finish(a, (fxp){sum, tag}, share_of_sum(a, tag) + share_of_sum(b, tag));
}

// Relative errors add up in a product or a quotient. Moving the upper words apart by a further 1
// covers the terms of second order, since a radius is far below a unit of either.
FXP_INLINE uint32_t share_of_product(const fxp *factor, uint64_t product)
{
    uint32_t radius = thousandths_of(factor), top = (uint32_t)(factor->coefficient >> 32);
    if (radius == 0)
        return 0;
    if (radius == TOO_WIDE || top < LEAST_TOP || product >> 32 < LEAST_TOP)
        return TOO_WIDE;
    uint64_t share = radius * ((product >> 32) + 2) / (top - 1) + 1;
    return share < TOO_WIDE ? (uint32_t)share : TOO_WIDE;
}

bool mx_quick_mul(fxp *a, const fxp *b)
{
    intptr_t tag;
    uint64_t product = fxp_mul_fields(a->coefficient, tag_of(a), b->coefficient, tag_of(b), &tag);
    return try_finish(a, (fxp){product, tag},
                      share_of_product(a, product) + share_of_product(b, product));
}

bool mx_quick_div(fxp *a, const fxp *b)
{
    intptr_t tag;
    uint64_t quotient = fxp_div_fields(a->coefficient, tag_of(a), b->coefficient, tag_of(b), &tag);
    return try_finish(a, (fxp){quotient, tag},
                      share_of_product(a, quotient) + share_of_product(b, quotient));
}

bool mx_quick_root(fxp *x)
{
    intptr_t tag;
    uint64_t root = fxp_sqrt_fields(x->coefficient, tag_of(x), &tag);
    uint32_t share = share_of_product(x, root);
    return try_finish(x, (fxp){root, tag}, share == TOO_WIDE ? share : share / 2 + 1);
}
