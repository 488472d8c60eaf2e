// Tasks that never yield hold a pattern in every register through 100,000 preemptions.
// Runs on: virt-icount hifive1-icount
// Slow on: virt-icount
#include "tests/coro/support/pattern.h"
#include "tests/coro/support/tasks.h"

// The builds at other levels of optimisation ask for fewer.
#ifndef PREEMPTIONS
#define PREEMPTIONS 100000
#endif

static void hold(void *seed)
{
    for (uintptr_t round = 0; !ending(); round++)
        CHECK(pattern_hold((uintptr_t)seed + (round << 8), 50 + round % 7));
}

// A tick comes every 2000 instructions.
TEST(every_register_survives)
{
    begin(2);
    coro_set_urgent(coro_self(), true);
    struct coro_counts before, now;
    coro_count(&before);
    for (uintptr_t i = 0; i < 3; i++)
        spawn(hold, (void *)i);
    do {
        coro_sleep(time_from(5, TIME_MS));
        coro_count(&now);
    } while (now.preemptions - before.preemptions < PREEMPTIONS);
    end();
}
