// Prints a digest of many results of each function, for test_same_bits.py to compare.
// Runs on: host virt hifive1
#include <string.h>

#include "mathex.h"
#include "tests/check.h"

static const char *const formulas[] = {
    "x+y",       "x-y",       "x*y",        "x/y",       "x%y",     "abs(x)**(y%9)", "x<y",
    "x&y",       "x>>3",      "mod(x,y)",   "idiv(x,y)", "sqrt(x)", "cbrt(x)",       "hypot(x,y)",
    "exp(x%99)", "ln(x)",     "log2(x)",    "log10(x)",  "sin(x)",  "cos(x)",        "tan(x)",
    "sind(x)",   "asin(x%1)", "atan2(x,y)", "sinh(x%9)", "tanh(x)", "round(x,3)",    "i32(x)",
};

static uint64_t next_random(void)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return state ^ state >> 32;
}

static fxp random_number(void)
{
    int64_t coefficient = (int64_t)next_random();
    coefficient /= (int64_t)1 << next_random() % 60;
    return fxp_from_scaled(coefficient, (int)(next_random() % 24));
}

// The text has every digit, so with the mark it is the whole of a number.
static uint32_t add_to_digest(uint32_t digest, fxp x)
{
    char text[FXP_TEXT_SIZE];
    size_t length = fxp_format(text, sizeof text, x);
    for (size_t i = 0; i < length; i++)
        digest = (digest ^ (uint8_t)text[i]) * 16777619;
    return digest ^ fxp_is_marked(x);
}

TEST(digests)
{
    static const struct mathex_function *const tables[] = {MATHEX_ALL_TABLES, NULL};
    static char arena[2048], memory[MATHEX_EVALUATION_SIZE(4)];
    struct mathex *mathex =
        mathex_create(arena, sizeof arena, &(struct mathex_config){tables, fxp_pow, 8, 4, 4, 4});
    struct mathex_evaluation *evaluation = mathex_open(mathex, memory, sizeof memory, NULL);
    for (size_t i = 0; i < sizeof formulas / sizeof *formulas; i++) {
        struct mathex_diagnostic diagnostic;
        struct mathex_formula *formula =
            mathex_compile_with(mathex, "x, y", formulas[i], strlen(formulas[i]), &diagnostic);
        if (!CHECK(formula != NULL))
            return;
        uint32_t digest = 0;
        for (int turn = 0; turn < 300; turn++) {
            fxp arguments[2], result = {0};
            arguments[0] = random_number();
            arguments[1] = random_number();
            CHECK(mathex_evaluate(evaluation, formula, arguments, &result));
            digest = add_to_digest(digest, result);
        }
        check_print("digest %08x %s\n", (unsigned)digest, formulas[i]);
        mathex_free(mathex, formula);
    }
}
