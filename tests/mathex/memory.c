// Limits hold exactly, memory comes back, and running out of it changes nothing.
// Runs on: host hifive1
// Slow on: host
#include "support/calculator.h"
#include "tests/check.h"

#include <stdio.h>
#include <string.h>

#define REPLY(line, reply) CHECK_TEXT(calculate(line), reply)

// `middle` between `count` copies each of what comes before and after it.
static const char *nest(const char *before, const char *middle, const char *after, int count)
{
    static char line[1100];
    size_t used = 0;
    for (int i = 0; i <= 2 * count; i++)
        used += (size_t)snprintf(line + used, sizeof line - used, "%s",
                                 i < count    ? before
                                 : i == count ? middle
                                              : after);
    return line;
}

static const char *numbered(const char *format, unsigned n)
{
    static char line[60];
    snprintf(line, sizeof line, format, n, n);
    return line;
}

TEST(nesting_counts_brackets)
{
    calculator_start(NULL);
    REPLY(nest("1+2*-abs(", "0", ")*0", NESTING / 2), "= 1");
    REPLY(nest("1+(", "0", ")", NESTING), "= 16");
    REPLY(nest("(", "0", ")", NESTING + 1), "error: nesting is too deep: the limit is 16");
    REPLY(nest("abs(", "0", ")", 200), "error: nesting is too deep: the limit is 16");
}

TEST(variables_stop_at_their_limit)
{
    calculator_start(NULL);
    for (unsigned i = 1; i < VARIABLES; i++)
        CHECK(calculate(numbered("v%u=%u", i))[0] == '=');
    REPLY("last=typo", "error: unknown variable 'typo'");
    REPLY("v1=0, a=1, b=2", "error: too many variables: the limit is 16");
    REPLY("last=v1, pi=3, e=2, ans=1, last+v15", "= 16");
    REPLY("f() = more", "error: too many variables: the limit is 16");
    REPLY("lats", "error: unknown variable 'lats'; did you mean last?");
    CHECK(!mathex_set(mathex, "more", fxp_pi()) && mathex_measure(mathex).variables == VARIABLES);
    CHECK(mathex_clear(mathex, "v7"));
    REPLY("more=1", "= 1");
}

TEST(functions_stop_at_their_limit)
{
    calculator_start(NULL);
    for (unsigned i = 1; i < FUNCTIONS; i++)
        CHECK(calculate(numbered("f%u(x) = x+%u", i))[0] == 'd');
    REPLY("a=1, g() = 1, h() = 2", "error: too many functions: the limit is 8");
    REPLY("g() = 1, g() = 2, f1(x) = x, f1(g())+f7(0)", "= 9");
    CHECK_TEXT(assemble("h", ""), "error: too many functions: the limit is 8");
    CHECK(mathex_measure(mathex).functions == FUNCTIONS && mathex_clear(mathex, "f3"));
    REPLY("h() = 2", "defined h");
}

TEST(calls_stop_at_their_limit)
{
    calculator_start(NULL);
    REPLY("f(n, a, b) = n==1 ? 1 : a*b+f(n-1, a, b), f(20, 1, 1)", "= 20");
    REPLY("f(21, 1, 1)", "error: call depth: the limit is 20");
    REPLY("$(m, 1+m()), m()", "error: call depth: the limit is 20");
    CHECK(strstr(calculate("g(n) = max(1, 2, 3, 4, 5, 6, 7, g(n)), g(1)"), "the stack's limit") !=
          NULL);
    REPLY("f(20, 1, 1)", "= 20");
    CHECK(strstr(calculate(nest("solve(x, 0, 1, ", "x", ")", 9)), "the stack's limit") != NULL);
}

// The smallest board's arena is about this large for its pointers.
TEST(long_lines_fit_a_small_arena)
{
    static const char *const parts[][3] = {
        {"a+", "a", "= 80"},      {"1+", "a", "= 80"},     {"a*2.5-", "a", "= -61"},
        {"abs(a)+", "a", "= 23"}, {"a=a+1,", "a", "= 27"}, {"a&&", "a", "= 1"},
    };
    calculator_start_in(832 * sizeof(void *), NULL);
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        calculate("a=1");
        REPLY(nest(parts[i][0], parts[i][1], "", 159 / (int)strlen(parts[i][0])), parts[i][2]);
    }
    for (unsigned i = 1; i < VARIABLES; i++)
        CHECK(calculate(numbered("v%u=%u", i))[0] == '=');
    for (unsigned i = 0; i < FUNCTIONS; i++)
        CHECK(calculate(numbered("f%u(x) = x*v1+%u.5", i))[0] == 'd');
    REPLY("f7(v15)", "= 22.5");
}

