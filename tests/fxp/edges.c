// Infinities, nans, faults and the ends of each range, with answers from IEEE 754 and fxp.h.
// Runs on: host virt hifive1 cortex-m0
#include "fxp_inline.h"
#include "support/operations.h"
#include "tests/check.h"

#include <limits.h>

#define GIVES(line, result) CHECK_TEXT(operate(line), result)

TEST(arithmetic_with_inf)
{
    GIVES("add inf ~1", "inf");
    GIVES("add 1 -inf", "-inf");
    GIVES("add inf inf", "inf");
    GIVES("sub inf inf", "nan!domain");
    GIVES("sub 1 nan", "nan");
    GIVES("mul -inf -2", "inf");
    GIVES("mul 1 -inf", "-inf");
    GIVES("mul inf 0", "nan!domain");
    GIVES("mul 0 inf", "nan!domain");
    GIVES("div ~6 -inf", "~0");
    GIVES("div inf -2", "-inf");
    GIVES("div inf inf", "nan!domain");
    GIVES("idiv 7 inf", "0");
    GIVES("rem -7 inf", "-7");
    GIVES("rem inf 7", "nan!domain");
    GIVES("mod nan 7", "nan");
    GIVES("fma_places 1 1 ~0 2 0", "~1");
    GIVES("mod -7 inf", "inf");
    GIVES("mod 7 inf", "7");
    GIVES("gcd inf 2", "nan!domain");
    GIVES("fma_places 9e999 9e999 -inf 2 0", "-inf");
    GIVES("fma_places inf 2 -inf 2 0", "nan!domain");
    GIVES("mul_places -3 inf 2 0", "-inf");
    GIVES("div_places 1 inf 2 0", "0");
    GIVES("round -inf 2 0", "-inf");
    GIVES("round_step inf 0.05 0", "inf");
    GIVES("round_step 1 inf 0", "nan!domain");
}

TEST(scaling_rounds_once)
{
    GIVES("scale 1 3 3", "1");
    GIVES("scale 341 1023 255", "85");
    GIVES("scale 18446744073709551615 7 7", "18446744073709551615");
    GIVES("scale 9e999 1e-999 1e-999", "9e999");
    GIVES("scale 9e999 9e999 -9e999", "-9e999");
    GIVES("scale 9e999 1 2", "inf!overflow");
    GIVES("scale 1e-999 3 2", "~0");
    fxp x = number("0.3333333333333333333");
    fxp_scale(&x, &x, &x);
    CHECK_TEXT(text_of(x), "0.3333333333333333333");
}

TEST(scaling_with_0_inf_or_nan)
{
    static const char *const texts[] = {"0", "~0", "-1", "3", "9e999", "1e-999", "inf", "nan"};
    enum { COUNT = sizeof texts / sizeof *texts };
    for (int i = 0; i < COUNT * COUNT * COUNT; i++) {
        fxp a = number(texts[i % COUNT]), b = number(texts[i / COUNT % COUNT]);
        fxp c = number(texts[i / COUNT / COUNT]), two_steps = fxp_mul(fxp_div(a, b), c);
        bool unusual =
            fxp_is_zero(b) || !fxp_is_finite(a) || !fxp_is_finite(b) || !fxp_is_finite(c);
        bool has_0 = fxp_is_zero(a) || fxp_is_zero(c);
        bool has_mark = fxp_is_marked(a) || fxp_is_marked(c);
        fxp_scale(&c, &a, &b);
        if (unusual)
            CHECK(c.coefficient == two_steps.coefficient && c.tag == two_steps.tag);
        else if (has_0)
            CHECK(fxp_is_zero(c) && !fxp_is_negative(c) && fxp_is_marked(c) == has_mark);
    }
}

TEST(signs_and_choices)
{
    GIVES("neg 0", "0");
    GIVES("neg ~1.5", "~-1.5");
    GIVES("neg -inf", "inf");
    GIVES("neg nan", "nan");
    GIVES("abs ~-2", "~2");
    GIVES("abs -inf", "inf");
    GIVES("sign -inf", "-1");
    GIVES("sign ~0.001", "~1");
    GIVES("sign 0", "0");
    GIVES("mark inf", "inf");
    GIVES("min ~1 1.0", "~1");
    GIVES("max 1 ~1", "~1");
    GIVES("max ~-1.000000000000000001 -1", "~-1");
    GIVES("max 0 ~0", "~0");
    GIVES("max ~0 1", "~1");
    GIVES("max ~9e999 inf", "inf");
    GIVES("min 2 ~-inf", "-inf");
    GIVES("max ~2 3", "~3");
    GIVES("max 1 nan", "nan");
    GIVES("compare inf inf", "0");
    GIVES("compare -inf -9e999", "-1");
    GIVES("compare inf -inf", "1");
    CHECK_INT(fxp_compare(fxp_nan(), fxp_nan()), FXP_UNORDERED);
    CHECK_INT(fxp_compare(number("1"), fxp_nan()), FXP_UNORDERED);
}

