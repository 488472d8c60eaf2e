// The variables and functions that the user has made.
#include "console/run/calculator.h"

#include "capacities.h"
#include "console/run/reply.h"
#include "console/terminal/out.h"

#include <string.h>

struct mathex *calculator;

bool calculator_create(void *arena, size_t size, const struct mathex_function *const *tables,
                       const struct mathex_host *host)
{
    struct mathex_config config = {
        .tables = tables,
        .power = fxp_pow,
        .nesting = CAPACITY_NESTING,
        .variables = CAPACITY_VARIABLES,
        .functions = CAPACITY_FUNCTIONS,
        .call_depth = CAPACITY_CALL_DEPTH,
    };
    calculator = mathex_create_pool(arena, size, &config, host);
    return calculator != NULL;
}

struct mathex_formula *calculator_compile(const char *parameters, const char *text)
{
    static bool xor_explained;
    struct mathex_diagnostic diagnostic;
    struct mathex_formula *formula =
        mathex_compile_with(calculator, parameters, text, strlen(text), &diagnostic);
    reply_diagnostic(formula != NULL ? REPLY_WARNING : REPLY_ERROR, &diagnostic);
    if (formula != NULL && !xor_explained && mathex_inspect(formula).xor_of_literals) {
        out_string("note: ^ is xor; ** is power\n");
        xor_explained = true;
    }
    return formula;
}
