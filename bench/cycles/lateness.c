// Finds how late a 1 kHz task of the top priority runs on the model of the HiFive1, while the
// console compiles and works out a sum whose code fills the cache, and then while it makes machine
// code and runs that.
#include "bench/bench.h"
#include "bench/prompt/prompt.h"
#include "board.h"
#include "drivers/csr.h"
#include "kernel/private.h"
#include "kernel/time.h"

// The core's clock is 7812.5 times the timer's, which is too coarse to measure with.
enum { CYCLES_A_MICROSECOND = 256, CYCLES_IN_TWO_COUNTS = 15625, PERIOD = BOARD_TIMER_HZ / 1000 };
// The load average ends a period in that time, which is the slowest of its samples.
enum { TURNS = 5 * BOARD_TIMER_HZ / PERIOD + 400 };

static volatile uint32_t turns, latest;

// The worst case is a deadline at the very moment of a load sample. That is too rare to be left to
// chance, so the deadline that is nearest to each sample is moved onto it.
static coro_time deadline_near(coro_time usual)
{
    coro_time sample = this_hart()->sample_at;
    return sample - (usual - PERIOD / 2) < PERIOD ? sample : usual;
}

static void run_often(void *unused)
{
    (void)unused;
    coro_time start = 0;
    uint32_t cycles_at_start = 0;
    // The first round fetches this code. A miss between the two clocks would hide that much delay.
    for (volatile int round = 0; round < 2; round++) {
        start = time_now() + 2;
        while (time_now() < start)
            continue;
        cycles_at_start = csr_read(mcycle);
    }
    for (;;) {
        coro_time deadline = deadline_near(start + (coro_time)++turns * PERIOD);
        uint32_t due = cycles_at_start + (uint32_t)((deadline - start) * CYCLES_IN_TWO_COUNTS / 2);
        coro_sleep_until(deadline);
        uint32_t late = csr_read(mcycle) - due;
        latest = late > latest ? late : latest;
    }
}

int main(void)
{
    static TASK_STACK(512) stack;
    static struct task task;
    prompt_open();
    if (task_start(&task, &(struct task_config){"often", run_often, .stack = &stack,
                                                .stack_size = sizeof stack,
                                                .priority = CORO_TOP_PRIORITY}) != CORO_OK)
        return 1;
    while (turns < TURNS)
        prompt_type("sum(k, 1, 200, exp(-k/700)*sin(k/3)+ln(k)/sqrt(k));");
    bench_report("model.cycles.lateness", latest, CYCLES_A_MICROSECOND);

    // A new definition drops the machine code, so each round compiles again.
    for (latest = 0; turns < 2 * TURNS;) {
        prompt_type("deep(n, x) = n < 1 ? x : round(deep(n-1, x)*1.01, 2)");
        prompt_type("v = [1, 2]; for (i = 0; i < 500; i += 1) { v[i&1] = deep(40, i) };");
    }
    bench_report("model.cycles.lateness.machine", latest, CYCLES_A_MICROSECOND);
    return 0;
}
