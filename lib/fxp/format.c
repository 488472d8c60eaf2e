// Writes a number as text.
#include "internal/cut.h"

// Plain notation has at most this many zeros between the point and the first digit, and at most
// this many digits before the point.
enum { PLAIN_ZEROS = 6, PLAIN_WHOLE_DIGITS = 21 };

static size_t refuse(char *text, size_t size)
{
    if (size > 0)
        *text = '\0';
    return 0;
}

RARE static size_t write_special(char *text, size_t size, intptr_t sign, bool nan)
{
    const char *name = nan ? "nan" : &"-inf"[!sign];
    size_t length = 3 + (size_t)sign;
    if (length >= size)
        return refuse(text, size);
    while ((*text++ = *name++) != '\0')
        continue;
    return length;
}

// Takes the next decimal digit out of a binary fraction.
FXP_INLINE char next_digit(uint64_t *fraction, uint32_t ten)
{
#ifdef __SIZEOF_INT128__
    uint64_t digit = fxp_mul_high(*fraction, ten);
#else
    uint64_t digit = ((*fraction >> 32) * ten + ((uint32_t)*fraction * (uint64_t)ten >> 32)) >> 32;
#endif
    *fraction *= ten;
    return (char)('0' + digit);
}

// Writes the `count` digits of n. The last 18 come out of a binary fraction, which is at most 2 too
// high where the last digit is worth 18.
FXP_INLINE void write_digits(char *out, uint64_t n, intptr_t count)
{
    char *end = out + count;
    if (count > FXP_DIGITS) {
        *out++ = '1';
        n -= fxp_powers_of_ten[FXP_DIGITS];
        count--;
    }
    struct division first = fxp_split(n * fxp_powers_of_ten[FXP_DIGITS - count], 18);
    uint64_t fraction = first.rest * 18 + fxp_mul_high(first.rest, TWO_TO_64_OVER_TEN_TO_18) + 2;
    uint32_t ten = (uint32_t)fxp_powers_of_ten[1]; // a constant would become three instructions
    *out++ = (char)('0' + first.quotient);
    if (count % 2 == 0)
        *out++ = next_digit(&fraction, ten);
    for (; out != end; out += 2) {
        out[0] = next_digit(&fraction, ten);
        out[1] = next_digit(&fraction, ten);
    }
}

// Writes the `count` digits of n, with the point after `point` of them unless none would follow.
OUT_OF_LINE static size_t write_plain(char *text, size_t size, uint64_t n, intptr_t sign,
                                      intptr_t count, intptr_t point)
{
    intptr_t whole = point > 0 ? point : 1;
    size_t length = (size_t)(sign + whole + (count > point ? 1 + count - point : 0));
    if (length >= size)
        return refuse(text, size);

    // Lay the digits as if all followed the point, then move those that go before it.
    char *start = text + sign;
    intptr_t first = whole + 1 - point, moved = point > 0 ? count : 0;
    *text = '-';
    write_digits(start + first, n, count);
    for (intptr_t i = 0; i < (point > 0 ? point : first); i++)
        start[i] = (char)(i < moved ? start[i + 1] : '0');
    start[whole] = '.';
    text[length] = '\0';
    return length;
}

RARE static size_t write_scientific(char *text, size_t size, uint64_t n, intptr_t sign,
                                    intptr_t count, intptr_t point)
{
    size_t length = write_plain(text, size, n, sign, count, 1);
    if (length == 0)
        return 0;
    text[length++] = 'e';
    uint64_t power = (uintptr_t)(point > 0 ? point - 1 : 1 - point);
    count = fxp_digit_count(power);
    size_t more = write_plain(text + length, size - length, power, point <= 0, count, count);
    return more == 0 ? refuse(text, size) : length + more;
}

// Takes a finite number, which need not be packed.
OUT_OF_LINE static size_t write_shortest(char *text, size_t size, uint64_t n, intptr_t tag,
                                         intptr_t whole_digits)
{
    if (n == 0)
        return write_plain(text, size, 0, 0, 1, 1);
    intptr_t count = fxp_digit_count(n), point = count + (tag >> FXP_TAG_SHIFT);
    for (; n % 2 == 0; count--) {
        struct division d = fxp_split(n, 1);
        if (d.rest != 0)
            break;
        n = d.quotient;
    }
    if (point < -PLAIN_ZEROS || point > whole_digits)
        return write_scientific(text, size, n, tag & FXP_TAG_NEGATIVE, count, point);
    return write_plain(text, size, n, tag & FXP_TAG_NEGATIVE, count, point);
}

size_t fxp_format(char *text, size_t size, fxp x)
{
    if (is_special(&x))
        return write_special(text, size, sign_of(&x), is_nan(&x));
    return write_shortest(text, size, x.coefficient, x.tag, PLAIN_WHOLE_DIGITS);
}

// Rounds for show, where even 1e1000 is no overflow. Returns false for inf and nan.
static bool round_for_show(fxp *x, int exponent, enum fxp_rounding mode, bool *hidden)
{
    bool finite = !is_special(x);
    if (finite)
        fxp_trim(x);
    if (hidden != NULL)
        *hidden = finite && !is_zero(x) && exponent_of(x) < exponent;
    if (finite)
        fxp_round_to_exponent(x, exponent, mode);
    return finite;
}

size_t fxp_format_digits(char *text, size_t size, fxp x, int digits, bool *hidden)
{
    digits = digits < 1 ? 1 : digits > FXP_DIGITS ? FXP_DIGITS : digits;
    if (!round_for_show(&x, fxp_magnitude(&x) + 1 - digits, FXP_HALF_EVEN, hidden))
        return write_special(text, size, sign_of(&x), is_nan(&x));
    return write_shortest(text, size, x.coefficient, x.tag, digits);
}

size_t fxp_format_places(char *text, size_t size, fxp x, int places, enum fxp_rounding mode,
                         bool *hidden)
{
    if (!round_for_show(&x, -clamp_exponent(places), mode, hidden))
        return write_special(text, size, sign_of(&x), is_nan(&x));
    fxp_trim(&x);
    int count = fxp_digit_count(x.coefficient), exponent = exponent_of(&x);
    size_t length = write_plain(text, size, x.coefficient, sign_of(&x), count, count + exponent);

    // The padding includes the point, if there is none yet.
    size_t padding = places <= 0    ? 0
                     : exponent < 0 ? (size_t)(places + exponent)
                                    : (size_t)places + 1;
    if (length == 0 || padding >= size - length || exponent >= FAR_EXPONENT)
        return refuse(text, size);
    for (size_t i = 0; i < padding; i++)
        text[length++] = (char)(i == 0 && exponent >= 0 ? '.' : '0');
    text[length] = '\0';
    return length;
}

size_t fxp_format_base(char *text, size_t size, fxp x, int base)
{
    int digit_bits = base == 2 ? 1 : base == 8 ? 3 : base == 16 ? 4 : 0;
    uint64_t n;
    if (digit_bits == 0 || !fxp_whole_magnitude(&x, &n))
        return refuse(text, size);
    size_t prefix = (size_t)sign_of(&x) + 2;
    size_t length = prefix + 1 + (size_t)((63 - fxp_leading_zeros(n | 1)) / digit_bits);
    if (length >= size)
        return refuse(text, size);
    text[0] = '-';
    text[prefix - 2] = '0';
    text[prefix - 1] = (char)(base == 2 ? 'b' : base == 8 ? 'o' : 'x');
    text[length] = '\0';
    for (size_t i = length; i > prefix; n >>= digit_bits)
        text[--i] = "0123456789abcdef"[n & (unsigned)(base - 1)];
    return length;
}
