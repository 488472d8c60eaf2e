// Counts the instructions that lists take for each element, checking each result.
#include "mathex.h"

#include "bench/bench.h"

#include <string.h>

enum { LENGTH = 100 };

static struct mathex *mathex;
static struct mathex_evaluation *evaluation;

static void measure(const char *row, const char *text, const char *digits)
{
    struct mathex_diagnostic diagnostic;
    struct mathex_formula *formula = mathex_compile(mathex, text, strlen(text), &diagnostic);
    fxp result;
    char number[FXP_TEXT_SIZE];
    uint32_t before = bench_instructions();
    bool succeeded = formula && mathex_evaluate(evaluation, formula, NULL, &result);
    uint32_t count = bench_instructions() - before;
    if (!succeeded || !fxp_format(number, sizeof number, result) ||
        strncmp(number, digits, strlen(digits)) != 0)
        __builtin_trap();
    if (row)
        bench_report(row, count, LENGTH);
    mathex_free(mathex, formula);
}

// The list is 10.00, 10.01, ... 10.99, shuffled.
int main(void)
{
    static char arena[LENGTH * sizeof(fxp) * 5], memory[MATHEX_EVALUATION_SIZE(1)];
    static const struct mathex_function *const tables[] = {mathex_lists, NULL};
    mathex = mathex_create(arena, sizeof arena, &(struct mathex_config){tables, NULL, 8, 4, 0, 1});
    evaluation = mathex_open(mathex, memory, sizeof memory,
                             &(struct mathex_options){.mode = MATHEX_DEFINING});
    measure(NULL, "v = [], while(len(v) < 100, push(v, 10.00 + len(v)*77%100*0.01))", "100");
    measure("mathex.list.sum", "sum(v)", "1049.5");
    measure("mathex.list.index", "t = 0; for (i = 0; i < 100; i += 1) { t += v[i] }; t", "1049.5");
    measure("mathex.list.stdev", "stdev(v)", "0.290114919758");
    measure("mathex.list.median", "median(v)", "10.495");
    measure("mathex.list.sort", "sort(v), v[75]", "10.75");
    return 0;
}
