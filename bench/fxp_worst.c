// Looks for the most instructions that each call of lib/fxp can take.
//
// The linker's --wrap makes every estimate look too near a tie, so that each call that has a retry
// takes it. The operands are seeded, and lean to the longest coefficients and farthest exponents.
#include "bench/bench.h"
#include "bench/operands.h"
#include "drivers/csr.h"
#include "internal/estimate.h"
#include "tests/fxp/support/operations.h"

#include <stdio.h>
#include <string.h>

enum { TRIES = 1500 };

static bool retrying;

bool __real_fxp_estimate_round(struct estimate *e, int power, struct candidate *candidate);

bool __wrap_fxp_estimate_round(struct estimate *e, int power, struct candidate *candidate)
{
    return __real_fxp_estimate_round(e, power, candidate) && !retrying;
}

static uint64_t draw_coefficient(void)
{
    // Euclid's algorithm is slowest on neighbouring Fibonacci numbers, and pow's search for an
    // exact result on powers of 2 and 5.
    static const uint64_t hard[] = {7540113804746346429, 4660046610375530309, UINT64_C(1) << 62,
                                    UINT64_C(1) << 50,   7450580596923828125, 298023223876953125};
    unsigned kind = draw_below(4);
    if (kind == 0)
        return hard[draw_below(sizeof hard / sizeof *hard)];
    return kind == 1 ? 1 + draw_below(5000) : draw_full().coefficient;
}

static fxp draw_hard(void)
{
    static const int16_t magnitudes[] = {-999, -990, -500, -30, -9, -2, -1, -1,  0,   0,  0,
                                         1,    2,    3,    3,   18, 18, 40, 500, 990, 999};
    if (draw_below(32) == 0)
        return fxp_from_uint64(UINT64_MAX - draw_below(1000));
    fxp x = fxp_from_uint64(draw_coefficient());
    int magnitude = magnitudes[draw_below(sizeof magnitudes / sizeof *magnitudes)];
    x = fxp_mul(x, fxp_from_scaled(1, fxp_magnitude(&x)));
    x = fxp_mul(x, fxp_from_scaled(draw_below(4) == 0 ? -1 : 1, -magnitude));
    return draw_below(2) ? fxp_mark(x) : x;
}

// The C integers that follow a call's numbers are places or a width, and then a mode.
static void draw_arguments(const struct operation *operation, fxp *arguments)
{
    int numbers = operation_numbers(operation);
    for (int i = 0; i < MOST_ARGUMENTS; i++)
        arguments[i] = i < numbers ? draw_hard() : fxp_from_int64(draw_below(FXP_FLOOR + 1));
    if (numbers < MOST_ARGUMENTS && draw_below(2))
        arguments[numbers] = fxp_from_int64(draw_below(draw_below(2) ? 64 : 1100));
}

// The retry must agree with the estimate, since these operands are not truly near a tie.
static uint32_t count_call(const struct operation *operation, const fxp *arguments)
{
    retrying = false;
    fxp estimated = operation_call(operation, arguments);
    retrying = true;
    uintptr_t before = interrupts_off(); // or a tick would count as part of some call
    uint32_t start = bench_instructions();
    fxp retried = operation_call(operation, arguments);
    uint32_t count = bench_instructions() - start;
    interrupts_restore(before);
    if (estimated.coefficient != retried.coefficient || estimated.tag != retried.tag)
        __builtin_trap();
    return count;
}

// The other calls, in the shape of those from numbers to a number. Text has at most 64 bytes.

static char text[64];
static uint8_t bytes[FXP_ENCODED_SIZE];
static int64_t integer;

static int integer_of(fxp x)
{
    return (int)x.coefficient;
}

#define OTHER(name, ...)                 \
    static fxp call_##name(const fxp *x) \
    {                                    \
        (void)x;                         \
        fxp_##name(__VA_ARGS__);         \
        return fxp_whole(0);             \
    }
