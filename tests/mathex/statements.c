// Blocks, if, while, for, the words inside them, and the names that they leave to the user.
// Runs on: host host-narrow virt hifive1 cortex-m0
#include "support/replies.h"

// For a second evaluation. The tests share it, since the HiFive1 has no room for one each.
static char memory[MATHEX_EVALUATION_SIZE(CALL_DEPTH) + MATHEX_COPY_SIZE(VARIABLES)];

TEST(a_block_yields_its_last_statement)
{
    calculator_start(NULL);
    REPLY("{}", "= 0");
    REPLY("{a = 2; b = 3, a*b}", "= 6");
    REPLY("{;\n a\n -b;;\n}", "= -3");
    REPLY("{a +\n b}", "= 5");
    REPLY("max(1\n+1, {a\n+1})", "= 2");
    REPLY("a + {a = 10; 1} * {b}", "= 5");
    REPLY("a = 1;\nb = 2;", "= 2");
    REPLY("1;2", "= 2");
    REPLY("f(x) = x; f(4);", "= 4");
}

TEST(if_yields_the_branch_that_it_takes)
{
    calculator_start(NULL);
    REPLY("g(x) = if (x < 0) {1} else if (x == 0) {2} else if (x < 9) {3}", "defined g");
    REPLY("g(-1)*1000 + g(0)*100 + g(5)*10 + g(9)", "= 1230");
    REPLY("if (nan) {1} else {2}", "= 2");
    REPLY("{if (0)\n{\n1\n}\nelse\n{\n2\n}\n}", "= 2");
    REPLY("x = 1; x + if (x = 0, x) {5} else {7}", "= 8");
    REPLY("{if (1) {x = 4} x += 1}", "= 5");
}

TEST(loops_work_as_in_c)
{
    calculator_start(NULL);
    REPLY("n = 1; while (n < 100) {n *= 3}", "= 0");
    REPLY("n", "= 243");
    REPLY("for (i = 0, j = 9; i < j; i += 1, j -= 2) {} i*10 + j", "= 33");
    REPLY("for (;;) {if (i > 6) {break}; i += 2}; i", "= 7");
    REPLY("t = 0; for (i = 0; i < 9; i += 1) {if (i == 2) {continue}\n if (i == 4) {continue}\n"
          "for (j = 0; ; j += 1) {if (j == i) {break}; if (j == 3) {break}; t += 1}}; t",
          "= 16");
    REPLY("n = 0; while ((n += 1) < 5) {continue; n = 99}; n", "= 5");
    REPLY("fresh = for (; 0;) {}", "= 0");
    REPLY("n + while (n) {n -= 1}", "= 5");
    REPLY("{while(n < 3, n += 1)\n{n*2}}", "= 6");
}

TEST(return_leaves_the_function_or_the_formula)
{
    calculator_start(NULL);
    REPLY("f(n) = {for (i = 2; i < n; i += 1) {if (n%i == 0) {return i}}; return -n}", "defined f");
    REPLY("f(91)*100 + f(7)", "= 693");
    REPLY("g() = {return\n5}, g()", "= 0");
    REPLY("{return (2)*3; 4}; 5", "= 6");
    REPLY("h(n) = {if (n == 0) {return 7}; return h(n-1)}, h(5000)", "= 7");
    REPLY("h(n) = if (n == 0) {7} else if (n%2) {h(n-1)} else {h(n-2)}, h(5001)", "= 7");
    FAULT("g(n) = {if (n) {t = 1}; t}, g(0)", "local 't'", "g(n) = {if (n) {t = 1}; @t}");
}

TEST(a_loop_spends_the_step_budget)
{
    calculator_start(NULL);
    struct mathex_evaluation *evaluation =
        mathex_open(mathex, memory, sizeof memory, &(struct mathex_options){.steps = 10});
    CHECK_TEXT(calculate_on(evaluation, "for (i = 0; i < 10; i += 1) {continue}; i"), "= 10");
    CHECK_TEXT(calculate_on(evaluation, "for (;;) {continue}"),
               "error: too many steps: the limit is 10");
    CHECK_TEXT(calculate_on(evaluation, "while (1) {}"), "error: too many steps: the limit is 10");
    mathex_close(evaluation);
}

