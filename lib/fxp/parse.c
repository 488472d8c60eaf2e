// Reads a number from text.
#include "internal/exact.h"

// A decimal literal keeps 29 digits or more. One in another base is kept whole until it is past
// 2^3328, and so past 1e1000, because any of its bits may decide a decimal digit.
enum { DECIMAL_LIMBS = 4, BINARY_LIMBS = 105 };

enum { NOT_A_DIGIT = 16 };

struct reader {
    const char *at, *end;
    enum fxp_syntax error;
};

// A literal's value is digits * 10^exponent, with the digits made odd if any were lost.
struct mantissa {
    wide digits;
    ptrdiff_t exponent;
};

// The byte that lies `ahead`, or 0 past the end.
static unsigned peek(const struct reader *r, ptrdiff_t ahead)
{
    return r->end - r->at > ahead ? (unsigned char)r->at[ahead] : 0;
}

static unsigned lower_case(unsigned letter)
{
    return letter | ('a' - 'A');
}

static unsigned digit_value(unsigned c)
{
    if (c - '0' < 10)
        return c - '0';
    return lower_case(c) - 'a' < 6 ? lower_case(c) - 'a' + 10 : NOT_A_DIGIT;
}

static void fail(struct reader *r, enum fxp_syntax error)
{
    if (r->error == FXP_PARSED)
        r->error = error;
}

// sign: ['+' | '-']
static intptr_t read_sign(struct reader *r)
{
    unsigned c = peek(r, 0);
    r->at += c == '-' || c == '+';
    return c == '-' ? FXP_TAG_NEGATIVE : 0;
}

// digits: digit {['_'] digit}. Returns the next one, or NOT_A_DIGIT after the last.
OUT_OF_LINE static unsigned read_digit(struct reader *r, unsigned base, bool first)
{
    bool underscore = peek(r, 0) == '_';
    unsigned digit = digit_value(peek(r, underscore));
    if (digit < base && !(underscore && first)) {
        r->at += 1 + underscore;
        return digit;
    }
    if (underscore || digit < 10)
        fail(r, underscore ? FXP_BAD_UNDERSCORE : FXP_BAD_DIGIT);
    return NOT_A_DIGIT;
}

// exponent: ('e' | 'E') sign digits. It stops growing where no text is long enough to offset it.
OUT_OF_LINE static int64_t read_exponent(struct reader *r)
{
    r->at++;
    bool negative = read_sign(r);
    const char *start = r->at;
    int64_t exponent = 0;
    for (unsigned digit; (digit = read_digit(r, 10, r->at == start)) != NOT_A_DIGIT;) {
        if (exponent < INT64_C(1) << 58)
            exponent = exponent * 10 + digit;
    }
    if (r->at == start)
        fail(r, FXP_BAD_EXPONENT);
    return negative ? -exponent : exponent;
}

// prefix: '0x' | '0b' | '0o'
static unsigned read_base(struct reader *r)
{
    unsigned letter = peek(r, 0) == '0' ? lower_case(peek(r, 1)) : 0;
    unsigned base = letter == 'x' ? 16 : letter == 'b' ? 2 : letter == 'o' ? 8 : 10;
    r->at += base == 10 ? 0 : 2;
    return base;
}

