// Threads evaluate one formula while the owner redefines and patches what it calls.
// Runs on: host
#include "support/calculator.h"
#include "tests/check.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WORKERS = 3, ROUNDS = 3000 };

static struct mathex_formula *formula;
static atomic_uint wrong, finished;

static struct worker {
    pthread_t thread;
    struct mathex_evaluation *evaluation;
    char memory[MATHEX_EVALUATION_SIZE(CALL_DEPTH) + MATHEX_COPY_SIZE(VARIABLES)];
} workers[WORKERS];

// Every version gives 0 by itself, and a mixture of versions or freed code does not.
static void *work(void *evaluation)
{
    struct mathex_diagnostic error;
    fxp result;
    while (mathex_evaluate(evaluation, formula, NULL, &result)) {
        wrong += !fxp_is_zero(result);
        finished++;
    }
    wrong += !mathex_error(evaluation, &error) || error.kind != MATHEX_INTERRUPTED;
    return NULL;
}

static fxp yield(const struct mathex_call *call)
{
    (void)call;
    sched_yield();
    return fxp_from_int64(0);
}

static void race(const char *definitions, const char *line, void (*change)(unsigned round))
{
    static const struct mathex_function table[] = {{"yield", 0, 0, .call = yield}, {0}};
    calculator_start(table);
    size_t bytes = bytes_in_use();
    calculate(definitions);
    formula = mathex_compile(mathex, line, strlen(line), &diagnostic);
    wrong = finished = 0;
    for (struct worker *w = workers; w < workers + WORKERS; w++) {
        w->evaluation = mathex_open(mathex, w->memory, sizeof w->memory,
                                    &(struct mathex_options){.mode = MATHEX_PRIVATE});
        pthread_create(&w->thread, NULL, work, w->evaluation);
    }
    for (unsigned round = 0; round < ROUNDS || (finished < ROUNDS && !wrong); round++) {
        change(round);
        if (round % 16 == 0)
            sched_yield();
    }
    for (struct worker *w = workers; w < workers + WORKERS; w++) {
        mathex_interrupt(w->evaluation);
        pthread_join(w->thread, NULL);
        mathex_close(w->evaluation);
    }
    CHECK_INT(wrong, 0);
    mathex_free(mathex, formula);
    mathex_clear_all(mathex);
    CHECK_INT(bytes_in_use(), bytes);
}

static void redefine(unsigned round)
{
    char line[100];
    snprintf(line, sizeof line, "f(n) = n ? %u.5+f(n-1)-%u.5 : %s", round, round,
             round % 3 ? "0" : "yield()");
    CHECK_TEXT(calculate(line), "defined f");
}

TEST(redefinition)
{
    race("f(n) = 0", "sum(i, 1, 6, f(i))", redefine);
}

static void patch_by_formula(unsigned round)
{
    char line[100];
    snprintf(line, sizeof line, "f(n) = n==9 ? f(3)-%u : n ? f(n-1) : %u+orig(9)+yield()", round,
             round);
    CHECK_TEXT(patch(line), "ok");
    if (round % 4 == 0)
        sched_yield();
    CHECK(mathex_unpatch(mathex, "f"));
}

TEST(formula_patches)
{
    race("f(n) = n==9 ? f(3)+1 : n ? f(n-1) : -1", "f(9)+f(9)", patch_by_formula);
}

static int live_patches;

// The context is freed by the clean-up hook, so the sanitizer sees any later use.
static fxp wrap(const struct mathex_call *call)
{
    fxp result = fxp_nan();
    mathex_call_original(call, call->arguments, call->count, &result);
    return fxp_mul(result, *(fxp *)call->context);
}

static void clean_up(void *context)
{
    free(context);
    live_patches--;
}

static void patch_from_c(unsigned round)
{
    fxp *factor = malloc(sizeof *factor);
    *factor = fxp_from_int64(round + 2);
    struct mathex_function table[] = {
        {"f", 0, 0, NULL, wrap, factor}, {"g", 0, 0, NULL, wrap, factor}, {0}};
    CHECK(mathex_patch_table(mathex, table, clean_up, factor, &diagnostic));
    live_patches++;
    if (round % 4 == 0)
        sched_yield();
    CHECK(mathex_unpatch(mathex, "g"));
}

TEST(patches_from_c)
{
    race("f() = g()+yield()+g()-2, g() = 1", "f()", patch_from_c);
    CHECK_INT(live_patches, 0);
}
