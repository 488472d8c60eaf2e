// Runs on: virt hifive1 host
// Machine code in an embedder's own memory. On the host, the same program runs in the VM.
#include <string.h>

#include "mathex.h"
#include "tests/check.h"

#ifdef __riscv
enum { IS_RISCV = true };
#else
enum { IS_RISCV = false };
#endif

static struct mathex *mathex;
static struct mathex_evaluation *evaluation;
static unsigned fences;

static void fence(void)
{
    fences++;
#ifdef __riscv
    __asm__ volatile("fence.i" ::: "memory");
#endif
}

static void start(enum mathex_mode mode, uint32_t steps, size_t code_size)
{
    static char arena[sizeof(void *) * 768], memory[MATHEX_EVALUATION_SIZE(4)], code[2048];
    static const struct mathex_function *const tables[] = {mathex_machine_code, NULL};
    static const struct mathex_config config = {tables, NULL, 8, 8, 4, 4};
    mathex = mathex_create(arena, sizeof arena, &config);
    CHECK_INT(mathex_give_code_memory(mathex, code, code_size, fence), IS_RISCV);
    evaluation =
        mathex_open(mathex, memory, sizeof memory, &(struct mathex_options){mode, steps, NULL});
    fences = 0;
}

static struct mathex_formula *compile(const char *text)
{
    struct mathex_diagnostic diagnostic;
    return mathex_compile(mathex, text, strlen(text), &diagnostic);
}

// -1 after an error.
static int64_t evaluate(const struct mathex_formula *formula)
{
    fxp result;
    int64_t whole;
    return mathex_evaluate(evaluation, formula, NULL, &result) && fxp_to_int64(result, &whole)
               ? whole
               : -1;
}

TEST(an_evaluation_that_defines_compiles_by_itself_and_sees_a_new_definition)
{
    start(MATHEX_DEFINING, 0, 2048);
    evaluate(compile("f(k) = k*k"));
    struct mathex_formula *squares = compile("sum(k, 1, 1000, f(k))");
    CHECK_INT(evaluate(squares), 1000 * 1001 * 2001 / 6);
    CHECK_INT(fences > 0, IS_RISCV);
    evaluate(compile("f(k) = k"));
    CHECK_INT(evaluate(squares), 1000 * 1001 / 2);
}

TEST(any_other_is_compiled_by_the_owner_and_keeps_its_budget_and_its_ties)
{
    start(MATHEX_SHARED, 100, 2048);
    fxp *n = mathex_variable(mathex, "n"), total;
    mathex_bind(mathex, "total", &total);
    struct mathex_formula *count = compile("for (i = 0; i < n; i += 1) { total += i }; total");
    for (int turns = 90; turns <= 110; turns++) {
        *n = fxp_from_int64(turns);
        total = fxp_from_int64(0);
        CHECK_INT(evaluate(count), turns <= 100 ? turns * (turns - 1) / 2 : -1);
        int last = turns <= 100 ? turns : 101;
        CHECK(fxp_compare(total, fxp_from_int64(last * (last - 1) / 2)) == FXP_EQUAL);
        unsigned before = fences;
        mathex_compile_hot(mathex);
        CHECK(turns > 90 || fences == before);
    }
    CHECK_INT(fences > 0, IS_RISCV);
}

TEST(with_too_little_memory_all_runs_in_the_vm)
{
    for (size_t size = 128; size < 640; size += 24) {
        start(MATHEX_DEFINING, 0, size);
        CHECK_INT(evaluate(compile("t = 0; for (i = 0; i < 400; i += 1) { t += i%7*i }; t")),
                  239799);
    }
}
