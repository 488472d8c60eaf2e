// Unsigned integers of any length: arrays of limbs, the lowest first.
#ifndef FXP_LIMBS_H
#define FXP_LIMBS_H

#include "wide.h"

enum {
    WORD_LIMBS = 64 / LIMB_BITS,
    WIDE_LIMBS = 128 / LIMB_BITS,
    // The most decimal digits that one multiplication or division by a limb is asked to move.
    LIMB_SCALE_DIGITS = 9,
    LIMB_DIVIDE_DIGITS = LIMB_BITS == 32 ? 4 : 9,
};

// The count of limbs without leading zeros.
int fxp_limbs_length(const limb *limbs, int count);

// limbs = limbs * factor + addend. Returns the limb carried out.
limb fxp_limbs_scale(limb *limbs, int count, limb factor, limb addend);

// limbs /= divisor, which is at most 2^(LIMB_BITS / 2). Returns the remainder.
limb fxp_limbs_divide(limb *limbs, int count, limb divisor);

// sum += addend * factor, for a count above 0. Returns the limb carried out.
limb fxp_limbs_add(limb *sum, const limb *addend, int count, limb factor);

// Two's complement.
void fxp_limbs_negate(limb *limbs, int count);

// a = a * b / 2^(LIMB_BITS * b_count), too small by less than 2 b_count. They must not overlap.
void fxp_limbs_mul_high(limb *a, int a_count, const limb *b, int b_count);

// These move WIDE_LIMBS.
void fxp_limbs_from_wide(limb *limbs, uint64_t high, uint64_t low);
void fxp_limbs_to_wide(const limb *limbs, wide *n);

// The lowest 64 bits.
FXP_INLINE uint64_t limbs_word(const limb *limbs)
{
    return (uint64_t)limbs[WORD_LIMBS - 1] << (64 - LIMB_BITS) | limbs[0];
}

#endif
