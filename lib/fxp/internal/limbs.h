// Unsigned integers of any length: arrays of 32-bit limbs, the lowest first.
#ifndef FXP_LIMBS_H
#define FXP_LIMBS_H

#include "wide.h"

// The most decimal digits that one multiplication or division by a limb can move.
enum { LIMB_SCALE_DIGITS = 9, LIMB_DIVIDE_DIGITS = 4 };

// The count of limbs without leading zeros.
int fxp_limbs_length(const uint32_t *limbs, int count);

// limbs = limbs * factor + addend. Returns the limb carried out.
uint32_t fxp_limbs_scale(uint32_t *limbs, int count, uint32_t factor, uint32_t addend);

// limbs /= divisor, which is at most 2^16. Returns the remainder.
uint32_t fxp_limbs_divide(uint32_t *limbs, int count, uint32_t divisor);

// sum += addend * factor. Returns the limb carried out.
uint32_t fxp_limbs_add(uint32_t *sum, const uint32_t *addend, int count, uint32_t factor);

// Two's complement.
void fxp_limbs_negate(uint32_t *limbs, int count);

// Writes a_count + b_count limbs, which must not overlap a or b.
void fxp_limbs_multiply(uint32_t *product, const uint32_t *a, int a_count, const uint32_t *b,
                        int b_count);

// These move four limbs.
void fxp_limbs_from_wide(uint32_t *limbs, uint64_t high, uint64_t low);
void fxp_limbs_to_wide(const uint32_t *limbs, wide *n);

FXP_INLINE uint64_t limbs_word(const uint32_t *limbs)
{
    return (uint64_t)limbs[1] << 32 | limbs[0];
}

#endif
