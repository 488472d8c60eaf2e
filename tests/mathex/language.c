// The language: evaluation order, definitions, loops, newlines, pasted text and syntax errors.
// Runs on: host virt hifive1 cortex-m0
#include "support/replies.h"

#include <string.h>

TEST(operands_are_read_when_their_turn_comes)
{
    calculator_start(NULL);
    REPLY("a=1, a+(a=5)", "= 6");
    REPLY("a=1, (a=5)+a", "= 10");
    REPLY("a=1, a+=(a=5)", "= 6");
    REPLY("a=1, max(a, a=0)", "= 1");
    REPLY("f(n) = n-(n=2)*n, f(10)", "= 6");
    REPLY("a=12, a/=8, a*=3, a-=0.5", "= 4");
    REPLY("0 ? a=1 : b=2, b", "= 2");
}

TEST(comparisons_hold_in_every_form)
{
    calculator_start(NULL);
    REPLY("n=nan, (n<1)+(n<=1)+(n>1)+(n>=1)+(n==n)", "= 0");
    REPLY("(n<1 ? 1 : 0)+(1>=n ? 2 : 0)+(n!=n ? 4 : 0)+(n ? 8 : 0)+!n*16", "= 20");
    REPLY("x=-1.5, (x<-1.25 ? 1 : 0)+(2>x*x ? 2 : 0)+(3>=x*x ? 4 : 0)+(x<inf ? 8 : 0)", "= 13");
    REPLY("(n || 5)+(-inf || 5)", "= -inf");
    REPLY("n || 5", "= 5");
    REPLY("x=inf, (x && 2)+(x==x ? 4 : 0)", "= 6");
    REPLY("x=0xFFFFFFFFFFFFFFFF, x>1 ? x-1 : 0", "= 18446744073709551614");
}

// The VM subtracts by turning the operand's sign over, and pads operands to compare or add them.
TEST(operators_take_any_operand)
{
    calculator_start(NULL);
    REPLY("z=0, z-z", "= 0");
    REPLY("x=-1.5, x-z", "= -1.5");
    REPLY("z-x", "= 1.5");
    REPLY("n=nan, x-n", "= nan");
    REPLY("i=inf, x-i", "= -inf");
    REPLY("-i-i", "= -inf");
    REPLY("t=1e-19, x=1.5, x-(t-t)", "= 1.5");
    REPLY("x<t ? 0 : x+x", "= 3");
    FAULT("x-u", "unknown variable 'u'", "x-@u");
    FAULT("x/u", "unknown variable 'u'", "x/@u");
    static fxp bound;
    bound = fxp_from_int64(-4);
    CHECK(mathex_bind(mathex, "b", &bound));
    REPLY("((x-b)*b+b)/b", "= 6.5");
}

TEST(locals_belong_to_the_call)
{
    calculator_start(NULL);
    REPLY("t=1, k=10, f(n) = (t=n, n>0 && f(n-1), t*k), f(3)+t", "= 31");
    FAULT("g(n) = (n && (y=1), y), g(0)", "local 'y' is read before", "g(n) = (n && (y=1), @y)");
    REPLY("g(5)", "= 1");
    FAULT("h() = t+(t=2), h()", "local 't'", "h() = @t+(t=2)");
    FAULT("h() = t+=2, h()", "local 't'", "h() = @t+=2");
    FAULT("h(n) = n ? (t=1, h(0)) : t, h(1)", "local 't'", "h(n) = n ? (t=1, h(0)) : @t");
    FAULT("h(n) = (while(n, t=n=0), t), h(0)", "local 't'", "h(n) = (while(n, t=n=0), @t)");
}

TEST(a_definition_takes_effect_when_reached)
{
    calculator_start(NULL);
    REPLY("f() = 1, a=f(), f() = 2, a*10+f()", "= 12");
    REPLY("g(x) = f()+x", "defined g");
    REPLY("f() = 5, g(1)", "= 6");
    REPLY("a=7, nosuch, f() = 9", "error: unknown variable 'nosuch'");
    REPLY("a+f()", "= 12");
    REPLY("$(bump, a+=$1, $1=0, $1+$3), bump(2)+a", "= 9");
    REPLY("$(m, m2($2, $1)), $(m2, $1-$2), m(1, 5, 6)", "= 4");
}

