// What an embedder sees of error bounds: the calls, and the numbers that pass to and from C.
// Runs on: host host-narrow virt hifive1 cortex-m0
// Slow on: virt
#include "support/replies.h"

static const char *text_of(fxp x)
{
    static char text[FXP_TEXT_SIZE];
    fxp_format(text, sizeof text, x);
    return text;
}

// A third, with every byte that C need not copy set.
static void write_untidy_third(fxp *place)
{
    fxp third = fxp_div(fxp_from_int64(1), fxp_from_int64(3));
    memset(place, 0xFF, sizeof *place);
    place->coefficient = third.coefficient;
    place->tag = third.tag;
}

static fxp seen;

static fxp silent(const struct mathex_call *call)
{
    seen = call->arguments[0];
    return fxp_round(seen, 3, FXP_HALF_EVEN);
}

static fxp twice(const struct mathex_call *call)
{
    fxp x = call->arguments[call->count - 1], bound = mathex_argument_bound(call, call->count - 1);
    return mathex_within(call, fxp_add(x, x), fxp_add(bound, bound));
}

static fxp pass_on(const struct mathex_call *call)
{
    fxp result;
    if (!mathex_call_original(call, call->arguments, call->count, &result))
        return fxp_nan();
    seen = result;
    return mathex_within(call, result, mathex_bound(call->evaluation));
}

static fxp pass_a_copy(const struct mathex_call *call)
{
    fxp copy = call->arguments[0], result;
    if (!mathex_call_original(call, &copy, 1, &result))
        return fxp_nan();
    return mathex_within(call, result, mathex_bound(call->evaluation));
}

static void add(const char *name, fxp (*call)(const struct mathex_call *call))
{
    CHECK(mathex_register(mathex, &(struct mathex_function){name, 1, 9, .call = call}, NULL));
}

static void cover(const char *name, fxp (*call)(const struct mathex_call *call))
{
    const struct mathex_function table[] = {{name, 1, 1, .call = call}, {0}};
    CHECK(mathex_patch_table(mathex, table, NULL, NULL, &diagnostic));
}

TEST(without_the_table_marks_follow_the_rules_of_fxp)
{
    calculator_start(NULL);
    add("twice", twice);
    REPLY("(1/3+1/3+1/3) == 1", "= 0");
    REPLY("round(fact(25)%7)", "~ 3"); // the truth is 0
    REPLY("2**64-1", "~ 18446744073709551620");
    REPLY("twice(approx(2, 1))", "~ 4");
    REPLY("twice(2)", "= 4");
    FAULT("bound(1)", "unknown function", "@bound(1)");
}

TEST(a_result_has_a_bound_certain_digits_and_a_note)
{
    calculator_start(mathex_bounds);
    struct mathex_evaluation *evaluation = calculator_open();
    CHECK_TEXT(calculate_on(evaluation, "approx(4712.3, 20)"), "~ 4712.3");
    CHECK_TEXT(text_of(mathex_bound(evaluation)), "20");
    CHECK_INT(mathex_certain_digits(evaluation, 16), 2);
    // 4712.3 is within 1 of the truth, but 4712 need not be.
    calculate_on(evaluation, "approx(4712.3, 0.8)");
    CHECK_INT(mathex_certain_digits(evaluation, 5), 4);
    CHECK_INT(mathex_certain_digits(evaluation, 4), 3);

    const char text[] = "(1/3+1/3+1/3) < 1 ? 5 : 6";
    struct mathex_formula *formula = mathex_compile(mathex, text, strlen(text), &diagnostic);
    fxp result;
    CHECK(mathex_evaluate(evaluation, formula, NULL, &result) && fxp_is_marked(result));
    CHECK(!mathex_warning(evaluation, &diagnostic) && mathex_note(evaluation, &diagnostic));
    CHECK(diagnostic.kind == MATHEX_TOO_CLOSE && diagnostic.offset == 14);
    CHECK_TEXT(text_of(mathex_bound(evaluation)), "inf");

    CHECK_TEXT(calculate_on(evaluation, "0.1+0.2"), "= 0.3");
    CHECK(fxp_is_zero(mathex_bound(evaluation)) && !mathex_note(evaluation, &diagnostic));
    CHECK_INT(mathex_certain_digits(evaluation, 1), 19);
    CHECK_TEXT(calculate_on(evaluation, "((1/3+1/3+1/3) == 1) + 1/inf/0"),
               "warning: division by zero; = nan");
    CHECK(mathex_note(evaluation, &diagnostic) && diagnostic.length == 0);
    mathex_close(evaluation);
}

