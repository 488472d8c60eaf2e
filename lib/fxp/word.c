// The operations of word.h that are calls on 32-bit limbs, or the one copy of each on 64-bit ones.
#include "internal/word.h"

#ifdef __SIZEOF_INT128__

extern inline uint64_t fxp_mul_high(uint64_t a, uint64_t b);
extern inline int fxp_leading_zeros(uint64_t n);
extern inline void fxp_wide_mul_high(wide *a, const wide *b);
extern inline void fxp_wide_left(wide *a, int bits);
extern inline void fxp_wide_right(wide *a, int bits);

#else

uint64_t fxp_mul_high(uint64_t a, uint64_t b)
{
    return mul_high(a, b);
}

int fxp_leading_zeros(uint64_t n)
{
    limb top = limb_top(n);
    int zeros = 0;
    if (top >> 27 == 0) {
        if (top == 0)
            top = (limb)n, zeros = 32;
        if (top >> 16 == 0)
            top <<= 16, zeros += 16;
        for (; top >> 27 == 0; top <<= 5)
            zeros += 5;
    }
    return zeros + fxp_top_leading_zeros[top >> 27];
}

// One row for each limb of a, without the products that lie wholly below the result.
void fxp_wide_mul_high(wide *a, const wide *b)
{
    limb a0 = (limb)a->low, a1 = limb_top(a->low), a2 = (limb)a->high, a3 = limb_top(a->high);
    limb b0 = (limb)b->low, b1 = limb_top(b->low), b2 = (limb)b->high, b3 = limb_top(b->high);
    limb r0 = limb_high(a0, b3);

    limb r1 = add_product_and(&r0, a1, b3, limb_high(a1, b2));

    limb carry = add_product_and(&r0, a2, b2, limb_high(a2, b1));
    limb r2 = add_product_and(&r1, a2, b3, carry);

    carry = add_product_and(&r0, a3, b1, limb_high(a3, b0));
    carry = add_product_and(&r1, a3, b2, carry);
    limb r3 = add_product_and(&r2, a3, b3, carry);
    a->high = join(r3, r2);
    a->low = join(r1, r0);
}

void fxp_wide_left(wide *a, int bits)
{
    limb a0 = (limb)a->low, a1 = limb_top(a->low), a2 = (limb)a->high, a3 = limb_top(a->high);
    if (bits >= 32)
        a3 = a2, a2 = a1, a1 = a0, a0 = 0;
    int up = bits & 31, down = ~bits & 31;
    a->high = join(a3 << up | a2 >> 1 >> down, a2 << up | a1 >> 1 >> down);
    a->low = join(a1 << up | a0 >> 1 >> down, a0 << up);
}

void fxp_wide_right(wide *a, int bits)
{
    limb a0 = (limb)a->low, a1 = limb_top(a->low), a2 = (limb)a->high, a3 = limb_top(a->high);
    if (bits >= 32)
        a0 = a1, a1 = a2, a2 = a3, a3 = 0;
    int down = bits & 31, up = ~bits & 31;
    a->low = join(a1 >> down | a2 << 1 << up, a0 >> down | a1 << 1 << up);
    a->high = join(a3 >> down, a2 >> down | a3 << 1 << up);
}

#endif
