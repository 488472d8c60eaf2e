// Samples the number of active tasks every five seconds and a tick, and keeps its moving averages.
//
// A busy hart sets its alarm for the next sample. An idle one does not: whichever wakes first
// takes all the samples that were slept through, before it makes any task ready.
#include "kernel/load.h"

#include "board.h"
#include "kernel/private.h"

// The odd tick keeps the samples out of step with whatever happens every so many seconds.
#define PERIOD ((coro_time)BOARD_TIMER_HZ * 501 / 100)

// LOAD_ONE * exp(-5 s / 1, 5 and 15 minutes).
static const uint16_t decays[LOAD_AVERAGES] = {1884, 2014, 2037};

static struct coro_spinlock lock; // orders all below
static struct load averages;
static uint16_t history[LOAD_HISTORY];
static unsigned oldest;
static coro_time next_sample; // 0 until the first look at the clock, which may start anywhere

static uint32_t multiply(uint32_t a, uint32_t b)
{
    return (a * b + LOAD_ONE / 2) / LOAD_ONE;
}

static uint32_t power(uint32_t base, uint32_t exponent)
{
    uint32_t result = LOAD_ONE;
    for (; exponent != 0; exponent /= 2) {
        if (exponent % 2 != 0)
            result = multiply(result, base);
        base = multiply(base, base);
    }
    return result;
}

// Rounding is toward the target, or an average would stick just short of it.
static uint32_t advance(uint32_t average, uint32_t decay, unsigned active, uint32_t samples)
{
    uint64_t target = (uint64_t)active * LOAD_ONE, kept = power(decay, samples);
    uint64_t sum = average * kept + target * (LOAD_ONE - kept);
    return (uint32_t)((sum + (target >= average ? LOAD_ONE - 1 : 0)) / LOAD_ONE);
}

void load_advance(struct load *load, unsigned active, uint32_t samples)
{
    for (int i = 0; i < LOAD_AVERAGES; i++)
        load->average[i] = advance(load->average[i], decays[i], active, samples);
}

static void remember(uint32_t average)
{
    uint32_t hundredths = load_hundredths(average);
    history[oldest] = hundredths < UINT16_MAX ? (uint16_t)hundredths : UINT16_MAX;
    oldest = (oldest + 1) % LOAD_HISTORY;
}

// These run on the stack of any interrupted task, so their frames are kept from adding up.
#define APART static __attribute__((noinline))

APART unsigned count_active(void)
{
    struct coro_counts counts;
    coro_count(&counts);
    return counts.running + counts.ready;
}

// The history of a gap, as far as it shows, but for the last sample.
APART void remember_gap(unsigned active, uint32_t samples)
{
    uint32_t shown = samples < LOAD_HISTORY ? samples : LOAD_HISTORY;
    uint32_t average = advance(averages.average[0], decays[0], active, samples - shown);
    while (--shown > 0) {
        average = advance(average, decays[0], active, 1);
        remember(average);
    }
}

// Returns how many samples are due, and moves on to the next. Far fewer than UINT32_MAX wipe out
// all that was before.
APART uint32_t samples_due(coro_time now)
{
    if (next_sample == 0)
        next_sample = now + PERIOD;
    if (now < next_sample)
        return 0;
    uint64_t samples = (now - next_sample) / PERIOD + 1;
    next_sample += samples * PERIOD;
    return samples < UINT32_MAX ? (uint32_t)samples : UINT32_MAX;
}

coro_time load_sample(coro_time now)
{
    coro_spin_lock(&lock);
    uint32_t samples = samples_due(now);
    if (samples != 0) {
        unsigned active = count_active();
        remember_gap(active, samples);
        load_advance(&averages, active, samples);
        remember(averages.average[0]);
    }
    coro_time next = next_sample;
    coro_spin_unlock(&lock);
    return next;
}

// The caller's own hart is busy, so the samples are up to date.
struct load load_read(void)
{
    coro_spin_lock(&lock);
    struct load load = averages;
    coro_spin_unlock(&lock);
    return load;
}

void load_history(uint16_t hundredths[LOAD_HISTORY])
{
    coro_spin_lock(&lock);
    for (unsigned i = 0; i < LOAD_HISTORY; i++)
        hundredths[i] = history[(oldest + i) % LOAD_HISTORY];
    coro_spin_unlock(&lock);
}

uint32_t load_hundredths(uint32_t average)
{
    return (uint32_t)(((uint64_t)average + LOAD_ONE / 200) * 100 / LOAD_ONE);
}
