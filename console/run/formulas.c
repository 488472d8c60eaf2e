// Lets an application's task evaluate the user's formulas, beside the console.
//
// A number is wider than a word, so the task cannot read a variable that a line is writing. It has
// a copy of the variables instead, which the console takes afresh after each line. A formula's
// mutex keeps that from happening in the middle of an evaluation.
#include "console/parts.h"
#include "console/run/calculator.h"
#include "kernel/time.h"

// A step budget bounds each evaluation, so only a task that is stopped or starved takes this long.
enum { PATIENCE_MS = 2000 };

static struct console_formula *formulas;
static bool is_listed;

static void copy_variables(struct console_formula *formula)
{
    struct mathex_options options = {.mode = MATHEX_PRIVATE, .steps = formula->steps};
    if (formula->evaluation != NULL)
        mathex_close(formula->evaluation);
    formula->evaluation = mathex_open_with_depth(calculator, formula->memory, formula->size,
                                                 &options, formula->call_depth);
}

bool console_compile(struct console_formula *formula)
{
    const char *misuse = !is_listed              ? "console_formulas is not among the parts"
                         : formula->code != NULL ? "it is compiled already"
                         : formula->steps == 0   ? "it has no bound on its steps"
                                                 : NULL;
    if (misuse != NULL) {
        console_print("error: cannot compile %s: %s\n", formula->text, misuse);
        return false;
    }
    formula->code = calculator_compile(formula->parameters, formula->text);
    if (formula->code == NULL)
        return false;
    copy_variables(formula);
    formula->next = formulas;
    formulas = formula;
    return true;
}

// The source that a diagnostic quotes may be freed as soon as the mutex is let go.
static __attribute__((noinline)) bool had_fault(const struct mathex_evaluation *evaluation,
                                                struct mathex_diagnostic *error)
{
    struct mathex_diagnostic fault;
    if (!mathex_error(evaluation, &fault) && !mathex_warning(evaluation, &fault))
        return false;
    fault.source = "";
    fault.length = fault.offset = 0;
    if (error != NULL)
        *error = fault;
    return true;
}

bool console_evaluate(struct console_formula *formula, const fxp *arguments, fxp *result,
                      struct mathex_diagnostic *error)
{
    static const struct mathex_diagnostic misuse = {
        MATHEX_REFUSED, "", .message = "console_evaluate needs a task, and a compiled formula"};
    if (formula->code == NULL || coro_mutex_lock(&formula->busy, CORO_FOREVER) != CORO_OK) {
        if (error != NULL)
            *error = misuse;
        return false;
    }
    fxp value;
    mathex_evaluate(formula->evaluation, formula->code, arguments, &value);
    bool succeeded = !had_fault(formula->evaluation, error);
    coro_mutex_unlock(&formula->busy);
    if (succeeded)
        *result = value;
    return succeeded;
}

static void note_listed(void)
{
    is_listed = true;
}

static void refresh_all(void)
{
    for (struct console_formula *formula = formulas; formula != NULL; formula = formula->next) {
        if (coro_mutex_lock(&formula->busy, time_after(PATIENCE_MS, TIME_MS)) != CORO_OK) {
            console_print("warning: %s is still running, and keeps the old variables\n",
                          formula->text);
            continue;
        }
        copy_variables(formula);
        coro_mutex_unlock(&formula->busy);
    }
}

static const struct console_hooks hooks = {
    .on = {[CONSOLE_OPENED] = note_listed, [CONSOLE_LINE_DONE] = refresh_all},
};

const struct console_part console_formulas = {.hooks = &hooks};
