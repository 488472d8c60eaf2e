// :plot, which draws a curve between labelled axes.
#include "console/commands.h"
#include "console/commands/curve.h"
#include "console/run/calculator.h"
#include "console/run/foreground.h"
#include "console/terminal/out.h"
#include "console/words.h"

#include <string.h>

enum { COLUMNS = CURVE_COLUMNS, ROWS = 15, LABEL_DIGITS = 4, LABEL_COLUMNS = 16, OFF_PICTURE = -1 };

static bool is_less(fxp a, fxp b)
{
    return fxp_compare(a, b) == FXP_LESS;
}

OWN_FRAME static int row_of(const struct curve *curve, const fxp *y)
{
    fxp share = fxp_div(fxp_sub(*y, curve->bottom), fxp_sub(curve->top, curve->bottom));
    int64_t row;
    if (!fxp_to_scaled(fxp_mul(share, fxp_from_int64(ROWS - 1)), 0, FXP_HALF_EVEN, &row))
        return OFF_PICTURE;
    return row >= 0 && row < ROWS ? (int)row : OFF_PICTURE;
}

// Enough to tell an axis's labels apart, and to write numbers below 1e7 with no exponent.
OWN_FRAME static int label_digits(const fxp *from, const fxp *to)
{
    fxp size = fxp_max(fxp_abs(*from), fxp_abs(*to)), span = fxp_sub(*to, *from);
    int digits = LABEL_DIGITS;
    while (digits < 19 &&
           is_less(fxp_mul(span, fxp_from_scaled(1, LABEL_DIGITS - 1 - digits)), size))
        digits++;
    while (digits < 7 && !is_less(size, fxp_from_scaled(1, -digits)))
        digits++;
    return digits;
}

// Writes one of an axis's three labels. A middle that only rounding keeps from 0 is written as 0.
OWN_FRAME static int label(char text[FXP_TEXT_SIZE], const fxp *from, const fxp *to, int halves)
{
    fxp value = curve_between(from, to, halves, 2);
    if (halves == 1 && is_less(fxp_mul(fxp_abs(value), fxp_from_int64(100000)), *to))
        value = fxp_from_int64(0);
    size_t length = 0;
    for (int digits = label_digits(from, to); length == 0; digits--)
        length = fxp_format_digits(text, LABEL_COLUMNS + 1, value, digits, NULL);
    return (int)length;
}

static void draw_row(const struct curve *curve, int row)
{
    static const fxp zero;
    bool on_axis = row > 0 && row == row_of(curve, &zero);
    size_t blanks = 0;
    for (int column = 0; column < COLUMNS; column++) {
        bool on_curve = row == row_of(curve, &curve->y[column]);
        if (on_curve || on_axis) {
            out_repeat(' ', blanks);
            out_string(on_curve ? "*" : ".");
            blanks = 0;
        } else {
            blanks++;
        }
    }
    out_string("\n");
}

OWN_FRAME static void draw(const struct curve *curve)
{
    char text[FXP_TEXT_SIZE];
    int margin = 1;
    for (int halves = 0; halves <= 2; halves++) {
        int length = label(text, &curve->bottom, &curve->top, halves);
        margin = length > margin ? length : margin;
    }
    for (int row = ROWS - 1; row >= 0; row--) {
        bool labelled = row % (ROWS / 2) == 0;
        if (labelled)
            label(text, &curve->bottom, &curve->top, row / (ROWS / 2));
        out_format("%*s %c", margin, labelled ? text : "", labelled ? '+' : '|');
        draw_row(curve, row);
    }

    out_repeat(' ', (size_t)margin + 2);
    for (int column = 0; column < COLUMNS; column++)
        out_string(column % (COLUMNS / 2) == 0 ? "+" : "-");
    out_string("\n");
    for (int halves = 0, used = 0; halves <= 2; halves++) {
        int length = label(text, &curve->left, &curve->right, halves);
        int end = margin + 2 + halves * (COLUMNS / 2) + 1 + (length - 1) * (2 - halves) / 2;
        end = end > used + length ? end : used + length + 1;
        out_format("%*s", end - used, text);
        used = end;
    }
    out_string("\n");
}

// Ends the first argument with a NUL and returns it, or NULL if no comma follows it.
static char *next_argument(char **rest)
{
    char *argument = *rest;
    size_t comma = mathex_find_comma(argument, strlen(argument));
    if (argument[comma] == '\0')
        return NULL;
    argument[comma] = '\0';
    *rest = words_skip_blanks(argument + comma + 1);
    return argument;
}

OWN_FRAME static bool has_room(const fxp *from, const fxp *to, int steps)
{
    return is_less(*from, *to) && fxp_is_finite(curve_between(from, to, steps, steps));
}

OWN_FRAME static void plot(const struct mathex_formula *formula, const fxp range[2])
{
    struct curve curve = {formula, .left = range[0], .right = range[1]};
    if (!foreground_run(curve_measure, &curve, REPORT_ERROR))
        return;
    if (fxp_is_nan(curve.top))
        out_string("error: the formula has no finite value in that range\n");
    else if (!has_room(&curve.bottom, &curve.top, 2))
        out_string("error: overflow: the values are too large to plot\n");
    else
        draw(&curve);
}

bool command_plot(char *arguments)
{
    char *variable = next_argument(&arguments), *low = next_argument(&arguments);
    char *high = next_argument(&arguments);
    if (high == NULL || *words_trim(variable) == '\0' || *words_trim(low) == '\0' ||
        *words_trim(high) == '\0' || *arguments == '\0')
        return false;
    struct mathex_formula *formula = calculator_compile(variable, arguments);
    fxp range[2];
    if (formula != NULL && calculator_value(low, &range[0]) && calculator_value(high, &range[1])) {
        if (has_room(&range[0], &range[1], COLUMNS))
            plot(formula, range);
        else
            out_string("error: the range must be finite, with LOW below HIGH\n");
    }
    mathex_free(calculator, formula);
    return true;
}
