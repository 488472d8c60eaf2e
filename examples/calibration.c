// Turns a thermistor's readings into degrees, by a formula that can change without reflashing.
//
// It runs on the host: `calibration` uses the formula below, and `calibration FORMULA` another.
#include <stdio.h>
#include <string.h>

#include "mathex.h"

static const char factory_formula[] = "ohms = 10_000 * raw / (4095 - raw)   # a 12-bit divider\n"
                                      "kelvin = 1 / (1/298.15 + ln(ohms/10_000) / 3950)\n"
                                      "round(kelvin - 273.15 + trim(), 2)";

// The correction that this unit was given on the test bench, in hundredths of a degree.
static fxp read_trim(const struct mathex_call *call)
{
    const int *hundredths = call->context;
    return fxp_from_scaled(*hundredths, 2);
}

static void explain(const struct mathex_diagnostic *diagnostic)
{
    printf("%s (at byte %zu)\n", diagnostic->message, diagnostic->offset);
}

static void show_reading(struct mathex_evaluation *evaluation, const struct mathex_formula *formula,
                         int raw)
{
    struct mathex_diagnostic diagnostic;
    fxp argument = fxp_from_int64(raw), celsius;
    char text[FXP_TEXT_SIZE];
    printf("%4d: ", raw);
    bool succeeded = mathex_evaluate(evaluation, formula, &argument, &celsius);
    // A warning counts as a failure here: a shorted or open sensor must not read as a temperature.
    if (succeeded ? mathex_warning(evaluation, &diagnostic)
                  : mathex_error(evaluation, &diagnostic)) {
        explain(&diagnostic);
        return;
    }
    fxp_format(text, sizeof text, celsius);
    puts(text);
}

int main(int count, char **words)
{
    static int trim = -15;
    static const struct mathex_function own[] = {
        {.name = "ln", .unary = fxp_ln},
        {.name = "trim", .call = read_trim, .context = &trim},
        {0},
    };
    static const struct mathex_function *const tables[] = {mathex_rounding, own, NULL};
    static const struct mathex_config config = {
        .tables = tables, .power = fxp_pow, .nesting = 8, .variables = 8, .call_depth = 4};
    static const struct mathex_options options = {.steps = 1000}; // so that no formula can hang
    static char arena[3000], memory[MATHEX_EVALUATION_SIZE(4)];

    struct mathex *mathex = mathex_create(arena, sizeof arena, &config);
    struct mathex_evaluation *evaluation = mathex_open(mathex, memory, sizeof memory, &options);
    const char *text = count > 1 ? words[1] : factory_formula;
    struct mathex_diagnostic diagnostic;
    struct mathex_formula *formula =
        mathex_compile_with(mathex, "raw", text, strlen(text), &diagnostic);
    if (diagnostic.kind != MATHEX_NONE) {
        explain(&diagnostic);
        return 1;
    }
    for (int raw = 1095; raw <= 4095; raw += 1000)
        show_reading(evaluation, formula, raw);
    return 0;
}
