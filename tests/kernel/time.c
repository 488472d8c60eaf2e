// Time and load over long spans, which pass at once on a clock that counts instructions.
// Runs on: virt-icount virt-sbi-icount virt-smp-icount hifive1-icount
// Slow on: virt-smp-icount hifive1-icount
#include "kernel/time.h"
#include "board.h"
#include "kernel/hart.h"
#include "kernel/load.h"
#include "tests/check.h"

#define HZ ((uint64_t)BOARD_TIMER_HZ)
#define TEN_YEARS ((uint64_t)3653 * 86400)

TEST(conversions_round_the_safe_way_and_saturate)
{
    CHECK_INT(time_from(0, TIME_NS), 0);
    CHECK_INT(time_from(1, TIME_NS), 1);
    CHECK_INT(time_from(1500, TIME_MS), HZ * 3 / 2);
    CHECK_INT(time_from(1, 3), HZ / 3 + 1);
    CHECK_INT(time_to(HZ - 1, TIME_SECONDS), 0);
    CHECK_INT(time_to(TEN_YEARS * HZ, TIME_NS), TEN_YEARS * 1000000000);
    CHECK_INT(time_from(TEN_YEARS * 1000000000, TIME_NS), TEN_YEARS * HZ);
    CHECK_INT(time_from(UINT64_MAX / HZ, TIME_SECONDS), UINT64_MAX / HZ * HZ);
    CHECK(time_from(UINT64_MAX / HZ + 1, TIME_SECONDS) == CORO_FOREVER);
    CHECK(time_from(UINT64_MAX / HZ * 1000 + 999, TIME_MS) > UINT64_MAX / HZ * HZ);
    CHECK(time_to(UINT64_MAX / 2, TIME_NS) == UINT64_MAX);
    CHECK(time_after(UINT64_MAX / HZ, TIME_SECONDS) >= UINT64_MAX / HZ * HZ);
    CHECK(time_after(UINT64_MAX, TIME_SECONDS) == CORO_FOREVER);
}

TEST(ten_thousand_periods_of_a_millisecond_take_ten_seconds)
{
    coro_time start = time_now();
    for (unsigned period = 1; period <= 10000; period++)
        coro_sleep_until(start + time_from(period, TIME_MS));
    CHECK_INT(time_to(time_now() - start, TIME_MS), 10000);
}

TEST(idle_harts_take_no_interrupts)
{
    unsigned long before[HART_LIMIT];
    coro_sleep(time_from(1, TIME_SECONDS));
    for (unsigned id = 0; id < HART_LIMIT; id++)
        before[id] = hart_online(id) ? hart_wakeups(id) : 0;
    coro_sleep(time_from(1000, TIME_SECONDS));
    for (unsigned id = 0; id < HART_LIMIT; id++)
        CHECK(!hart_online(id) || hart_wakeups(id) - before[id] == (id == hart_self()));
}

// Each span is more than 2^32 counts.
TEST(the_clock_holds_after_half_an_hour_and_after_ten_years)
{
    static const uint64_t spans[] = {1800, 7200, TEN_YEARS};
    for (int i = 0; i < 3; i++) {
        coro_time start = time_now();
        coro_sleep(time_from(spans[i], TIME_SECONDS));
        CHECK_INT(time_to(time_now() - start, TIME_MS) / 10, spans[i] * 100);
        uint64_t before = time_to(time_now(), TIME_NS);
        coro_sleep_until(time_after(25, TIME_MS));
        CHECK_INT((time_to(time_now(), TIME_NS) - before) / 1000000, 25);
    }
}

// The recurrence x += (active - x) * (1 - decay), a sample at a time and with 30 fraction bits.
static uint32_t model(uint32_t average, int which, unsigned active, unsigned samples)
{
    static const int64_t shares[] = {2048 - 1884, 2048 - 2014, 2048 - 2037};
    int64_t x = (int64_t)average << 19;
    while (samples-- > 0)
        x += (((int64_t)active << 30) - x) * shares[which] / 2048;
    return (uint32_t)((x + (1 << 18)) >> 19);
}

// An 11-bit power is good to about half a hundredth of the distance that it covers.
TEST(the_power_agrees_with_the_recurrence)
{
    static const unsigned levels[] = {0, 1, 3, 64};
    for (unsigned samples = 0; samples < 1000; samples += 1 + samples / 8) {
        for (int pair = 0; pair < 16; pair++) {
            uint32_t from = levels[pair / 4] * LOAD_ONE, to = levels[pair % 4] * LOAD_ONE;
            struct load load = {{from, from, from}};
            load_advance(&load, to, samples);
            for (int i = 0; i < LOAD_AVERAGES; i++) {
                uint32_t slack =
                    1 + (from > to ? from - to : to - from) / (samples > 1 ? 200 : ~0u);
                uint32_t expected = model(from, i, levels[pair % 4], samples);
                CHECK(load.average[i] + slack >= expected && load.average[i] <= expected + slack);
            }
        }
    }
}

