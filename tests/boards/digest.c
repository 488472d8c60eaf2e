// Prints a digest of many results of each function, for test_same_bits.py to compare.
// Runs on: host virt hifive1 cortex-m0
#include <string.h>

#include "mathex.h"
#include "tests/check.h"

static const char *const formulas[] = {
    "x+y",       "x-y",       "x*y",        "x/y",       "x%y",     "abs(x)**(y%9)", "x<y",
    "x&y",       "x>>3",      "mod(x,y)",   "idiv(x,y)", "sqrt(x)", "cbrt(x)",       "hypot(x,y)",
    "exp(x%99)", "ln(x)",     "log2(x)",    "log10(x)",  "sin(x)",  "cos(x)",        "tan(x)",
    "sind(x)",   "asin(x%1)", "atan2(x,y)", "sinh(x%9)", "tanh(x)", "round(x,3)",    "i32(x)",
};

static const char *const programs[] = {
    "degrees(x)+comb(i8(x)&31,3)+clz(u32(y),32)",
    "(x/7+y)-y+sin(x/3)*exp(y%9/7)",
    "u32(x)**3%1000003",
    "s=0; for(i=1; i<5; i+=1) { if(x>y) { s+=x/i } else { s-=y/i } }; s",
    "s=x; while(abs(s)>1e9) { s/=y*y+7 }; s",
    "sum(i,1,4,x/i)+solve(t,0,9,t*t-abs(y)%9-1)",
    "v=[x,y,x/3]; mean(v)+median(v)+stdev(v)",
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

static void digest_formula(const char *text, int turns, bool bounds)
{
    static char arena[3072], memory[MATHEX_EVALUATION_SIZE(4) + MATHEX_BOUNDS_SIZE];
    const struct mathex_function *const tables[] = {MATHEX_ALL_TABLES, mathex_extras, mathex_lists,
                                                    bounds ? mathex_bounds : NULL, NULL};
    struct mathex *mathex =
        mathex_create(arena, sizeof arena, &(struct mathex_config){tables, fxp_pow, 8, 4, 4, 4});
    struct mathex_evaluation *evaluation = mathex_open(
        mathex, memory, sizeof memory, &(struct mathex_options){.mode = MATHEX_DEFINING});
    struct mathex_diagnostic diagnostic;
    struct mathex_formula *formula =
        mathex_compile_with(mathex, "x, y", text, strlen(text), &diagnostic);
    if (!CHECK(formula != NULL))
        return;
    uint32_t digest = 0;
    for (int turn = 0; turn < turns; turn++) {
        fxp arguments[2], result = {0};
        arguments[0] = random_number();
        arguments[1] = random_number();
        CHECK(mathex_evaluate(evaluation, formula, arguments, &result));
        digest = add_to_digest(digest, result);
        if (bounds)
            digest = add_to_digest(digest, mathex_bound(evaluation));
    }
    check_print("digest %08x %s%s\n", (unsigned)digest, text, bounds ? " with bounds" : "");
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
    for (int bounds = 0; bounds <= 1; bounds++) {
        for (size_t i = 0; i < sizeof formulas / sizeof *formulas; i++)
            digest_formula(formulas[i], 300, bounds);
        for (size_t i = 0; i < sizeof programs / sizeof *programs; i++)
            digest_formula(programs[i], 50, bounds);
    }
    digest_formats();
}
