// Schoolbook arithmetic on arrays of limbs, for the rare paths, where size matters more than speed.
#include "internal/limbs.h"

int fxp_limbs_length(const uint32_t *limbs, int count)
{
    while (count > 0 && limbs[count - 1] == 0)
        count--;
    return count;
}

uint32_t fxp_limbs_scale(uint32_t *limbs, int count, uint32_t factor, uint32_t addend)
{
    uint64_t carry = addend;
    for (int i = 0; i < count; i++, carry >>= 32) {
        carry += (uint64_t)limbs[i] * factor;
        limbs[i] = (uint32_t)carry;
    }
    return (uint32_t)carry;
}

// Half a limb at a time, so that a 32-bit core needs no 64-bit division.
uint32_t fxp_limbs_divide(uint32_t *limbs, int count, uint32_t divisor)
{
    uint32_t rest = 0;
    while (count-- > 0) {
        uint32_t upper = rest << 16 | limbs[count] >> 16;
        uint32_t lower = upper % divisor << 16 | (limbs[count] & 0xffff);
        limbs[count] = upper / divisor << 16 | lower / divisor;
        rest = lower % divisor;
    }
    return rest;
}

uint32_t fxp_limbs_add(uint32_t *sum, const uint32_t *addend, int count, uint32_t factor)
{
    uint64_t carry = 0;
    for (int i = 0; i < count; i++, carry >>= 32) {
        carry += (uint64_t)addend[i] * factor + sum[i];
        sum[i] = (uint32_t)carry;
    }
    return (uint32_t)carry;
}

void fxp_limbs_negate(uint32_t *limbs, int count)
{
    bool borrow = false;
    for (int i = 0; i < count; i++) {
        limbs[i] = -limbs[i] - borrow;
        borrow |= limbs[i] != 0;
    }
}

void fxp_limbs_multiply(uint32_t *product, const uint32_t *a, int a_count, const uint32_t *b,
                        int b_count)
{
    for (int i = 0; i < a_count; i++)
        product[i] = 0;
    for (int i = 0; i < b_count; i++)
        product[a_count + i] = fxp_limbs_add(product + i, a, a_count, b[i]);
}

void fxp_limbs_from_wide(uint32_t *limbs, uint64_t high, uint64_t low)
{
    limbs[0] = (uint32_t)low;
    limbs[1] = (uint32_t)(low >> 32);
    limbs[2] = (uint32_t)high;
    limbs[3] = (uint32_t)(high >> 32);
}

void fxp_limbs_to_wide(const uint32_t *limbs, wide *n)
{
    wide_set(n, limbs_word(limbs + 2), limbs_word(limbs));
}
