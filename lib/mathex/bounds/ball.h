// A ball is a marked number together with the radius within which the truth lies.
//
// A tag needs only 16 bits, and four more bytes follow its first 32: the padding of an fxp on a
// 32-bit machine, and the rest of the tag on a 64-bit one.
//
//     63            32 31  28 27               16 15                0
//     | radius's digits | form | radius's exponent | the number's tag |
//
// The form of a plain number is its tag's sign: all zeros or all ones. So what C writes, whose
// padding is arbitrary, is never taken for a ball.
#ifndef MATHEX_BALL_H
#define MATHEX_BALL_H

#include "../core/run/evaluation.h"
#include "magnitude.h"

enum form {
    FORM_BALL = 1,
    FORM_CLOSE, // the radius has no exponent, and counts thousandths of the number's last place
    FORM_WIDE,  // it is within half a unit, and the word says where its digits are: see whole.c
};

enum { CLOSE_PLACES = 3, CLOSE_UNIT = 1000 };

enum {
    FORM_SHIFT = 28,
    EXPONENT_SHIFT = 16,
    EXPONENT_FIELD = (1 << (FORM_SHIFT - EXPONENT_SHIFT)) - 1, // all ones for infinity, 0 for 0
    EXPONENT_BIAS = EXPONENT_FIELD / 2,
};

FXP_INLINE enum form form_of(const fxp *value)
{
    return (enum form)((uint32_t)value->tag >> FORM_SHIFT);
}

FXP_INLINE bool is_wide(const fxp *value)
{
    return form_of(value) == FORM_WIDE;
}

FXP_INLINE uint32_t spare_word(const fxp *value)
{
    return HAS_PADDING ? *padding_of(value) : (uint32_t)((uint64_t)value->tag >> 32);
}

// Marks a number, and fills in the rest.
FXP_INLINE void set_form(fxp *value, enum form form, uint32_t field, uint32_t word)
{
    uint32_t tag = (uint16_t)value->tag | FXP_TAG_MARKED | field << EXPONENT_SHIFT |
                   (uint32_t)form << FORM_SHIFT;
    value->tag = (intptr_t)((uint64_t)word << 32 | tag);
    if (HAS_PADDING)
        *padding_of(value) = word;
}

// ball.c

magnitude mx_radius_of(const fxp *value);

// Makes a ball of a plain number, whatever its mark. inf and nan have no neighbours, so they stay
// plain unless the radius is infinite.
void mx_set_radius(fxp *x, magnitude radius);

// The same, but a mark says that the number was just rounded, and adds half a unit.
void mx_round_off(fxp *x, magnitude radius);

// Whether the centre of x is more than `radius` from a plain number, or there is no doubt at all.
bool mx_is_clear_of(const fxp *x, magnitude radius, const fxp *other);

// As mx_calculate() and mx_compare(). The result is marked even if the operands are not.
void mx_ball_calculate(enum operation_on_values operation, fxp *a, const fxp *b);
enum fxp_order mx_ball_compare(const fxp *a, const fxp *b, bool *sure);

// quick.c

void mx_trim_zeros(fxp *exact);

// Comes before a quick sum or product. An exact operand's trailing zeros could lengthen that, and
// so change its bound; and 3.50 must do just as 3.5 does, which machine code may have in its place.
FXP_INLINE void trim_exact_operand(fxp *a, fxp *b)
{
    const fxp *marked = mx_is_marked(a) ? a : b;
    fxp *other = mx_is_marked(a) ? b : a;
    if (!(other->tag & (FXP_TAG_MARKED | FXP_TAG_SPECIAL)) &&
        (marked->coefficient >> 32 <= UINT64_C(1000000000000000000) >> 32 ||
         other->tag < (int16_t)marked->tag))
        mx_trim_zeros(other);
}

// Each leaves its result in the first operand. They need a marked one, and may decline.
bool mx_quick_add(fxp *a, const fxp *b);
bool mx_quick_mul(fxp *a, const fxp *b);
bool mx_quick_div(fxp *a, const fxp *b);
bool mx_quick_root(fxp *x);

// What a function was given, and what came of it.
struct application {
    const fxp *arguments; // centres
    const magnitude *radii;
    unsigned count;
    fxp *result; // marked if it was rounded
};

// rules.c

// Whether all of the ball has the same whole part as its centre.
bool mx_truncates_alike(const fxp *centre, magnitude radius);

// Makes the result a ball, or an exact number if the bounds prove it. Returns false if that needed
// the units digit of a number that has lost it.
bool mx_apply_rule(enum rule rule, const struct application *f);

// slopes.c

// How far the result of a smooth function can move, for finite arguments with finite radii.
magnitude mx_spread(enum rule rule, const struct application *f);

#endif
