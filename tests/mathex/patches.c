// Redefinitions and patches, made at chosen moments in the middle of an evaluation.
// Runs on: host virt
// Slow on: virt
#include "support/calculator.h"
#include "tests/check.h"

#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#define REPLY(line, reply) CHECK_TEXT(calculate(line), reply)
#define PATCH(text) CHECK_TEXT(patch(text), "ok")

static void (*while_paused)(void);
static int cleaned;
static char listing[100];

// Stands for the job being preempted, and the owner getting its turn.
static fxp pause_job(const struct mathex_call *call)
{
    (void)call;
    while_paused();
    return fxp_from_int64(0);
}

static void start(void)
{
    static const struct mathex_function table[] = {{"pause", 0, 0, .call = pause_job}, {0}};
    calculator_start(table);
    cleaned = 0;
}

static struct mathex_evaluation *job;

static int64_t run_job(const char *line, void (*owner)(void))
{
    static char memory[MATHEX_EVALUATION_SIZE(CALL_DEPTH)];
    struct mathex_formula *formula = mathex_compile(mathex, line, strlen(line), &diagnostic);
    fxp result;
    int64_t n = -1;
    job = mathex_open(mathex, memory, sizeof memory, NULL);
    while_paused = owner;
    if (mathex_evaluate(job, formula, NULL, &result))
        fxp_to_int64(result, &n);
    mathex_close(job);
    mathex_free(mathex, formula);
    return n;
}

static void note_patch(void *unused, const struct mathex_patch_entry *entry)
{
    static const char *const states[] = {"active", "entering", "leaving"};
    size_t used = strlen(listing);
    (void)unused;
    snprintf(listing + used, sizeof listing - used, "%u %s %s;", (unsigned)entry->number,
             entry->name, states[entry->state]);
}

static const char *patches(void)
{
    listing[0] = '\0';
    mathex_walk_patches(mathex, note_patch, NULL);
    return listing;
}

static void redefine_often(void)
{
    calculate("f(n) = 1000+n");
    size_t bytes = bytes_in_use();
    for (int i = 0; i < 100; i++)
        calculate("f(n) = 2000+n");
    CHECK_INT(bytes_in_use(), bytes);
}

TEST(a_job_sees_a_redefinition_at_its_next_call_and_pins_only_its_own)
{
    start();
    calculate("f(n) = 2000+n");
    size_t bytes = bytes_in_use();
    calculate("f(n) = pause()+f(n-1)+0.5*20");
    CHECK_INT(run_job("f(5)", redefine_often), 2014);
    CHECK_INT(bytes_in_use(), bytes);
}

static void clear_all(void)
{
    static const char filler[] = "#######################################################";
    mathex_clear_all(mathex);
    // These take the place of whatever was freed.
    for (size_t length = 0; length < sizeof filler; length += 8)
        mathex_compile(mathex, filler, length, &diagnostic);
}

TEST(a_warning_outlives_its_function)
{
    start();
    calculate("f(n) = 1/n");
    while_paused = clear_all;
    calculate("f(0), pause()");
    CHECK_TEXT(fault_place(), "f(n) = 1@/n");
}

TEST(patches_stack_and_reach_code_compiled_earlier)
{
    start();
    calculate("f(x) = sqrt(x), g() = f(16)+sqrt(4)");
    size_t bytes = bytes_in_use();
    PATCH("sqrt(x) = orig(x)+1");
    PATCH("sqrt(x) = orig(x)*10");
    PATCH("$(f, orig($1+9))");
    REPLY("g()", "= 90");
    CHECK_TEXT(patches(), "1 sqrt active;2 sqrt active;3 f active;");
    CHECK(mathex_unpatch(mathex, "sqrt"));
    REPLY("g()", "= 9");
    CHECK(mathex_unpatch(mathex, "sqrt") && mathex_unpatch(mathex, "f"));
    CHECK(!mathex_unpatch(mathex, "f") && !mathex_unpatch(mathex, "nosuch"));
    REPLY("g()", "= 6");
    CHECK_INT(bytes_in_use(), bytes);
}

TEST(orig_is_the_old_function_through_and_through)
{
    start();
    calculate("f(n) = n ? n+f(n-1) : 0");
    PATCH("f(n) = 2*orig(n)");
    REPLY("f(4)", "= 20");
    REPLY("f(n) = n", "warning: a patch still covers this function; defined f");
    REPLY("f(4)", "= 8");
    mathex_clear(mathex, "f");
    REPLY("f(4)", "error: unknown function: there is nothing under the patch");
    PATCH("fib(n) = n<2 ? 1 : fib(n-1)+fib(n-2)");
    REPLY("fib(10)", "= 89");
}

TEST(bad_patches_are_refused)
{
    static const struct mathex_function tables[][3] = {
        {{0}},
        {{"a b", .unary = fxp_neg}},
        {{"f", .unary = fxp_neg}, {"f", .unary = fxp_neg}},
        {{"f", .unary = fxp_neg}, {"solve", .unary = fxp_neg}},
        {{.name = "f"}},
    };
    start();
    size_t bytes = bytes_in_use();
    CHECK_TEXT(patch("while(a, b) = 0"),
               "error: while is built-in syntax, and cannot be redefined or patched");
    CHECK_TEXT(patch("sqr(x) = y"), "error: unknown function 'sqr'");
    CHECK(strstr(patch("abs(x) = 1, 2"), "expected one definition") != NULL);
    CHECK(strstr(patch("abs"), "expected one definition") != NULL);
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++)
        CHECK(!mathex_patch_table(mathex, tables[i], NULL, NULL, &diagnostic) &&
              diagnostic.kind == MATHEX_REFUSED);
    CHECK_INT(bytes_in_use(), bytes);
}

