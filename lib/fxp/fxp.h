// Decimal numbers of 19 digits, computed with integer instructions alone.
//
// A number is a sign, a 64-bit coefficient and a power of ten. These rules hold for every call:
//
// - A result is exact if it has at most 19 significant digits, or is whole and below 2^64 in
//   magnitude. Any other is rounded once to 19 digits, half to even, and marked. What is computed
//   from a marked number is marked, except that inf and nan cannot carry a mark.
// - Magnitudes run from 1e-999 to below 1e1000. A larger result is a fault, a smaller one a marked
//   0. There is no -0, and equal values behave alike however they were written.
// - A fault is an inf or nan that carries its cause. A faulted operand makes the result a nan with
//   the same cause, so one test at the end of a calculation is enough. Without a cause, inf and
//   nan behave as in IEEE 754, whose invalid operations (inf - inf) are FXP_DOMAIN.
// - Nothing here has state, allocates or waits: any task, hart or interrupt handler may call it.
#ifndef FXP_H
#define FXP_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if INT_MAX < 2147483647 || INTPTR_MAX < 2147483647
#error "fxp needs an int and a pointer of at least 32 bits, and would give wrong answers here"
#endif

// The release of rvcalc that this is from.
#define FXP_VERSION_MAJOR 1
#define FXP_VERSION_MINOR 2

