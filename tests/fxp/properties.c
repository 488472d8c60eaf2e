// Rules that hold for every function and every seeded number.
// Runs on: host virt hifive1
#include "fxp_inline.h"
#include "support/operations.h"
#include "tests/check.h"

static uint64_t seed = 1;

static uint64_t random_word(void)
{
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return seed ^ seed >> 32;
}

static int random_below(unsigned limit)
{
    return (int)((uint32_t)random_word() % limit);
}

static fxp random_number(void)
{
    int64_t digits = (int64_t)random_word() >> random_below(64);
    int reach = random_below(4) == 0 ? 980 : random_below(2) ? 20 : 2;
    fxp x = fxp_from_scaled(digits, random_below(2 * (unsigned)reach) - reach + 1);
    if (random_below(16) == 0)
        x = fxp_from_uint64(random_word());
    return random_below(8) == 0 ? fxp_mark(x) : x;
}

// The same value with other trailing zeros, as far as the layout allows.
static fxp rewritten(fxp x)
{
    for (int zeros = random_below(20); zeros > 0 && x.coefficient < fxp_powers_of_ten[18]; zeros--)
        x = (fxp){x.coefficient * 10, x.tag - FXP_TAG_UNIT};
    return x;
}

static bool alike(fxp a, fxp b)
{
    bool equal = fxp_is_nan(a) ? fxp_is_nan(b) : fxp_compare(a, b) == FXP_EQUAL;
    return equal && fxp_is_marked(a) == fxp_is_marked(b) && fxp_fault_of(a) == fxp_fault_of(b);
}

// Seeded numbers, then small settings for the arguments that are C integers.
static void fill_arguments(const struct operation *operation, fxp *arguments)
{
    for (int i = 0; i < MOST_ARGUMENTS; i++)
        arguments[i] =
            i < operation_numbers(operation) ? random_number() : fxp_from_int64(random_below(7));
}

TEST(format_then_parse_is_the_identity)
{
    for (int i = 0; i < 5000; i++) {
        fxp x = rewritten(random_number()), again;
        char text[FXP_TEXT_SIZE];
        size_t length = fxp_format(text, sizeof text, x);
        CHECK_INT(fxp_parse(text, length, &again, NULL), FXP_PARSED);
        if (!CHECK(fxp_compare(x, again) == FXP_EQUAL && !fxp_is_marked(again)))
            check_print("for %s\n", text);
    }
}

TEST(equal_values_behave_alike)
{
    for (size_t i = 0; i < 400 * operation_count; i++) {
        const struct operation *operation = &operations[i % operation_count];
        fxp arguments[MOST_ARGUMENTS];
        fill_arguments(operation, arguments);
        fxp first = operation_call(operation, arguments);
        for (int k = 0; k < MOST_ARGUMENTS; k++)
            arguments[k] = rewritten(arguments[k]);
        fxp second = operation_call(operation, arguments);
        if (!CHECK(alike(first, second) && is_well_formed(first) && is_well_formed(second)))
            check_print("in %s, case %d\n", operation->name, (int)i);
    }
}

// Whatever the other operands are, even those that would outweigh a plain nan or fault themselves.
TEST(a_fault_always_reaches_the_result)
{
    static const char *const others[] = {"0", "1", "-1", "2.5", "9e999", "inf", "nan"};
    const fxp faults[] = {number("-1e1000"), fxp_div(number("1"), number("0")),
                          fxp_shift_left(number("1"), number("-1"))};
    for (const struct operation *op = operations; op < operations + operation_count; op++) {
        for (int trial = 0; trial < 100 * operation_numbers(op); trial++) {
            fxp arguments[MOST_ARGUMENTS], fault = faults[random_below(3)];
            fill_arguments(op, arguments);
            for (int i = 0; i < operation_numbers(op); i++)
                arguments[i] = number(others[random_below(sizeof others / sizeof *others)]);
            arguments[trial % operation_numbers(op)] = fault;
            fxp result = operation_call(op, arguments);
            if (!CHECK(fxp_is_nan(result) && fxp_fault_of(result) == fxp_fault_of(fault)))
                check_print("%s gave %s\n", op->name, text_of(result));
        }
    }
}

// Marking an operand sends fxp.h's calls down their long paths, which must give the same value.
TEST(inline_paths_agree_with_the_long_ones)
{
    int taken = 0;
    for (int i = 0; i < 10000; i++) {
        fxp a = random_number(), b = random_number(), result;
        int64_t left, right;
        if (fxp_try_add(a, b, &result) && ++taken)
            CHECK(alike(fxp_mark(result), fxp_add(fxp_mark(a), b)) && is_well_formed(result));
        if (fxp_try_add(a, (fxp){b.coefficient, b.tag ^ FXP_TAG_NEGATIVE}, &result) && ++taken)
            CHECK(alike(fxp_mark(result), fxp_sub(fxp_mark(a), b)) && is_well_formed(result));
        if (fxp_try_mul(a, b, &result) && ++taken)
            CHECK(alike(fxp_mark(result), fxp_mul(fxp_mark(a), b)) && is_well_formed(result));
        if (fxp_try_compare(a, b, &left, &right) && ++taken)
            CHECK_INT((left > right) - (left < right), fxp_compare(fxp_mark(a), b));
    }
    CHECK(taken > 2000);
}
