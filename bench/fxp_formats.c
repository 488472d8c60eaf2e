// Counts all that a caller pays to convert a number to a float, to BCD or to its stored form, and
// back.
#include "fxp.h"

#include "bench/bench.h"
#include "bench/operands.h"

enum { BCD_SIZE = 4, BCD_PLACES = 2 };

static fxp number[BATCH], back[BATCH];
static uint32_t narrow[BATCH];
static uint64_t wide[BATCH];
static uint8_t bytes[BATCH][FXP_ENCODED_SIZE];

BENCH_LOOP(to_binary32, BATCH, fxp_to_binary32(number[i], &narrow[i]))
BENCH_LOOP(from_binary32, BATCH, back[i] = fxp_from_binary32(narrow[i]))
BENCH_LOOP(from_binary32_shortest, BATCH, back[i] = fxp_from_binary32_shortest(narrow[i]))
BENCH_LOOP(to_binary64, BATCH, fxp_to_binary64(number[i], &wide[i]))
BENCH_LOOP(from_binary64, BATCH, back[i] = fxp_from_binary64(wide[i]))
BENCH_LOOP(from_binary64_shortest, BATCH, back[i] = fxp_from_binary64_shortest(wide[i]))
BENCH_LOOP(to_bcd, BATCH, fxp_to_bcd(number[i], BCD_PLACES, bytes[i], BCD_SIZE))
BENCH_LOOP(from_bcd, BATCH, back[i] = fxp_from_bcd(bytes[i], BCD_SIZE, BCD_PLACES))
BENCH_LOOP(encode, BATCH, fxp_encode(bytes[i], number[i]))
BENCH_LOOP(decode, BATCH, fxp_decode(bytes[i], &back[i]))

#define ROW(name) "fxp." #name, name

static const struct round_trip {
    const char *out_row; // NULL if another trip reports it
    uint32_t (*out)(void);
    const char *back_row;
    uint32_t (*back)(void);
    fxp (*draw)(void);
    int digits; // that must survive
} trips[] = {
    {ROW(to_binary32), ROW(from_binary32), draw_typed, 7},
    {NULL, to_binary32, ROW(from_binary32_shortest), draw_typed, 7},
    {ROW(to_binary64), ROW(from_binary64), draw_full, 15},
    {NULL, to_binary64, ROW(from_binary64_shortest), draw_full, 15},
    {ROW(to_bcd), ROW(from_bcd), draw_money, 15},
    {ROW(encode), ROW(decode), draw_full, 15},
};

static void measure(const struct round_trip *trip)
{
    uint64_t going = 0, returning = 0;
    draw_restart();
    for (int done = 0; done < SAMPLES; done += BATCH) {
        for (int i = 0; i < BATCH; i++)
            number[i] = trip->draw();
        going += trip->out() - empty_loop();
        returning += trip->back() - empty_loop();
        for (int i = 0; i < BATCH; i++)
            check_result(trip->back_row, back[i], as_double(number[i]), trip->digits);
    }
    if (trip->out_row)
        bench_report(trip->out_row, going, SAMPLES);
    bench_report(trip->back_row, returning, SAMPLES);
}

int main(void)
{
    for (size_t i = 0; i < sizeof trips / sizeof *trips; i++)
        measure(&trips[i]);
    return 0;
}
