// Writes the texts and formats that print and printf are given, with no help from stdio.
#include <string.h>

#include "../compile/text.h"
#include "../run/evaluation.h"

struct output {
    mathex_text_writer *write;
    void *context;
};

// Any nan may have been passed on from elsewhere, so the distance is not taken on trust.
struct span mx_text_of(const struct mathex_call *call, unsigned index)
{
    const fxp *argument = &call->arguments[index];
    size_t distance = (uint16_t)argument->tag / FXP_TAG_UNIT;
    if (!fxp_is_special(*argument) || is_stand_in(argument) || distance == 0)
        return (struct span){NULL, 0};
    struct span source = mx_source_of_call(call);
    if (distance >= source.length)
        return (struct span){NULL, 0};
    return mx_text_at(source.text + distance, source.text + source.length,
                      argument->tag & TEXT_IS_DATA);
}

static void put(const struct output *out, const char *text, size_t length)
{
    out->write(out->context, text, length);
}

static void repeat(const struct output *out, char character, int count)
{
    for (; count > 0; count--)
        put(out, &character, 1);
}

// Only a text that is data can have \r and \n.
static void put_unescaped(const struct output *out, const char *text, const char *end)
{
    for (const char *slash; (slash = memchr(text, '\\', (size_t)(end - text))); text = slash + 2) {
        put(out, text, (size_t)(slash - text));
        put(out,
            slash[1] == 'r'   ? "\r"
            : slash[1] == 'n' ? "\n"
            : slash[1] == 't' ? "\t"
                              : slash + 1,
            1);
    }
    put(out, text, (size_t)(end - text));
}

bool mathex_is_text(const struct mathex_call *call, unsigned index)
{
    return mx_text_of(call, index).text != NULL;
}

bool mathex_write_text(const struct mathex_call *call, unsigned index, mathex_text_writer *write,
                       void *context)
{
    struct span text = mx_text_of(call, index);
    if (text.text)
        put_unescaped(&(struct output){write, context}, text.text, text.text + text.length);
    return text.text != NULL;
}

// Width and precision count characters, so that none is cut in two.
static void put_text(const struct output *out, const struct conversion *how, struct span text)
{
    const char *next = text.text, *end = next + text.length;
    int count = 0;
    for (; next < end && count != how->precision; count++) {
        next += *next == '\\' ? 2 : 1;
        while (next < end && (*next & 0xC0) == 0x80)
            next++;
    }
    repeat(out, ' ', how->left ? 0 : how->width - count);
    put_unescaped(out, text.text, next);
    repeat(out, ' ', how->left ? how->width - count : 0);
}

// Each of these writes a number that is finite and not negative. Places round half away from zero.

// Zeros past the digits that a rounded number kept would not be true, so it is then left as it is.
static void spell_fixed(char text[FXP_BASE_TEXT_SIZE], fxp x, int places, bool keeps_point)
{
    size_t length = fxp_format_places(text, FXP_BASE_TEXT_SIZE - 1, x, places, FXP_HALF_UP, NULL);
    const char *first = text + strspn(text, "0.");
    if (length == 0 ||
        (fxp_is_marked(x) && strlen(first) - (strchr(first, '.') != NULL) > FXP_DIGITS))
        fxp_format_digits(text, FXP_BASE_TEXT_SIZE, x, FXP_DIGITS, NULL);
    else if (places == 0 && keeps_point)
        memcpy(text + length, ".", 2);
}

// Returns the exponent.
static int spell_exponent(char text[FXP_BASE_TEXT_SIZE], fxp x, int places, bool keeps_point)
{
    if (fxp_is_marked(x) && places >= FXP_DIGITS)
        places = FXP_DIGITS - 1;
    char *digits = text + 1; // the first then moves down, to make room for the point
    int count = (int)fxp_format(digits, FXP_TEXT_SIZE, fxp_whole(x.coefficient));
    int exponent = x.coefficient == 0 ? 0 : (int)(x.tag >> FXP_TAG_SHIFT) + count - 1;
    memset(digits + count, '0', MOST_PLACES + 1);
    bool carry = digits[places + 1] >= '5';
    for (int i = places; carry && i >= 0; i--) {
        carry = digits[i] == '9';
        digits[i] = (char)(carry ? '0' : digits[i] + 1);
    }
    text[0] = (char)(digits[0] + carry);
    text[1] = '.';
    exponent += carry;
    text[places > 0 || keeps_point ? places + 2 : 1] = '\0';

    unsigned size = (unsigned)(exponent < 0 ? -exponent : exponent);
    char *end = text + strlen(text);
    *end++ = 'e';
    *end++ = exponent < 0 ? '-' : '+';
    *end = '0';
    fxp_format(end + (size < 10), FXP_TEXT_SIZE, fxp_whole(size));
    return exponent;
}

// %g shows so many digits in all, as %f or as %e would. Without the flag #, final zeros are
// dropped.
static void spell_general(char text[FXP_BASE_TEXT_SIZE], const fxp *x, int digits, bool keeps_zeros)
{
    digits = digits == 0 ? 1 : fxp_is_marked(*x) && digits > FXP_DIGITS ? FXP_DIGITS : digits;
    int exponent = spell_exponent(text, *x, digits - 1, keeps_zeros);
    if (exponent >= -4 && exponent < digits)
        spell_fixed(text, *x, digits - 1 - exponent, keeps_zeros);
    if (keeps_zeros || !strchr(text, '.'))
        return;
    char *rest = text + strcspn(text, "e"), *end = rest;
    while (end[-1] == '0')
        end--;
    memmove(end - (end[-1] == '.'), rest, strlen(rest) + 1);
}

