// Writes a number as text.
#include "internal/number.h"

// Plain notation has at most this many zeros between the point and the first digit, and at most
// this many digits before the point.
enum { PLAIN_ZEROS = 6, PLAIN_WHOLE_DIGITS = 21 };

static size_t refuse(char *text, size_t size)
{
    if (size > 0)
        *text = '\0';
    return 0;
}

OUT_OF_LINE static size_t write_special(char *text, size_t size, fxp x)
{
    const char *name = fxp_is_nan(x) ? "nan" : sign_of(x) ? "-inf" : "inf";
    size_t length = sign_of(x) ? 4 : 3;
    if (length >= size)
        return refuse(text, size);
    for (size_t i = 0; i <= length; i++)
        text[i] = name[i];
    return length;
}

// Writes the `count` digits of n. All but the first come out of a binary fraction, one for each
// multiplication by ten. The fraction is at most 2 too high, where its 18th digit is worth 18.
static void write_digits(char *out, uint64_t n, int count)
{
    char *end = out + count;
    if (count > FXP_DIGITS) {
        *out++ = '1';
        n -= TEN_TO_19;
    }
    struct division first = split_digits(n * fxp_powers_of_ten[FXP_DIGITS - (end - out)], 18);
    uint64_t fraction = first.rest * 18 + word_mul_high(first.rest, TWO_TO_64_OVER_TEN_TO_18) + 2;
    *out++ = (char)('0' + first.quotient);
    while (out < end) {
        *out++ = (char)('0' + word_mul_high(fraction, 10));
        fraction *= 10;
    }
}

// Writes the `count` digits of x, `point` of them before the point, with zeros to fill `places`.
static size_t write_plain(char *text, size_t size, fxp x, int count, int point, int places)
{
    size_t whole = (size_t)sign_of(x) + (point > 0 ? (size_t)point : 1);
    size_t length = whole + (places > 0 ? (size_t)places + 1 : 0);
    if (length >= size)
        return refuse(text, size);

    // Lay the digits one byte too far right, then move the whole part left to let in the point.
    char *start = text + sign_of(x) + 1, *digits = text + whole + 1 - point;
    *text = '-';
    for (char *zero = start; zero < digits; zero++)
        *zero = '0';
    write_digits(digits, x.coefficient, count);
    for (char *zero = digits + count; zero <= text + length - (places > 0); zero++)
        *zero = '0';
    for (; start <= text + whole; start++)
        start[-1] = *start;
    text[whole] = '.';
    text[length] = '\0';
    return length;
}

OUT_OF_LINE static size_t write_scientific(char *text, size_t size, fxp x, int count)
{
    int magnitude = exponent_of(x) + count - 1;
    fxp power = magnitude < 0 ? make_whole((unsigned)-magnitude, FXP_TAG_NEGATIVE)
                              : fxp_whole((unsigned)magnitude);
    int power_count = short_digit_count(power.coefficient);
    size_t length = write_plain(text, size, x, count, 1, count - 1);
    if (length == 0)
        return 0;
    text[length++] = 'e';
    size_t more = write_plain(text + length, size - length, power, power_count, power_count, 0);
    return more == 0 ? refuse(text, size) : length + more;
}

static size_t write_shortest(char *text, size_t size, fxp x, int whole_digits)
{
    if (fxp_is_special(x))
        return write_special(text, size, x);
    x = fxp_trim(x);
    int count = digit_count(x.coefficient), point = count + exponent_of(x);
    if (point < -PLAIN_ZEROS || point > whole_digits)
        return write_scientific(text, size, x, count);
    return write_plain(text, size, x, count, point, -exponent_of(x));
}

size_t fxp_format(char *text, size_t size, fxp x)
{
    return write_shortest(text, size, x, PLAIN_WHOLE_DIGITS);
}

// Rounds for show, where even 1e1000 is no overflow.
static fxp shown(fxp x, int exponent, enum fxp_rounding mode, bool *hidden)
{
    bool finite = !fxp_is_special(x);
    if (finite)
        x = fxp_trim(x);
    if (hidden != NULL)
        *hidden = finite && x.coefficient != 0 && exponent_of(x) < exponent;
    return finite ? fxp_trim(fxp_round_to_exponent(x, exponent, mode)) : x;
}

size_t fxp_format_digits(char *text, size_t size, fxp x, int digits, bool *hidden)
{
    digits = digits < 1 ? 1 : digits > FXP_DIGITS ? FXP_DIGITS : digits;
    x = shown(x, fxp_magnitude(x) + 1 - digits, FXP_HALF_EVEN, hidden);
    return write_shortest(text, size, x, digits);
}

size_t fxp_format_places(char *text, size_t size, fxp x, int places, enum fxp_rounding mode,
                         bool *hidden)
{
    x = shown(x, -clamp_exponent(places), mode, hidden);
    if (fxp_is_special(x))
        return write_special(text, size, x);
    if (places < -FAR_EXPONENT && x.coefficient != 0)
        return refuse(text, size);
    int count = digit_count(x.coefficient);
    return write_plain(text, size, x, count, count + exponent_of(x), places);
}

size_t fxp_format_base(char *text, size_t size, fxp x, int base)
{
    int digit_bits = base == 2 ? 1 : base == 8 ? 3 : base == 16 ? 4 : 0;
    uint64_t n;
    if (digit_bits == 0 || fxp_is_special(x) || !fxp_whole_magnitude(x, &n))
        return refuse(text, size);
    size_t prefix = (size_t)sign_of(x) + 2;
    size_t length = prefix + 1 + (size_t)((63 - word_leading_zeros(n | 1)) / digit_bits);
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
