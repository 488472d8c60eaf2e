// Seeded operands for the benchmarks, and the check of each result against soft double's.
#include "bench/operands.h"

#include "bench/bench.h"
#include "boot/semihost.h"
#include "fxp_inline.h"

#include <math.h>
#include <stdio.h>

static uint64_t seed;

void draw_restart(void)
{
    seed = 1;
}

uint32_t draw_below(uint32_t limit)
{
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((seed >> 32) * limit >> 32);
}

fxp draw_money(void)
{
    return fxp_from_scaled(1 + draw_below(9999999), 2);
}

static fxp with_places_and_sign(int64_t digits)
{
    int places = (int)draw_below(5);
    return fxp_from_scaled(draw_below(4) == 0 ? -digits : digits, places);
}

fxp draw_typed(void)
{
    uint32_t least = (uint32_t)fxp_powers_of_ten[draw_below(7)];
    return with_places_and_sign(least + draw_below(9 * least));
}

fxp draw_long(void)
{
    uint32_t unit = (uint32_t)fxp_powers_of_ten[draw_below(10)];
    int64_t first_nine = 100000000 + draw_below(900000000);
    return with_places_and_sign(first_nine * unit + draw_below(unit));
}

fxp draw_full(void)
{
    for (;;) {
        fxp dividend = draw_typed(), quotient = fxp_div(dividend, draw_typed());
        if (fxp_is_marked(quotient))
            return quotient;
    }
}

fxp draw_full_below(uint32_t limit)
{
    enum { PRIME = 999999937 };
    int64_t share = 1 + draw_below(PRIME - 1);
    return fxp_div(fxp_from_int64(share * limit), fxp_from_int64(PRIME));
}

BENCH_LOOP(count_nothing, BATCH, __asm__ volatile(""))

uint32_t empty_loop(void)
{
    return count_nothing();
}

double as_double(fxp x)
{
    double magnitude = (double)x.coefficient / pow(10, (double)-fxp_exponent(x));
    return fxp_is_negative(x) ? -magnitude : magnitude;
}

void check_result(const char *row, fxp ours, double theirs, int digits)
{
    if (fxp_is_finite(ours) && fabs(as_double(ours) - theirs) * pow(10, digits) <= fabs(theirs))
        return;
    char number[FXP_TEXT_SIZE], text[96];
    fxp_format(number, sizeof number, ours);
    snprintf(text, sizeof text, "%s gave the wrong result %s\n", row, number);
    semihost_write(text);
    __builtin_trap();
}

void report_double(const char *row, uint64_t total)
{
    char name[40];
    snprintf(name, sizeof name, "double.%s", row);
    bench_report(name, total, SAMPLES);
}
