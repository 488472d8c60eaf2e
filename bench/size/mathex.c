// Links what it takes to compile and evaluate the benchmark's formulas, and to word any error.
#include "mathex.h"

#ifndef POWER
#define POWER fxp_pow
#endif

int main(int count, char **words)
{
    static const struct mathex_function table[] = {{.name = "sqrt", .unary = fxp_sqrt}, {0}};
#ifdef MACHINE_CODE
    static const struct mathex_function *const tables[] = {table, mathex_machine_code, NULL};
#else
    static const struct mathex_function *const tables[] = {table, NULL};
#endif
    static const struct mathex_config config = {tables, POWER, 16, 16, 8, 20};
    static const struct mathex_options options = {.mode = MATHEX_DEFINING};
    struct mathex_diagnostic diagnostic;
    struct mathex *mathex = mathex_create(words[0], (size_t)count, &config);
#ifdef MACHINE_CODE
    mathex_give_code_memory(mathex, words[3], (size_t)count, NULL);
#endif
    struct mathex_evaluation *evaluation = mathex_open(mathex, words[1], (size_t)count, &options);
    struct mathex_formula *formula = mathex_compile(mathex, words[2], (size_t)count, &diagnostic);
    if (!mathex_evaluate(evaluation, formula, NULL, mathex_variable(mathex, "x")))
        mathex_error(evaluation, &diagnostic);
    mathex_free(mathex, formula);
    return diagnostic.message[0];
}