TEST(a_c_function_gets_plain_numbers_and_is_trusted_only_with_a_bound)
{
    calculator_start(mathex_bounds);
    add("silent", silent);
    add("twice", twice);
    REPLY("silent(2.5)", "= 2.5");
    REPLY("silent(approx(2.5, 1))", "~ 2.5");
    CHECK(fxp_is_marked(seen));
    CHECK_TEXT(text_of(seen), "2.5");
    REPLY("bound(silent(1/3))", "= inf");
    REPLY("twice(4)", "= 8");
    REPLY("bound(twice(1/3, 1, 2, 3, approx(4, 0.25)))", "= 0.5");
    REPLY("round(twice(approx(4, 0.1)))", "= 8");
    CHECK(mathex_register(mathex, &(struct mathex_function){"root", .unary = fxp_sqrt}, NULL));
    REPLY("root(4) + (bound(root(2)) == inf)", "= 3");
}

TEST(bounds_go_through_patches)
{
    calculator_start(mathex_bounds);
    REPLY("f(x) = x", "defined f");
    CHECK_TEXT(patch("f(x) = -orig(x)"), "ok");
    cover("f", pass_on);
    cover("abs", pass_on);
    REPLY("bound(f(approx(7, 0.5)))", "= 0.5");
    CHECK_TEXT(text_of(seen), "-7");
    REPLY("bound(abs(approx(-7, 0.25)))", "= 0.25");
    REPLY("f(1/3), abs(-2) + f(1)", "= 1");
    cover("f", pass_a_copy);
    REPLY("bound(f(approx(7, 0.5)))", "= inf");
}

TEST(a_number_from_c_is_correctly_rounded_whatever_its_padding)
{
    static fxp own;
    fxp third, result;
    calculator_start(mathex_bounds);
    write_untidy_third(&third);
    write_untidy_third(&own);
    write_untidy_third(mathex_variable(mathex, "handle"));
    CHECK(mathex_set(mathex, "set", third) && mathex_bind(mathex, "own", &own));
    REPLY("bound(set) + bound(own) + bound(handle)", "= 1.5e-19");
    REPLY("round(1+set+own+handle, 9)", "= 2");
    struct mathex_formula *formula = mathex_compile_with(mathex, "x", "bound(x)", 8, &diagnostic);
    struct mathex_evaluation *evaluation = calculator_open();
    CHECK(mathex_evaluate(evaluation, formula, &third, &result));
    CHECK_TEXT(text_of(result), "5e-20");
    mathex_close(evaluation);
}

TEST(a_variable_that_c_reads_stays_plain_and_is_not_trusted_with_a_wide_bound)
{
    static fxp own;
    calculator_start(mathex_bounds);
    fxp *handle = mathex_variable(mathex, "handle"), value, bound;
    CHECK(mathex_bind(mathex, "own", &own));
    REPLY("handle = 2/3, round(handle, 2)", "= 0.67");
    REPLY("bound(own = handle = approx(2.25, 1))", "= 1");
    CHECK_TEXT(text_of(*handle), "2.25");
    CHECK_TEXT(text_of(own), "2.25");
    REPLY("round(handle)", "~ 2");
    REPLY("round(1*own+1)", "~ 3");
    REPLY("n = 1, round(n-handle)", "~ -1");
    REPLY("{global own; round(own)}", "~ 2");
    REPLY("round(pi)", "= 3");
    CHECK(mathex_get_within(mathex, "own", &value, &bound) && !fxp_is_finite(bound));
}

