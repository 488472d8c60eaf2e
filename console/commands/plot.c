// :plot, which draws curves between labelled axes.
#include "console/commands/picture.h"
#include "console/console.h"
#include "console/run/calculator.h"
#include "console/run/foreground.h"
#include "console/terminal/out.h"
#include "console/words.h"

#include <string.h>

enum { COLUMNS = CURVE_COLUMNS, ROWS = PICTURE_ROWS, LEGEND_COLUMNS = 60 };

// What the command's arguments come to.
struct request {
    struct mathex_formula *formulas[PICTURE_CURVES];
    unsigned count;
    fxp left, right;
};

static const char marks[PICTURE_CURVES] = {'*', 'o', 'x', '#'};

// Where curves meet, the first is on top.
static char mark_at(const struct plot *plot, int row, int column)
{
    for (unsigned i = 0; i < plot->count; i++)
        if (plot->picture.rows[i][column] == row)
            return marks[i];
    return row > 0 && row == plot->picture.axis_row ? '.' : ' ';
}

static void draw_row(const struct plot *plot, int row)
{
    int end = COLUMNS;
    while (end > 0 && mark_at(plot, row, end - 1) == ' ')
        end--;
    for (int column = 0; column < end; column++)
        out_repeat(mark_at(plot, row, column), 1);
    out_string("\n");
}

static void draw(const struct plot *plot)
{
    const struct picture *picture = &plot->picture;
    int margin = 1;
    for (int halves = 0; halves <= 2; halves++) {
        int length = (int)strlen(picture->y_labels[halves]);
        margin = length > margin ? length : margin;
    }
    for (int row = ROWS - 1; row >= 0; row--) {
        bool labelled = row % (ROWS / 2) == 0;
        console_print("%*s %c", margin, labelled ? picture->y_labels[row / (ROWS / 2)] : "",
                      labelled ? '+' : '|');
        draw_row(plot, row);
    }

    out_repeat(' ', (size_t)margin + 2);
    for (int column = 0; column < COLUMNS; column++)
        out_string(column % (COLUMNS / 2) == 0 ? "+" : "-");
    out_string("\n");
    for (int halves = 0, used = 0; halves <= 2; halves++) {
        int length = (int)strlen(picture->x_labels[halves]);
        int end = margin + 2 + halves * (COLUMNS / 2) + 1 + (length - 1) * (2 - halves) / 2;
        end = end > used + length ? end : used + length + 1;
        console_print("%*s", end - used, picture->x_labels[halves]);
        used = end;
    }
    out_string("\n");
}

// Ends the first argument with a NUL and returns it. *rest becomes NULL if no comma follows.
static char *next_argument(char **rest)
{
    char *argument = *rest;
    if (argument == NULL)
        return NULL;
    char *comma = argument + mathex_find_comma(argument, strlen(argument));
    *rest = *comma != '\0' ? words_skip_blanks(comma + 1) : NULL;
    *comma = '\0';
    return argument;
}

// `shown` has a bit for each curve that is in the picture.
static void draw_legend(char *texts, unsigned shown)
{
    for (unsigned i = 0; texts != NULL; i++) {
        console_print("  %c ", marks[i]);
        out_within(words_trim(next_argument(&texts)), LEGEND_COLUMNS);
        out_string(shown >> i & 1 ? "\n" : "  (not in view)\n");
    }
}

// A formula may assign something that a later one uses, as in `k = 2*x, sin(k)`. So from the first
// that has an = sign on, each is compiled with those before it as its first steps.
static bool compile_formulas(struct request *request, const char *variable, char *texts)
{
    for (char *start = texts, *end = texts;; end++) {
        if (request->count == PICTURE_CURVES) {
            console_print(
                "error: too many curves: the limit is %d; put the steps of one in (brackets)\n",
                PICTURE_CURVES);
            return false;
        }
        end += mathex_find_comma(end, strlen(end));
        char separator = *end;
        *end = '\0';
        struct mathex_formula *formula = calculator_compile(variable, start);
        bool assigns = strchr(start, '=') != NULL;
        *end = separator;
        if (formula == NULL)
            return false;
        request->formulas[request->count++] = formula;
        if (mathex_inspect(formula).empty) {
            out_string("error: expected a formula on each side of a comma\n");
            return false;
        }
        if (separator == '\0')
            return true;
        start = assigns ? start : words_skip_blanks(end + 1);
    }
}

// Returns a bit for each curve that it has drawn. The samples make its frame large, so all that
// reads text, which needs much stack too, is done before or after.
OWN_FRAME static unsigned plot(const struct request *request)
{
    struct plot plot = {.count = request->count,
                        .curve = {.left = request->left, .right = request->right}};
    memcpy(plot.formulas, request->formulas, sizeof plot.formulas);
    if (!foreground_run(picture_make, &plot, REPORT_ERROR))
        return 0;
    if (plot.refusal != NULL) {
        console_print("error: %s\n", plot.refusal);
        return 0;
    }
    draw(&plot);
    unsigned shown = 0;
    for (unsigned i = 0; i < plot.count; i++)
        for (int column = 0; column < COLUMNS; column++)
            shown |= plot.picture.rows[i][column] != OFF_PICTURE ? 1u << i : 0;
    return shown;
}

static bool command_plot(char *arguments)
{
    char *variable = next_argument(&arguments), *low = next_argument(&arguments);
    char *high = next_argument(&arguments);
    if (arguments == NULL || *words_trim(variable) == '\0' || *words_trim(low) == '\0' ||
        *words_trim(high) == '\0' || *arguments == '\0')
        return false;
    struct request request = {0};
    unsigned shown = 0;
    if (compile_formulas(&request, variable, arguments) && console_value(low, &request.left) &&
        console_value(high, &request.right)) {
        if (curve_has_room(&request.left, &request.right, COLUMNS))
            shown = plot(&request);
        else
            out_string("error: the range must be finite, with LOW below HIGH\n");
    }
    if (shown != 0 && request.count > 1)
        draw_legend(arguments, shown);
    for (unsigned i = 0; i < request.count; i++)
        mathex_free(calculator, request.formulas[i]);
    return true;
}

static const struct console_command commands[] = {
    {"plot", command_plot, "x, LOW, HIGH, EXPR[, EXPR...]", "Draws up to four curves.",
     "x, -pi, pi, sin(x), cos(x)"},
    {0},
};

const struct console_part console_plot = {.commands = commands};