TEST(powers_with_inf)
{
    GIVES("pow nan 0", "1");
    GIVES("pow 1 nan", "1");
    GIVES("pow -1 nan", "nan");
    GIVES("pow -1 -inf", "1");
    GIVES("pow 0.5 inf", "0");
    GIVES("pow -0.5 -inf", "inf");
    GIVES("pow -2 inf", "inf");
    GIVES("pow ~2 -inf", "~0");
    GIVES("pow -inf 3", "-inf");
    GIVES("pow -inf 2.5", "inf");
    GIVES("pow -inf -3", "0");
    GIVES("exp inf", "inf");
    GIVES("exp -inf", "0");
    GIVES("ln inf", "inf");
    GIVES("log10 -inf", "nan!domain");
    GIVES("log inf 0.5", "-inf");
    GIVES("log 2 inf", "0");
    GIVES("log inf inf", "nan!domain");
    GIVES("sqrt inf", "inf");
    GIVES("sqrt -inf", "nan!domain");
    GIVES("cbrt -inf", "-inf");
    GIVES("hypot nan -inf", "inf");
    GIVES("hypot nan 1", "nan");
}

TEST(angles_with_inf)
{
    GIVES("sin inf", "nan!domain");
    GIVES("tand -inf", "nan!domain");
    GIVES("acos inf", "nan!domain");
    GIVES("atan -inf", "~-1.570796326794896619");
    GIVES("atan2 inf -inf", "~2.356194490192344929");
    GIVES("atan2 -1 -inf", "~-3.141592653589793238");
    GIVES("atan2 -1 inf", "0");
    GIVES("sinh -inf", "-inf");
    GIVES("cosh -inf", "inf");
    GIVES("tanh -inf", "-1");
    CHECK_TEXT(text_of(fxp_pi()), "~3.141592653589793238");
    CHECK_TEXT(text_of(fxp_e()), "~2.718281828459045235");
}

TEST(absurd_arguments_are_refused_at_once)
{
    GIVES("fact 1e18", "inf!overflow");
    GIVES("fib 9e999", "inf!overflow");
    GIVES("fact 2.5", "nan!domain");
    GIVES("fact inf", "nan!domain");
    GIVES("fib -1", "nan!domain");
    GIVES("fact ~3", "~6");
    GIVES("fib ~0", "~0");
    GIVES("pow 9 387420489", "inf!overflow");
    GIVES("pow -9 -387420489", "~0");
    GIVES("round_at 1.25 1e30 0", "1.25");
    GIVES("round_at 1.25 -1e30 0", "0");
    GIVES("round_at 1.25 -1e30 3", "inf!overflow");
    GIVES("round_at 1.25 ~1.0 0", "~1.2");
    GIVES("round_at 1.25 0.5 0", "nan!domain");
    GIVES("round_step 1 0 0", "nan!domain");
    GIVES("from_q 1 64", "nan!domain");
    GIVES("from_q 1 -1", "nan!domain");
    GIVES("wrap_signed 1 0", "nan!domain");
    GIVES("wrap_unsigned 1 65", "nan!domain");
    GIVES("or nan 5", "5");
    GIVES("and inf 0", "nan!word");
    CHECK_TEXT(text_of(fxp_from_scaled(1, INT_MAX)), "~0");
    CHECK_TEXT(text_of(fxp_from_scaled(-1, INT_MIN)), "-inf!overflow");
    CHECK_TEXT(text_of(fxp_div_places(number("1"), number("3"), INT_MIN, FXP_DOWN)), "0");
}

// Python's decimal and mpmath gave these.
TEST(ties_and_near_misses)
{
    GIVES("mod -116402 1.346824213032837277e-999", "1.12224494025004153e-999");
    GIVES("round_step ~-18446744073709551615 24172 1", "~-18446744073709542188");
    GIVES("pow 2 -28", "~3.725290298461914062e-9");
    GIVES("atan2 3.000000000000000003e-500 2", "~1.500000000000000001e-500");
    GIVES("div_places 18446744073709551615 1 0 3", "18446744073709551615");
    GIVES("fma_places 18446744073709551615 1 0.5 0 4", "18446744073709551615");
    GIVES("fma_places 18446744073709551615 1 0.5 0 1", "~18446744073709551620");
    GIVES("log 1e-999 1e512", "-1.951171875");
}