TEST(tail_calls_take_no_stack)
{
    calculator_start(NULL);
    REPLY("f(n, a) = n==0 ? a : f(n-1, a+n), f(5000, 0)", "= 12502500");
    REPLY("even(n) = n==0 || odd(n-1), odd(n) = n && even(n-1), even(1001)", "= 0");
    REPLY("g(a, b) = a>0 ? g(b, a-1) : max(a, b, 3), g(50, 60)", "= 10");
    FAULT("g(n) = g(), g(1)", "g takes 1 argument, not 0", "g(n) = @g()");
}

TEST(sum_counts_by_ones)
{
    calculator_start(NULL);
    REPLY("i=3, sum(i, 1, i, i*i)+i", "= 17");
    REPLY("sum(i, 1, 4, sum(j, 1, i, i*j))", "= 65");
    REPLY("sum(i, 2, 1, 1/0)", "= 0");
    REPLY("sum(i, 0.5, 2.75, i)", "= 4.5");
    REPLY("sum(i, 1, 3, i=10)", "= 30");
    REPLY("sum(i, 1, (1/3+1/3+1/3)*3, i)", "~ 6");
    REPLY("f(n) = n==0 ? 1 : sum(k, 1, n, f(k-1)), f(6)", "= 32");
    REPLY("sum(i, 1, inf, i)", "warning: domain: sum has no value there; = nan");
    REPLY("sum(i, 1e30, 2e30, 1)", "warning: domain: sum has no value there; = nan");
    REPLY("sum(i, 1e30, 1e30, 1)", "= 1");
    REPLY("sum(i, 1e-30, 2, 1)", "warning: domain: sum has no value there; = nan");
    REPLY("sum(i, 1e-30, 2.5, 1)", "~ 3");
    REPLY("sum(i, approx(1), 3, 1)", "~ 3");
    FAULT("1+sum(i, 1, 3, 9e999)", "overflow", "1+@sum(i, 1, 3, 9e999)");
    REPLY("while(0, 5)+(n=3, while(n, n-=1)+7)", "= 7");
}

TEST(solve_finds_roots_and_nothing_else)
{
    calculator_start(NULL);
    REPLY("solve(x, 0, 2, x*x-2)", "~ 1.414213562373095049");
    REPLY("solve(x, 4, 3, sin(x))", "~ 3.141592653589793238");
    REPLY("solve(x, 0, 10, x*x-4)", "= 2");
    REPLY("solve(x, 1, 5, x-1)+solve(x, 1, 5, x-5)", "= 6");
    REPLY("solve(x, -1, 2, x*x*x)", "= 0");
    REPLY("solve(x, -9e999, 9e999, x-1/3)", "~ 0.3333333333333333333");
    REPLY("round(solve(a, 0, 99, solve(x, 0, 99, x*x-a)-3), 12)", "~ 9");
    REPLY("solve(x, 0, 100, (x-1)*exp(-x*x))", "~ 1");
    REPLY("solve(x, -100, 2, (x-1)*exp(-x*x))", "~ 1");
    REPLY("solve(x, 1, 5, approx(x)-1)+solve(x, 1, 5, approx(x)-5)", "~ 6");
    REPLY("solve(x, 1, 1.000000000000000002, approx(x)-1)", "~ 1");
    REPLY("solve(x, 0, 5, cbrt(x-1/3))", "~ 0.3333333333333333333");
    REPLY("round(solve(x, 0, 1000, exp(x)-5), 12)", "~ 1.609437912434");
    REPLY("round(solve(x, 0, 1, exp(x)-1.000001), 15)", "~ 0.0000009999995");
    static const char *const rootless[] = {
        "solve(x, 0, 100, exp(-x*x))",
        "solve(x, 99, 100, exp(-x*x))",
        "solve(x, 0, 300, exp(-x*x)-exp(-(x-290)**2))",
        "solve(x, 1, 100, exp(x)/(x*x-2))",
        "solve(x, 0.1, 3, ln(x)*1e-3+1/(x*x-2))",
        "solve(x, 0, 1e6, floor(x)-2.5)",
        "solve(x, 0, 1e6, x*0.8+(x>=5e4)*50-40025)",
        "solve(x, -1, 2, x<0 ? -1 : 1)",
        "solve(x, 0, 2, x*x+1)",
        "solve(x, 1, 2, tan(x))",
        "solve(x, 0, 10, floor(x)-2.5)",
        "solve(x, 0, inf, x-1)",
        "solve(x, 0, 1, nan)",
    };
    for (size_t i = 0; i < sizeof rootless / sizeof *rootless; i++)
        REPLY(rootless[i],
              "warning: domain: solve needs a sign change through zero between its bounds; = nan");
}

