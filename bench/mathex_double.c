// Counts all that a caller pays to evaluate a formula, beside the same in C on soft double.
#include "mathex.h"

#include "bench/bench.h"
#include "bench/operands.h"

#include <string.h>

static struct mathex *mathex;
static struct mathex_evaluation *evaluation;
static struct mathex_formula *formula;

// Each loop computes r from a pair of arguments, or z from x and y.
static fxp arguments[BATCH][2], r[BATCH];
static double x[BATCH], y[BATCH], z[BATCH];

BENCH_LOOP(ours, BATCH, mathex_evaluate(evaluation, formula, arguments[i], &r[i]))

static const char poly[] = "((0.0021*x-0.37)*x+12.5)*x-y";
BENCH_LOOP(poly_in_c, BATCH, z[i] = ((0.0021 * x[i] - 0.37) * x[i] + 12.5) * x[i] - y[i])

static const char tariff[] = "(x<=100 ? x*0.195 : 19.5+(x-100)*0.2875)+y";
BENCH_LOOP(tariff_in_c, BATCH,
           z[i] = (x[i] <= 100 ? x[i] * 0.195 : 19.5 + (x[i] - 100) * 0.2875) + y[i])

static fxp short_below_200(void)
{
    return fxp_from_scaled(draw_below(20000), 2);
}

static fxp full_below_20(void)
{
    return draw_full_below(20);
}

static void measure(const char *row, const char *text, uint32_t (*in_c)(void), fxp (*draw)(void))
{
    enum { DIGITS = 11 }; // double loses the rest where the polynomial's terms cancel
    struct mathex_diagnostic diagnostic;
    formula = mathex_compile_with(mathex, "x, y", text, strlen(text), &diagnostic);
    uint64_t total = 0, double_total = 0;
    draw_restart();
    for (int done = 0; done < SAMPLES; done += BATCH) {
        for (int i = 0; i < BATCH; i++) {
            x[i] = as_double(arguments[i][0] = draw());
            y[i] = as_double(arguments[i][1] = draw());
        }
        total += ours() - empty_loop();
        double_total += in_c() - empty_loop();
        for (int i = 0; i < BATCH; i++)
            check_result(row, r[i], z[i], DIGITS);
    }
    bench_report(row, total, SAMPLES);
    report_double(row, double_total);
    mathex_free(mathex, formula);
}

int main(void)
{
    static char arena[512 * sizeof(void *)], memory[MATHEX_EVALUATION_SIZE(1)];
    static const struct mathex_config config = {.nesting = 8, .variables = 2, .call_depth = 1};
    mathex = mathex_create(arena, sizeof arena, &config);
    evaluation = mathex_open(mathex, memory, sizeof memory, NULL);
    measure("mathex.poly.short", poly, poly_in_c, short_below_200);
    measure("mathex.poly.full", poly, poly_in_c, full_below_20);
    measure("mathex.tariff", tariff, tariff_in_c, short_below_200);
    return 0;
}
