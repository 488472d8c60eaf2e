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

inline uint64_t fxp_mul_high(uint64_t a, uint64_t b)
{
    return (uint64_t)((double_limb)a * b >> 64);
}

inline int fxp_leading_zeros(uint64_t n)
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

inline void fxp_wide_mul_high(wide *a, const wide *b)
{
    uint64_t left = fxp_mul_high(a->high, b->low), right = fxp_mul_high(a->low, b->high);
    uint64_t low = a->high * b->high + left;
    a->high = fxp_mul_high(a->high, b->high) + (low < left) + (low + right < right);
    a->low = low + right;
}

inline void fxp_wide_left(wide *a, int bits)
{
    a->high = a->high << bits | a->low >> 1 >> (63 - bits);
    a->low <<= bits;
}

inline void fxp_wide_right(wide *a, int bits)
{
    a->low = a->low >> bits | a->high << 1 << (63 - bits);
    a->high >>= bits;
}

#endif
