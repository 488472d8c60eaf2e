// Reads a number from text.
#include "internal/limbs.h"
#include "internal/number.h"

// A decimal literal keeps 29 digits or more. One in another base is kept whole until it is past
// 2^3328, and so past 1e1000, because any of its bits may decide a decimal digit.
enum { DECIMAL_LIMBS = (96 + LIMB_BITS - 1) / LIMB_BITS + 1, BINARY_LIMBS = 3328 / LIMB_BITS + 1 };

enum { NOT_A_DIGIT = 16 };

struct reader {
    const char *at, *end;
    enum fxp_syntax error;
    // The value is digits * 10^exponent, with the digits made odd if any were lost.
    ptrdiff_t exponent;
    wide digits;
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
RARE static unsigned read_digit(struct reader *r, unsigned base, bool first)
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

// exponent: ('e' | 'E') sign digits. It stops growing once the mantissa cannot offset it.
RARE static void read_exponent(struct reader *r)
{
    r->at++;
    bool negative = read_sign(r);
    const char *start = r->at;
    int64_t exponent = 0, offset = negative ? -r->exponent : r->exponent;
    for (unsigned digit; (digit = read_digit(r, 10, r->at == start)) != NOT_A_DIGIT;) {
        if (exponent + offset <= FAR_EXPONENT)
            exponent = exponent * 10 + digit;
    }
    if (r->at == start)
        fail(r, FXP_BAD_EXPONENT);
    exponent = exponent + offset < FAR_EXPONENT ? exponent + offset : FAR_EXPONENT;
    r->exponent = (ptrdiff_t)(negative ? -exponent : exponent);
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
RARE static void read_mantissa(struct reader *r, unsigned base)
{
    limb limbs[BINARY_LIMBS];
    fxp_limbs_from_wide(limbs, 0, 0);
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
            r->exponent -= in_fraction;
        } else {
            lost |= digit != 0;
            r->exponent += !in_fraction;
        }
    }
    if (r->at - start == in_fraction)
        fail(r, FXP_NO_DIGITS);
    for (; length > WIDE_LIMBS; length -= limbs[length - 1] == 0) {
        lost |= fxp_limbs_divide(limbs, length, 10000) != 0;
        r->exponent += 4;
    }
    limbs[0] |= lost;
    fxp_limbs_to_wide(limbs, &r->digits);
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

// number: sign ('inf' | 'nan' | prefix digits | mantissa [exponent])
// Sets *value to the inf or nan, or else only gives it its sign.
static void read_number(struct reader *r, fxp *value)
{
    value->tag = read_sign(r);
    bool nan = read_word(r, "nan");
    if (nan || read_word(r, "inf")) {
        *value = nan ? make_nan(FXP_OK) : make_inf(value->tag, FXP_OK);
        return;
    }
    unsigned base = read_base(r);
    read_mantissa(r, base);
    if (base == 10 && r->error == FXP_PARSED && lower_case(peek(r, 0)) == 'e')
        read_exponent(r);
}

RARE static void complete_value(const struct reader *r, fxp *value)
{
    if (r->error != FXP_PARSED)
        *value = make_nan(FXP_DOMAIN);
    else if (!is_special(value)) {
        fxp x = fxp_pack_wide(&r->digits, make_tag(clamp_exponent(r->exponent), value->tag));
        *value = copy_of(&x);
    }
}

RARE static enum fxp_syntax parse_any(const char *text, size_t length, fxp *value, size_t *used)
{
    struct reader r;
    r.at = text;
    r.end = text + length;
    r.error = FXP_PARSED;
    r.exponent = 0;
    read_number(&r, value);
    if (used != NULL)
        *used = (size_t)(r.at - text);
    else if (r.at != r.end)
        fail(&r, FXP_TRAILING_TEXT);
    complete_value(&r, value);
    return r.error;
}

// Whether this byte surely ends a number.
static bool is_delimiter(unsigned c)
{
    return c - '0' > 9 && c != '_' && lower_case(c) - 'a' >= 26;
}

// The usual literal, of up to 19 plain digits, is read here in one pass. Any other starts again.
enum fxp_syntax fxp_parse(const char *text, size_t length, fxp *value, size_t *used)
{
    if (length == 0)
        return parse_any("", 0, value, used); // the text may be NULL
    const uint64_t ten = fxp_powers_of_ten[1], full = fxp_powers_of_ten[FXP_DIGITS - 1];
    const char *start = text + (*text == '-'), *end = text + length, *at = start, *point = NULL;
    uint64_t coefficient = 0;
    for (; at != end; at++) {
        uintptr_t digit = (unsigned char)*at - (uintptr_t)'0';
        if (digit <= 9 && coefficient < full)
            coefficient = coefficient * ten + digit;
        else if (*at == '.' && point == NULL)
            point = at;
        else
            break;
    }
    ptrdiff_t exponent = point != NULL ? point + 1 - at : 0;
    if (at - start == (point != NULL) || exponent < -FXP_MAGNITUDE_MAX ||
        (at != end && (used == NULL || !is_delimiter((unsigned char)*at))))
        return parse_any(text, length, value, used);
    if (used != NULL)
        *used = (size_t)(at - text);
    value->coefficient = coefficient;
    value->tag = coefficient != 0 ? make_tag(exponent, start - text) : 0;
    return FXP_PARSED;
}
