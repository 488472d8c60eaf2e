// 128-bit unsigned integers as pairs of 64-bit words, and the fixed-point numbers of word.h.
//
// The functions named fxp_ work in place, and are C99 `inline` or plain calls, with their one copy
// in wide.c. A 64-bit core keeps it all in registers; a build for size makes short calls, and never
// copies an operand.
#ifndef FXP_WIDE_H
#define FXP_WIDE_H

#include "word.h"

struct division {
    uint64_t quotient, rest;
};

FXP_INLINE void wide_set(wide *a, uint64_t high, uint64_t low)
{
    a->high = high;
    a->low = low;
}

// The top of a wide, which loses 32 bits if limbs have no more, and the way back.
FXP_INLINE struct fixed fixed_of(const wide *a)
{
    return (struct fixed){a->high, limb_top(a->low)};
}

FXP_INLINE void wide_set_fixed(wide *a, struct fixed x)
{
    wide_set(a, x.whole, (uint64_t)x.fraction << (64 - LIMB_BITS));
}

FXP_INLINE struct fixed fixed_add(struct fixed a, struct fixed b)
{
    limb carry = limb_add(&a.fraction, b.fraction);
    return (struct fixed){a.whole + b.whole + carry, a.fraction};
}

// Shifts by a constant of 1 to 31 bits.
FXP_INLINE struct fixed fixed_left(struct fixed a, int bits)
{
    return (struct fixed){a.whole << bits | a.fraction >> (LIMB_BITS - bits), a.fraction << bits};
}

// The whole part must have room.
FXP_INLINE struct fixed fixed_times(struct fixed a, limb factor)
{
    return (struct fixed){a.whole * factor + limb_high(a.fraction, factor), a.fraction * factor};
}

// The first 32 bits after the point.
FXP_INLINE uint32_t fixed_fraction(struct fixed a)
{
    return (uint32_t)(a.fraction >> (LIMB_BITS - 32));
}

// The functions of word.h under names for code that is in no hurry. On 64-bit limbs they are too
// short to be worth a call.
#ifdef __SIZEOF_INT128__
inline uint64_t fxp_mul_high(uint64_t a, uint64_t b)
{
    return (uint64_t)((double_limb)a * b >> 64);
}
#define fxp_wide_left wide_left
#define fxp_wide_right wide_right
#define fxp_wide_add_times wide_add_times
#else
uint64_t fxp_mul_high(uint64_t a, uint64_t b);
void fxp_wide_left(wide *a, int bits);
void fxp_wide_right(wide *a, int bits);
void fxp_wide_add_times(wide *sum, const wide *a, limb factor);
#endif
int fxp_leading_zeros(uint64_t n);

inline bool fxp_wide_less(const wide *a, const wide *b)
{
    return a->high < b->high || (a->high == b->high && a->low < b->low);
}

inline void fxp_wide_add(wide *a, const wide *b)
{
    uint64_t low = a->low + b->low;
    a->high += b->high + (low < a->low);
    a->low = low;
}

inline void fxp_wide_sub(wide *a, const wide *b)
{
    a->high -= b->high + (a->low < b->low);
    a->low -= b->low;
}

inline void fxp_wide_negate(wide *a)
{
    a->high = -a->high - (a->low != 0);
    a->low = -a->low;
}

// Takes a two's complement number to its magnitude, and returns whether it was negative.
inline bool fxp_wide_take_sign(wide *a)
{
    bool negative = a->high >> 63;
    if (negative)
        fxp_wide_negate(a);
    return negative;
}

inline void fxp_wide_product(wide *product, uint64_t a, uint64_t b)
{
    product->high = fxp_mul_high(a, b);
    product->low = a * b;
}

// a *= b, modulo 2^128.
inline void fxp_wide_times(wide *a, uint64_t b)
{
    a->high = a->high * b + fxp_mul_high(a->low, b);
    a->low *= b;
}

// Division by multiplying, after Moller and Granlund, "Improved division by invariant integers".

// (2^128 - 1) / divisor - 2^64, for a divisor whose top bit is set. A short division gives 11
// bits, and each of three Newton steps doubles them.
inline uint64_t fxp_reciprocal(uint64_t divisor)
{
    uint64_t odd = divisor & 1;
    uint64_t top40 = (divisor >> 24) + 1;
    uintptr_t v0 = 0x7fd00 / (uintptr_t)(divisor >> 55);
    uintptr_t v1 = (v0 << 11) - (uintptr_t)(top40 * (uintptr_t)(v0 * v0) >> 40) - 1;
    uint64_t v2 = ((uint64_t)v1 << 13) + (v1 * ((UINT64_C(1) << 60) - v1 * top40) >> 47);
    uint64_t error = (v2 >> 1 & -odd) - v2 * ((divisor >> 1) + odd);
    uint64_t v3 = (v2 << 31) + (fxp_mul_high(v2, error) >> 1);
    return v3 - fxp_mul_high(v3, divisor) - (v3 * divisor + divisor < divisor) - divisor;
}

// n / divisor, where the divisor's top bit is set and n->high < divisor.
inline struct division fxp_wide_divide_by(const wide *n, uint64_t divisor, uint64_t reciprocal)
{
    uint64_t fraction = n->high * reciprocal + n->low;
    uint64_t quotient = fxp_mul_high(n->high, reciprocal) + n->high + (fraction < n->low) + 1;
    uint64_t rest = n->low - quotient * divisor;
    if (rest > fraction) {
        quotient--;
        rest += divisor;
    }
    if (rest >= divisor)
        return (struct division){quotient + 1, rest - divisor};
    return (struct division){quotient, rest};
}

// These two take any divisor that leaves a quotient below 2^64.
struct division fxp_divide(uint64_t n, uint64_t divisor);
struct division fxp_divide_product(uint64_t a, uint64_t b, uint64_t divisor);

extern const uint8_t fxp_inverse_root_seeds[24];

// 2^31 / sqrt(n / 2^64) for n >= 2^62, too small by less than a part in 2^28. Three of Newton's
// steps y = y (3 - n y^2) / 2 improve a seed of 5 bits. The 4 outweighs their truncations.
FXP_INLINE uint32_t short_inverse_root(uint64_t n)
{
    const limb top = limb_top(n), three = ((limb)3 << (LIMB_BITS - 2)) - 4;
    limb y = (limb)fxp_inverse_root_seeds[(top >> (LIMB_BITS - 5)) - 8] << (LIMB_BITS - 8);
    y = limb_high(y, three - limb_high(limb_high(top, y), y)) << 1;
    y = limb_high(y, three - limb_high(limb_high(top, y), y)) << 1;
    y = limb_high(y, three - limb_high(limb_high(top, y), y)) << 1;
    return (uint32_t)(y >> (LIMB_BITS - 32));
}

// The square root, rounded down, of an n whose high word is not 0. Leaves the remainder in n.
uint64_t fxp_wide_sqrt(wide *n);

#endif