TEST(averages_reach_zero_and_one_exactly)
{
    struct load load = {0};
    for (unsigned active = 1; active <= 1; active--) {
        for (int sample = 0; sample < 2000; sample++)
            load_advance(&load, active * LOAD_ONE, 1);
        for (int i = 0; i < LOAD_AVERAGES; i++)
            CHECK_INT(load_hundredths(load.average[i]), 100 * active);
    }
}

TEST(catching_up_takes_logarithmic_time)
{
    struct load load = {{LOAD_ONE, LOAD_ONE, LOAD_ONE}};
    coro_sleep(time_from(1, TIME_MS));
    uint64_t before = hart_instructions();
    load_advance(&load, 0, UINT32_MAX);
    CHECK(hart_instructions() - before < 5000);
    CHECK_INT(load.average[2], 0);
}

// Waits for the hart's next interrupt without giving the hart up: busy to the scheduler, but quick.
static void be_busy(void *until)
{
    while (time_now() < *(coro_time *)until)
        __asm__ volatile("wfi");
}

static void keep_busy(unsigned tasks, unsigned seconds)
{
    static char stacks[3][1024];
    static struct coro records[3];
    coro_id ids[3];
    coro_time until = time_after(seconds, TIME_SECONDS);
    hart_set_tick(1000000);
    for (unsigned i = 0; i < tasks; i++) {
        struct coro_config config = {.record = &records[i],
                                     .stack = stacks[i],
                                     .stack_size = sizeof stacks[i],
                                     .entry = be_busy,
                                     .data = &until,
                                     .hart = coro_least_loaded()};
        CHECK_INT(coro_start(&config, &ids[i]), CORO_OK);
    }
    for (unsigned i = 0; i < tasks; i++)
        coro_join(ids[i], CORO_FOREVER);
}

static uint32_t hundredths(int which)
{
    return load_hundredths(load_read().average[which]);
}

// The figures are from 1 - exp(-t / 60 s), and exp(-120 / 60) = 0.135.
TEST(the_load_counts_all_harts_and_decays_while_they_idle)
{
    coro_sleep(time_from(86400, TIME_SECONDS));
    CHECK(hundredths(0) == 0 && hundredths(1) == 0 && hundredths(2) == 0);
    keep_busy(3, 58);
    CHECK(hundredths(0) >= 175 && hundredths(0) <= 200);
    keep_busy(1, 1200);
    CHECK_INT(hundredths(0), 100);

    coro_sleep(time_from(120, TIME_SECONDS)); // the last period ended up to 5 s ago
    CHECK(hundredths(0) >= 13 && hundredths(0) <= 15);
    uint16_t history[LOAD_HISTORY];
    load_history(history);
    CHECK_INT(history[LOAD_HISTORY - 1], hundredths(0));
    CHECK(history[LOAD_HISTORY - 13] >= 37 && history[LOAD_HISTORY - 13] <= 40);
    CHECK_INT(history[LOAD_HISTORY - 25], 100);
}

// The task works for one slice in two, so the hart is idle or waking at every other interrupt.
TEST(work_in_short_bursts_is_counted)
{
    coro_sleep(time_from(86400, TIME_SECONDS));
    hart_set_tick(100000);
    for (int i = 0; i < 3000; i++) {
        be_busy(&(coro_time){time_after(99, TIME_MS)});
        coro_sleep(time_from(100, TIME_MS));
    }
    CHECK(hundredths(1) >= 38 && hundredths(1) <= 48); // 0.5 * (1 - exp(-600 / 300)) = 0.43
}

static uint32_t highest_load_of_bursts(uint32_t busy_us, uint32_t period_us, coro_time start)
{
    uint32_t highest = 0;
    for (uint64_t at = 0; at < 900000000; at += period_us) {
        coro_time burst = start + time_from(at, TIME_US);
        coro_sleep_until(burst);
        hart_set_tick(busy_us); // which ends the wfi
        coro_sleep(1);
        be_busy(&(coro_time){burst + time_from(busy_us, TIME_US)});
        highest = hundredths(0) > highest ? hundredths(0) : highest;
    }
    return highest;
}

// Each is busy for 12% of the time, at the period of the averages, near it, or at their stride.
TEST(the_load_does_not_beat_against_periodic_work)
{
    static const uint32_t periods[] = {5000000, 5010000, 1000000, 312500};
    for (int i = 0; i < 4; i++) {
        for (unsigned phase = 0; phase < 5; phase++) {
            coro_sleep(time_from(86400, TIME_SECONDS));
            coro_time start = (time_now() / (5 * HZ) + 1) * 5 * HZ + phase * HZ * 97 / 100;
            uint32_t highest = highest_load_of_bursts(periods[i] / 100 * 12, periods[i], start);
            CHECK(highest >= 11 && highest <= 20);
            CHECK(hundredths(1) >= 9 && hundredths(1) <= 14); // 0.12 * (1 - exp(-3)) = 0.114
        }
    }
}
