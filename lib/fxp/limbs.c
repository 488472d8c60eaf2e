// Schoolbook arithmetic on arrays of limbs, for long decimals and for the retry.
#include "internal/limbs.h"

int fxp_limbs_length(const limb *limbs, int count)
{
    while (count > 0 && limbs[count - 1] == 0)
        count--;
    return count;
}

limb fxp_limbs_scale(limb *limbs, int count, limb factor, limb addend)
{
    for (limb *end = limbs + count; limbs != end; limbs++) {
        limb carry = limb_high(*limbs, factor) + limb_add(&addend, *limbs * factor);
        *limbs = addend;
        addend = carry;
    }
    return addend;
}

// Half a limb at a time, since no core divides two limbs by one.
limb fxp_limbs_divide(limb *limbs, int count, limb divisor)
{
    enum { HALF = LIMB_BITS / 2 };
    limb rest = 0;
    for (limb *at = limbs + count; at != limbs;) {
        limb n = *--at;
        limb upper = rest << HALF | n >> HALF;
        limb lower = upper % divisor << HALF | (n & ~(limb)0 >> HALF);
        *at = upper / divisor << HALF | lower / divisor;
        rest = lower % divisor;
    }
    return rest;
}

// Adds the limbs from `addend` to `end`, times the factor, and a carry. Returns the one out.
FXP_INLINE limb add_row(limb *sum, const limb *addend, const limb *end, limb factor, limb carry)
{
    do {
        limb n = *addend++, total = carry;
        carry = limb_high(n, factor) + limb_add(&total, n * factor);
        carry += limb_add(sum++, total);
    } while (addend != end);
    return carry;
}

limb fxp_limbs_add(limb *sum, const limb *addend, int count, limb factor)
{
    return add_row(sum, addend, addend + count, factor, 0);
}

void fxp_limbs_negate(limb *limbs, int count)
{
    bool borrow = false;
    for (int i = 0; i < count; i++) {
        limbs[i] = -limbs[i] - borrow;
        borrow |= limbs[i] != 0;
    }
}

// One row for each limb of a, from the lowest. A row ends in the place of its own limb, so it never
// overwrites one that is still needed. It starts a limb earlier in b than the row before, with just
// the upper half of that product, and once it has all of b, a limb later in a.
void fxp_limbs_mul_high(limb *a, int a_count, const limb *b, int b_count)
{
    const limb *b_end = b + b_count, *start = b_end - 1;
    limb *a_end = a + a_count, *row = a;
    *a = limb_high(*a, *start);
    while (++a != a_end) {
        const limb *from = start;
        limb carry = start != b ? limb_high(*a, *--start) : 0;
        *a = add_row(row, from, b_end, *a, carry);
        row += from == b;
    }
}

void fxp_limbs_from_wide(limb *limbs, uint64_t high, uint64_t low)
{
    limbs[WORD_LIMBS - 1] = limb_top(low);
    limbs[0] = (limb)low;
    limbs[WIDE_LIMBS - 1] = limb_top(high);
    limbs[WORD_LIMBS] = (limb)high;
}

void fxp_limbs_to_wide(const limb *limbs, wide *n)
{
    wide_set(n, limbs_word(limbs + WORD_LIMBS), limbs_word(limbs));
}
