// Division and square root of 128-bit integers, and the one copy of each inline helper.
#include "internal/wide.h"

extern inline bool fxp_wide_less(const wide *a, const wide *b);
extern inline void fxp_wide_add(wide *a, const wide *b);
extern inline void fxp_wide_sub(wide *a, const wide *b);
extern inline void fxp_wide_negate(wide *a);
extern inline bool fxp_wide_take_sign(wide *a);
extern inline void fxp_wide_product(wide *product, uint64_t a, uint64_t b);
extern inline void fxp_wide_times(wide *a, uint64_t b);
extern inline uint64_t fxp_reciprocal(uint64_t divisor);
extern inline struct division fxp_wide_divide_by(const wide *n, uint64_t divisor,
                                                 uint64_t reciprocal);

#ifdef __SIZEOF_INT128__
extern inline uint64_t fxp_mul_high(uint64_t a, uint64_t b);
#else
uint64_t fxp_mul_high(uint64_t a, uint64_t b)
{
    return mul_high(a, b);
}

void fxp_wide_left(wide *a, int bits)
{
    wide_left(a, bits);
}

void fxp_wide_right(wide *a, int bits)
{
    wide_right(a, bits);
}

void fxp_wide_add_times(wide *sum, const wide *a, limb factor)
{
    wide_add_times(sum, a, factor);
}
#endif

int fxp_leading_zeros(uint64_t n)
{
    return leading_zeros(n);
}

struct division fxp_divide_product(uint64_t a, uint64_t b, uint64_t divisor)
{
    int shift = fxp_leading_zeros(divisor);
    wide n;
    fxp_wide_product(&n, a, b);
    fxp_wide_left(&n, shift);
    divisor <<= shift;
    struct division d = fxp_wide_divide_by(&n, divisor, fxp_reciprocal(divisor));
    return (struct division){d.quotient, d.rest >> shift};
}

struct division fxp_divide(uint64_t n, uint64_t divisor)
{
    if ((uintptr_t)(n | divisor) != (n | divisor))
        return fxp_divide_product(n, 1, divisor);
    uint64_t quotient = (uintptr_t)n / (uintptr_t)divisor;
    return (struct division){quotient, n - quotient * divisor};
}

// 2^94 / sqrt(n) to 53 bits, for n >= 2^62, by one more of Newton's steps.
static uint64_t inverse_root(uint64_t n)
{
    uint32_t y = short_inverse_root(n) >> 1;
    uint64_t factor = (UINT64_C(3) << 62) - fxp_mul_high((uint64_t)y * y << 1, n) * 2;
    return fxp_mul_high((uint64_t)y << 33, factor);
}

static void subtract_square(wide *n, uint64_t root)
{
    wide square;
    fxp_wide_product(&square, root, root);
    fxp_wide_sub(n, &square);
}

uint64_t fxp_wide_sqrt(wide *n)
{
    int shift = fxp_leading_zeros(n->high) >> 1;
    wide scaled = {n->high, n->low};
    fxp_wide_left(&scaled, 2 * shift);
    uint64_t inverse = inverse_root(scaled.high);

    // Stay safely below the root: one Newton step then leaves it right, or one too low.
    uint64_t root = (fxp_mul_high(scaled.high, inverse) - 8) << 2;
    subtract_square(&scaled, root);
    root += fxp_mul_high(scaled.high << 32 | scaled.low >> 32, inverse - 8) >> 31;
    root >>= shift;

    subtract_square(n, root);
    wide next = {root >> 63, 2 * root + 1};
    if (fxp_wide_less(n, &next))
        return root;
    fxp_wide_sub(n, &next);
    return root + 1;
}