// By mpmath, cos(2^80) is 0.513. But 2^80 has to be rounded, and the cosine of that is -0.719.
TEST(nothing_that_comes_of_a_magnified_error_is_unmarked)
{
    fxp wrong = fxp_cos(fxp_pow(number("2"), number("80"))), quarter = number("0.25");
    CHECK_TEXT(text_of(fxp_round(wrong, 3, FXP_HALF_EVEN)), "~-0.719");
    CHECK_TEXT(text_of(fxp_round_at(wrong, number("1"), FXP_DOWN)), "~-0.7");
    CHECK_TEXT(text_of(fxp_round_step(wrong, quarter, FXP_HALF_UP)), "~-0.75");
    CHECK_TEXT(text_of(fxp_max(wrong, quarter)), "~0.25");
    CHECK_TEXT(text_of(fxp_min(number("-0.75"), wrong)), "~-0.75");
    CHECK_TEXT(text_of(fxp_and(fxp_mul(wrong, number("100")), number("255"))), "~185");
    GIVES("round ~0 2 0", "~0");
}

TEST(a_mark_comes_off_when_that_is_asked_for)
{
    CHECK_TEXT(text_of(fxp_clear_mark(fxp_round(fxp_pi(), 2, FXP_UP))), "3.15");
    CHECK_TEXT(text_of(fxp_clear_mark(number("-7.5"))), "-7.5");
    CHECK_TEXT(text_of(fxp_clear_mark(number("~0"))), "0");
    CHECK_TEXT(text_of(fxp_clear_mark(fxp_div(number("-1"), number("0")))), "-inf!zero");
}

TEST(questions)
{
    CHECK(fxp_is_true(fxp_inf()) && fxp_is_true(number("-1e-999")));
    CHECK(!fxp_is_true(fxp_nan()) && !fxp_is_true(number("~0")));
    static const fxp zero;
    CHECK(fxp_is_zero(zero) && fxp_is_whole(zero) && !fxp_is_marked(zero));
    CHECK(fxp_is_whole(number("1.000")) && !fxp_is_whole(number("1.001")));
    CHECK(!fxp_is_whole(fxp_inf()) && !fxp_is_finite(fxp_inf()) && fxp_is_finite(number("9e999")));
    CHECK(fxp_is_negative(number("-inf")) && !fxp_is_negative(number("-nan")));
    CHECK(!fxp_is_negative(number("-0")) && !fxp_is_nan(fxp_div(number("1"), zero)));
    CHECK_TEXT(text_of(fxp_clear_fault(fxp_div(number("-1"), zero))), "-inf");
    CHECK_TEXT(text_of(fxp_clear_fault(fxp_div(zero, zero))), "nan");
    CHECK_TEXT(text_of(fxp_clear_fault(number("~7"))), "~7");
}

TEST(conversions_are_checked)
{
    int64_t n = 7;
    uint64_t u = 7;
    CHECK(!fxp_to_int64(number("9223372036854775808"), &n));
    CHECK(!fxp_to_int64(number("-9223372036854775809"), &n));
    CHECK(!fxp_to_int64(number("1.5"), &n) && !fxp_to_int64(fxp_inf(), &n));
    CHECK(!fxp_to_scaled(fxp_nan(), 2, FXP_UP, &n));
    CHECK(!fxp_to_scaled(number("1"), INT_MAX, FXP_UP, &n));
    CHECK(!fxp_to_q(number("32768"), 32, 16, FXP_DOWN, &n) && !fxp_to_q(fxp_inf(), 8, 0, 0, &n));
    CHECK(!fxp_to_q(number("0"), 0, 0, FXP_DOWN, &n) && !fxp_to_q(number("0"), 65, 0, 0, &n));
    CHECK(!fxp_to_q(number("0"), 64, 64, FXP_DOWN, &n));
    CHECK(!fxp_to_uint64(number("-1"), &u) && !fxp_to_uint64(number("2e19"), &u));
    CHECK(n == 7 && u == 7);
    CHECK(fxp_to_int64(fxp_from_int64(INT64_MIN), &n) && n == INT64_MIN);
    CHECK(fxp_to_uint64(fxp_from_uint64(UINT64_MAX), &u) && u == UINT64_MAX);
    CHECK(fxp_to_q(number("-32768"), 32, 16, FXP_DOWN, &n) && n == INT32_MIN);
    CHECK(fxp_to_scaled(number("1"), INT_MIN, FXP_UP, &n) && n == 1);
}
