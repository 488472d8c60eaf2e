// :plot, which samples a formula once a column and draws it between labelled axes.
#include "console/calculator.h"
#include "console/commands.h"
#include "console/foreground.h"
#include "console/out.h"
#include "console/words.h"

#include <string.h>

// Odd, so that a symmetric range has a column and a row on 0.
enum { COLUMNS = 61, ROWS = 15, LABEL_DIGITS = 4, GAP = -1 };

struct plot {
    struct mathex_formula *formula;
    struct mathex_evaluation *evaluation;
    bool failed;
    fxp left, right;
    fxp bottom, top;
    fxp y[COLUMNS]; // nan where there is no value
};

static bool is_less(fxp a, fxp b)
{
    return fxp_compare(a, b) == FXP_LESS;
}

// The point `step` of `steps` along the way. Multiplying first keeps round numbers exact.
static fxp between(fxp from, fxp to, int step, int steps)
{
    fxp distance = fxp_mul(fxp_sub(to, from), fxp_from_int64(step));
    return fxp_add(from, fxp_div(distance, fxp_from_int64(steps)));
}

// The step of `steps` that is nearest to the value, or GAP if that lies outside.
static int step_of(fxp value, fxp from, fxp to, int steps)
{
    fxp share = fxp_div(fxp_sub(value, from), fxp_sub(to, from));
    int64_t step;
    if (!fxp_to_scaled(fxp_mul(share, fxp_from_int64(steps)), 0, FXP_HALF_EVEN, &step))
        return GAP;
    return step >= 0 && step <= steps ? (int)step : GAP;
}

// An overflow leaves a gap; any other error ends the plot.
static fxp sample(struct plot *plot, fxp x)
{
    fxp y;
    if (plot->failed)
        return fxp_nan();
    if (mathex_evaluate(plot->evaluation, plot->formula, &x, &y))
        return fxp_is_finite(y) ? y : fxp_nan();
    struct mathex_diagnostic error;
    plot->failed = mathex_error(plot->evaluation, &error) && error.kind != MATHEX_OVERFLOW;
    return fxp_nan();
}

// The column of the value that has so many others beyond it, above or below. GAP if none has.
static int ranked(const struct plot *plot, int beyond, enum fxp_order side)
{
    for (int column = 0; column < COLUMNS; column++) {
        int further = 0, level = 0;
        for (int other = 0; other < COLUMNS; other++) {
            enum fxp_order order = fxp_compare(plot->y[other], plot->y[column]);
            further += order == side;
            level += order == FXP_EQUAL;
        }
        if (further <= beyond && beyond < further + level)
            return column;
    }
    return GAP;
}

// Climbs from a sample in halving steps. Near a pole the curve grows far past all the samples.
static bool has_pole_near(struct plot *plot, int column, enum fxp_order side, fxp span)
{
    enum { HALVINGS = 20, FAR = 100 };
    fxp x = between(plot->left, plot->right, column, COLUMNS - 1), y = plot->y[column];
    fxp stride = fxp_div(fxp_sub(plot->right, plot->left), fxp_from_int64(COLUMNS - 1));
    for (int i = 0; i < 2 * HALVINGS; i++) {
        stride = fxp_div(stride, fxp_from_int64(i % 2 == 0 ? 2 : -1));
        fxp next_x = fxp_add(x, stride);
        if (is_less(next_x, plot->left) || is_less(plot->right, next_x))
            continue;
        fxp next_y = sample(plot, next_x);
        if (fxp_compare(next_y, y) == side) {
            x = next_x;
            y = next_y;
        }
    }
    return is_less(fxp_mul(span, fxp_from_int64(FAR)), fxp_abs(fxp_sub(y, plot->y[column])));
}

// The edge of the picture on one side: the furthest sample or, toward a pole, a nearer one, so that
// the rest of the curve is not squashed flat.
static fxp edge(struct plot *plot, enum fxp_order side)
{
    enum { SAMPLES_CUT = 4 };
    int furthest = ranked(plot, 0, side), nearer = ranked(plot, SAMPLES_CUT, side);
    int opposite = ranked(plot, 0, side == FXP_LESS ? FXP_GREATER : FXP_LESS);
    if (furthest == GAP)
        return fxp_nan();
    fxp span = fxp_abs(fxp_sub(plot->y[furthest], plot->y[opposite]));
    return plot->y[nearer != GAP && has_pole_near(plot, furthest, side, span) ? nearer : furthest];
}

