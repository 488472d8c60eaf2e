// Text from C headers, datasheets and spreadsheets, and the notes on what may be misread.
// Runs on: host virt hifive1
#include "support/replies.h"

#include <string.h>

TEST(the_suffixes_of_c_are_ignored)
{
    calculator_start(NULL);
    REPLY("0x1FUL+0x1u+0b1u+5ll+5LLU+5ul+5lu+5L+5U", "= 63");
    REPLY("1.5f+1.5F+1e1f+2.f+0.5L", "= 15.5");
    REPLY("(1u<<4)+(64u >> 1)", "= 48");
    REPLY("18446744073709551615ULL", "= 18446744073709551615");
}

TEST(an_si_prefix_scales_exactly)
{
    calculator_start(NULL);
    REPLY("1G+2M+3k", "= 1002003000");
    REPLY("4m+5.0u+6n+7p", "= 0.004005006007");
    REPLY("1\u00B5+1\u03BC+1e1u", "= 0.000012");
    REPLY("1.234567890123456789G", "= 1234567890.123456789");
    REPLY("0k+.5k", "= 500");
    FAULT("1+9e999k", "overflow", "1+@9e999k");
}

TEST(a_built_in_answers_to_capitals_until_the_user_takes_them)
{
    calculator_start(NULL);
    REPLY("f(x) = ABS(x)+Max(x, 0), f(-3)", "= 3");
    REPLY("$(ABS, 10), Max(a, b) = 20, f(-3)+abs(-3)", "= 33");
    REPLY("=SQRT(16)", "= 4");
}

TEST(a_habit_from_elsewhere_is_told_what_to_write)
{
    static const char *const cases[][2] = {
        {"1+@10u", "U for unsigned, or \u00B5"},
        {"@10u<3", "ambiguous"},
        {"10@uF", "before 'uF'"},
        {"100@f", "before 'f'"},
        {"4.7@U", "before 'U'"},
        {"0x10@k", "before 'k'"},
        {"5@lL", "before 'lL'"},
        {"200+10@%", "percent"},
        {"(5@%)*2", "percent"},
        {"5@%*2", "percent"},
        {"20@!", "fact(n)"},
        {"7@//2", "idiv"},
        {"5@--", "write -= 1"},
        {"(@uint16_t)x", "u16"},
        {"(@int8_t)(x)", "i8"},
        {"(interest)@2", "such as *"},
        {"=MAX(1,5@;3)", "between arguments"},
        {"=@", "expected a number"},
    };
    calculator_start(NULL);
    check_refusals(cases, sizeof cases / sizeof *cases);
    FAULT("(uint8_t)-1", "casts; u8(x)", "(@uint8_t)-1");
    FAULT("abs(\u201Ca\u201D)", "plain \" quotes", "abs(@\u201Ca\u201D)");
    FAULT("LOG(100)", "log10(x), ln(x)", "@LOG(100)");
    FAULT("(-8)**0.5", "cbrt", "(-8)@**0.5");
    FAULT("pow(-8, 1/3)", "cbrt", "@pow(-8, 1/3)");
}

TEST(xor_of_a_fraction_warns)
{
    calculator_start(NULL);
    FAULT("1.5^2", "warning: ^ is xor", "1.5@^2");
    FAULT("x=4, y=0.5, x^y", "warning: ^ is xor", "x=4, y=0.5, x@^y");
    FAULT("x^=y", "warning: ^ is xor", "x@^=y");
    REPLY("y=2.00, x^y", "= 6");
    CHECK_TEXT(assemble("f", "xor #0 $1 #0"), "ok");
    REPLY("f(2.5)", "= 3");
}

TEST(only_a_close_name_is_suggested)
{
    calculator_start(NULL);
    REPLY("factorial(5)", "error: unknown function 'factorial'; did you mean fact?");
    REPLY("SUM(1)", "error: unknown function 'SUM'; did you mean sum?");
    REPLY("abs(prod(i, 1, 5, i))", "error: unknown function 'prod'");
    REPLY("abs(i)+prod(1)", "error: unknown variable 'i'");
    REPLY("coat(1)", "error: unknown function 'coat'");
    REPLY("i9(1)", "error: unknown function 'i9'");
    REPLY("single(1)", "error: unknown function 'single'");
    REPLY("if(1)", "error: unknown function 'if'; write if (...) { ... }");
}

// Puts N under a note, and W under a warning.
static void mark_place(void *marks, const struct mathex_diagnostic *note)
{
    ((char *)marks)[note->offset] = note->kind == MATHEX_AMBIGUOUS ? 'N' : 'W';
}

TEST(each_doubtful_place_gets_a_note_and_no_other_does)
{
    // clang-format off
    static const char *const cases[][2] = {
        {"2^x + 10^x + x^3 + x^-2 + 3^x + x^y + ^3 + 2^0x1 + 0b1^2 + x^inf",
         " N      N     N     N"},
        {"1.5^2, f(x) = x^0.5 + 1.05^x",
         "   N           W          W"},
        {"10%-5, 10%+5, 10 %-5, 10%5, x%-5",
         "  N      N"},
        {"1<x<3, 1<x+(y<2)<=3, x==y==1, 1<x && x<3, x<y == y<x, x<1 ? y<2 : 3",
         "   N            N        N"},
        {"{x<1\ny<2}, max(x<1, y<2), (x<1)<2, 1<<x<3",
         ""},
        {"0644, 010U, 007, 089, 0.10, 010.5, 0, 0x010, 1.010",
         "N     N"},
        {"++x, --x, x++ + 1, x--y, 5--3, - -x, --1, x - -y",
         "N    N     N"},
        {"{x\n+1\nx\n-(1\n+1);}, {x\n- 1}, {x\n+1}, {x +\n1}, {{x} -1}, {1}+1",
         "   W                  N        N                  N"},
        {"2n, 2k, f(k) = 2k, 2M",
         " N              N"},
    };
    // clang-format on
    calculator_start(NULL);
    REPLY("n = 1", "= 1");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char marks[80] = "";
        size_t length = strlen(cases[i][0]);
        struct mathex_formula *formula = mathex_compile(mathex, cases[i][0], length, &diagnostic);
        CHECK(formula != NULL && diagnostic.kind == MATHEX_NONE);
        mathex_free(mathex, formula);
        mathex_review(mathex, cases[i][0], length, mark_place, memset(marks, ' ', length));
        while (length > 0 && marks[length - 1] == ' ')
            marks[--length] = '\0';
        CHECK_TEXT(marks, cases[i][1]);
    }
}
