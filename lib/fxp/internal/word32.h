// The operations of word.h on 32-bit limbs, which are numbered from the lowest.
//
// Carries are spelt out, because compilers make twice the instructions of a 64-bit sum whose
// terms are 32-bit, and call a library for a 64-bit shift.
#ifndef FXP_WORD32_H
#define FXP_WORD32_H

FXP_INLINE uint64_t join(limb high, limb low)
{
    return (uint64_t)high << 32 | low;
}

// *sum += a * b. Returns the upper limb, which cannot overflow.
FXP_INLINE limb add_product(limb *sum, limb a, limb b)
{
    return limb_high(a, b) + limb_add(sum, a * b);
}

// *sum += a * b + carry. Nor can this one's.
FXP_INLINE limb add_product_and(limb *sum, limb a, limb b, limb carry)
{
    limb high = add_product(&carry, a, b);
    return high + limb_add(sum, carry);
}

FXP_INLINE uint64_t mul_high(uint64_t a, uint64_t b)
{
    limb a0 = (limb)a, a1 = limb_top(a), b0 = (limb)b, b1 = limb_top(b);
    limb r1 = limb_high(a0, b0);
    limb r2 = add_product(&r1, a1, b0);
    limb r3 = add_product_and(&r2, a1, b1, add_product(&r1, a0, b1));
    return join(r3, r2);
}

FXP_INLINE uint64_t mul_high_roughly(uint64_t a, uint64_t b)
{
    limb a0 = (limb)a, a1 = limb_top(a), b0 = (limb)b, b1 = limb_top(b);
    limb r2 = limb_high(a1, b0);
    limb r3 = add_product_and(&r2, a1, b1, limb_high(a0, b1));
    return join(r3, r2);
}

FXP_INLINE struct fixed fixed_scale(uint64_t n, uint64_t factor_whole, limb factor_fraction)
{
    limb n0 = (limb)n, n1 = limb_top(n), f1 = (limb)factor_whole, f2 = limb_top(factor_whole);
    limb r0 = limb_high(n0, f1);
    limb r1 = add_product(&r0, n0, f2);
    limb carry = add_product_and(&r0, n1, f1, limb_high(n1, factor_fraction));
    limb r2 = add_product_and(&r1, n1, f2, carry);
    return (struct fixed){join(r2, r1), r0};
}

FXP_INLINE struct fixed fixed_share(limb n, const wide *fraction)
{
    limb r0 = limb_high(n, (limb)fraction->low);
    limb r1 = add_product(&r0, n, limb_top(fraction->low));
    limb r2 = add_product(&r1, n, (limb)fraction->high);
    return (struct fixed){join(r2 + n * limb_top(fraction->high), r1), r0};
}

uint64_t fxp_mul_high(uint64_t a, uint64_t b);
int fxp_leading_zeros(uint64_t n);
void fxp_wide_mul_high(wide *a, const wide *b);
void fxp_wide_left(wide *a, int bits);
void fxp_wide_right(wide *a, int bits);

#endif