#define MODE(x) (enum fxp_rounding)(integer_of(x) % (FXP_FLOOR + 1))
OTHER(compare, x[0], x[1])
OTHER(to_int64, x[0], &integer)
OTHER(to_scaled, x[0], integer_of(x[1]), MODE(x[2]), &integer)
OTHER(to_q, x[0], 64, integer_of(x[1]), MODE(x[2]), &integer)
OTHER(format, text, sizeof text, x[0])
OTHER(format_digits, text, sizeof text, x[0], integer_of(x[1]), NULL)
OTHER(format_places, text, sizeof text, x[0], integer_of(x[1]), MODE(x[2]), NULL)
OTHER(format_base, text, sizeof text, x[0], 2)

OTHER(to_binary32, x[0], &(uint32_t){0})
OTHER(to_binary64, x[0], &(uint64_t){0})
OTHER(to_bcd, x[0], integer_of(x[1]), bytes, sizeof bytes)
OTHER(encode, bytes, x[0])

// A coefficient's bits, mixed, are a pattern with any exponent.
#define PATTERN(x) ((x).coefficient * 0x9e3779b97f4a7c15)
OTHER(from_binary32, (uint32_t)(PATTERN(x[0]) >> 32))
OTHER(from_binary64, PATTERN(x[0]))
OTHER(from_binary32_shortest, (uint32_t)(PATTERN(x[0]) >> 32))
OTHER(from_binary64_shortest, PATTERN(x[0]))

// These two hold 1e-999 and twenty digits, which are the most work.
OTHER(decode, (const uint8_t[FXP_ENCODED_SIZE]){1, 0, 0xfc, 0x19, [11] = 1}, &(fxp){0, 0})
OTHER(from_bcd, (const uint8_t[10]){0x12, 0x34}, 10, integer_of(x[0]))

static fxp call_parse(const fxp *x)
{
    static const char *const literals[] = {
        "0xfedcba9876543210fedcba9876543210fedcba9876543210fedcba987654321",
        "-98765432109876543210987654321098765432.109876543210987654e-999",
        "0b1101101101101101101101101101101101101101101101101101101101101",
    };
    const char *literal = literals[integer_of(x[0]) % 3];
    fxp value;
    fxp_parse(literal, strlen(literal), &value, NULL);
    return value;
}

// clang-format off
#define ROW(call, count) {.name = #call, .general = call_##call, .numbers = (count)}
static const struct operation others[] = {
    ROW(compare, 2), ROW(to_int64, 1), ROW(to_scaled, 1), ROW(to_q, 1), ROW(format, 1),
    ROW(format_digits, 1), ROW(format_places, 1), ROW(format_base, 1), ROW(parse, 0),
    ROW(from_binary32, 1), ROW(from_binary32_shortest, 1), ROW(to_binary32, 1),
    ROW(from_binary64, 1), ROW(from_binary64_shortest, 1), ROW(to_binary64, 1),
    ROW(from_bcd, 0), ROW(to_bcd, 1), ROW(encode, 1), ROW(decode, 0),
};
// clang-format on

// Reports each of the calls, and returns the most that any took.
static uint32_t measure(const struct operation *operation, size_t count)
{
    uint32_t slowest = 0;
    for (; count > 0; count--, operation++) {
        uint32_t most = 0;
        draw_restart();
        for (int i = 0; i < TRIES; i++) {
            fxp arguments[MOST_ARGUMENTS];
            draw_arguments(operation, arguments);
            uint32_t taken = count_call(operation, arguments);
            most = taken > most ? taken : most;
        }
        char row[40];
        snprintf(row, sizeof row, "worst.%s", operation->name);
        bench_report(row, most, 1);
        slowest = most > slowest ? most : slowest;
    }
    return slowest;
}

int main(void)
{
    uint32_t first = measure(operations, operation_count);
    uint32_t second = measure(others, sizeof others / sizeof *others);
    bench_report("fxp.slowest", first > second ? first : second, 1);
    return 0;
}