TEST(a_newline_ends_what_is_complete)
{
    calculator_start(NULL);
    REPLY("\n\na=2 # two\r\nb=a+\n3\n-b\n", "= -5");
    REPLY("(1\n+2)*max(3,\n4\n)", "= 12");
    REPLY("a ?\n5\n: 6", "= 5");
    REPLY("f(x) = x*a\na=10\nf(3)", "= 30");
    REPLY("$(g,\n  y=$1\n  (y+1)*2\n)\ng(4)", "= 10");
    REPLY("max(1\n2)", "= 2");
    REPLY(" # nothing\n", "");
}

TEST(pasted_text_gives_the_same_result_or_a_message)
{
    calculator_start(NULL);
    REPLY("\uFEFF6\u00A0×\u20097÷2\u3000−1", "= 20");
    REPLY("a=8, a×=2, a−=1, a+1e−1+2E−2*1", "= 15.12");
    REPLY("π=3, pi", "= 3");
    REPLY("m²=4, می\u200Cشود=2, 😀=3, m²*می\u200Cشود*😀", "= 24");
    REPLY("1 # \xFF", "= 1");
    FAULT("a\u200B=5", "U+200B", "a@\u200B=5");
    FAULT("a\u200D=5", "U+200D", "a@\u200D=5");
    FAULT("a–1", "U+2013", "a@–1");
    FAULT("１=5", "U+FF11", "@１=5");
    FAULT("2²", "U+00B2", "2@²");
    FAULT("a＋1", "U+FF0B", "a@＋1");
    FAULT("a\U000E0041", "U+E0041", "a@\U000E0041");
    FAULT("a²", "unknown variable", "@a²");
    FAULT("1\u202F000", "expected an operator", "1\u202F@000");
    FAULT("1e−", "exponent", "1e−@");
    CHECK(strstr(calculate("1e−0000000000000000000000000000000000000000000000000000000000000001"),
                 "exponent") != NULL);
    FAULT("1\x1B", "U+001B", "1@\x1B");
    static const char *const malformed[] = {
        "a\x80",
        "a\xC3",
        "a\xC3(",
        "a\xC0\xAB",
        "a\xE0\x80\xAB",
        "a\xED\xA0\x80",
        "a\xF4\x90\x80\x80",
    };
    for (size_t i = 0; i < sizeof malformed / sizeof *malformed; i++)
        REPLY(malformed[i], "error: invalid UTF-8");
}

TEST(a_comma_between_digits_warns)
{
    calculator_start(NULL);
    FAULT("x=2,5", "warning: this comma", "x=2@,5");
    FAULT("3*(1,000,000)", "warning: this comma", "3*(1@,000,000)");
    REPLY("1, 5", "= 5");
    REPLY("$(f1,2), f1()+max(1,2)+while(0,1)", "= 4");
}

