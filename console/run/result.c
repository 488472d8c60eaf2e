// Prints a result as the display settings ask, and says when its digits may be wrong.
#include "console/run/result.h"

#include "console/console.h"
#include "console/run/reply.h"
#include "console/terminal/out.h"
#include "kernel/own_frame.h"

#include <string.h>

enum { PROMISED_DIGITS = 16 }; // any more that are shown draw no note

struct display display = {.digits = 16, .places = DISPLAY_NOT_FIXED, .base = 10};

static size_t significant_digits(const char *text)
{
    text += strspn(text, "-0.");
    return strlen(text) - (strchr(text, '.') != NULL);
}

// Rewrites the digits of a number that is finite and not 0, with from one to three before the
// point. It returns the power of 1000 that they are then to be multiplied by.
static int move_point(char *text)
{
    char digits[FXP_TEXT_SIZE], *next = text;
    int count = 0, exponent = -1; // of the first digit
    for (bool is_whole_part = true; *next != '\0' && *next != 'e'; next++) {
        is_whole_part &= *next != '.';
        if (*next != '.' && (count > 0 || *next != '0')) {
            digits[count++] = *next;
            exponent += is_whole_part;
        } else {
            exponent -= *next == '0' && !is_whole_part;
        }
    }
    int written = 0;
    for (const char *digit = next + strspn(next, "e-"); *digit != '\0'; digit++)
        written = 10 * written + *digit - '0';
    exponent += strchr(next, '-') != NULL ? -written : written;
    while (count > 0 && digits[count - 1] == '0')
        count--;

    int before_point = (exponent % 3 + 3) % 3 + 1;
    for (int i = 0; i < count || i < before_point; i++) {
        if (i == before_point)
            *text++ = '.';
        *text++ = i < count ? digits[i] : '0';
    }
    *text = '\0';
    return (exponent - before_point + 1) / 3;
}

// Micro is written as µ, since 47u would be refused when it is typed back.
OWN_FRAME static void add_prefix(char *text)
{
    static const char prefixes[][3] = {"p", "n", "\u00B5", "m", "", "k", "M", "G"};
    enum { PICO = -4, GIGA = 3 };
    int thousands = move_point(text + (*text == '-'));
    char *end = text + strlen(text);
    if (thousands >= PICO && thousands <= GIGA) {
        memcpy(end, prefixes[thousands - PICO], sizeof *prefixes);
    } else {
        *end = 'e';
        fxp_format(end + 1, FXP_TEXT_SIZE, fxp_from_int64(3 * (int64_t)thousands));
    }
}

enum notation { IN_BASE, IN_PLACES, IN_DIGITS };

// *hidden learns whether the text leaves out some of an exact value.
static enum notation format(char text[FXP_BASE_TEXT_SIZE], fxp value, bool *hidden)
{
    bool marked = fxp_is_marked(value);
    *hidden = false;
    if (fxp_format_base(text, FXP_BASE_TEXT_SIZE, value, display.base) > 0)
        return IN_BASE;
    // Padding a rounded number past the digits it kept would show zeros that are not true.
    if (display.places != DISPLAY_NOT_FIXED && !display.has_prefixes &&
        fxp_format_places(text, FXP_BASE_TEXT_SIZE, value, display.places, FXP_HALF_UP, hidden) >
            0 &&
        (!marked || significant_digits(text) <= DISPLAY_KEPT_DIGITS))
        return IN_PLACES;
    *hidden = false;
    if (marked)
        fxp_format_digits(text, FXP_BASE_TEXT_SIZE, value, display.digits, NULL);
    else
        fxp_format(text, FXP_BASE_TEXT_SIZE, value);
    if (display.has_prefixes && fxp_is_finite(value) && !fxp_is_zero(value))
        add_prefix(text);
    return IN_DIGITS;
}

void result_format(char text[FXP_BASE_TEXT_SIZE], const fxp *value)
{
    bool hidden;
    format(text, *value, &hidden);
}

void console_print_value(fxp value)
{
    char text[FXP_BASE_TEXT_SIZE];
    bool hidden;
    format(text, value, &hidden);
    out_string(text);
}

void result_assess(struct result *result, const struct mathex_evaluation *evaluation)
{
    struct mathex_diagnostic said;
    result->bound = mathex_bound(evaluation);
    // A small :digits must not lower the count, since :fix may show more than that.
    int shown = display.digits > PROMISED_DIGITS ? display.digits : PROMISED_DIGITS;
    int certain = mathex_certain_digits(evaluation, shown);
    // The digits that a note calls certain are so also when the rest are left off.
    if (certain > 0 && certain < PROMISED_DIGITS &&
        mathex_certain_digits(evaluation, certain) < certain)
        certain--;
    result->certain_digits = (uint8_t)certain;
    result->is_explained = (mathex_note(evaluation, &said) && said.kind == MATHEX_TOO_CLOSE) ||
                           (mathex_warning(evaluation, &said) && said.kind == MATHEX_UNCERTAIN);
}

// Compares the result's bound with half a unit in that place after the point.
OWN_FRAME static enum fxp_order compare_bound(const struct result *result, int places)
{
    return fxp_compare(result->bound, fxp_from_scaled(5, places + 1));
}

void result_warn_of_lost_units(const struct result *result, unsigned job)
{
    if (compare_bound(result, 0) == FXP_LESS)
        return;
    reply_job_number(job);
    out_string("warning: no digit is certain in this base: the units digit is lost\n");
}

// Whether every digit that the notation shows is right, up to the promised ones.
static bool is_certain(const struct result *result, enum notation notation)
{
    if (notation == IN_BASE)
        return compare_bound(result, 0) == FXP_LESS;
    return result->certain_digits >= PROMISED_DIGITS ||
           (notation == IN_DIGITS ? result->certain_digits >= display.digits
                                  : compare_bound(result, display.places) != FXP_GREATER);
}

static enum certainty certainty_of(const struct result *result, char text[FXP_BASE_TEXT_SIZE],
                                   enum notation *notation)
{
    bool hidden;
    *notation = format(text, result->value, &hidden);
    if (!is_certain(result, *notation))
        return SHOWN_DOUBTFULLY;
    return hidden || fxp_is_marked(result->value) ? SHOWN_ROUNDED : SHOWN_EXACTLY;
}

enum certainty result_certainty(fxp value, fxp bound)
{
    char text[FXP_BASE_TEXT_SIZE];
    enum notation notation;
    struct result result = {value, bound,
                            (uint8_t)mathex_digits_within(value, bound, display.digits), false};
    return certainty_of(&result, text, &notation);
}

static void note_certain_digits(const struct result *result, unsigned job)
{
    int certain = result->certain_digits;
    if (certain == 0 && result->is_explained)
        return;
    reply_job_number(job);
    if (certain == 0)
        out_string("note: no digit is certain\n");
    else
        console_print("note: only %d digit%s certain\n", certain, certain == 1 ? " is" : "s are");
}

void result_print(const struct result *result, unsigned job)
{
    char text[FXP_BASE_TEXT_SIZE];
    enum notation notation;
    enum certainty certainty = certainty_of(result, text, &notation);
    if (notation == IN_BASE)
        result_warn_of_lost_units(result, job);
    else if (certainty == SHOWN_DOUBTFULLY)
        note_certain_digits(result, job);
    reply_job_number(job);
    console_print("%c %s\n", certainty == SHOWN_EXACTLY ? '=' : '~', text);
}
