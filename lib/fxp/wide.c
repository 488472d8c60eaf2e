// The 64 and 128-bit helpers that are too long to inline.
#include "internal/wide.h"

#include "internal/tables.h"

#ifndef __SIZEOF_INT128__
uint64_t fxp_word_mul_high(uint64_t a, uint64_t b)
{
    uint64_t a0 = (uint32_t)a, a1 = a >> 32;
    uint64_t b0 = (uint32_t)b, b1 = b >> 32;
    uint64_t middle = a1 * b0 + (a0 * b0 >> 32);
    return a1 * b1 + (middle >> 32) + ((a0 * b1 + (uint32_t)middle) >> 32);
}
#endif

int fxp_word_leading_zeros(uint64_t n)
{
    int zeros = 0;
    for (; n >> 44 == 0; n <<= 20)
        zeros += 20;
    for (; n >> 59 == 0; n <<= 5)
        zeros += 5;
    return zeros + fxp_top_leading_zeros[n >> 59];
}

struct division fxp_wide_divide(wide n, uint64_t divisor)
{
    if (n.high == 0 && (n.low | divisor) <= UINTPTR_MAX) {
        uint64_t quotient = (uintptr_t)n.low / (uintptr_t)divisor;
        return (struct division){quotient, n.low - quotient * divisor};
    }
    int shift = word_leading_zeros(divisor);
    divisor <<= shift;
    struct division d = wide_divide_by(wide_left(n, shift), divisor, word_reciprocal(divisor));
    return (struct division){d.quotient, d.rest >> shift};
}

// About 2^94 / sqrt(n) for n >= 2^62, within 2^-53 of itself. Newton's step y = y (3 - n y^2) / 2
// takes a 5-bit seed to 28 bits in short words, then doubles that once in long ones.
static uint64_t inverse_root(uint64_t n)
{
    uint64_t top = n >> 32;
    uint32_t y = (uint32_t)fxp_inverse_root_seeds[(n >> 59) - 8] << 23;
    for (int step = 0; step < 3; step++) {
        uint32_t square = (uint32_t)((uint64_t)y * y >> 31);
        y = (uint32_t)((uint64_t)y * ((3U << 29) - (uint32_t)(square * top >> 32)) >> 30);
    }
    uint64_t factor = (UINT64_C(3) << 62) - word_mul_high((uint64_t)y * y << 1, n) * 2;
    return word_mul_high((uint64_t)y << 33, factor);
}

uint64_t fxp_wide_sqrt(wide n)
{
    int shift = word_leading_zeros(n.high) / 2;
    wide scaled = wide_left(n, 2 * shift);
    uint64_t inverse = inverse_root(scaled.high);

    // Start safely below the root, so that every correction is upward.
    uint64_t root = (word_mul_high(scaled.high, inverse) - 8) << 2;
    wide rest = wide_sub(scaled, wide_product(root, root));
    root += word_mul_high(wide_right(rest, 32).low, inverse - 8) >> 31;
    root >>= shift;

    rest = wide_sub(n, wide_product(root, root));
    return root + wide_less(wide_left(wide_of(root), 1), rest);
}
