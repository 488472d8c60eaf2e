// Counts the instructions of lib/fxp's calls, and of soft double's on the same values.
#include "fxp.h"

#include "bench/bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PAIRS = 1000, DOUBLE_DIGITS = 17 };

// One value in both formats, with as many digits as each holds.
struct operand {
    fxp decimal;
    double binary;
};

static uint64_t seed;

static uint32_t random_below(uint32_t limit)
{
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((seed >> 32) * limit >> 32);
}

static double random_fraction(void)
{
    return (random_below(UINT32_MAX) + 0.5) / UINT32_MAX;
}

// About `value`, with all 19 digits filled. Like a typed number, it is exact and unmarked.
static struct operand filled(double value)
{
    int exponent = -18;
    double leading = value;
    for (; leading < 1; exponent--)
        leading *= 10;
    for (; leading >= 10; exponent++)
        leading /= 10;
    char text[FXP_TEXT_SIZE];
    int length = snprintf(text, sizeof text, "%lu%09lu%lue%d", (unsigned long)(leading * 1e8),
                          (unsigned long)random_below(1000000000), (unsigned long)random_below(10),
                          exponent);
    struct operand x = {.binary = value};
    fxp_parse(text, (size_t)length, &x.decimal, NULL);
    return x;
}

static struct operand money(void)
{
    uint32_t cents = 1 + random_below(9999999);
    return (struct operand){fxp_from_scaled(cents, 2), cents / 100.0};
}

static struct operand full(void)
{
    return filled(pow(10, 9 * random_fraction() - 3));
}

static struct operand up_to_20(void)
{
    return filled(20 * random_fraction());
}

static struct operand up_to_5(void)
{
    return filled(5 * random_fraction());
}

static struct operand up_to_1(void)
{
    return filled(random_fraction());
}

// Its logarithm is all but exactly a tie, so that it takes the retry.
static struct operand near_tie(void)
{
    return (struct operand){fxp_from_scaled(1000000000000000003, 18), 1};
}

static double double_add(double a, double b)
{
    return a + b;
}

static double double_sub(double a, double b)
{
    return a - b;
}

static double double_mul(double a, double b)
{
    return a * b;
}

static double double_div(double a, double b)
{
    return a / b;
}

static fxp mul_to_cents(fxp a, fxp b)
{
    return fxp_mul_places(a, b, 2, FXP_HALF_EVEN);
}

static fxp div_to_cents(fxp a, fxp b)
{
    return fxp_div_places(a, b, 2, FXP_HALF_EVEN);
}

// A function of one operand has no `second`. Some rows have no soft double beside them.
static const struct row {
    const char *name;
    struct operand (*first)(void), (*second)(void);
    union {
        fxp (*binary)(fxp, fxp);
        fxp (*unary)(fxp);
    } ours;
    union {
        double (*binary)(double, double);
        double (*unary)(double);
    } theirs;
} rows[] = {
    {"fxp.add.money", money, money, {fxp_add}, {double_add}},
    {"fxp.mul.money", money, money, {fxp_mul}, {double_mul}},
    {"fxp.add", full, full, {fxp_add}, {double_add}},
    {"fxp.sub", full, full, {fxp_sub}, {double_sub}},
    {"fxp.mul", full, full, {fxp_mul}, {double_mul}},
    {"fxp.div", full, full, {fxp_div}, {double_div}},
    {"fxp.div.money", money, money, {fxp_div}, {double_div}},
    {"fxp.mul_places.money", money, money, {mul_to_cents}, {NULL}},
    {"fxp.div_places.money", money, money, {div_to_cents}, {NULL}},
    {"fxp.sqrt", full, NULL, {.unary = fxp_sqrt}, {.unary = sqrt}},
    {"fxp.exp", up_to_20, NULL, {.unary = fxp_exp}, {.unary = exp}},
    {"fxp.ln", full, NULL, {.unary = fxp_ln}, {.unary = log}},
    {"fxp.ln.retry", near_tie, NULL, {.unary = fxp_ln}, {NULL}},
    {"fxp.sin", up_to_20, NULL, {.unary = fxp_sin}, {.unary = sin}},
    {"fxp.tan", up_to_20, NULL, {.unary = fxp_tan}, {NULL}},
    {"fxp.atan", full, NULL, {.unary = fxp_atan}, {NULL}},
    {"fxp.asin", up_to_1, NULL, {.unary = fxp_asin}, {NULL}},
    {"fxp.pow", full, up_to_5, {fxp_pow}, {pow}},
};

