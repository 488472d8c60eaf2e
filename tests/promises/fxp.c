// A program for release 1.0 of fxp.h, which uses every name in it. Add, but change nothing.
// Inexact results are from mpmath.
// Runs on: host virt hifive1 cortex-m0
#include "fxp.h"
#include "tests/check.h"

#include <string.h>

static fxp n(const char *text)
{
    fxp x;
    CHECK_INT(fxp_parse(text, strlen(text), &x, NULL), FXP_PARSED);
    return x;
}

// With ~ before a marked number.
static const char *shown(fxp x)
{
    static char text[1 + FXP_TEXT_SIZE] = "~";
    fxp_format(text + 1, FXP_TEXT_SIZE, x);
    return text + !fxp_is_marked(x);
}

// Through pointers, since a program may take any function's address.
TEST(functions_of_one_number)
{
    static const struct {
        fxp (*function)(fxp);
        const char *x, *result;
    } rows[] = {
        {fxp_mark, "2", "~2"},
        {fxp_neg, "2", "-2"},
        {fxp_abs, "-2", "2"},
        {fxp_sign, "-2", "-1"},
        {fxp_fact, "20", "2432902008176640000"},
        {fxp_fib, "93", "12200160415121876738"},
        {fxp_sqrt, "2.25", "1.5"},
        {fxp_cbrt, "-27", "-3"},
        {fxp_exp, "2", "~7.389056098930650227"},
        {fxp_ln, "2", "~0.6931471805599453094"},
        {fxp_log2, "1024", "10"},
        {fxp_log10, "0.001", "-3"},
        {fxp_sin, "1e22", "~-0.8522008497671888018"},
        {fxp_cos, "1", "~0.5403023058681397174"},
        {fxp_tan, "1", "~1.557407724654902231"},
        {fxp_sind, "30", "0.5"},
        {fxp_cosd, "180", "-1"},
        {fxp_tand, "45", "1"},
        {fxp_asin, "0.5", "~0.5235987755982988731"},
        {fxp_acos, "0.5", "~1.047197551196597746"},
        {fxp_atan, "2", "~1.107148717794090503"},
        {fxp_sinh, "1", "~1.175201193643801457"},
        {fxp_cosh, "1", "~1.543080634815243778"},
        {fxp_tanh, "1", "~0.7615941559557648881"},
        {fxp_not, "5", "-6"},
        {fxp_popcount, "-1", "64"},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        CHECK_TEXT(shown(rows[i].function(n(rows[i].x))), rows[i].result);
}

TEST(functions_of_two_numbers)
{
    static const struct {
        fxp (*function)(fxp, fxp);
        const char *a, *b, *result;
    } rows[] = {
        {fxp_add, "0.1", "0.2", "0.3"},
        {fxp_sub, "0.1", "0.3", "-0.2"},
        {fxp_mul, "19.99", "3", "59.97"},
        {fxp_div, "2", "3", "~0.6666666666666666667"},
        {fxp_min, "2", "-3", "-3"},
        {fxp_max, "2", "-3", "2"},
        {fxp_idiv, "-7", "2", "-3"},
        {fxp_rem, "-7", "3", "-1"},
        {fxp_mod, "-7", "3", "2"},
        {fxp_gcd, "-12", "18", "6"},
        {fxp_hypot, "3", "4", "5"},
        {fxp_pow, "2", "-3", "0.125"},
        {fxp_log, "10", "3", "~2.095903274289384604"},
        {fxp_atan2, "1", "-1", "~2.356194490192344929"},
        {fxp_and, "0b1100", "0b1010", "8"},
        {fxp_or, "0b1100", "0b1010", "14"},
        {fxp_xor, "0b1100", "0b1010", "6"},
        {fxp_shift_left, "3", "4", "48"},
        {fxp_shift_right, "-5", "1", "-3"},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        CHECK_TEXT(shown(rows[i].function(n(rows[i].a), n(rows[i].b))), rows[i].result);
    CHECK_TEXT(shown(fxp_add(fxp_mul(n("2"), n("3")), fxp_sqrt(fxp_div(n("8"), n("2"))))), "8");
    CHECK_TEXT(shown(fxp_bits(n("0xABCD"), n("11"), n("4"))), "188");
    CHECK_TEXT(shown(fxp_wrap_unsigned(n("-1"), 8)), "255");
    CHECK_TEXT(shown(fxp_wrap_signed(n("200"), 8)), "-56");
}

TEST(constants_questions_and_faults)
{
    static const fxp zero;
    CHECK_TEXT(shown(fxp_pi()), "~3.141592653589793238");
    CHECK_TEXT(shown(fxp_e()), "~2.718281828459045235");
    CHECK(fxp_is_zero(zero) && fxp_is_whole(zero) && fxp_is_finite(zero) && !fxp_is_marked(zero));
    CHECK(!fxp_is_finite(fxp_inf()) && fxp_is_nan(fxp_nan()) && fxp_is_negative(n("-inf")));

    enum fxp_fault fault = fxp_fault_of(fxp_clear_fault(fxp_ln(zero)));
    CHECK_INT(fault, FXP_OK);
    CHECK_INT(fxp_fault_of(fxp_mul(n("9e999"), n("10"))), FXP_OVERFLOW);
    CHECK_INT(fxp_fault_of(fxp_add(fxp_div(n("1"), zero), n("1"))), FXP_DIVISION_BY_ZERO);
    CHECK_INT(fxp_fault_of(fxp_sqrt(n("-1"))), FXP_DOMAIN);
    CHECK_INT(fxp_fault_of(fxp_shift_left(n("1"), n("64"))), FXP_WORD_OVERFLOW);
    CHECK_INT(fxp_fault_of(fxp_shift_left(n("1"), n("-1"))), FXP_NEGATIVE_SHIFT);

    enum fxp_order order = fxp_compare(n("1"), n("2"));
    CHECK_INT(order, FXP_LESS);
    CHECK_INT(fxp_compare(n("1.0"), fxp_mark(n("1"))), FXP_EQUAL);
    CHECK_INT(fxp_compare(fxp_inf(), zero), FXP_GREATER);
    CHECK_INT(fxp_compare(fxp_nan(), zero), FXP_UNORDERED);
}

TEST(rounding)
{
    static const struct {
        enum fxp_rounding mode;
        const char *x, *result;
    } rows[] = {
        {FXP_HALF_EVEN, "2.665", "2.66"}, {FXP_HALF_UP, "2.665", "2.67"},
        {FXP_HALF_DOWN, "2.675", "2.67"}, {FXP_UP, "-2.661", "-2.67"},
        {FXP_DOWN, "2.669", "2.66"},      {FXP_CEILING, "-2.669", "-2.66"},
        {FXP_FLOOR, "-2.661", "-2.67"},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        CHECK_TEXT(shown(fxp_round(n(rows[i].x), 2, rows[i].mode)), rows[i].result);
    // The mark stays, which is an upgrade step in CHANGELOG.md.
    CHECK_TEXT(shown(fxp_round_at(fxp_pi(), n("2"), FXP_UP)), "~3.15");
    CHECK_TEXT(shown(fxp_round_step(n("1.03"), n("0.05"), FXP_HALF_UP)), "1.05");
    CHECK_TEXT(shown(fxp_mul_places(n("42.5"), n("1.19"), 2, FXP_HALF_UP)), "50.58");
    CHECK_TEXT(shown(fxp_div_places(n("100"), n("3"), 2, FXP_UP)), "33.34");
    CHECK_TEXT(shown(fxp_fma_places(n("0.15"), n("0.5"), n("1"), 2, FXP_DOWN)), "1.07");
}

TEST(conversions)
{
    int64_t word = 0;
    uint64_t unsigned_word = 0;
    CHECK(fxp_to_int64(fxp_from_int64(INT64_MIN), &word) && word == INT64_MIN);
    CHECK(fxp_to_uint64(fxp_from_uint64(UINT64_MAX), &unsigned_word));
    CHECK(unsigned_word == UINT64_MAX);
    CHECK(fxp_to_scaled(fxp_from_scaled(1999, 2), 1, FXP_DOWN, &word) && word == 199);
    CHECK(fxp_to_q(fxp_from_q(3, 1), 32, 16, FXP_HALF_EVEN, &word) && word == 0x18000);
    CHECK(!fxp_to_int64(n("0.5"), &word) && word == 0x18000);
}

TEST(text)
{
    fxp x;
    size_t used;
    enum fxp_syntax syntax = fxp_parse("1.5 kg", 6, &x, &used);
    CHECK(syntax == FXP_PARSED && used == 3);
    CHECK_INT(fxp_parse("1.5 kg", 6, &x, NULL), FXP_TRAILING_TEXT);
    CHECK_INT(fxp_parse("0x", 2, &x, NULL), FXP_NO_DIGITS);
    CHECK_INT(fxp_parse("0o8", 3, &x, NULL), FXP_BAD_DIGIT);
    CHECK_INT(fxp_parse("1_", 2, &x, NULL), FXP_BAD_UNDERSCORE);
    CHECK_INT(fxp_parse("1e+", 3, &x, NULL), FXP_BAD_EXPONENT);

    char text[FXP_BASE_TEXT_SIZE];
    bool hidden;
    CHECK_INT(fxp_format_digits(text, sizeof text, n("12345"), 3, &hidden), 6);
    CHECK(strcmp(text, "1.23e4") == 0 && hidden);
    CHECK_INT(fxp_format_places(text, sizeof text, n("12.5"), 2, FXP_UP, &hidden), 5);
    CHECK(strcmp(text, "12.50") == 0 && !hidden);
    CHECK_INT(fxp_format_base(text, sizeof text, n("-0xFFFFFFFFFFFFFFFF"), 2), 67);
    CHECK_INT(fxp_format(text, 3, n("100")), 0);
}
