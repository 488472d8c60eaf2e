// Counts the instructions that lib/mathex takes to evaluate and to compile, checking each result.
#include "mathex.h"

#include "bench/bench.h"

#include <stdio.h>
#include <string.h>

#ifndef ROW_PREFIX
#define ROW_PREFIX "mathex."
#define WITH_EXAMPLES
#endif

enum { POINTS = 1000, CALL_DEPTH = 20 };

static const char cubic[] = "x*x*x+2*x*x-3*x+7";

static struct mathex *mathex;
static struct mathex_evaluation *evaluation;
static struct mathex_diagnostic diagnostic;
static fxp *x;

static void start(void)
{
    static char arena[1024 * sizeof(void *)], memory[MATHEX_EVALUATION_SIZE(CALL_DEPTH)];
    static const struct mathex_function *const tables[] = {MATHEX_ALL_TABLES, NULL};
    mathex = mathex_create(arena, sizeof arena,
                           &(struct mathex_config){tables, fxp_pow, 16, 16, 8, CALL_DEPTH});
    evaluation = mathex_open(mathex, memory, sizeof memory,
                             &(struct mathex_options){.mode = MATHEX_DEFINING});
    x = mathex_variable(mathex, "x");
    mathex_set(mathex, "y", fxp_from_scaled(15, 1));
    mathex_set(mathex, "z", fxp_from_scaled(-75, 2));
}

static void report(const char *name, uint32_t total, uint32_t count)
{
    char row[48];
    snprintf(row, sizeof row, ROW_PREFIX "%s", name);
    bench_report(row, total, count);
}

static struct mathex_formula *compile(const char *text, size_t length)
{
    struct mathex_formula *formula = mathex_compile(mathex, text, length, &diagnostic);
    if (!formula)
        __builtin_trap();
    return formula;
}

// Counts all from passing the arguments to the return.
__attribute__((noinline)) static uint32_t
evaluate(struct mathex_evaluation *on, const struct mathex_formula *formula, fxp *result)
{
    uint32_t before = bench_instructions();
    bool succeeded = mathex_evaluate(on, formula, NULL, result);
    uint32_t count = bench_instructions() - before - 1;
    if (!succeeded)
        __builtin_trap();
    return count;
}

static void expect(fxp result, const char *digits)
{
    char text[FXP_TEXT_SIZE];
    fxp_format(text, sizeof text, result);
    if (strncmp(text, digits, strlen(digits)) != 0)
        __builtin_trap();
}

// `last` is the value at x = 13.24, or its first digits.
static void measure_formula(const char *name, const char *text, const char *last)
{
    struct mathex_formula *formula = compile(text, strlen(text));
    uint32_t total = 0;
    fxp result;
    for (int k = 0; k < POINTS; k++) {
        *x = fxp_from_scaled(325 + k, 2);
        total += evaluate(evaluation, formula, &result);
    }
    expect(result, last);
    report(name, total, POINTS);
    mathex_free(mathex, formula);
}

static uint32_t run_once(const char *text, size_t length, fxp *result)
{
    struct mathex_formula *formula = compile(text, length);
    uint32_t count = evaluate(evaluation, formula, result);
    mathex_free(mathex, formula);
    return count;
}

static void measure_call(const char *name, const char *call, const char *expected)
{
    fxp result;
    report(name, run_once(call, strlen(call), &result), 1);
    expect(result, expected);
}

static void measure_fib20(void)
{
    static const char definition[] = "f(n) = n<2 ? n : f(n-1)+f(n-2)";
    fxp result;
    run_once(definition, strlen(definition), &result);
    measure_call("fib20", "f(20)", "6765");
}

#ifdef WITH_EXAMPLES

static void measure_counting(void)
{
    static const char loop[] = "t = 0; for (i = 0; i < 1000; i += 1) { t += i }; t";
    fxp result;
    report("count", run_once(loop, sizeof loop - 1, &result), 1000);
    expect(result, "499500");
}

static void measure_compile(void)
{
    uint32_t before = bench_instructions();
    struct mathex_formula *formula = compile(cubic, sizeof cubic - 1);
    report("compile", bench_instructions() - before, 1);
    mathex_free(mathex, formula);
}

// Runs the definitions of a console script, which end where it first calls f.
static void load_script(const char *script)
{
    const char *assembly = strstr(script, ":asm f\n");
    fxp result;
    start();
    if (!assembly) {
        run_once(script, (size_t)(strstr(script, "\nf(20)") - script), &result);
        return;
    }
    assembly += strlen(":asm f\n");
    if (!mathex_assemble(mathex, "f", assembly, (size_t)(strstr(assembly, ":end") - assembly),
                         &diagnostic))
        __builtin_trap();
}

#define MEASURE_EXAMPLE(name)                                                       \
    extern const char script_##name[];                                              \
    __asm__(".pushsection .rodata\nscript_" #name ":\n"                             \
            ".incbin \"examples/fibonacci/" #name ".calc\"\n.byte 0\n.popsection"); \
    load_script(script_##name);                                                     \
    measure_call("f93." #name, "f(93)", "12200160415121876738")

static void measure_examples(void)
{
    MEASURE_EXAMPLE(iterative);
    MEASURE_EXAMPLE(tail);
    MEASURE_EXAMPLE(matrix);
    MEASURE_EXAMPLE(doubling);
    MEASURE_EXAMPLE(asm_loop);
    MEASURE_EXAMPLE(asm_doubling);
}

#endif

int main(void)
{
    start();
    measure_formula("sum", "x+y", "14.74");
    measure_formula("linear", "(x+5)*2", "36.48");
    measure_formula("cubic", cubic, "2638.815424");
    measure_formula("ratio", "(x+y)*(x-y)/(z*z+1)", "110.750464");
    measure_formula("fractions", "1/(x+1)+2/(x+2)+3/(x+3)", "0.3861873789");
    measure_formula("hypot", "sqrt(x*x+y*y)", "13.3246988");
    measure_fib20();
#ifdef WITH_EXAMPLES
    measure_compile();
    measure_counting();
    measure_examples();
#endif
    return 0;
}