// Runs in the foreground task.
static bool measure(struct mathex_evaluation *evaluation, void *context)
{
    struct plot *plot = context;
    plot->evaluation = evaluation;
    for (int column = 0; column < COLUMNS; column++)
        plot->y[column] = sample(plot, between(plot->left, plot->right, column, COLUMNS - 1));
    plot->bottom = edge(plot, FXP_LESS);
    plot->top = edge(plot, FXP_GREATER);
    if (is_less(plot->top, plot->bottom)) {
        fxp lower = plot->top;
        plot->top = plot->bottom;
        plot->bottom = lower;
    }
    if (fxp_compare(plot->bottom, plot->top) == FXP_EQUAL) {
        fxp margin = fxp_is_zero(plot->top) ? fxp_from_int64(1) : fxp_abs(plot->top);
        plot->bottom = fxp_sub(plot->bottom, margin);
        plot->top = fxp_add(plot->top, margin);
    }
    return !plot->failed;
}

// Writes one of an axis's three labels, with digits enough to tell them apart.
static int label(char text[FXP_TEXT_SIZE], fxp from, fxp to, int halves)
{
    int digits = LABEL_DIGITS;
    fxp size = fxp_max(fxp_abs(from), fxp_abs(to)), span = fxp_sub(to, from);
    for (; digits < 19 && is_less(span = fxp_mul(span, fxp_from_int64(10)), size); digits++)
        continue;
    // Past 1e4, four digits alone would turn to an exponent.
    for (fxp power = fxp_from_int64(10000); digits < 7 && !is_less(size, power); digits++)
        power = fxp_mul(power, fxp_from_int64(10));
    fxp value = between(from, to, halves, 2);
    if (is_less(fxp_mul(fxp_abs(value), fxp_from_int64(100000)), fxp_sub(to, from)) && halves == 1)
        value = fxp_from_int64(0);
    return (int)fxp_format_digits(text, FXP_TEXT_SIZE, value, digits, NULL);
}

static void draw_row(const struct plot *plot, int row, int margin)
{
    char text[FXP_TEXT_SIZE] = "";
    bool labelled = row % (ROWS / 2) == 0;
    if (labelled)
        label(text, plot->bottom, plot->top, row / (ROWS / 2));
    out_format("%*s %c", margin, text, labelled ? '+' : '|');

    bool on_zero = row == step_of(fxp_from_int64(0), plot->bottom, plot->top, ROWS - 1);
    size_t blanks = 0;
    for (int column = 0; column < COLUMNS; column++) {
        bool on_curve = row == step_of(plot->y[column], plot->bottom, plot->top, ROWS - 1);
        if (on_curve || (on_zero && row > 0)) {
            out_repeat(' ', blanks);
            out_string(on_curve ? "*" : ".");
            blanks = 0;
        } else {
            blanks++;
        }
    }
    out_string("\n");
}

static void draw(const struct plot *plot)
{
    char text[FXP_TEXT_SIZE];
    int margin = 1;
    for (int halves = 0; halves <= 2; halves++) {
        int length = label(text, plot->bottom, plot->top, halves);
        margin = length > margin ? length : margin;
    }
    for (int row = ROWS - 1; row >= 0; row--)
        draw_row(plot, row, margin);

    out_repeat(' ', (size_t)margin + 2);
    for (int column = 0; column < COLUMNS; column++)
        out_string(column % (COLUMNS / 2) == 0 ? "+" : "-");
    out_string("\n");
    for (int halves = 0, used = 0; halves <= 2; halves++) {
        int length = label(text, plot->left, plot->right, halves);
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

// Not inlined: the samples must not lie on the stack while the compiler runs.
__attribute__((noinline)) static void plot(struct mathex_formula *formula, fxp left, fxp right)
{
    struct plot plot = {.formula = formula, .left = left, .right = right};
    if (!foreground_run(measure, &plot, REPORT_ERROR))
        return;
    if (fxp_is_nan(plot.top))
        out_string("error: the formula has no finite value in that range\n");
    else if (!fxp_is_finite(between(plot.bottom, plot.top, ROWS, ROWS)))
        out_string("error: overflow: the values are too large to plot\n");
    else
        draw(&plot);
}

bool command_plot(char *arguments)
{
    char *variable = next_argument(&arguments), *low = next_argument(&arguments);
    char *high = next_argument(&arguments);
    if (high == NULL || *words_trim(variable) == '\0' || *words_trim(low) == '\0' ||
        *words_trim(high) == '\0' || *arguments == '\0')
        return false;
    struct mathex_formula *formula = calculator_compile(variable, arguments);
    fxp left, right;
    if (formula != NULL && calculator_value(low, &left) && calculator_value(high, &right)) {
        if (is_less(left, right) && fxp_is_finite(between(left, right, COLUMNS, COLUMNS)))
            plot(formula, left, right);
        else
            out_string("error: the range must be finite, with LOW below HIGH\n");
    }
    mathex_free(calculator, formula);
    return true;
}
