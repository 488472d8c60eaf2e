// Keeps the moving averages of the number of active tasks, and updates them every five seconds.
//
// One sample in each such period would beat against work that repeats at about that rate. So a
// period is cut into equal strides, the tasks are counted at a pseudo-random moment in each, and
// the averages are fed the mean. Nothing periodic can stay in step with that.
//
// A busy hart sets its alarm for the next sample. An idle one does not: whichever wakes first
// takes all the samples that were slept through, before it makes any task ready.
#include "kernel/load.h"

#include "board.h"
#include "kernel/own_frame.h"
#include "kernel/private.h"

// Strides and their samples are numbered from the clock's zero.
enum { PERIOD_SECONDS = 5, STRIDES = 16, STRIDE = BOARD_TIMER_HZ * PERIOD_SECONDS / STRIDES };

// LOAD_ONE * exp(-5 s / 1, 5 and 15 minutes).
static const uint16_t decays[LOAD_AVERAGES] = {1884, 2014, 2037};

static struct coro_spinlock lock; // orders all below
static struct load averages;
static uint8_t history[LOAD_HISTORY]; // see pack()
static uint8_t oldest;
static uint32_t period_sum;  // of the samples taken so far in this period
static uint64_t next_sample; // its number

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
static uint32_t advance(uint32_t average, uint32_t kept, uint32_t target)
{
    uint64_t sum = (uint64_t)average * kept + (uint64_t)target * (LOAD_ONE - kept);
    return (uint32_t)((sum + (target >= average ? LOAD_ONE - 1 : 0)) / LOAD_ONE);
}

void load_advance(struct load *load, uint32_t active, uint32_t periods)
{
    for (int i = 0; i < LOAD_AVERAGES; i++)
        load->average[i] = advance(load->average[i], power(decays[i], periods), active);
}

// The history is only for a graph, so a byte does for each point. Up to 1.27 it is exact. From
// there on each doubling has 16 steps, and a point is rounded down to one of those.
enum { EXACT = 128, STEPS = 16 };

static uint8_t pack(uint32_t hundredths)
{
    unsigned code = EXACT;
    if (hundredths < EXACT)
        return (uint8_t)hundredths;
    for (hundredths /= EXACT / STEPS; hundredths >= 2 * STEPS; hundredths /= 2)
        code += STEPS;
    code += hundredths - STEPS;
    return code < UINT8_MAX ? (uint8_t)code : UINT8_MAX;
}

static uint16_t unpack(unsigned code)
{
    if (code < EXACT)
        return (uint16_t)code;
    return (uint16_t)((STEPS + code % STEPS) * (EXACT / STEPS) << (code - EXACT) / STEPS);
}

static void remember(uint32_t average)
{
    history[oldest] = pack(load_hundredths(average));
    oldest = (uint8_t)((oldest + 1) % LOAD_HISTORY);
}

static unsigned count_active(void)
{
    static struct coro_counts counts; // not on the stack, where every task would need room for it
    coro_count(&counts);
    return counts.running + counts.ready;
}

// Two rounds of multiplying and folding scatter consecutive numbers over 32 bits.
OWN_FRAME static coro_time time_of(uint64_t sample)
{
    uint32_t random = (uint32_t)sample;
    for (int round = 0; round < 2; round++) {
        random *= 2654435769u; // 2^32 / the golden ratio
        random ^= random >> 15;
    }
    return sample * STRIDE + ((uint64_t)random * STRIDE >> 32);
}

OWN_FRAME static void end_period(void)
{
    for (int i = 0; i < LOAD_AVERAGES; i++)
        averages.average[i] =
            advance(averages.average[i], decays[i], period_sum * (LOAD_ONE / STRIDES));
    remember(averages.average[0]);
    period_sum = 0;
}

OWN_FRAME static void take_sample(void)
{
    period_sum += count_active();
    if (++next_sample % STRIDES == 0)
        end_period();
}

// This runs on the stack of whichever task was interrupted, and holds up any task that is due. So
// it is kept shallow and short, and load_catch_up() has all that only an idle hart needs.
coro_time load_sample(coro_time now)
{
    coro_spin_lock(&lock);
    if (time_of(next_sample) <= now)
        take_sample();
    coro_time next = time_of(next_sample);
    coro_spin_unlock(&lock);
    return next;
}

// Folds in periods that all had the same mean, with as much of their history as can be shown.
static void fold_periods(uint32_t active, uint32_t periods)
{
    uint32_t shown = periods < LOAD_HISTORY ? periods : LOAD_HISTORY;
    uint32_t average = advance(averages.average[0], power(decays[0], periods - shown), active);
    while (--shown > 0) {
        average = advance(average, decays[0], active);
        remember(average);
    }
    load_advance(&averages, active, periods);
    remember(averages.average[0]);
}

// No hart was busy, so the samples before that one would all have found the same. The cap on the
// periods changes no average, since far fewer already leave no trace of its old value.
static void skip_to(uint64_t sample)
{
    uint32_t active = count_active();
    uint64_t ended = sample / STRIDES - next_sample / STRIDES;
    if (ended > 0) {
        period_sum += (uint32_t)(STRIDES - next_sample % STRIDES) * active;
        end_period();
        next_sample = sample - sample % STRIDES;
    }
    if (ended > 1)
        fold_periods(active * LOAD_ONE, ended < UINT32_MAX ? (uint32_t)ended - 1 : UINT32_MAX);
    period_sum += (uint32_t)(sample - next_sample) * active;
    next_sample = sample;
}

void load_catch_up(coro_time now)
{
    coro_spin_lock(&lock);
    if (now >= (next_sample + 1) * STRIDE)
        skip_to(now / STRIDE);
    coro_spin_unlock(&lock);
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
        hundredths[i] = unpack(history[(oldest + i) % LOAD_HISTORY]);
    coro_spin_unlock(&lock);
}

uint32_t load_hundredths(uint32_t average)
{
    return (uint32_t)(((uint64_t)average + LOAD_ONE / 200) * 100 / LOAD_ONE);
}
