// Text in quotes, and printf's formats beside the C library's.
// Runs on: host host-narrow
#include "support/replies.h"

#include <stdlib.h>

static char printed[600];

static void keep(void *unused, const char *text, size_t length)
{
    (void)unused;
    size_t used = strlen(printed);
    snprintf(printed + used, sizeof printed - used, "%.*s", (int)length, text);
}

static fxp print(const struct mathex_call *call)
{
    *printed = '\0';
    for (unsigned i = 0; i < call->count; i++)
        if (!mathex_write_text(call, i, keep, NULL))
            keep(NULL, "#", 1);
    return fxp_from_int64(0);
}

static fxp print_formatted(const struct mathex_call *call)
{
    *printed = '\0';
    const char *error = mathex_write_formatted(call, keep, NULL);
    return error ? mathex_fail(call, error) : fxp_from_int64(0);
}

static void start(void)
{
    calculator_start(mathex_text);
    CHECK(mathex_register(mathex, &(struct mathex_function){"print", 0, 9, .call = print}, NULL));
    CHECK(mathex_register(
        mathex, &(struct mathex_function){"printf", 1, 9, .call = print_formatted}, NULL));
}

#define PRINTS(line, text) (REPLY(line, "= 0"), CHECK_TEXT(printed, text))

TEST(text_stays_as_it_was_written)
{
    start();
    PRINTS("print(\"a # b; {\", 1, \"\", nan, \"\\\"\\\\n\u00B5\")", "a # b; {##\"\\n\u00B5");
    PRINTS("f(x) = {print(x\n\"%s\\n\")}; 1+1; f(1)", "#%s");
    PRINTS("printf(\"%s|%5s|%-3.1s|100%%\\n\", \"%d\", \"\u00B5\\\"\", \"\u00B5V\")",
           "%d|   \u00B5\"|\u00B5  |100%");
    PRINTS("printf(\"%d\", printf(\"%s\", \"inner\"))", "0");
}

TEST(assembly_prints_text_too)
{
    start();
    CHECK_TEXT(assemble("f", "print \"Hello; World\" ; a comment"), "ok");
    PRINTS("f()", "Hello; World");
    CHECK_TEXT(assemble("f", "printf \"%s %d %x\" \"is\" #1 $255"), "ok");
    PRINTS("f(0, 7)", "is 7 ff");
    CHECK(strstr(assemble("f", "printf \"%d\""), "1 argument, not 0") != NULL);
    CHECK(strstr(assemble("f", "print \"open"), "two quotes") != NULL);
}

static void compare(const char *format, const char *number, const char *expected)
{
    char line[100];
    snprintf(line, sizeof line, "printf(\"%s\", %s)", format, number);
    PRINTS(line, expected);
}

// No number here is near a tie, where C would go by its binary value.
TEST(flags_width_and_precision_are_those_of_c)
{
    static const char *const sizes[] = {"", "1", "9", ".0", ".3", "12.4", "5."};
    static const char *const wholes[] = {"0", "7", "48879", "-12"};
    static const char *const reals[] = {"0",        "9.9999997", "-1234.56781",     "1.7e12",
                                        "3.1e-123", "0.00012",   "0.0000999999996", "100000"};
    start();
    for (unsigned i = 0; i < 32 * sizeof sizes / sizeof *sizes; i++) {
        char flags[8] = "", format[24], expected[64];
        for (unsigned bit = 0; bit < 5; bit++)
            if (i >> bit & 1)
                flags[strlen(flags)] = "-+ #0"[bit];
        for (const char *kind = "diuxXfeg"; *kind; kind++) {
            snprintf(format, sizeof format, "<%%%s%s%c>", flags, sizes[i / 32], *kind);
            bool is_real = *kind == 'f' || *kind == 'e' || *kind == 'g';
            for (unsigned n = 0; n < (is_real ? 8 : *kind == 'd' || *kind == 'i' ? 4 : 3); n++) {
                if (is_real)
                    snprintf(expected, sizeof expected, format, strtod(reals[n], NULL));
                else
                    snprintf(expected, sizeof expected, format, (int)strtol(wholes[n], NULL, 10));
                compare(format, is_real ? reals[n] : wholes[n], expected);
            }
        }
    }
}

