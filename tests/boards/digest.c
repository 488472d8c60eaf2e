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

static uint32_t add_bytes(uint32_t digest, const void *bytes, size_t size)
{
    for (const uint8_t *byte = bytes; size > 0; size--)
        digest = (digest ^ *byte++) * 16777619;
    return digest;
}

// The text has every digit, so with the mark it is the whole of a number.
static uint32_t add_to_digest(uint32_t digest, fxp x)
{
    char text[FXP_TEXT_SIZE];
    size_t length = fxp_format(text, sizeof text, x);
    return add_bytes(digest, text, length) ^ fxp_is_marked(x);
}

static void digest_formulas(void)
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

static void digest_formats(void)
{
    uint32_t floats = 0, stored = 0, bcd = 0;
    for (int turn = 0; turn < 300; turn++) {
        uint64_t bits64 = next_random();
        uint32_t bits32 = (uint32_t)bits64;
        floats = add_to_digest(floats, fxp_from_binary32(bits32));
        floats = add_to_digest(floats, fxp_from_binary32_shortest(bits32));
        floats = add_to_digest(floats, fxp_from_binary64(bits64));
        floats = add_to_digest(floats, fxp_from_binary64_shortest(bits64));
        fxp x = fxp_mul(random_number(), fxp_from_scaled(1, turn % 2 ? 2 * turn - 300 : 0));
        floats += fxp_to_binary32(x, &bits32) + fxp_to_binary64(x, &bits64);
        floats = add_to_digest(floats ^ bits32, fxp_from_uint64(bits64));

        uint8_t bytes[FXP_ENCODED_SIZE];
        fxp_encode(bytes, turn % 3 ? x : fxp_sqrt(x));
        CHECK(fxp_decode(bytes, &x));
        stored = add_to_digest(add_bytes(stored, bytes, sizeof bytes), x);

        CHECK(fxp_to_bcd(fxp_from_uint64(bits64 >> turn % 64), 0, bytes, sizeof bytes));
        x = fxp_from_bcd(bytes, sizeof bytes, turn % 5);
        bcd = add_to_digest(add_bytes(bcd, bytes, sizeof bytes), x);
    }
    check_print("digest %08x floats\n", (unsigned)floats);
    check_print("digest %08x stored\n", (unsigned)stored);
    check_print("digest %08x bcd\n", (unsigned)bcd);
}

TEST(digests)
{
    digest_formulas();
    digest_formats();
}
