// Runs an application's own definitions. That happens in the console task and not the foreground,
// so that a Ctrl-C sent while the board boots cannot leave them half made.
#include "console/parts.h"
#include "console/run/calculator.h"
#include "console/run/reply.h"
#include "kernel/own_frame.h"

enum { CALL_DEPTH = 2, MOST_STEPS = 100000 };

OWN_FRAME static void report(const struct mathex_evaluation *evaluation)
{
    struct mathex_diagnostic diagnostic;
    if (mathex_warning(evaluation, &diagnostic))
        reply_diagnostic(REPLY_WARNING, &diagnostic);
    if (mathex_error(evaluation, &diagnostic))
        reply_diagnostic(REPLY_ERROR, &diagnostic);
}

OWN_FRAME static bool run(const struct mathex_formula *formula)
{
    static const struct mathex_options options = {.mode = MATHEX_DEFINING, .steps = MOST_STEPS};
    char memory[MATHEX_EVALUATION_SIZE(CALL_DEPTH)];
    struct mathex_evaluation *evaluation =
        mathex_open_with_depth(calculator, memory, sizeof memory, &options, CALL_DEPTH);
    fxp ignored;
    bool succeeded = mathex_evaluate(evaluation, formula, NULL, &ignored);
    report(evaluation);
    mathex_close(evaluation);
    return succeeded;
}

bool console_define(const char *text)
{
    struct mathex_formula *formula = calculator_compile(NULL, text);
    bool succeeded = formula != NULL && run(formula);
    mathex_free(calculator, formula);
    parts_notify(CONSOLE_LINE_DONE);
    return succeeded;
}