TEST(length_letters_and_characters_are_those_of_c)
{
    char expected[100];
    start();
    snprintf(expected, sizeof expected, "%hhd %hhu %02hhX %hd %hx %lu %lld %zu", (signed char)200,
             (unsigned char)-1, (unsigned char)-2, (short)40000, (unsigned short)-1, 4000000000UL,
             -5LL, (size_t)7);
    compare("%hhd %hhu %02hhX %hd %hx %lu %lld %zu", "200, -1, -2, 40000, -1, 4e9, -5, 7",
            expected);
    snprintf(expected, sizeof expected, "%lf\t%c|%3c|%-3c|", 1.5, 'A', ' ', '~');
    compare("%lf\\t%c|%3c|%-3c|\\r\\n", "1.5, 65.9, ' ', '~'", expected);
    compare("%d\\n\\r", "1", "1");
    compare("%u", "-0.5", "0");
    CHECK(strstr(calculate("printf(\"%u\", -1)"), "error: %u has a negative number") != NULL);
    CHECK(strstr(calculate("printf(\"%hd\", 1e30)"), "error: overflow") != NULL);
    static const char *const unprintable[] = {"27",  "10",  "127", "155",
                                              "321", "-65", "nan", "1e30"};
    for (size_t i = 0; i < sizeof unprintable / sizeof *unprintable; i++) {
        snprintf(expected, sizeof expected, "printf(\"%%c\", %s)", unprintable[i]);
        CHECK(strstr(calculate(expected), "error: %c takes the code of a printable") != NULL);
    }
    REPLY("fail(\"a\\tb\")", "error: a b");
}

TEST(a_number_is_rounded_as_a_decimal_and_never_shows_a_false_digit)
{
    start();
    compare("%.2f", "2.675", "2.68");
    compare("%d", "-2.5", "-2");
    compare("%.1e", "-0.125", "-1.3e-01");
    compare("%.1f", "-0.01", "0.0");
    compare("%d", "0xFFFFFFFFFFFFFFFF", "18446744073709551615");
    compare("%.19e", "0xFFFFFFFFFFFFFFFF", "1.8446744073709551615e+19");
    compare("%#010b", "4.5", "0b00000100");
    compare("%#x", "-255", "-0xff");
    compare("%d", "1e25", "10000000000000000000000000");
    compare("%f", "1e99", "1e99");
    compare("%d", "1e25/3", "3.333333333333333333e24");
    compare("%.25f", "1/3", "0.3333333333333333333");
    compare("%.25e", "1/3", "3.333333333333333333e-01");
    compare("%#.25g", "1/3", "0.3333333333333333333");
    compare("%.30g", "0.0001234", "0.0001234");
    compare("%06x", "-inf", "  -inf");
    compare("%.3d", "nan", "nan");
    REPLY("printf(\"%x\", 1e20)", "error: overflow: %x and %b work below 2^64");
    REPLY("printf(1)", "error: printf needs a format in quotes as its first argument");
}

TEST(text_and_formats_are_checked_when_they_are_compiled)
{
    static const char *const cases[][2] = {
        {"@\"a\"", "whole argument"},
        {"abs(@\"a\")", "whole argument"},
        {"print(1+@\"a\")", "whole argument"},
        {"print((@\"a\"))", "whole argument"},
        {"print(\"a\"@+1)", "expected ','"},
        {"print(\"a\" @1)", "expected ','"},
        {"print(1 @\"a\")", "expected ','"},
        {"print(@\"a)", "no closing quote"},
        {"print(@\"a\n\")", "no closing quote"},
        {"print(\"a@\x1B[2J\")", "control"},
        {"print(\"@\xC2\x9B\")", "control"},
        {"print(\"@\xFF\")", "UTF-8"},
        {"print(\"a@\\nb\")", "one line"},
        {"print(\"@\\r\")", "escapes"},
        {"printf(1, @\"%d\")", "first argument"},
        {"0 && @printf(\"%d %d\", 1)", "2 arguments, not 1"},
        {"@printf(\"%%\", 1)", "0 arguments, not 1"},
        {"@printf(\"%s\", 1)", "needs text"},
        {"printf(\"%s @%d\", 1, \"a\")", "needs a number"},
        {"printf(\"@%n\", 1)", "a format has"},
        {"printf(\"@%lllu\", 1)", "a format has"},
        {"printf(\"@%hf\", 1)", "a format has"},
        {"printf(\"@%l%\")", "a format has"},
        {"printf(\"@%.31g\", 1)", "too wide"},
        {"printf(\"100@%\")", "%% for %"},
        {"printf(\"@%99999999999d\", 1)", "too wide"},
        {"printf(\"@%.31f\", 1)", "too wide"},
    };
    start();
    check_refusals(cases, sizeof cases / sizeof *cases);
    CHECK_TEXT(patch("print(x) = orig(x)"), "ok");
    FAULT("print(\"a\")", "warning: this function has been redefined", "print(@\"a\")");
    calculator_start(NULL);
    REPLY("print(\"a\")", "error: text is left out of this program");
}

TEST(a_nul_does_not_end_a_text)
{
    static const char after_line_end[] = "print(\"a\\n\0\0\0\0\")";
    static const char in_format[] = "printf(\"%\0d\", 1)";
    start();
    CHECK(!mathex_compile(mathex, after_line_end, sizeof after_line_end - 1, &diagnostic));
    CHECK(strstr(diagnostic.message, "text is one line"));
    CHECK(!mathex_compile(mathex, in_format, sizeof in_format - 1, &diagnostic));
    CHECK(strstr(diagnostic.message, "control character"));
}