TEST(global_names_the_arenas_own_variable)
{
    calculator_start(NULL);
    REPLY("n = 1, t = 0, f() = {global n, made; t = 5; n += t; made = n}, f(); n+t+made", "= 12");
    REPLY("g() = {if (n) {global t}; t = 3}, g(); t", "= 3");
    REPLY("{global t}; h() = (t = 9, t); h(); t", "= 3");
    FAULT("{global none; none}", "unknown variable", "{global none; @none}");
    static fxp bound;
    CHECK(mathex_bind(mathex, "b", &bound));
    REPLY("{global b; b += 4}", "= 4");
    CHECK(fxp_compare(bound, fxp_from_int64(4)) == FXP_EQUAL);
}

TEST(a_private_copy_stays_private_without_a_lock)
{
    calculator_start(NULL);
    REPLY("n = 1", "= 1");
    struct mathex_evaluation *evaluation = mathex_open(
        mathex, memory, sizeof memory, &(struct mathex_options){.mode = MATHEX_PRIVATE});
    CHECK_TEXT(calculate_on(evaluation, "{global n; n = 2}"), "error: global cannot be used here");
    mathex_close(evaluation);
    REPLY("n", "= 1");
}

TEST(every_operator_on_numbers_has_its_assignment)
{
    calculator_start(NULL);
    REPLY("r = 47; r %= 10; r **= 2", "= 49");
    REPLY("r &= 0x1F; r |= 6; r ^= 0x3", "= 20");
    REPLY("r <<= 1+2; r >>= 1", "= 80");
}

TEST(the_keywords_are_still_free_as_names)
{
    calculator_start(NULL);
    REPLY("if = 1, for = 2, else = 3, return = 4, break = 5, global = 6, continue = 7", "= 7");
    REPLY("if+for+else+return+break+global+continue", "= 28");
    REPLY("return -1", "= 3");
    REPLY("if(c, a, b) = c ? a : b, for(x) = 2*x, if(0, 1, for(4))", "= 8");
    REPLY("for(1)\nif(1, 2, 3)\n-1", "= -1");
    REPLY("if (if) {for(for)} else {else}", "= 4");
    REPLY("{return *= 2; break += 1; global = 1; return break+return+global}", "= 15");
}

TEST(a_faulty_statement_is_refused_at_its_place)
{
    static const char *const cases[][2] = {
        {"{1@", "expected '}'"},
        {"{1\n@)", "expected '}'"},
        {"{1;@", "expected '}'"},
        {"(1@}", "expected ')'"},
        {"1@}", "unexpected '}'"},
        {"{1 +@}", "expected a number"},
        {"{1 @2}", "operator before '2'"},
        {"if (1) @x = 2", "expected '{'"},
        {"if (@) {}", "expected a number"},
        {"if (1@; 2) {}", "expected ')'"},
        {"if (1) {} else @x", "expected '{'"},
        {"if (1) {}\n@else {}", "on the line of the '}'"},
        {"for (i=0; i<3@) {}", "expected ';'"},
        {"for (;;1@;) {}", "expected ')'"},
        {"for (i=0; i@++; 1) {}", "whole statement"},
        {"for (@int i=0;;) {}", "no types"},
        {"{@break}", "a while or a for"},
        {"while (1) {sum(i, 1, 2, {@continue})}", "a while or a for"},
        {"f(x) = {global @x}", "already local"},
        {"f() = {y = 1; global @y}", "already local"},
        {"{f(x) @= 1}", "outside any expression"},
        {"{{{{{{{{{{{{{{{{@{", "nesting"},
        {"{return 1}; @f() = 2", "cannot be defined here"},
        {"if @x > 2 {}", "expected '('"},
        {"f(x) @{x}", "or = before '{'"},
        {"f() = (@global x, x = 1)", "inside braces"},
        {"{1 && @return 2}", "starts a statement"},
        {"1;@;", "expected a number"},
    };
    calculator_start(NULL);
    check_refusals(cases, sizeof cases / sizeof *cases);
}
