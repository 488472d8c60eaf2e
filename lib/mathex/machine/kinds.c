// Turns the VM's values into the plain integers of machine code, and back.
#include "translation.h"

#if MATHEX_MACHINE_CODE

// Multiplies by that power of ten. False unless the result is whole and fits.
static NOT_INLINE bool shift_point(uint64_t *n, intptr_t places)
{
    for (; *n != 0 && places > 0; places--)
        if (!fxp_try_product(*n, 10, n))
            return false;
    for (; *n != 0 && places < 0; places++) {
        uint64_t tenth = *n / 10;
        if (tenth * 10 != *n)
            return false;
        *n = tenth;
    }
    return true;
}

bool mx_unbox(const fxp *value, unsigned kind, uint64_t *number)
{
    intptr_t tag = value->tag, shift = (intptr_t)(kind & KIND_PLACES) + (tag >> FXP_TAG_SHIFT);
    *number = value->coefficient;
    if ((tag & (FXP_TAG_SIGN_CARRY | FXP_TAG_MARKED | FXP_TAG_SPECIAL)) ||
        (shift != 0 && !shift_point(number, shift)) || (kind == KIND_ZERO && *number != 0))
        return false;
    uint64_t n = *number;
    if ((tag & FXP_TAG_NEGATIVE) && n != 0) {
        if (!(kind & KIND_SIGNED))
            return false;
        *number = -n;
        n--;
    }
    uint32_t top = (uint32_t)(n >> 32);
    if (!(kind & KIND_LONG)) {
        if (top != 0)
            return false;
        top = (uint32_t)n;
    }
    return top >> 31 == 0 || (kind & KIND_FILLS);
}

// The upper half of a short number may be anything.
void mx_box(fxp *value, unsigned kind, uint64_t number)
{
    intptr_t tag = -(intptr_t)(kind & KIND_PLACES) * FXP_TAG_UNIT;
    if (!(kind & KIND_LONG))
        number = kind & KIND_SIGNED ? (uint64_t)(int32_t)number : (uint32_t)number;
    if (kind == KIND_ZERO)
        number = 0, tag = 0;
    if ((kind & KIND_SIGNED) && (int64_t)number < 0)
        number = -number, tag |= FXP_TAG_NEGATIVE;
    value->coefficient = number;
    value->tag = tag;
}

unsigned mx_kind_of(const fxp *value)
{
    uint64_t n;
    unsigned sign = value->tag & FXP_TAG_NEGATIVE ? KIND_SIGNED : 0;
    for (unsigned places = 0; places <= MOST_PLACES && !mx_is_marked(value); places++) {
        unsigned kind = sign | places;
        if (mx_unbox(value, kind | KIND_LONG, &n))
            return HAS_PAIRS && mx_unbox(value, kind, &n) ? kind
                   : HAS_PAIRS && n >> 32 == 0            ? kind | KIND_FILLS
                                                          : kind | KIND_LONG;
        if (kind == 0 && mx_unbox(value, KIND_LONG | KIND_FILLS, &n))
            return KIND_LONG | KIND_FILLS;
    }
    return KIND_BOXED;
}

unsigned mx_join_kinds(unsigned a, unsigned b)
{
    enum { SIZE = KIND_LONG | KIND_FILLS };
    if (!is_number_kind(a) || !is_number_kind(b))
        return a == b ? a : KIND_BOXED;
    if (a == KIND_ZERO || b == KIND_ZERO)
        return a == KIND_ZERO ? b : a;
    unsigned places = (a & KIND_PLACES) > (b & KIND_PLACES) ? a & KIND_PLACES : b & KIND_PLACES;
    unsigned size = (a & SIZE) > (b & SIZE) ? a & SIZE : b & SIZE, sign = (a | b) & KIND_SIGNED;
    // A number of 20 digits is exact only if it is whole.
    if (size == SIZE && (sign || places > 0))
        return KIND_BOXED;
    return sign | places | (size == KIND_FILLS && sign ? KIND_LONG : size);
}

#endif