TEST(a_variable_keeps_its_bound_in_a_copy_and_as_text)
{
    static char
        memory[MATHEX_EVALUATION_SIZE(0) + MATHEX_COPY_SIZE(VARIABLES) + MATHEX_BOUNDS_SIZE];
    char text[MATHEX_TEXT_SIZE];
    fxp value, bound;
    calculator_start(mathex_bounds);
    CHECK(mathex_set_within(mathex, "g", fxp_from_scaled(981, 2), fxp_from_scaled(5, 3)));
    struct mathex_evaluation *job = mathex_open_with_depth(
        mathex, memory, sizeof memory, &(struct mathex_options){.mode = MATHEX_PRIVATE}, 0);
    CHECK_TEXT(calculate_on(job, "bound(g)"), "= 0.005");
    mathex_close(job);

    static const char *const texts[] = {"2.5",
                                        "approx(2.5)",
                                        "approx(2.5, 0)",
                                        "approx(0)",
                                        "nan",
                                        "approx(nan, inf)",
                                        "approx(-1.234567890123456789e-900, 1.23456789e-908)"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        snprintf(text, sizeof text, "g = %s", texts[i]);
        calculate(text);
        CHECK(mathex_get_within(mathex, "g", &value, &bound));
        mathex_format_within(text, value, bound);
        CHECK_TEXT(text, texts[i]);
    }
    CHECK(!mathex_get_within(mathex, "none", &value, &bound));
}

TEST(a_doubtful_branch_marks_what_it_may_have_skipped)
{
    calculator_start(mathex_bounds);
    REPLY("a = b = c = 1, $(bump, c += 1)", "defined bump");
    REPLY("a = 2, (1/3+1/3+1/3) == 1 && (b = 5)", "~ 0");
    REPLY("a + c", "= 3");
    REPLY("b", "~ 1");
    REPLY("same(x) = x == 1 ? 5 : 6, outer(n) = n ? outer(n-1) : bump()", "defined outer");
    REPLY("same((1/3+1/3+1/3))", "~ 6");
    REPLY("c", "= 1");
    REPLY("same((1/3+1/3+1/3)) == 5 && outer(2)", "~ 0");
    REPLY("c", "~ 1");
    FAULT("(1/3+1/3+1/3) < 1 ? (a = 7) + none : 0", "unknown variable",
          "(1/3+1/3+1/3) < 1 ? (a = 7) + @none : 0");
    REPLY("a", "~ 7");
}

TEST(an_overflow_that_is_put_off_is_reported_where_it_was)
{
    calculator_start(mathex_bounds);
    FAULT("1 + (1<<64)", "overflow: bit", "1 + (1@<<64)");
    FAULT("x = 9**9999", "1e1000", "x = 9@**9999");
    FAULT("x", "unknown variable", "@x");
    FAULT("sqrt(~0xFFFFFFFFFFFFFFFF)", "overflow: bit", "sqrt(@~0xFFFFFFFFFFFFFFFF)");
    FAULT("pow(9, 9999) ? 1 : 2", "1e1000", "@pow(9, 9999) ? 1 : 2");
    REPLY("pow(9, 9999) % 10", "= 9");
    // A third number takes the first one's locker, and the bound tells.
    REPLY("2**65 - (2**66 - 2**65)", "~ 0");
    REPLY("x = 2**64, x - 1", "~ 18446744073709551620");
}