TEST(a_fault_points_at_its_operator)
{
    calculator_start(NULL);
    FAULT("x=9e999, 1+x*10", "overflow", "x=9e999, 1+x@*10");
    FAULT("2*(9e999+9e999)", "overflow", "2*(9e999@+9e999)");
    FAULT("-x-(x+0)", "overflow", "-x@-(x+0)");
    FAULT("x+=x", "overflow", "x@+=x");
    FAULT("1+~x", "overflow: bit", "1+@~x");
    FAULT("1+1e1000", "overflow", "1+@1e1000");
    FAULT("2**3**x", "overflow", "2**3@**x");
    FAULT("1, f(n) = 2/n, f(0)+0/0", "division by zero; = nan", "f(n) = 2@/n");
    FAULT("1+sqrt(-1)", "domain: sqrt", "1+@sqrt(-1)");
    FAULT("inf-inf", "domain: this operation", "inf@-inf");
    FAULT("x*( # a\n+nosuch)", "variable 'nosuch'", "x*( # a\n+@nosuch)");
    FAULT("g(n) = n+(n, zz), g(1)", "variable 'zz'", "g(n) = n+(n, @zz)");
    FAULT("x<zz ? 1 : 2", "variable 'zz'", "x<@zz ? 1 : 2");
    FAULT("zz, 1", "variable 'zz'", "@zz, 1");
    REPLY("0 ? 1/0+(1<<64) : 1 || ~1e30", "= 1");
    REPLY("1/0, 1<<-1", "warning: division by zero; error: negative shift count");
}

TEST(counts_of_arguments_are_worded)
{
    calculator_start(NULL);
    REPLY("sqrt()", "error: sqrt takes 1 argument, not 0");
    REPLY("hypot(100)", "error: hypot takes 2 arguments, not 1");
    REPLY("round(1, 2, 3)", "error: round takes 1 to 2 arguments, not 3");
    REPLY("min()", "error: min takes 1 or more arguments, not 0");
}

TEST(unknown_names_get_the_nearest)
{
    calculator_start(NULL);
    REPLY("rate=1, gross(x) = x, rtae", "error: unknown variable 'rtae'; did you mean rate?");
    REPLY("PI", "error: unknown variable 'PI'; did you mean pi?");
    REPLY("sqr(2)", "error: unknown function 'sqr'; did you mean sqrt?");
    REPLY("gros(2)", "error: unknown function 'gros'; did you mean gross?");
    REPLY("whlie(0, 0)", "error: unknown function 'whlie'; did you mean while?");
    REPLY("rate(2)", "error: unknown function 'rate'; did you mean rate*(...)?");
    REPLY("sqrt", "error: unknown variable 'sqrt'; did you mean sqrt(...)?");
    REPLY("q", "error: unknown variable 'q'");
    REPLY("a價價價價價價價價價價價價", "error: unknown variable 'a價價價價價價價價價...'");
}

TEST(a_syntax_error_says_what_was_expected_and_changes_nothing)
{
    static const char *const cases[][2] = {
        {"a=1, 2*(3+@", "expected a number"},
        {"(1@", "expected ')'"},
        {"1@)", "unexpected ')'"},
        {"1 ? 2@, 3", "expected ':'"},
        {"(1 @: 2)", "expected ')'"},
        {"2@pi", "operator before 'pi'"},
        {"2*a@=3", "needs brackets"},
        {"(f(x) @= 1)", "only a variable"},
        {"f(x, @x) = 1", "two parameters"},
        {"f(x,@) = 1", "name of a parameter"},
        {"g(x) = k, @sum(x) = 1", "built-in syntax"},
        {"$(@abs, 1)", "built-in"},
        {"@$1", "inside $(name"},
        {"$(f, @$0)", "$1 to $9"},
        {"$(f, @$10)", "$1 to $9"},
        {"1+@$(f, 1)", "outside any expression"},
        {"$(f @1)", "expected ',' or ')'"},
        {"$(f, 1)@+2", "unexpected '+'"},
        {"while(1@)", "while(condition"},
        {"while(1, 2@, 3)", "while(condition"},
        {"sum(@1, 2, 3, 4)", "sum(name"},
        {"solve(x, 1, 2@)", "solve(name"},
        {"0b1@2", "too large for the base"},
        {"1@_", "between digits"},
        {"$(@1)", "$(name, body)"},
        {"1e+@x", "exponent"},
        {"1 @` 2", "unexpected '`'"},
    };
    calculator_start(NULL);
    check_refusals(cases, sizeof cases / sizeof *cases);
}
