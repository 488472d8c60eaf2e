// The operations of word.h on 64-bit limbs.
#ifndef FXP_WORD64_H
#define FXP_WORD64_H

FXP_INLINE uint64_t mul_high(uint64_t a, uint64_t b)
{
    return limb_high(a, b);
}

FXP_INLINE uint64_t mul_high_roughly(uint64_t a, uint64_t b)
{
    return limb_high(a, b);
}

FXP_INLINE struct fixed fixed_scale(uint64_t n, uint64_t factor_whole, limb factor_fraction)
{
    limb fraction = n * factor_whole;
    limb carry = limb_add(&fraction, limb_high(n, factor_fraction));
    return (struct fixed){limb_high(n, factor_whole) + carry, fraction};
}

FXP_INLINE struct fixed fixed_share(limb n, const wide *fraction)
{
    return (struct fixed){n * fraction->high + limb_high(n, fraction->low), n * fraction->low};
}

FXP_INLINE struct fixed fixed_mul(struct fixed a, struct fixed b)
{
    struct fixed product = fixed_scale(a.whole, b.whole, b.fraction);
    product.whole += limb_add(&product.fraction, limb_high(a.fraction, b.whole));
    return product;
}

FXP_INLINE struct fixed fixed_right(struct fixed a, int bits)
{
    return (struct fixed){a.whole >> bits, a.fraction >> bits | a.whole << 1 << (~bits & 63)};
}

FXP_INLINE void wide_add_times(wide *sum, const wide *a, limb factor)
{
    limb carry = limb_high(a->low, factor) + limb_add(&sum->low, a->low * factor);
    sum->high += a->high * factor + carry;
}

FXP_INLINE void wide_mul_high(wide *a, const wide *b)
{
    struct fixed product =
        fixed_mul((struct fixed){a->high, a->low}, (struct fixed){b->high, b->low});
    a->high = product.whole;
    a->low = product.fraction;
}

FXP_INLINE void wide_left(wide *a, int bits)
{
    a->high = a->high << bits | a->low >> 1 >> (~bits & 63);
    a->low <<= bits;
}

FXP_INLINE void wide_right(wide *a, int bits)
{
    a->low = a->low >> bits | a->high << 1 << (~bits & 63);
    a->high >>= bits;
}

FXP_INLINE int leading_zeros(uint64_t n)
{
    int zeros = 0;
    if (n >> 59 == 0) {
        for (; n >> 44 == 0; n <<= 20)
            zeros += 20;
        for (; n >> 59 == 0; n <<= 5)
            zeros += 5;
    }
    return zeros + fxp_top_leading_zeros[n >> 59];
}

#endif
