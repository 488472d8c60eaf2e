// What the parser refuses and where, and how the formatters treat a buffer that is too small.
// Runs on: host virt hifive1 cortex-m0
#include "support/operations.h"
#include "tests/check.h"

#include <limits.h>
#include <string.h>

static const struct {
    const char *text;
    enum fxp_syntax syntax;
    size_t used;
    const char *value;
} literals[] = {
    {"1.5+2", FXP_PARSED, 3, "1.5"},
    {"1.2.3", FXP_PARSED, 3, "1.2"},
    {"12abc", FXP_PARSED, 2, "12"},
    {"-.5)", FXP_PARSED, 3, "-0.5"},
    {"5.e1", FXP_PARSED, 4, "50"},
    {"0x1.8", FXP_PARSED, 3, "1"},
    {"0X1e3", FXP_PARSED, 5, "483"},
    {"0b1e3", FXP_PARSED, 3, "1"},
    {"-Infinity", FXP_PARSED, 4, "-inf"},
    {"NaN", FXP_PARSED, 3, "nan"},
    {"-0.0", FXP_PARSED, 4, "0"},
    {"0e99999999999999999999", FXP_PARSED, 22, "0"},
    {"-1e1000", FXP_PARSED, 7, "-inf!overflow"},
    {"1e-18446744073709551617", FXP_PARSED, 23, "~0"},
    {"", FXP_NO_DIGITS, 0, NULL},
    {"-", FXP_NO_DIGITS, 1, NULL},
    {".", FXP_NO_DIGITS, 1, NULL},
    {".e1", FXP_NO_DIGITS, 1, NULL},
    {"0x", FXP_NO_DIGITS, 2, NULL},
    {" 1", FXP_NO_DIGITS, 0, NULL},
    {"0b12", FXP_BAD_DIGIT, 3, NULL},
    {"0o8", FXP_BAD_DIGIT, 2, NULL},
    {"1_", FXP_BAD_UNDERSCORE, 1, NULL},
    {"1__0", FXP_BAD_UNDERSCORE, 1, NULL},
    {"1_.5", FXP_BAD_UNDERSCORE, 1, NULL},
    {"1._5", FXP_BAD_UNDERSCORE, 2, NULL},
    {"0x_1", FXP_BAD_UNDERSCORE, 2, NULL},
    {"1e_1", FXP_BAD_UNDERSCORE, 2, NULL},
    {"1e", FXP_BAD_EXPONENT, 2, NULL},
    {"1e+x", FXP_BAD_EXPONENT, 3, NULL},
};

TEST(literals_end_where_they_should)
{
    for (size_t i = 0; i < sizeof literals / sizeof *literals; i++) {
        const char *text = literals[i].text, *value = literals[i].value;
        fxp x;
        size_t used;
        if (!CHECK_INT(fxp_parse(text, strlen(text), &x, &used), literals[i].syntax) ||
            !CHECK_INT(used, literals[i].used) ||
            !CHECK_TEXT(text_of(x), value != NULL ? value : "nan!domain"))
            check_print("in %s\n", text);
    }
}

TEST(length_is_the_only_end)
{
    fxp x;
    CHECK_INT(fxp_parse("1234", 2, &x, NULL), FXP_PARSED);
    CHECK_TEXT(text_of(x), "12");
    CHECK_INT(fxp_parse("1.5 kg", 6, &x, NULL), FXP_TRAILING_TEXT);
    CHECK_TEXT(text_of(x), "nan!domain");
    CHECK_INT(fxp_parse("1\0002", 3, &x, NULL), FXP_TRAILING_TEXT);
    CHECK_INT(fxp_parse("inf", 2, &x, NULL), FXP_NO_DIGITS);
    CHECK_INT(fxp_parse(NULL, 0, &x, NULL), FXP_NO_DIGITS);
}

