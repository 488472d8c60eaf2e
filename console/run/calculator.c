// The variables and functions, and the way of a formula from text to reply.
#include "console/run/calculator.h"

#include "console/functions/system.h"
#include "console/run/foreground.h"
#include "console/run/reply.h"
#include "console/terminal/out.h"
#include "kernel/hart.h"
#include "kernel/time.h"

#include <string.h>

struct mathex *calculator;

void calculator_init(void)
{
    static char arena[CAPACITY_ARENA];
    static const struct mathex_function *const tables[] = {MATHEX_ALL_TABLES, system_functions,
                                                           memory_functions, NULL};
    static const struct mathex_config config = {
        .tables = tables,
        .power = fxp_pow,
        .nesting = CAPACITY_NESTING,
        .variables = CAPACITY_VARIABLES,
        .functions = CAPACITY_FUNCTIONS,
        .call_depth = CAPACITY_CALL_DEPTH,
    };
    calculator = mathex_create(arena, sizeof arena, &config);
}

struct mathex_formula *calculator_compile(const char *parameters, const char *text)
{
    static bool xor_explained;
    struct mathex_diagnostic diagnostic;
    struct mathex_formula *formula =
        parameters != NULL
            ? mathex_compile_with(calculator, parameters, text, strlen(text), &diagnostic)
            : mathex_compile(calculator, text, strlen(text), &diagnostic);
    reply_diagnostic(&diagnostic);
    if (formula != NULL && !xor_explained && mathex_inspect(formula).xor_of_literals) {
        out_string("note: ^ is xor; ** is power\n");
        xor_explained = true;
    }
    return formula;
}

struct run {
    const struct mathex_formula *formula;
    struct outcome outcome;
};

// Runs in the foreground task.
static bool evaluate(struct mathex_evaluation *evaluation, void *context)
{
    struct run *run = context;
    coro_time start = time_now();
    uint64_t instructions = hart_instructions();
    bool succeeded = mathex_evaluate(evaluation, run->formula, NULL, &run->outcome.value);
    run->outcome.instructions = hart_instructions() - instructions;
    run->outcome.elapsed = time_now() - start;
    return succeeded;
}

static struct outcome run_text(const char *text)
{
    struct mathex_formula *formula = calculator_compile(NULL, text);
    struct run run = {.formula = formula};
    if (formula == NULL)
        return run.outcome;
    struct mathex_outline outline = mathex_inspect(formula);
    if (!outline.empty && foreground_run(evaluate, &run, REPORT_WARNING_AND_ERROR)) {
        run.outcome.has_value = outline.defined == NULL;
        if (outline.defined != NULL)
            reply_done("defined", outline.defined);
    }
    mathex_free(calculator, formula);
    return run.outcome;
}

bool calculator_value(const char *text, fxp *value)
{
    struct outcome outcome = run_text(text);
    *value = outcome.value;
    return outcome.has_value;
}

struct outcome calculator_evaluate(const char *text)
{
    struct outcome outcome = run_text(text);
    if (outcome.has_value && fxp_is_finite(outcome.value) &&
        !mathex_set(calculator, "ans", outcome.value))
        out_string("warning: no memory is left for ans\n");
    return outcome;
}
