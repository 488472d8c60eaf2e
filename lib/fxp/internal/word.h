// The machine's word, and the few operations that are written once for each size of it.
//
// A limb is the widest integer whose whole product the compiler can give: 64 bits if it has
// __int128, and otherwise 32. word64.h and word32.h each define the functions declared here.
// All are inlined, so code that is in no hurry takes their copies in wide.h.
#ifndef FXP_WORD_H
#define FXP_WORD_H

#include "../fxp_inline.h"

// States what must be true here. A build with RVCALC_CHECKS stops where it is not.
#ifdef RVCALC_CHECKS
#define FXP_CHECK(condition) ((condition) ? (void)0 : __builtin_trap())
#else
#define FXP_CHECK(condition) ((void)0)
#endif

// LIMB_DIGITS is the most zeros of a power of ten that fits a limb. LIMBS_OF lists the limbs of a
// 64-bit constant, the lowest first.
#ifdef __SIZEOF_INT128__
typedef uint64_t limb;
__extension__ typedef unsigned __int128 double_limb;
enum { LIMB_BITS = 64, LIMB_DIGITS = 19 };
#define LIMBS_OF(n) (n)
#else
typedef uint32_t limb;
typedef uint64_t double_limb;
enum { LIMB_BITS = 32, LIMB_DIGITS = 9 };
#define LIMBS_OF(n) (limb)(n), (limb)((uint64_t)(n) >> 32)
#endif

// An unsigned integer of 128 bits.
typedef struct {
    uint64_t high, low;
} wide;

// An unsigned fixed-point number with one limb after the point. Its unit is that limb's last bit.
struct fixed {
    uint64_t whole;
    limb fraction;
};

// The upper limb of a product.
FXP_INLINE limb limb_high(limb a, limb b)
{
    return (limb)((double_limb)a * b >> LIMB_BITS);
}

// The top limb of n.
FXP_INLINE limb limb_top(uint64_t n)
{
    return (limb)(n >> (64 - LIMB_BITS));
}

// *sum += addend. Returns the carry.
FXP_INLINE limb limb_add(limb *sum, limb addend)
{
    *sum += addend;
    return *sum < addend;
}

// The leading zeros of five bits. There is no instruction that counts them.
extern const uint8_t fxp_top_leading_zeros[32];

// a * b / 2^64, rounded down.
FXP_INLINE uint64_t mul_high(uint64_t a, uint64_t b);

// The same, but too small by less than 3.
FXP_INLINE uint64_t mul_high_roughly(uint64_t a, uint64_t b);

// n * factor / 2^64, too small by less than 3 units.
FXP_INLINE struct fixed fixed_scale(uint64_t n, uint64_t factor_whole, limb factor_fraction);

// n * *fraction / 2^64, where the product is below 2^128. It is rounded down.
FXP_INLINE struct fixed fixed_share(limb n, const wide *fraction);

// a * b / 2^64, too small by less than 5 units.
FXP_INLINE struct fixed fixed_mul(struct fixed a, struct fixed b);

// Shifts by 0 to 31 bits.
FXP_INLINE struct fixed fixed_right(struct fixed a, int bits);

// *sum += *a * factor, modulo 2^128.
FXP_INLINE void wide_add_times(wide *sum, const wide *a, limb factor);

// *a = *a * *b / 2^128, too small by less than 7. It is exact if the product has no lower bits.
FXP_INLINE void wide_mul_high(wide *a, const wide *b);

// Shifts by 0 to 63 bits.
FXP_INLINE void wide_left(wide *a, int bits);
FXP_INLINE void wide_right(wide *a, int bits);

// n must not be 0.
FXP_INLINE int leading_zeros(uint64_t n);

#ifdef __SIZEOF_INT128__
#include "word64.h"
#else
#include "word32.h"
#endif

#endif