static const char *padded(const char *head, char filler, size_t count, const char *tail)
{
    static char text[6100];
    size_t length = strlen(head);
    memcpy(text, head, length + 1);
    memset(text + length, filler, count);
    memcpy(text + length + count, tail, strlen(tail) + 1);
    return text_of(number(text));
}

TEST(literals_of_any_length)
{
    CHECK_TEXT(padded("0.", '0', 6000, "15e6001"), "1.5");
    CHECK_TEXT(padded("15", '0', 6000, "e-6001"), "1.5");
    CHECK_TEXT(padded("0.", '0', 998, "1"), "1e-999");
    CHECK_TEXT(padded("0.", '0', 999, "1"), "~0");
    CHECK_TEXT(padded("1.0000000000000000005", '0', 6000, "1"), "~1.000000000000000001");
    CHECK_TEXT(padded("0x", '0', 6000, "ff"), "255");
    CHECK_TEXT(padded("0b1", '0', 3321, ""), "~5.255518873824416904e999"); // 2^3321
    CHECK_TEXT(padded("0b1", '0', 3322, ""), "inf!overflow");
    CHECK_TEXT(padded("0x", 'f', 6000, ""), "inf!overflow");
}

enum style { EXACT, DIGITS, PLACES, BASE };

static size_t write_as(char *text, size_t size, fxp x, enum style style, int setting)
{
    if (style == DIGITS)
        return fxp_format_digits(text, size, x, setting, NULL);
    if (style == PLACES)
        return fxp_format_places(text, size, x, setting, FXP_HALF_UP, NULL);
    return style == BASE ? fxp_format_base(text, size, x, setting) : fxp_format(text, size, x);
}

// Tries every size of buffer: the text is whole or empty, and no byte past the size is touched.
static void check_fit(const char *value, enum style style, int setting, const char *expected)
{
    for (size_t size = 0; size <= strlen(expected) + 1; size++) {
        char text[FXP_BASE_TEXT_SIZE + 1];
        memset(text, '#', sizeof text);
        bool fits = size > strlen(expected);
        CHECK_INT(write_as(text, size, number(value), style, setting), fits ? size - 1 : 0);
        CHECK_INT(text[size], '#');
        if (size > 0)
            CHECK_TEXT(text, fits ? expected : "");
    }
}

TEST(a_number_is_never_cut_short)
{
    check_fit("-1.234567890123456789e-7", EXACT, 0, "-0.0000001234567890123456789");
    CHECK_INT(sizeof "-0.0000001234567890123456789", FXP_TEXT_SIZE);
    check_fit("-1.5e-999", EXACT, 0, "-1.5e-999");
    check_fit("1200", EXACT, 0, "1200");
    check_fit("12", EXACT, 0, "12");
    check_fit("-inf", EXACT, 0, "-inf");
    check_fit("nan", DIGITS, 3, "nan");
    check_fit("9.9996e999", DIGITS, 4, "1e1000");
    check_fit("25", DIGITS, INT_MIN, "2e1");
    check_fit("18446744073709551615", DIGITS, INT_MAX, "1.844674407370955162e19");
    check_fit("12.5", PLACES, 2, "12.50");
    check_fit("-0.004", PLACES, 2, "0.00");
    check_fit("1250", PLACES, -2, "1300");
    check_fit("inf", PLACES, 2, "inf");
    check_fit("-18446744073709551615", BASE, 2,
              "-0b1111111111111111111111111111111111111111111111111111111111111111");
}

TEST(what_has_no_such_form_is_refused)
{
    char text[FXP_TEXT_SIZE];
    CHECK_INT(fxp_format_base(text, sizeof text, number("10"), 10), 0);
    CHECK_INT(fxp_format_base(text, sizeof text, fxp_inf(), 16), 0);
    CHECK_INT(fxp_format_places(text, sizeof text, number("1"), INT_MAX, FXP_UP, NULL), 0);
    CHECK_INT(fxp_format_places(text, sizeof text, number("1"), INT_MIN, FXP_UP, NULL), 0);
}