TEST(a_long_loop_never_gives_one_wide_number_the_digits_of_another)
{
    calculator_start(mathex_bounds);
    REPLY("t = 2**63, f(n) = {y = t*4+1; for (i = 0; i < n; i += 1) {z = t*4+2}; y%16}",
          "defined f");
    for (int n = 16382; n < 16386; n++) {
        char line[16];
        snprintf(line, sizeof line, "f(%d)", 2 * n + n % 2);
        const char *reply = calculate(line);
        CHECK(strcmp(reply, "= 1") == 0 || strstr(reply, "no digit is certain") != NULL);
    }
    // Two numbers are waiting, whichever step the tickets run out at.
    REPLY("sum(i, 1, 22000, (t*4 + t*8) % 10) - 22000*6", "= 0");
    REPLY("9**9999*0", "error: overflow: the result is 1e1000 or more");
}

TEST(assembly_has_bounds)
{
    calculator_start(mathex_bounds);
    CHECK_TEXT(assemble("f", "div #0 $2 #1\nlsr #1 $1 #0"), "ok");
    REPLY("f(100/3)", "= 8");
    REPLY("f(approx(32, 0.1))", "warning: no digit is certain: the units digit is lost; ~ 8");
}

TEST(solve_takes_an_equation_a_pole_at_a_bound_and_no_step)
{
    for (int bounds = 0; bounds < 2; bounds++) {
        calculator_start(bounds ? mathex_bounds : NULL);
        REPLY("solve(x, 0, 3, 2 == x*x)", "~ 1.414213562373095049");
        REPLY("solve(x, 0, 9, (x+1 == 2*x-3))", "= 4");
        REPLY("solve(x, 0, 9, (x == 0) + x - 4)", "= 4");
        REPLY("round(solve(x, 0, 10, ln(x)-1), 12)",
              bounds ? "= 2.718281828459" : "~ 2.718281828459");
        REPLY("solve(x, 4, 0, 1/x-0.5)", "= 2");
        REPLY("min(1/0, solve(x, 0, 4, 1/x-0.5))", "warning: division by zero; = 2");
        REPLY("solve(x, 0, 4, x-2+1/(1/0))", "warning: division by zero; = 2");
        FAULT("solve(x, -1, 4, sqrt(x)-1)", "sqrt has no value", "solve(x, -1, 4, @sqrt(x)-1)");
        FAULT("solve(x, 0, 1e16, ceil(x)-5e15-0.5)", "sign change",
              "@solve(x, 0, 1e16, ceil(x)-5e15-0.5)");
    }
    CHECK(strstr(calculate("solve(x, 0, 1e13, ceil(x)-5e12-1/3)"), "sign change") != NULL);
}

// Each changes sign at 1 without passing through 0, and is too steep for its values to show that.
TEST(solve_is_not_certain_of_a_jump_beside_a_steep_curve)
{
    static const char *const lines[] = {
        "bound(solve(x, 0, 2, (x-1)*1e18 + (x<1 ? -1 : 1)))",
        "bound(solve(x, 0, 2, (x-1)*1e18 + 2*(x>=1) - 1))",
        "bound(solve(x, 0, 1.9, (x-1)*1e18 + 2*floor(x) - 1))",
        "bound(solve(x, 0, 1.9, (x-1)*1e18 + 2*idiv(x, 1) - 1))",
        "bound(solve(x, 0, 1.9, (x-1)*1e18 + 2*(x&1) - 1))",
        "bound(solve(x, 0.5, 1.9, (x-1)*1e18 - 2*(x%1) + 1))",
        "bound(solve(x, 0, 2, (x-1)*1e18 + atan2(x-1, -1)))",
    };
    calculator_start(mathex_bounds);
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++)
        REPLY(lines[i], "= inf");
    // A kink at the root does no harm, and nor does a jump elsewhere.
    REPLY("round(solve(x, 0, 2, max(x*x-2, 2*(x*x-2))), 12)", "= 1.414213562373");
    REPLY("round(solve(x, 0, 2, floor(x) + x*x - 3), 12)", "= 1.414213562373");
}