// mantissa: digits ['.' [digits]] | '.' digits, where only base 10 has a point.
OUT_OF_LINE static void read_mantissa(struct reader *r, unsigned base, struct mantissa *m)
{
    uint32_t limbs[BINARY_LIMBS];
    limbs_put_wide(limbs, wide_of(0));
    int length = 0, capacity = base == 10 ? DECIMAL_LIMBS : BINARY_LIMBS;
    bool lost = false, in_fraction = false;
    const char *start = r->at, *run = start;
    while (r->error == FXP_PARSED) {
        unsigned digit = read_digit(r, base, r->at == run);
        if (digit == NOT_A_DIGIT) {
            if (base != 10 || in_fraction || peek(r, 0) != '.')
                break;
            in_fraction = true;
            run = ++r->at;
        } else if (length < capacity) {
            limbs[length] = fxp_limbs_scale(limbs, length, base, digit);
            length += limbs[length] != 0;
            m->exponent -= in_fraction;
        } else {
            lost |= digit != 0;
            m->exponent += !in_fraction;
        }
    }
    if (r->at - start == in_fraction)
        fail(r, FXP_NO_DIGITS);
    for (; length > DECIMAL_LIMBS; length -= limbs[length - 1] == 0) {
        lost |= fxp_limbs_divide(limbs, length, 10000) != 0;
        m->exponent += 4;
    }
    limbs[0] |= lost;
    m->digits = limbs_get_wide(limbs);
}

static bool read_word(struct reader *r, const char word[3])
{
    for (int i = 0; i < 3; i++) {
        if (lower_case(peek(r, i)) != (unsigned)word[i])
            return false;
    }
    r->at += 3;
    return true;
}

// Reads an exponent if there is one, and adds it to that of the mantissa.
static intptr_t read_tag(struct reader *r, ptrdiff_t exponent, intptr_t sign)
{
    if (lower_case(peek(r, 0)) == 'e')
        return make_tag(clamp_exponent(read_exponent(r) + exponent), sign);
    return make_tag(clamp_exponent(exponent), sign);
}

// number: 'inf' | 'nan' | prefix digits | mantissa [exponent]
OUT_OF_LINE static fxp read_any(struct reader *r, intptr_t sign)
{
    if (read_word(r, "inf"))
        return make_inf(sign, FXP_OK);
    if (read_word(r, "nan"))
        return make_nan(FXP_OK);
    struct mantissa m = {{0, 0}, 0};
    unsigned base = read_base(r);
    read_mantissa(r, base, &m);
    bool takes_exponent = base == 10 && r->error == FXP_PARSED;
    intptr_t tag = takes_exponent ? read_tag(r, m.exponent, sign) : make_tag(m.exponent, sign);
    return fxp_from_wide(m.digits, tag);
}

// Appends plain digits to *n, stopping rather than make it longer than 19.
static const char *take_digits(const char *at, const char *end, uint64_t *n)
{
    for (; at < end && *n < TEN_TO_18; at++) {
        uint64_t digit = (unsigned char)*at - (uint64_t)'0';
        if (digit > 9)
            break;
        *n = *n * 10 + digit;
    }
    return at;
}

// Whether a literal may go on with this byte in a way that take_digits does not know.
static bool needs_full_grammar(unsigned c)
{
    return c - '0' < 10 || c == '_' || (lower_case(c) - 'a' < 26 && lower_case(c) != 'e');
}

// The usual literal, of up to 19 plain digits, is read in one pass; any other starts again.
static fxp read_number(struct reader *r)
{
    intptr_t sign = read_sign(r);
    uint64_t coefficient = 0;
    const char *at = take_digits(r->at, r->end, &coefficient), *fraction = at;
    bool has_point = at < r->end && *at == '.';
    if (has_point)
        at = take_digits(++fraction, r->end, &coefficient);
    if (at - r->at == has_point || (at < r->end && needs_full_grammar((unsigned char)*at)))
        return read_any(r, sign);
    r->at = at;
    return fxp_pack(coefficient, read_tag(r, fraction - at, sign));
}

enum fxp_syntax fxp_parse(const char *text, size_t length, fxp *value, size_t *used)
{
    if (length == 0)
        text = ""; // it may have been NULL
    struct reader r = {text, text + length, FXP_PARSED};
    *value = read_number(&r);
    if (used != NULL)
        *used = (size_t)(r.at - text);
    else if (r.at != r.end)
        fail(&r, FXP_TRAILING_TEXT);
    if (r.error != FXP_PARSED)
        *value = make_nan(FXP_DOMAIN);
    return r.error;
}
