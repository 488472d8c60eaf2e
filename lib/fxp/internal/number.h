// Taking numbers apart and putting them together: what every family of functions shares.
#ifndef FXP_NUMBER_H
#define FXP_NUMBER_H

#include "../fxp_inline.h"
#include "tables.h"

// Keeps a rare path's registers and stack out of its caller's frame.
#ifdef __GNUC__
#define OUT_OF_LINE __attribute__((noinline))
#else
#define OUT_OF_LINE
#endif

#define TEN_TO_18 UINT64_C(1000000000000000000)
#define TEN_TO_19 UINT64_C(10000000000000000000)

// The coefficient of inf or nan: these bits, plus its fault.
#define SPECIAL_INF (~UINT64_C(0xff))
#define SPECIAL_NAN (SPECIAL_INF | 0x80)

// An exponent or a count of places beyond this acts as this does, even on a product.
enum { FAR_EXPONENT = 5000 };

static inline int clamp_exponent(int64_t exponent)
{
    if (exponent < -FAR_EXPONENT)
        return -FAR_EXPONENT;
    return exponent > FAR_EXPONENT ? FAR_EXPONENT : (int)exponent;
}

static inline int exponent_of(fxp x)
{
    return (int)fxp_exponent(x);
}

static inline intptr_t sign_of(fxp x)
{
    return x.tag & FXP_TAG_NEGATIVE;
}

static inline intptr_t mark_of(fxp x)
{
    return x.tag & FXP_TAG_MARKED;
}

static inline intptr_t flags_of(fxp x)
{
    return x.tag & (FXP_TAG_NEGATIVE | FXP_TAG_MARKED);
}

// The sign and mark of a product or quotient.
static inline intptr_t product_flags(fxp a, fxp b)
{
    return ((a.tag ^ b.tag) & FXP_TAG_NEGATIVE) | ((a.tag | b.tag) & FXP_TAG_MARKED);
}

static inline intptr_t make_tag(intptr_t exponent, intptr_t flags)
{
    return exponent * FXP_TAG_UNIT + flags;
}

// A whole number with the given sign and mark. A zero must not be given a sign.
static inline fxp make_whole(uint64_t n, intptr_t flags)
{
    return (fxp){n, flags};
}

static inline fxp make_inf(intptr_t flags, enum fxp_fault fault)
{
    return (fxp){SPECIAL_INF | fault, FXP_TAG_SPECIAL | (flags & FXP_TAG_NEGATIVE)};
}

static inline fxp make_nan(enum fxp_fault fault)
{
    return (fxp){SPECIAL_NAN | fault, FXP_TAG_SPECIAL};
}

static inline fxp unmarked(fxp x)
{
    return (fxp){x.coefficient, x.tag - mark_of(x)};
}

// x without its sign and mark.
static inline fxp bare(fxp x)
{
    return (fxp){x.coefficient, x.tag - flags_of(x)};
}

// x with a mark added, if `mark` is one and x is finite.
static inline fxp with_mark(fxp x, intptr_t mark)
{
    return (fxp){x.coefficient, fxp_is_special(x) ? x.tag : x.tag | mark};
}

// True of nan and of every fault: the operands that make a result nan.
static inline bool is_poison(fxp x)
{
    return fxp_is_special(x) && x.coefficient != SPECIAL_INF;
}

// A nan with the fault of a, or else that of b.
fxp fxp_poisoned(fxp a, fxp b);

// The count of digits in n, which is below 10^19; 1 for 0.
static inline int short_digit_count(uint64_t n)
{
    const uint64_t *power = fxp_powers_of_ten;
    while (n >= power[4])
        power += 4;
    while (n >= power[1])
        power++;
    return (int)(power - fxp_powers_of_ten) + 1;
}

static inline int digit_count(uint64_t n)
{
    return n >= TEN_TO_18 ? FXP_DIGITS + (n >= TEN_TO_19) : short_digit_count(n);
}

// The power of ten of the first digit of a finite x other than 0.
int fxp_magnitude(fxp x);

// Pads a coefficient from 1 to below 10^18 to 19 digits.
static inline fxp padded(fxp x)
{
    int zeros = FXP_DIGITS - short_digit_count(x.coefficient);
    return (fxp){x.coefficient * fxp_powers_of_ten[zeros], x.tag - make_tag(zeros, 0)};
}

// A finite x other than 0, with at least 19 digits.
static inline fxp filled(fxp x)
{
    return x.coefficient < TEN_TO_18 ? padded(x) : x;
}

// A finite x without trailing zeros. Its exponent may be too high for a result: see fxp_pack.
fxp fxp_trim(fxp x);

// n / 10^digits, for 0 to 19 digits.
static inline struct division split_digits(uint64_t n, intptr_t digits)
{
    uint64_t unit = fxp_powers_of_ten[digits];
    uint64_t quotient = word_mul_high(n, fxp_inverse_powers_of_ten[digits]);
    uint64_t rest = n - quotient * unit;
    if (rest >= unit)
        return (struct division){quotient + 1, rest - unit};
    return (struct division){quotient, rest};
}

// Makes a result from a coefficient of at most 10^19 (or any, at exponent 0) and a tag with any
// exponent: this is where overflow and underflow happen.
fxp fxp_pack(uint64_t coefficient, intptr_t tag);

// What rounding has cut off, compared with half a unit of the last digit kept.
enum tail { TAIL_NONE, TAIL_BELOW_HALF, TAIL_HALF, TAIL_ABOVE_HALF };

// The tail that is rest / unit, with an earlier tail behind it if the unit is even.
enum tail fxp_tail(uint64_t rest, uint64_t unit, enum tail behind);

// Whether the magnitude of `kept` goes up by a unit.
bool fxp_rounds_up(fxp kept, enum tail tail, enum fxp_rounding mode);

// Cuts one or more digits off x, which has the tail *tail behind it, and updates that.
fxp fxp_cut(fxp x, int digits, enum tail *tail);

// A finite x with no digit below 10^exponent. The result is not packed.
fxp fxp_round_to_exponent(fxp x, int exponent, enum fxp_rounding mode);

// The magnitude of a finite x, if that is whole and below 2^64.
bool fxp_whole_magnitude(fxp x, uint64_t *magnitude);

#endif