// Counts one call. The empty call goes through the same code, so that all else cancels.
#define COUNT(call)                        \
    uint32_t start = bench_instructions(); \
    call;                                  \
    return bench_instructions() - start

#define OPAQUE __attribute__((noinline, used)) static

OPAQUE uint32_t count_fxp(const struct row *row, fxp a, fxp b)
{
    COUNT(row->second ? row->ours.binary(a, b) : row->ours.unary(a));
}

OPAQUE uint32_t count_double(const struct row *row, double a, double b)
{
    COUNT(row->second ? row->theirs.binary(a, b) : row->theirs.unary(a));
}

// A bare return, whatever the caller takes its type to be.
__asm__(".pushsection .text\nnothing: ret\n.popsection");
void nothing(void);
#define NOTHING_LIKE(function) ((__typeof__(&*(function)))nothing)

static void report_double(const char *row, uint64_t total)
{
    char name[40];
    snprintf(name, sizeof name, "double.%s", row);
    bench_report(name, total, PAIRS);
}

static void measure(const struct row *row)
{
    struct row empty = *row;
    empty.ours.binary = NOTHING_LIKE(fxp_add);
    empty.theirs.binary = NOTHING_LIKE(pow);
    uint64_t ours = 0, theirs = 0;
    seed = 1;
    for (int i = 0; i < PAIRS; i++) {
        struct operand a = row->first(), b = row->second ? row->second() : a;
        ours += count_fxp(row, a.decimal, b.decimal) - count_fxp(&empty, a.decimal, b.decimal);
        if (row->theirs.binary)
            theirs += count_double(row, a.binary, b.binary) - count_double(&empty, 0, 0);
    }
    bench_report(row->name, ours, PAIRS);
    if (row->theirs.binary)
        report_double(row->name, theirs);
}

// newlib's conversions allocate a few blocks once, and then keep their own free list.
void *_calloc_r(struct _reent *context, size_t count, size_t size)
{
    static uint64_t pool[256];
    static size_t used;
    (void)context;
    size_t start = used;
    used += (count * size + sizeof *pool - 1) / sizeof *pool;
    return used <= sizeof pool / sizeof *pool ? &pool[start] : NULL;
}

void *malloc(size_t size)
{
    return _calloc_r(_REENT, 1, size);
}

void __assert_func(const char *file, int line, const char *function, const char *condition)
{
    (void)file, (void)line, (void)function, (void)condition;
    __builtin_trap();
}

OPAQUE uint32_t count_format(__typeof__(fxp_format) *format, char *text, fxp x)
{
    COUNT(format(text, FXP_TEXT_SIZE, x));
}

OPAQUE uint32_t count_parse(__typeof__(fxp_parse) *parse, const char *text, size_t length)
{
    fxp x;
    COUNT(parse(text, length, &x, NULL));
}

// Only the digits, without the layout that printf would add.
OPAQUE uint32_t count_dtoa(__typeof__(_dtoa_r) *dtoa, double x)
{
    int point, sign;
    char *end;
    COUNT(dtoa(_REENT, x, 2, DOUBLE_DIGITS, &point, &sign, &end));
}

OPAQUE uint32_t count_strtod(__typeof__(strtod) *parse, const char *text)
{
    COUNT(parse(text, NULL));
}

static void measure_text(void)
{
    uint64_t format = 0, parse = 0, double_format = 0, double_parse = 0;
    seed = 1;
    for (int i = 0; i < PAIRS; i++) {
        struct operand x = full();
        char text[FXP_TEXT_SIZE];
        format += count_format(fxp_format, text, x.decimal) -
                  count_format(NOTHING_LIKE(fxp_format), text, x.decimal);
        parse += count_parse(fxp_parse, text, strlen(text)) -
                 count_parse(NOTHING_LIKE(fxp_parse), text, 0);
        fxp_format_digits(text, sizeof text, x.decimal, DOUBLE_DIGITS, NULL);
        double_format += count_dtoa(_dtoa_r, x.binary) - count_dtoa(NOTHING_LIKE(_dtoa_r), 0);
        double_parse += count_strtod(strtod, text) - count_strtod(NOTHING_LIKE(strtod), text);
    }
    bench_report("fxp.parse", parse, PAIRS);
    report_double("fxp.parse", double_parse);
    bench_report("fxp.format", format, PAIRS);
    report_double("fxp.format", double_format);
}

int main(void)
{
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        measure(&rows[i]);
    measure_text();
    return 0;
}
