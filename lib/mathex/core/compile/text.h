// Text in quotes, which only some C functions take.
//
// Values are numbers, so a text stays where it is in the source. Its argument is a nan that tells,
// where a number has its exponent, how far the opening quote is from the start of the call.
#ifndef MATHEX_TEXT_H
#define MATHEX_TEXT_H

#include "../base/message.h"

enum {
    MOST_TEXT_DISTANCE = INT16_MAX / FXP_TAG_UNIT,
    MOST_WIDTH = 255, // also of a precision,
    MOST_PLACES = 30, // unless that is of %f, %e or %g
    DEFAULT_PLACES = 6,
};

// A flag of the argument's tag. The text is no line to be shown, so it may hold \r and \n.
enum { TEXT_IS_DATA = FXP_TAG_NEGATIVE };

static inline fxp text_argument(unsigned distance, bool is_data)
{
    fxp argument = fxp_nan();
    argument.tag += (intptr_t)distance * FXP_TAG_UNIT + (is_data ? TEXT_IS_DATA : 0);
    return argument;
}

// One of a format's conversions, such as %-8.3f.
struct conversion {
    bool left : 1, plus : 1, space : 1, alternate : 1, zeros : 1;
    char kind;    // NUL if it is malformed; %i gives d
    uint8_t bits; // that h or hh wraps the number to; otherwise 0
    int width;
    int precision; // negative if there is none
};

static inline bool shows_fraction(const struct conversion *conversion)
{
    return conversion->kind == 'f' || conversion->kind == 'e' || conversion->kind == 'g';
}

// text.c

// What stands between the quotes of the text at `quote`, less a final line end unless it is data.
// It is empty, with a NULL start, if there is no text there.
struct span mx_text_at(const char *quote, const char *end, bool is_data);

// (functions/printing.c) The same for an argument of a call.
struct span mx_text_of(const struct mathex_call *call, unsigned index);

// Reads the conversion at a %, and returns where it ends.
const char *mx_conversion_read(const char *percent, const char *end, struct conversion *conversion);

#endif
