// Counts what error bounds add to a formula, as a percentage of its cost with them off.
#include "mathex.h"

#include "bench/bench.h"
#include "bench/operands.h"

#include <string.h>

static struct mathex_evaluation *evaluation;
static struct mathex_formula *formula;
static fxp arguments[BATCH][2], results[BATCH];

BENCH_LOOP(evaluate, BATCH, mathex_evaluate(evaluation, formula, arguments[i], &results[i]))

static fxp short_below_200(void)
{
    return fxp_from_scaled(1 + draw_below(19999), 2);
}

static fxp full_below_20(void)
{
    return draw_full_below(20);
}

// Returns the instructions, and leaves the sum of the results.
static uint32_t count(const struct mathex_function *bounds, const char *text, fxp (*draw)(void),
                      fxp *sum)
{
    static char arena[512 * sizeof(void *)], memory[MATHEX_EVALUATION_SIZE(2) + MATHEX_BOUNDS_SIZE];
    const struct mathex_function *const tables[] = {MATHEX_ALL_TABLES, bounds, NULL};
    struct mathex_diagnostic diagnostic;
    struct mathex *mathex =
        mathex_create(arena, sizeof arena, &(struct mathex_config){tables, fxp_pow, 8, 2, 0, 2});
    evaluation = mathex_open(mathex, memory, sizeof memory, NULL);
    formula = mathex_compile_with(mathex, "x, y", text, strlen(text), &diagnostic);
    uint32_t total = 0;
    *sum = fxp_from_int64(0);
    draw_restart();
    for (int done = 0; done < SAMPLES; done += BATCH) {
        for (int i = 0; i < BATCH; i++) {
            arguments[i][0] = draw();
            arguments[i][1] = draw();
        }
        memset(results, 0, sizeof results);
        total += evaluate() - empty_loop();
        for (int i = 0; i < BATCH; i++)
            *sum = fxp_add(*sum, results[i]);
    }
    return total;
}

// Bounds must change no value.
static void measure(const char *row, const char *text, fxp (*draw)(void))
{
    fxp without, with;
    uint32_t off = count(NULL, text, draw, &without), on = count(mathex_bounds, text, draw, &with);
    if (fxp_is_zero(with) || fxp_compare(with, without) != FXP_EQUAL)
        __builtin_trap();
    bench_report(row, (uint64_t)100 * on, off);
}

int main(void)
{
    static const char poly[] = "((0.0021*x-0.37)*x+12.5)*x-y";
    static const char tariff[] = "(x<=100 ? x*0.195 : 19.5+(x-100)*0.2875)+y";
    measure("mathex.bounds.exact", poly, short_below_200);
    measure("mathex.bounds.exact.tariff", tariff, short_below_200);
    measure("mathex.bounds.exact.sum", "x+y", short_below_200);
    measure("mathex.bounds.exact.cents", "round(x*1.19, 2)", short_below_200);
    measure("mathex.bounds.exact.loop", "sum(i, 1, 20, i*x)", short_below_200);
    measure("mathex.bounds.rounded", poly, full_below_20);
    measure("mathex.bounds.rounded.sum", "x+y", full_below_20);
    measure("mathex.bounds.rounded.ratio", "(x+y)/(x*y+1)", full_below_20);
    measure("mathex.bounds.rounded.cents", "round(x*1.19, 2)", full_below_20);
    measure("mathex.bounds.rounded.hypot", "sqrt(x*x+y*y)", full_below_20);
    measure("mathex.bounds.rounded.wave", "exp(-x)*sin(y)", full_below_20);
    return 0;
}
