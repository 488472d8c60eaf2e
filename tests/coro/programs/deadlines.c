// A task of 1 kHz beside tasks that spin, at every phase of the tick. test_coro.py runs it with
// 16 ns to an instruction.
#include "tests/coro/support/pattern.h"
#include "tests/coro/support/tasks.h"

enum { TICK_US = 10000, PERIOD_US = 1000, WORK_US = 100, SECTION_US = 200, ALLOWED_US = 100 };
enum { INSTRUCTIONS_IN_2_US = 125 };

static struct coro_mutex mutex;
static bool shared;
static unsigned long periods, contended;

static coro_time us(uint64_t microseconds)
{
    return time_from(microseconds, TIME_US);
}

// By instructions and not by the clock, so that time spent preempted does not count as work.
static void work(unsigned microseconds)
{
    pattern_delay(microseconds * INSTRUCTIONS_IN_2_US / 2);
}

static void hog_the_mutex(void *unused)
{
    (void)unused;
    while (!ending()) {
        coro_mutex_lock(&mutex, CORO_FOREVER);
        work(SECTION_US);
        coro_mutex_unlock(&mutex);
        work(7);
    }
}

// Without inheritance, this would keep the mutex's holder from finishing.
static void work_in_bursts(void *unused)
{
    (void)unused;
    while (!ending()) {
        work(3000);
        coro_sleep(us(9000));
    }
}

// One deadline in ten falls `phase` after a tick. Returns the worst lateness in microseconds.
static unsigned run_through_a_tick(coro_time phase)
{
    coro_time worst = 0, period = us(PERIOD_US), tick = nth_hart(0)->slice_end;
    coro_time deadline = tick + phase + period;
    for (coro_time soon = time_now() + us(WORK_US); deadline > soon + period;)
        deadline -= period;
    for (; deadline <= tick + period; deadline += period) {
        coro_sleep_until(deadline);
        periods++;
        if (shared && coro_mutex_lock(&mutex, CORO_NO_WAIT) != CORO_OK) {
            contended++;
            coro_mutex_lock(&mutex, CORO_FOREVER);
        }
        coro_time late = time_now() - deadline;
        worst = late > worst ? late : worst;
        work(WORK_US);
        if (shared)
            coro_mutex_unlock(&mutex);
    }
    return (unsigned)time_to(worst + us(1) - 1, TIME_US);
}

// Within 30 us of the tick the phase moves by each count of the clock, and elsewhere by 5 us.
static unsigned worst_lateness(void)
{
    unsigned worst = 0;
    for (coro_time phase = 0; phase < us(PERIOD_US);) {
        unsigned late = run_through_a_tick(phase);
        worst = late > worst ? late : worst;
        phase += phase < us(30) || phase >= us(PERIOD_US - 30) ? 1 : us(5);
    }
    check_print("at most %u us late\n", worst);
    return worst;
}

TEST(a_strict_priority_waits_for_one_critical_section_at_most)
{
    begin(TICK_US);
    coro_set_priority(coro_self(), 2);
    shared = true;
    spawn(hog_the_mutex, NULL);
    spawn(hog_the_mutex, NULL);
    spawn_at(1, work_in_bursts, NULL);
    periods = contended = 0;
    unsigned worst = worst_lateness();
    CHECK(worst >= SECTION_US && worst <= SECTION_US + ALLOWED_US);
    CHECK(contended > periods / 2);

    spawn(spin, NULL);
    spawn_urgent(spin, NULL);
    CHECK(worst_lateness() <= SECTION_US + ALLOWED_US);
    end();
}

TEST(an_urgent_task_at_a_tenth_of_the_load_never_loses_a_slice)
{
    begin(TICK_US);
    coro_set_urgent(coro_self(), true);
    shared = false;
    spawn(spin, NULL);
    spawn(spin, NULL);
    CHECK(worst_lateness() <= ALLOWED_US);
    end();
}