TEST(a_full_arena_refuses_all_and_compiles_in_its_largest_hole)
{
    struct mathex_formula *last = NULL;
    calculator_start(NULL);
    const char *padded = nest(" ", "1", "", 600);
    struct mathex_formula *large = mathex_compile(mathex, padded, strlen(padded), &diagnostic);
    for (struct mathex_formula *next; (next = mathex_compile(mathex, "1", 1, &diagnostic));)
        last = next;
    for (unsigned i = 0; mathex_set(mathex, numbered("v%u", i), fxp_pi());)
        i++;
    CHECK(strstr(patch("abs(x) = 1"), "out of memory") != NULL);
    mathex_free(mathex, last);
    mathex_free(mathex, large);
    REPLY("pi-pi+pi-pi+pi-pi+pi-pi+pi-pi+pi-pi+pi-pi+pi-pi", "~ 0");
}

TEST(an_error_in_a_freed_formula_holds_no_memory)
{
    calculator_start(NULL);
    struct mathex_evaluation *evaluation = calculator_open();
    size_t bytes = bytes_in_use();
    // One of these failed definitions lands where the formula before it was.
    for (int padding = 0; padding < 120; padding += 4) {
        CHECK(calculate_on(evaluation, nest(" ", "1<<-1", "", padding))[0] == 'e');
        CHECK(calculate_on(evaluation, "g()=(1)=")[0] == 'e');
        CHECK_INT(bytes_in_use(), bytes);
    }
}

static const char *patch_from_c(const char *unused)
{
    static const struct mathex_function table[] = {
        {"abs", .unary = fxp_neg}, {"new", .unary = fxp_neg}, {0}};
    (void)unused;
    return mathex_patch_table(mathex, table, NULL, NULL, &diagnostic) ? "ok"
                                                                      : "error: out of memory";
}

static const char *register_from_c(const char *name)
{
    struct mathex_function function = {name, .unary = fxp_neg};
    return mathex_register(mathex, &function, NULL) ? "ok" : "error: out of memory";
}

static const char *assemble_f(const char *text)
{
    return assemble("f", text);
}

// Grows the arena a grain at a time, so that each allocation is the one to fail in some round.
static void starve(const char *(*act)(const char *), const char *text, const char *reply)
{
    unsigned refusals = 0;
    for (size_t size = 0; CHECK(size <= ARENA_SIZE); size += 2 * sizeof(void *)) {
        if (!calculator_start_in(size, NULL) || calculate("k=1")[0] != '=' ||
            calculate("f() = k")[0] != 'd')
            continue;
        size_t bytes = bytes_in_use();
        const char *got = act(text);
        if (strcmp(got, reply) == 0)
            break;
        refusals++;
        CHECK(strstr(got, "error: out of memory") == got);
        CHECK_INT(bytes_in_use(), bytes);
        if (calculate("f()")[0] != 'e')
            REPLY("f()", "= 1");
    }
    CHECK(refusals > 0);
}

TEST(running_out_at_any_point_changes_nothing)
{
    starve(calculate,
           "k=2, f(a) = (t=a ? 1.5 : u, sum(i, 1, 2, t*-i)), $(g, w=$1), max(f(k), g(-9))",
           "= -4.5");
    starve(patch, "f() = (t=orig()+2.5, sqrt(t)+other+abs(t))", "ok");
    starve(assemble_f, "a: add #0 $1.5 #1\nprint #1\nb: jz #0 :c\ndiv #1 $2 #0\nc:", "ok");
    starve(patch_from_c, "", "ok");
    starve(register_from_c, nest("long_", "name", "", 80), "ok");
}

TEST(a_million_lines_leave_only_what_is_live)
{
    static const char *const lines[] = {
        "f(x) = x*%u.5+k%u", "n=%u",      "bad%u+(",  "%u",
        "g%u(x) = x x",      "unknown%u", "$(m, %u)", "u%u()",
    };
    unsigned count = sizeof(void *) == 8 ? 1000000 : 2000; // the small board's share
    calculator_start(NULL);
    size_t empty = bytes_in_use(), steady = 0;
    for (unsigned i = 0; i < count; i++) {
        const char *reply = calculate(numbered(lines[i % 8], 1000 + i % 9000));
        if (i == 7)
            steady = bytes_in_use();
        if (!CHECK(diagnostic.kind != MATHEX_LIMIT || reply[0] != 'e'))
            break;
    }
    CHECK_INT(bytes_in_use(), steady);
    mathex_clear_all(mathex);
    CHECK_INT(bytes_in_use(), empty);
}