// Returns where the digits start, after 0x or 0b; NULL if the number is too large.
static char *spell_word(char text[FXP_BASE_TEXT_SIZE], fxp x, char kind)
{
    if (fxp_format_base(text, FXP_BASE_TEXT_SIZE, x, kind == 'b' ? 2 : 16) == 0)
        return NULL;
    for (char *next = text; kind == 'X' && *next; next++)
        *next = (char)(*next >= 'a' ? *next - 'a' + 'A' : *next);
    return text + 2;
}

// A large number keeps its mark, which says that any zeros after its 19 digits are not known.
static NOT_INLINE void truncate_toward_0(fxp *x)
{
    if (fxp_exponent(*x) < 0)
        *x = fxp_round(centre_of(x), 0, FXP_DOWN);
}

// For a conversion of whole numbers: makes x the one that is shown. Returns NULL, or else an error.
static NOT_INLINE const char *make_whole(const struct conversion *how, fxp *x)
{
    truncate_toward_0(x);
    if (how->bits != 0 && !fxp_is_special(*x)) {
        *x = how->kind == 'd' ? fxp_wrap_signed(*x, how->bits) : fxp_wrap_unsigned(*x, how->bits);
        if (fxp_is_special(*x))
            return "overflow: h and hh work below 2^64";
    }
    bool lacks_width = how->kind == 'u' && fxp_is_negative(*x);
    return lacks_width ? "%u has a negative number; wrap it with u32, or write %d" : NULL;
}

static const char *put_character(const struct output *out, const struct conversion *how,
                                 const fxp *x)
{
    uint64_t code;
    if (!fxp_to_uint64(*x, &code) || code < ' ' || code > '~')
        return "%c takes the code of a printable character, from 32 to 126";
    repeat(out, ' ', how->left ? 0 : how->width - 1);
    repeat(out, (char)code, 1);
    repeat(out, ' ', how->left ? how->width - 1 : 0);
    return NULL;
}

// Returns NULL, or else an error.
static const char *put_number(const struct output *out, const struct conversion *how, const fxp *x)
{
    char text[FXP_BASE_TEXT_SIZE], *digits = text;
    bool is_finite = !fxp_is_special(*x), has_places = shows_fraction(how);
    int places = !has_places ? 0 : how->precision < 0 ? DEFAULT_PLACES : how->precision;
    fxp size = *x;
    const char *error = has_places ? NULL : make_whole(how, &size);
    if (error || how->kind == 'c')
        return error ? error : put_character(out, how, &size);
    bool is_negative = fxp_is_negative(size);
    size = fxp_abs(size);
    if (!is_finite)
        fxp_format(text, sizeof text, size);
    else if (how->kind == 'e')
        spell_exponent(text, size, places, how->alternate);
    else if (how->kind == 'g')
        spell_general(text, &size, places, how->alternate);
    else if (how->kind == 'f' || how->kind == 'd' || how->kind == 'u')
        spell_fixed(text, size, places, how->alternate && has_places);
    else if (!(digits = spell_word(text, size, how->kind)))
        return "overflow: %x and %b work below 2^64";

    bool is_zero = digits[strspn(digits, "0.")] == '\0', is_word = digits != text;
    const char *sign = is_negative && !is_zero       ? "-"
                       : is_word || how->kind == 'u' ? ""
                       : how->plus                   ? "+"
                       : how->space                  ? " "
                                                     : "";
    int prefix = is_word && how->alternate && !is_zero ? 2 : 0;
    int least = is_finite && !has_places ? how->precision : -1; // of digits
    int count = least == 0 && is_zero ? 0 : (int)strlen(digits);
    int room = how->width - (int)strlen(sign) - prefix - count;
    int zeros = least < 0 && is_finite && how->zeros && !how->left ? room : least - count;
    room -= zeros > 0 ? zeros : 0;

    repeat(out, ' ', how->left ? 0 : room);
    put(out, sign, strlen(sign));
    put(out, text, (size_t)prefix);
    repeat(out, '0', zeros);
    put(out, digits, (size_t)count);
    repeat(out, ' ', how->left ? room : 0);
    return NULL;
}

const char *mathex_write_formatted(const struct mathex_call *call, mathex_text_writer *write,
                                   void *context)
{
    struct output out = {write, context};
    struct span format = call->count > 0 ? mx_text_of(call, 0) : (struct span){NULL, 0};
    if (!format.text)
        return FORMAT_MISSING;
    const char *next = format.text, *end = next + format.length;
    unsigned index = 0;
    for (const char *percent; (percent = memchr(next, '%', (size_t)(end - next)));) {
        struct conversion how;
        put_unescaped(&out, next, percent);
        next = mx_conversion_read(percent, end, &how);
        if (how.kind == '%') {
            put(&out, percent, 1);
            continue;
        }
        // The compiler has checked all this, unless a patch has passed on other arguments.
        if (++index == call->count || how.kind == '\0' ||
            (how.kind == 's') != mathex_is_text(call, index) ||
            (shows_fraction(&how) && how.precision > MOST_PLACES))
            return "printf's format does not fit its arguments";
        const char *error = NULL;
        if (how.kind == 's')
            put_text(&out, &how, mx_text_of(call, index));
        else if ((error = put_number(&out, &how, &call->arguments[index])))
            return error;
    }
    put_unescaped(&out, next, end);
    return NULL;
}
