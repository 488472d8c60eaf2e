// 128-bit unsigned integers, as pairs of 64-bit words.
#ifndef FXP_WIDE_H
#define FXP_WIDE_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t high, low;
} wide;

struct division {
    uint64_t quotient, rest;
};

// The top half of a 64 by 64-bit product: one instruction, or four 32-bit products.
#ifdef __SIZEOF_INT128__
static inline uint64_t word_mul_high(uint64_t a, uint64_t b)
{
    return (uint64_t)(__extension__(unsigned __int128) a * b >> 64);
}
#else
#define word_mul_high fxp_word_mul_high
uint64_t fxp_word_mul_high(uint64_t a, uint64_t b);
#endif

extern const uint8_t fxp_top_leading_zeros[32];
int fxp_word_leading_zeros(uint64_t n);

// n must not be 0. There is no instruction for this, so the top five bits index a table.
static inline int word_leading_zeros(uint64_t n)
{
    return n >> 59 ? fxp_top_leading_zeros[n >> 59] : fxp_word_leading_zeros(n);
}

static inline wide wide_of(uint64_t n)
{
    return (wide){0, n};
}

static inline bool wide_is_zero(wide a)
{
    return (a.high | a.low) == 0;
}

static inline bool wide_less(wide a, wide b)
{
    return a.high < b.high || (a.high == b.high && a.low < b.low);
}

static inline wide wide_add(wide a, wide b)
{
    uint64_t low = a.low + b.low;
    return (wide){a.high + b.high + (low < a.low), low};
}

static inline wide wide_sub(wide a, wide b)
{
    return (wide){a.high - b.high - (a.low < b.low), a.low - b.low};
}

static inline wide wide_negate(wide a)
{
    return wide_sub(wide_of(0), a);
}

// Shifts by 0 to 63 bits.
static inline wide wide_left(wide a, int bits)
{
    return (wide){a.high << bits | a.low >> 1 >> (63 - bits), a.low << bits};
}

static inline wide wide_right(wide a, int bits)
{
    return (wide){a.high >> bits, a.low >> bits | a.high << 1 << (63 - bits)};
}

static inline wide wide_product(uint64_t a, uint64_t b)
{
    return (wide){word_mul_high(a, b), a * b};
}

// These two give a * b modulo 2^128.
static inline wide wide_times(wide a, uint64_t b)
{
    return (wide){a.high * b + word_mul_high(a.low, b), a.low * b};
}

static inline wide wide_mul_low(wide a, wide b)
{
    return wide_add(wide_times(a, b.low), (wide){a.low * b.high, 0});
}

// a * b / 2^64, rounded down.
static inline wide wide_mul_word(wide a, uint64_t b)
{
    return wide_add(wide_product(a.high, b), wide_of(word_mul_high(a.low, b)));
}

// a * b / 2^128, too small by less than 3. It is exact if the true product has no lower bits.
static inline wide wide_mul_high(wide a, wide b)
{
    return wide_add(wide_mul_word(a, b.high), wide_of(word_mul_high(a.high, b.low)));
}

// Division by multiplying, after Möller and Granlund, "Improved division by invariant integers".

// (2^128 - 1) / divisor - 2^64, for a divisor whose top bit is set. A short division gives 11
// bits, and each of three Newton steps doubles them.
static inline uint64_t word_reciprocal(uint64_t divisor)
{
    uint64_t odd = divisor & 1;
    uint64_t top40 = (divisor >> 24) + 1;
    uint32_t v0 = 0x7fd00U / (uint32_t)(divisor >> 55);
    uint64_t v1 = (v0 << 11) - ((uint64_t)(v0 * v0) * top40 >> 40) - 1;
    uint64_t v2 = (v1 << 13) + (v1 * ((UINT64_C(1) << 60) - v1 * top40) >> 47);
    uint64_t error = (v2 >> 1 & -odd) - v2 * ((divisor >> 1) + odd);
    uint64_t v3 = (v2 << 31) + (word_mul_high(v2, error) >> 1);
    return v3 - wide_add(wide_product(v3, divisor), wide_of(divisor)).high - divisor;
}

// n / divisor, where the divisor's top bit is set and n.high < divisor.
static inline struct division wide_divide_by(wide n, uint64_t divisor, uint64_t reciprocal)
{
    wide guess = wide_add(wide_product(n.high, reciprocal), n);
    struct division d = {guess.high + 1, n.low - (guess.high + 1) * divisor};
    if (d.rest > guess.low)
        d = (struct division){d.quotient - 1, d.rest + divisor};
    if (d.rest >= divisor)
        d = (struct division){d.quotient + 1, d.rest - divisor};
    return d;
}

// n / divisor, where n.high < divisor.
struct division fxp_wide_divide(wide n, uint64_t divisor);

// The square root, rounded down, of an n whose high word is not 0.
uint64_t fxp_wide_sqrt(wide n);

#endif
