// Operands and places that are too far for the short forms of an instruction.
// Runs on: host host-narrow
#include "support/calculator.h"
#include "tests/check.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MANY = 300 }; // more than a byte counts

static char line[20000];

static void start(void)
{
    static char arena[200000];
    static const struct mathex_config config = {NULL, fxp_pow, 2 * MANY, 2 * MANY, 4, 4};
    mathex = mathex_create(arena, sizeof arena, &config);
    line[0] = '\0';
}

__attribute__((format(printf, 1, 2))) static void add(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + strlen(line), sizeof line - strlen(line), format, arguments);
    va_end(arguments);
}

static const char *reply_to(const char *text)
{
    static char memory[MATHEX_EVALUATION_SIZE(4) + 2 * MANY * sizeof(fxp)];
    struct mathex_evaluation *evaluation = mathex_open(
        mathex, memory, sizeof memory, &(struct mathex_options){.mode = MATHEX_DEFINING});
    const char *reply = calculate_on(evaluation, text);
    mathex_close(evaluation);
    return reply;
}

TEST(every_operator_reaches_a_far_variable)
{
    start();
    for (int i = 0; i < MANY; i++)
        add("v%d = %d, ", i, i);
    add("0");
    CHECK_TEXT(reply_to(line), "= 0");
    CHECK_TEXT(reply_to("(v299 + v298 - v297) * v296 / v256"), "= 346.875");
    CHECK_TEXT(reply_to("v299 % v290 + (v1 < v299 ? v280 : 0) * (v260 - 1)"), "= 72529");
    CHECK_TEXT(reply_to("v299 + missing"), "error: unknown variable 'missing'");

    fxp bound = fxp_from_int64(7);
    CHECK(mathex_bind(mathex, "v290", &bound));
    CHECK_TEXT(reply_to("v299 - v290 + v290 * v290"), "= 341");
}

// Each x waits in a register of its own. The differences alternate between 2 - 5 and 5.
TEST(an_operand_may_wait_in_a_far_register)
{
    start();
    add("f(a) = a + 1, x = 2, ");
    for (int i = 0; i < MANY + 1; i++)
        add("x - (");
    add("f(x * x)");
    for (int i = 0; i < MANY + 1; i++)
        add(")");
    CHECK_TEXT(reply_to(line), "= -3");
}

TEST(a_constant_keeps_its_value_in_every_form)
{
    static const char *const numbers[] = {
        "0",
        "255",
        "256",
        "65535",
        "65536",
        "0.5",
        "655.35",
        "0.00001",
        "0.12345678",
        "-3",
        "-0.25",
        "12345678.9",
        "18446744073709551615",
    };
    start();
    reply_to("zero = 0, one = 1");
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        char expected[40];
        snprintf(expected, sizeof expected, "= %s", numbers[i]);
        line[0] = '\0';
        add("zero + (%s) == one * (%s) ? zero * one + (%s) / one : one", numbers[i], numbers[i],
            numbers[i]);
        CHECK_TEXT(reply_to(line), expected);
    }
}

// The loop's body is on a later page of the source than its start, and the division on a third.
TEST(a_fault_points_at_its_place_in_a_long_text)
{
    for (int blanks = 0; blanks < 3 * MANY; blanks += 7) {
        start();
        add("z = 0, f(n) = sum(i, 1, n,%*s i + z)%*s / z, f(2)", blanks, "", blanks, "");
        CHECK_TEXT(reply_to(line), "warning: division by zero; = inf");
        CHECK(diagnostic.offset == (size_t)(strchr(line, '/') - strstr(line, "f(n)")));
    }
}

TEST(an_empty_sum_passes_over_a_term_on_another_page)
{
    start();
    add("x = 5, 7 + sum(i, 1, 0,%*s i*x)", MANY, "");
    CHECK_TEXT(reply_to(line), "= 7");
}