static void patch_f(void)
{
    PATCH("f(n) = 100");
    CHECK_TEXT(patches(), "1 f entering;");
    REPLY("f(3)", "= 100");
}

static void unpatch_f(void)
{
    CHECK(mathex_unpatch(mathex, "f"));
    CHECK(strstr(patches(), "f leaving;") != NULL);
    CHECK_INT(cleaned, 0);
}

TEST(a_recursive_call_finishes_in_the_version_it_started_in)
{
    start();
    calculate("f(n) = n ? (n==3 && pause())+1+f(n-1) : 0");
    CHECK_INT(run_job("f(5)*1000+f(1)", patch_f), 5100);
    CHECK_TEXT(patches(), "1 f active;");
    CHECK(mathex_unpatch(mathex, "f"));
    PATCH("f(n) = n ? (n==3 && pause(), f(n-1)) : 7");
    CHECK_INT(run_job("f(5)*1000+f(1)", unpatch_f), 7001);
    CHECK_TEXT(patches(), "");
}

// It passes on a copy of the call, as a wrapper would.
static fxp plus_ten(const struct mathex_call *call)
{
    struct mathex_call copy = *call;
    fxp result;
    if (!mathex_call_original(&copy, call->arguments, call->count, &result))
        return fxp_nan();
    return fxp_add(result, fxp_from_int64(10));
}

static void count_cleanup(void *count)
{
    ++*(int *)count;
}

static void patch_from_c(void)
{
    static const struct mathex_function table[] = {{"f", 0, 9, .call = plus_ten},
                                                   {"g", 0, 9, .call = plus_ten},
                                                   {"added", .unary = fxp_neg},
                                                   {0}};
    CHECK(mathex_patch_table(mathex, table, count_cleanup, &cleaned, &diagnostic));
}

TEST(all_of_a_patch_switches_together)
{
    start();
    calculate("f() = pause()+g(), g() = 1");
    CHECK_INT(run_job("f()*100+g()*added(-1)", patch_from_c), 111);
    CHECK_INT(run_job("f()*100+g()", unpatch_f), 1101);
    CHECK_INT(cleaned, 1);
    REPLY("added(1)", "error: unknown function 'added'");
}

TEST(c_calls_what_it_replaced)
{
    static const struct mathex_function table[] = {{"sqrt", 0, 2, .call = plus_ten}, {0}};
    start();
    calculate("f(a, b) = a ? f(a-1, b)*2 : 1/b");
    patch_from_c();
    REPLY("1+f(3, 4)", "= 13");
    REPLY("f(1)", "error: f takes 2 arguments, not 1");
    REPLY("f(99, 1)", "error: call depth: the limit is 20");
    REPLY("f(0, 0)", "warning: division by zero; = inf");
    CHECK_TEXT(fault_place(), "f(a, b) = a ? f(a-1, b)*2 : 1@/b");
    REPLY("g()", "error: unknown function: there is nothing under the patch");
    for (int i = 0; i < 8; i++)
        CHECK(mathex_patch_table(mathex, table, NULL, NULL, &diagnostic));
    REPLY("sqrt(9)", "= 83");
    REPLY("sqrt(-9)", "warning: domain: sqrt has no value there; = nan");
    CHECK(mathex_patch_table(mathex, table, NULL, NULL, &diagnostic));
    REPLY("sqrt(9)", "error: call depth: the limit is 8 patches in C");
    mathex_destroy(mathex);
    CHECK_INT(cleaned, 1);
}

static fxp pass_many(const struct mathex_call *call)
{
    static const fxp zeros[200];
    fxp result = fxp_nan();
    mathex_call_original(call, zeros, 200, &result);
    return result;
}

TEST(an_original_needs_a_patch_and_room)
{
    static const struct mathex_function table[] = {{"max", 0, 0, .call = pass_many}, {0}};
    calculator_start(table);
    REPLY("max()", "error: unknown function: there is nothing under the patch");
    CHECK(mathex_patch_table(mathex, table, NULL, NULL, &diagnostic));
    CHECK(strstr(calculate("max()"), "the stack's limit") != NULL);
}

static void patch_abs(void)
{
    PATCH("abs(x) = 5");
    CHECK_TEXT(patches(), "1 abs active;");
}

TEST(a_job_in_another_function_takes_up_a_patch_at_once)
{
    start();
    calculate("f() = abs(-1)+pause()+abs(-1)");
    CHECK_INT(run_job("f()", patch_abs), 6);
}

static jmp_buf escape;

static void jump_out(void)
{
    longjmp(escape, 1);
}

static fxp guard(const struct mathex_call *call)
{
    return setjmp(escape) ? mathex_fail(call, "trapped") : plus_ten(call);
}

TEST(a_wrapper_may_jump_out_of_a_patch)
{
    static const struct mathex_function table[] = {{"f", 0, 0, .call = guard}, {0}};
    start();
    calculate("f() = 1+g(), g() = 1+pause()");
    CHECK(mathex_patch_table(mathex, table, count_cleanup, &cleaned, &diagnostic));
    while_paused = jump_out;
    REPLY("2*f()", "error: trapped");
    CHECK_TEXT(fault_place(), "2*@f()");
    CHECK(mathex_unpatch(mathex, "f") && cleaned == 1);
}

TEST(closing_releases_an_evaluation_that_died)
{
    start();
    calculate("f() = 1+pause()");
    patch_from_c();
    if (!setjmp(escape))
        run_job("f()", jump_out);
    unpatch_f();
    mathex_close(job);
    CHECK_INT(cleaned, 1);
}
