// Uses fxp and mathex from C++.
#include <cstdio>
#include <cstring>

#include "mathex.h"

int main()
{
    static char arena[4096], memory[MATHEX_EVALUATION_SIZE(4)];
    const mathex_function *const tables[] = {MATHEX_ALL_TABLES, nullptr};
    const mathex_config config = {tables, fxp_pow, 8, 4, 4, 4};
    mathex *calculator = mathex_create(arena, sizeof arena, &config);
    mathex_set(calculator, "price", fxp_from_scaled(1999, 2));

    const char *text = "price * sqrt(9)";
    mathex_diagnostic diagnostic;
    mathex_formula *formula = mathex_compile(calculator, text, std::strlen(text), &diagnostic);
    mathex_evaluation *evaluation = mathex_open(calculator, memory, sizeof memory, nullptr);
    fxp total;
    if (formula == nullptr || !mathex_evaluate(evaluation, formula, nullptr, &total))
        return 1;

    char digits[FXP_TEXT_SIZE];
    fxp_format(digits, sizeof digits, fxp_add(total, fxp_from_int64(1)));
    std::puts(digits);
}
