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

FXP_INLINE struct fixed fixed_mul(struct fixed a, struct fixed b)
{
    limb a0 = a.fraction, a1 = (limb)a.whole, a2 = limb_top(a.whole);
    limb b0 = b.fraction, b1 = (limb)b.whole, b2 = limb_top(b.whole);
    limb r0 = limb_high(a0, b2);
    limb r1 = add_product_and(&r0, a1, b2, limb_high(a1, b1));
    limb carry = add_product_and(&r0, a2, b1, limb_high(a2, b0));
    limb r2 = add_product_and(&r1, a2, b2, carry);
    return (struct fixed){join(r2, r1), r0};
}

FXP_INLINE struct fixed fixed_right(struct fixed a, int bits)
{
    limb a0 = a.fraction, a1 = (limb)a.whole, a2 = limb_top(a.whole);
    int up = ~bits & 31;
    return (struct fixed){join(a2 >> bits, a1 >> bits | a2 << 1 << up), a0 >> bits | a1 << 1 << up};
}

FXP_INLINE void wide_add_times(wide *sum, const wide *a, limb factor)
{
    limb r0 = (limb)sum->low, r1 = limb_top(sum->low), r2 = (limb)sum->high;
    limb carry = add_product(&r0, (limb)a->low, factor);
    carry = add_product_and(&r1, limb_top(a->low), factor, carry);
    carry = add_product_and(&r2, (limb)a->high, factor, carry);
    sum->high = join(limb_top(sum->high) + limb_top(a->high) * factor + carry, r2);
    sum->low = join(r1, r0);
}

// One row for each limb of a, without the products that lie wholly below the result.
FXP_INLINE void wide_mul_high(wide *a, const wide *b)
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

FXP_INLINE void wide_left(wide *a, int bits)
{
    limb a0 = (limb)a->low, a1 = limb_top(a->low), a2 = (limb)a->high, a3 = limb_top(a->high);
    if (bits >= 32)
        a3 = a2, a2 = a1, a1 = a0, a0 = 0;
    int up = bits & 31, down = ~bits & 31;
    a->high = join(a3 << up | a2 >> 1 >> down, a2 << up | a1 >> 1 >> down);
    a->low = join(a1 << up | a0 >> 1 >> down, a0 << up);
}

FXP_INLINE void wide_right(wide *a, int bits)
{
    limb a0 = (limb)a->low, a1 = limb_top(a->low), a2 = (limb)a->high, a3 = limb_top(a->high);
    if (bits >= 32)
        a0 = a1, a1 = a2, a2 = a3, a3 = 0;
    int down = bits & 31, up = ~bits & 31;
    a->low = join(a1 >> down | a2 << 1 << up, a0 >> down | a1 << 1 << up);
    a->high = join(a3 >> down, a2 >> down | a3 << 1 << up);
}

FXP_INLINE int leading_zeros(uint64_t n)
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

#endif