#ifdef __cplusplus
extern "C" {
#endif

// Pass and copy numbers by value. The fields are private; all bytes zero is an exact 0.
typedef struct fxp {
    uint64_t coefficient;
    intptr_t tag;
} fxp;

enum fxp_fault {
    FXP_OK,
    FXP_OVERFLOW,         // inf or -inf: the result is 1e1000 or more in magnitude
    FXP_DIVISION_BY_ZERO, // inf or -inf for 1/0, ln(0) and tand(90); nan for 0/0 and x%0
    FXP_DOMAIN,           // nan: the function has no value there
    FXP_WORD_OVERFLOW,    // nan: an operand or result of a bit operation reaches 2^64
    FXP_NEGATIVE_SHIFT,   // nan: a shift count is below zero
};

enum fxp_rounding {
    FXP_HALF_EVEN, // to the nearest; a tie goes to the even digit
    FXP_HALF_UP,   // to the nearest; a tie goes away from zero
    FXP_HALF_DOWN, // to the nearest; a tie goes toward zero
    FXP_UP,        // away from zero
    FXP_DOWN,      // toward zero
    FXP_CEILING,   // toward inf
    FXP_FLOOR,     // toward -inf
};

// Constants. pi and e are marked; inf and nan carry no fault.

fxp fxp_pi(void);
fxp fxp_e(void);
fxp fxp_inf(void);
fxp fxp_nan(void);

// Questions, faults and marks.

bool fxp_is_finite(fxp x);
bool fxp_is_nan(fxp x);
bool fxp_is_zero(fxp x);
bool fxp_is_negative(fxp x); // true of -inf, false of nan
bool fxp_is_whole(fxp x);    // false of inf and nan
bool fxp_is_marked(fxp x);   // false of inf and nan
enum fxp_fault fxp_fault_of(fxp x);

// The same inf or nan without its cause, to go on as IEEE 754 would. A caller that clears each
// fault as it appears knows that the next one it sees is fresh. Other values pass through.
fxp fxp_clear_fault(fxp x);

// The same value, with a mark or without. No other call takes a mark off, since a mark does not say
// how large the error is.
fxp fxp_mark(fxp x);
fxp fxp_clear_mark(fxp x);

// Comparison is by value and ignores marks. The tests `< 0`, `<= 0` and `== 0` are false of nan;
// for "greater", swap the operands or test for FXP_GREATER.

enum fxp_order { FXP_LESS = -1, FXP_EQUAL, FXP_GREATER, FXP_UNORDERED };

enum fxp_order fxp_compare(fxp a, fxp b);

// The result is marked if either operand is, and nan if either is.
fxp fxp_min(fxp a, fxp b);
fxp fxp_max(fxp a, fxp b);

// Arithmetic, always correctly rounded.

fxp fxp_neg(fxp x);
fxp fxp_abs(fxp x);
fxp fxp_sign(fxp x); // -1, 0 or 1
fxp fxp_add(fxp a, fxp b);
fxp fxp_sub(fxp a, fxp b);
fxp fxp_mul(fxp a, fxp b);
fxp fxp_div(fxp a, fxp b);
fxp fxp_idiv(fxp a, fxp b); // the quotient, truncated toward zero
fxp fxp_rem(fxp a, fxp b);  // a - b * idiv(a, b), with the sign of a, as C's %
fxp fxp_mod(fxp a, fxp b);  // a - b * floor(a / b), with the sign of b

// Rounding to a fixed scale. `places` counts digits after the point; -2 rounds to hundreds.
// Each call rounds once, in the given mode. That rounding was asked for and adds no mark. But a
// place beyond the 19th digit cannot be kept: the result is then rounded to 19 digits in that mode,
// and marked if that changes it.

fxp fxp_round(fxp x, int places, enum fxp_rounding mode);
fxp fxp_round_at(fxp x, fxp places, enum fxp_rounding mode); // FXP_DOMAIN unless places is whole

// FXP_DOMAIN unless 0 < step < inf. A step more than 40 digits below x cannot show in it: x is
// returned, and gains a mark unless it is a multiple.
fxp fxp_round_step(fxp x, fxp step, enum fxp_rounding mode);

fxp fxp_mul_places(fxp a, fxp b, int places, enum fxp_rounding mode);
fxp fxp_div_places(fxp a, fxp b, int places, enum fxp_rounding mode);
fxp fxp_fma_places(fxp a, fxp b, fxp c, int places, enum fxp_rounding mode); // a * b + c

// Functions of whole numbers. Any other argument is FXP_DOMAIN, as is a negative n.

fxp fxp_gcd(fxp a, fxp b); // never negative
fxp fxp_fact(fxp n);
fxp fxp_fib(fxp n);

// Roots, powers and logarithms.

fxp fxp_sqrt(fxp x);
fxp fxp_cbrt(fxp x);
fxp fxp_hypot(fxp a, fxp b);
fxp fxp_pow(fxp x, fxp y); // 0 to the power 0 is 1; a negative x needs a whole y
fxp fxp_exp(fxp x);
fxp fxp_ln(fxp x);
fxp fxp_log2(fxp x);
fxp fxp_log10(fxp x);
fxp fxp_log(fxp x, fxp base); // ln(x) / ln(base), so base 1 divides by zero

// Angles of any size, in radians or (with a final d) in degrees.

fxp fxp_sin(fxp x);
fxp fxp_cos(fxp x);
fxp fxp_tan(fxp x);
fxp fxp_sind(fxp x);
fxp fxp_cosd(fxp x);
fxp fxp_tand(fxp x);
fxp fxp_asin(fxp x);
fxp fxp_acos(fxp x);
fxp fxp_atan(fxp x);
fxp fxp_atan2(fxp y, fxp x); // above -pi and up to pi; 0 at the origin
fxp fxp_sinh(fxp x);
fxp fxp_cosh(fxp x);
fxp fxp_tanh(fxp x);

// Bit operations, as on two's complement of unbounded width. Each operand is first truncated as by
// fxp_round(x, 0, FXP_DOWN), and a nan without a fault counts as 0. An operand or result of 2^64
// or more in magnitude is FXP_WORD_OVERFLOW.

fxp fxp_not(fxp x);
fxp fxp_and(fxp a, fxp b);
fxp fxp_or(fxp a, fxp b);
fxp fxp_xor(fxp a, fxp b);
fxp fxp_shift_left(fxp x, fxp count);
fxp fxp_shift_right(fxp x, fxp count);   // rounds toward -inf
fxp fxp_bits(fxp x, fxp high, fxp low);  // FXP_DOMAIN unless 0 <= low <= high <= 63
fxp fxp_popcount(fxp x);                 // of the low 64 bits
fxp fxp_wrap_unsigned(fxp x, int width); // FXP_DOMAIN unless 1 <= width <= 64
fxp fxp_wrap_signed(fxp x, int width);

// Conversions. Those that return bool ignore the mark. Except for those to a float, they leave *out
// alone and return false when the value does not fit, is inf or is nan.

fxp fxp_from_int64(int64_t n);
fxp fxp_from_uint64(uint64_t n);
fxp fxp_from_scaled(int64_t n, int places);   // n / 10^places: 1999 cents is (1999, 2)
fxp fxp_from_q(int64_t n, int fraction_bits); // n / 2^fraction_bits; FXP_DOMAIN unless 0 to 63

bool fxp_to_int64(fxp x, int64_t *out); // false also if x is not whole
bool fxp_to_uint64(fxp x, uint64_t *out);
bool fxp_to_scaled(fxp x, int places, enum fxp_rounding mode, int64_t *out);

// To a signed word of `width` bits (1 to 64) with `fraction_bits` (0 to 63): Q16.16 is (32, 16).
bool fxp_to_q(fxp x, int width, int fraction_bits, enum fxp_rounding mode, int64_t *out);

// A finite number is coefficient * 10^exponent. fxp_to_parts gives a coefficient with no trailing
// zeros, and 0 as all zeros. fxp_from_parts takes any parts, and rounds or overflows as usual.
struct fxp_parts {
    uint64_t coefficient;
    int exponent;
    bool negative;
};

fxp fxp_from_parts(struct fxp_parts parts);
bool fxp_to_parts(fxp x, struct fxp_parts *out);

// Packed BCD, with no sign: two digits to a byte, the most significant first, and the last `places`
// of them after the point. 19.99 is {0x19, 0x99} with 2 places. Nothing is rounded, and the digits,
// read as a whole number, must be below 2^64.

// FXP_DOMAIN for no bytes, a nibble above 9, or digits that a number cannot hold exactly.
fxp fxp_from_bcd(const uint8_t *bytes, size_t size, int places);

// Pads with leading zeros. False, with nothing written, also if x is negative or has more places.
bool fxp_to_bcd(fxp x, int places, uint8_t *bytes, size_t size);

// The bit patterns of IEEE 754's binary32 and binary64, which are C's float and double on most
// machines. -0 reads as 0, an infinity as one with no fault, and every nan as FXP_DOMAIN.

// The float's own value, marked if it had to be rounded: 0.1f gives 0.1000000014901161194.
fxp fxp_from_binary32(uint32_t bits);
fxp fxp_from_binary64(uint64_t bits);

// The decimal of fewest digits that converts back to the same float, and of those the nearest:
// 0.1f gives 0.1. That rounding was asked for, and leaves no mark.
fxp fxp_from_binary32_shortest(uint32_t bits);
fxp fxp_from_binary64_shortest(uint64_t bits);

// Pass the bits, not the float: C would quietly cut that to a whole number. So the | refuses one.
#define fxp_from_binary32(...) fxp_from_binary32((__VA_ARGS__) | 0U)
#define fxp_from_binary64(...) fxp_from_binary64((__VA_ARGS__) | 0U)
#define fxp_from_binary32_shortest(...) fxp_from_binary32_shortest((__VA_ARGS__) | 0U)
#define fxp_from_binary64_shortest(...) fxp_from_binary64_shortest((__VA_ARGS__) | 0U)

// The nearest float, a tie going to the even one. The mark is ignored. A number too small for a
// subnormal gives 0 with its sign, and nan gives the quiet nan that has no sign and no payload.
// *bits is always set. False if x carries a fault, or is finite and overflows to inf or -inf.
bool fxp_to_binary32(fxp x, uint32_t *bits);
bool fxp_to_binary64(fxp x, uint64_t *bits);

// Storing and sending. The bytes of an fxp differ between machines; these are the same on all, and
// every later release will read them. They keep the mark and the fault, and equal values with equal
// marks give equal bytes. README.md has the layout.

#define FXP_ENCODED_SIZE 12

void fxp_encode(uint8_t bytes[FXP_ENCODED_SIZE], fxp x);

// False, and *value is FXP_DOMAIN, for any bytes that fxp_encode does not write.
bool fxp_decode(const uint8_t bytes[FXP_ENCODED_SIZE], fxp *value);

// Reading text. A number is an optional sign, then inf, nan or a literal of any length:
// 12  1.5  .5  5.  1e-9  1E3  0xFF  0b1010  0o17  1_000_000. Spaces are not skipped.

enum fxp_syntax {
    FXP_PARSED,
    FXP_NO_DIGITS,      // "", "-", ".", "0x"
    FXP_BAD_DIGIT,      // "0b12", "0o8"
    FXP_BAD_UNDERSCORE, // "1_", "1__0", "1_.5": an underscore stands between two digits
    FXP_BAD_EXPONENT,   // "1e", "1e+"
    FXP_TRAILING_TEXT,  // "1.5 kg", when `used` is NULL
};

// Reads the number at the start of text[0..length), which needs no terminator. *used receives the
// count of bytes read or, on an error, the offset of the byte at fault. If `used` is NULL, the
// number must fill the text. On an error *value is FXP_DOMAIN. A literal of 1e1000 or more is
// well formed: it gives FXP_PARSED, and *value is FXP_OVERFLOW.
enum fxp_syntax fxp_parse(const char *text, size_t length, fxp *value, size_t *used);

// Writing text. Each call writes a terminated string and returns its length. A number is never cut
// short: if it does not fit in `size` bytes, the string is empty and the call returns 0. Marks and
// faults are not shown. `hidden`, unless NULL, learns whether the text differs in value from x.

#define FXP_TEXT_SIZE 29      // always enough for fxp_format and fxp_format_digits
#define FXP_BASE_TEXT_SIZE 68 // always enough for fxp_format_base

// Every digit, with no trailing zeros: plain from 1e-7 to below 1e21, otherwise as 1.5e21 or 2e-8.
size_t fxp_format(char *text, size_t size, fxp x);

// The same, rounded half to even to `digits` significant digits (held to 1 to 19). A number with
// more digits than that before the point also takes an exponent.
size_t fxp_format_digits(char *text, size_t size, fxp x, int digits, bool *hidden);

// Plain notation, rounded and padded to exactly `places` digits after the point: 12.50.
size_t fxp_format_places(char *text, size_t size, fxp x, int places, enum fxp_rounding mode,
                         bool *hidden);

// Base 2, 8 or 16, as 0b101, 0o17 or -0xff. Returns 0 for another base, or unless x is whole and
// below 2^64 in magnitude.
size_t fxp_format_base(char *text, size_t size, fxp x, int base);

// ---- The rest is private ----
//
// A 32-bit compiler passes a number through memory, and copies it there with memcpy when it builds
// for size. So the commonest calls are inlined as calls that take the fields, in registers. These
// return the result's coefficient and store its tag. A call's address is that of a copy in calls.c.

typedef uint64_t fxp_on_fields(uint64_t a, intptr_t a_tag, uint64_t b, intptr_t b_tag,
                               intptr_t *tag);
typedef uint64_t fxp_on_fields_to_places(uint64_t a, intptr_t a_tag, uint64_t b, intptr_t b_tag,
                                         intptr_t *tag, int places, enum fxp_rounding mode);
fxp_on_fields fxp_add_fields, fxp_sub_fields, fxp_mul_fields, fxp_div_fields;
fxp_on_fields_to_places fxp_mul_places_fields, fxp_div_places_fields;
uint64_t fxp_sqrt_fields(uint64_t x, intptr_t x_tag, intptr_t *tag);
enum fxp_order fxp_compare_fields(uint64_t a, intptr_t a_tag, uint64_t b, intptr_t b_tag);

#if defined(__GNUC__) && !defined(FXP_CALL)
#define FXP_CALL extern __inline__ __attribute__((__gnu_inline__, __always_inline__))
#endif

#ifdef FXP_CALL

#define FXP_RETURN(call)                   \
    intptr_t tag;                          \
    const uint64_t coefficient = (call);   \
    const fxp result = {coefficient, tag}; \
    return result

FXP_CALL fxp fxp_add(fxp a, fxp b)
{
    FXP_RETURN(fxp_add_fields(a.coefficient, a.tag, b.coefficient, b.tag, &tag));
}

FXP_CALL fxp fxp_sub(fxp a, fxp b)
{
    FXP_RETURN(fxp_sub_fields(a.coefficient, a.tag, b.coefficient, b.tag, &tag));
}

FXP_CALL fxp fxp_mul(fxp a, fxp b)
{
    FXP_RETURN(fxp_mul_fields(a.coefficient, a.tag, b.coefficient, b.tag, &tag));
}

FXP_CALL fxp fxp_div(fxp a, fxp b)
{
    FXP_RETURN(fxp_div_fields(a.coefficient, a.tag, b.coefficient, b.tag, &tag));
}

FXP_CALL fxp fxp_mul_places(fxp a, fxp b, int places, enum fxp_rounding mode)
{
    FXP_RETURN(
        fxp_mul_places_fields(a.coefficient, a.tag, b.coefficient, b.tag, &tag, places, mode));
}

FXP_CALL fxp fxp_div_places(fxp a, fxp b, int places, enum fxp_rounding mode)
{
    FXP_RETURN(
        fxp_div_places_fields(a.coefficient, a.tag, b.coefficient, b.tag, &tag, places, mode));
}

FXP_CALL fxp fxp_sqrt(fxp x)
{
    FXP_RETURN(fxp_sqrt_fields(x.coefficient, x.tag, &tag));
}

FXP_CALL enum fxp_order fxp_compare(fxp a, fxp b)
{
    return fxp_compare_fields(a.coefficient, a.tag, b.coefficient, b.tag);
}

#undef FXP_RETURN
#undef FXP_CALL

#endif

#ifdef __cplusplus
}
#endif

#endif
