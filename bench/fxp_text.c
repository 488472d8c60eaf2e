// Counts all that a caller pays to write a number as text and read it back, beside soft double.
#include "fxp.h"

#include "bench/bench.h"
#include "bench/operands.h"

#include <stdlib.h>

enum { DOUBLE_DIGITS = 17 };

static fxp number[BATCH], parsed[BATCH];
static double binary[BATCH], binary_parsed[BATCH];
static char text[BATCH][FXP_TEXT_SIZE];
static size_t length[BATCH];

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

// Only the digits, without the layout that printf would add.
static inline void write_double(double x)
{
    int point, sign;
    char *end;
    _dtoa_r(_REENT, x, 2, DOUBLE_DIGITS, &point, &sign, &end);
}

BENCH_LOOP(format, BATCH, length[i] = fxp_format(text[i], FXP_TEXT_SIZE, number[i]))
BENCH_LOOP(parse, BATCH, fxp_parse(text[i], length[i], &parsed[i], NULL))
BENCH_LOOP(double_format, BATCH, write_double(binary[i]))
BENCH_LOOP(double_parse, BATCH, binary_parsed[i] = strtod(text[i], NULL))

int main(void)
{
    uint64_t formatting = 0, parsing = 0, double_formatting = 0, double_parsing = 0;
    draw_restart();
    for (int done = 0; done < SAMPLES; done += BATCH) {
        for (int i = 0; i < BATCH; i++) {
            number[i] = draw_full();
            binary[i] = as_double(number[i]);
        }
        formatting += format() - empty_loop();
        parsing += parse() - empty_loop();
        for (int i = 0; i < BATCH; i++) {
            check_result("fxp.format", number[i], strtod(text[i], NULL), 15);
            check_result("fxp.parse", parsed[i], strtod(text[i], NULL), 15);
            fxp_format_digits(text[i], FXP_TEXT_SIZE, number[i], DOUBLE_DIGITS, NULL);
        }
        double_formatting += double_format() - empty_loop();
        double_parsing += double_parse() - empty_loop();
    }
    bench_report("fxp.format", formatting, SAMPLES);
    report_double("fxp.format", double_formatting);
    bench_report("fxp.parse", parsing, SAMPLES);
    report_double("fxp.parse", double_parsing);
    return 0;
}
