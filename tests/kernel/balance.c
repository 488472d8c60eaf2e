// Balancing between harts. These machines keep real time, since on a clock that counts instructions
// QEMU runs one hart at a time, and lets one spin on a lock for 100 ms.
// Runs on: virt-smp unleashed-smp
#include "kernel/hart.h"
#include "kernel/task.h"
#include "kernel/time.h"
#include "tests/check.h"

enum { WORKERS = 4 };

static struct task workers[WORKERS];
static TASK_STACK(4096) stacks[WORKERS];
static coro_time wake_at;
static atomic_bool stopping;

// Waiting for an interrupt is work to the scheduler, but none to the host.
static void sleep_then_work(void *unused)
{
    (void)unused;
    coro_pause();
    coro_sleep_until(wake_at);
    while (!stopping)
        __asm__ volatile("wfi");
}

static struct task_info info_of(unsigned worker)
{
    struct task_info info;
    CHECK_INT(task_inspect(&workers[worker], &info), CORO_OK);
    return info;
}

static void nap(unsigned milliseconds)
{
    coro_sleep(time_from(milliseconds, TIME_MS));
}

// Leaves them paused on the caller's hart.
static void start_workers(unsigned count, unsigned hart)
{
    stopping = false;
    coro_set_urgent(coro_self(), true);
    for (unsigned i = 0; i < count; i++) {
        struct task_config config = {.entry = sleep_then_work,
                                     .stack = &stacks[i],
                                     .stack_size = sizeof stacks[i],
                                     .hart = hart};
        CHECK_INT(task_start(&workers[i], &config), CORO_OK);
        while (info_of(i).coro.state != CORO_PAUSED)
            nap(1);
        coro_attach(workers[i].id, NULL);
    }
}

static void wake_workers(unsigned count, unsigned after_milliseconds)
{
    wake_at = time_after(after_milliseconds, TIME_MS);
    for (unsigned i = 0; i < count; i++)
        coro_resume(workers[i].id);
    coro_sleep_until(wake_at);
}

static void stop_workers(unsigned count)
{
    stopping = true;
    for (unsigned i = 0; i < count; i++)
        CHECK_INT(task_join(&workers[i], CORO_FOREVER), CORO_OK);
}

// A bit for each.
static unsigned harts_of(unsigned count)
{
    unsigned harts = 0;
    for (unsigned i = 0; i < count; i++)
        harts |= 1u << info_of(i).hart;
    return harts;
}

// The time is counted in naps of a millisecond. A host that holds up the machine makes one of them
// longer, but adds none.
TEST(four_tasks_that_wake_on_one_hart_have_one_each_within_50_ms)
{
    enum { TRIALS = 15 };
    for (unsigned trial = 0; trial < TRIALS; trial++) {
        start_workers(WORKERS, TASK_ANY_HART);
        wake_workers(WORKERS, 10 + 3 * trial);
        for (unsigned naps = 0; naps < 50 && __builtin_popcount(harts_of(WORKERS)) < WORKERS;
             naps++)
            nap(1);
        CHECK_INT(__builtin_popcount(harts_of(WORKERS)), WORKERS);
        stop_workers(WORKERS);
    }
}

static unsigned long wakeups_of_other_harts(void)
{
    unsigned long wakeups = 0;
    for (unsigned id = 0; id < HART_LIMIT; id++)
        wakeups += hart_online(id) && id != hart_self() ? hart_wakeups(id) : 0;
    return wakeups;
}

// Each of the others may have one old alarm left.
static bool other_harts_sleep_for_half_a_second(void)
{
    unsigned long before = wakeups_of_other_harts();
    nap(500);
    return wakeups_of_other_harts() - before < hart_count();
}

// A hart that the host held up may still be busy with the test before, so this waits for quiet.
TEST(pinned_tasks_stay_and_the_other_harts_sleep)
{
    start_workers(2, hart_self());
    wake_workers(2, 100);
    bool quiet = false;
    for (unsigned tries = 0; tries < 20 && !quiet; tries++)
        quiet = other_harts_sleep_for_half_a_second();
    CHECK(quiet);
    CHECK_INT(harts_of(2), 1u << hart_self());
    stop_workers(2);
}

TEST(moving_pins_a_task_and_suspending_does_not)
{
    start_workers(3, TASK_ANY_HART);
    task_move(&workers[0], hart_self());
    task_move(&workers[1], hart_self());
    task_suspend(&workers[2]);
    task_continue(&workers[2]);
    wake_workers(3, 1);
    while (info_of(2).hart == hart_self())
        nap(1);
    nap(200);
    CHECK_INT(harts_of(2), 1u << hart_self());
    unsigned hart = info_of(2).hart;
    task_suspend(&workers[2]);
    CHECK_INT(info_of(2).hart, hart);
    task_continue(&workers[2]);
    CHECK_INT(info_of(2).hart, hart);
    stop_workers(3);
}

TEST(a_task_starts_at_its_priority)
{
    struct task_config config = {.entry = sleep_then_work,
                                 .stack = &stacks[0],
                                 .stack_size = sizeof stacks[0],
                                 .hart = hart_self(),
                                 .priority = CORO_TOP_PRIORITY + 1};
    CHECK_INT(task_start(&workers[0], &config), CORO_MISUSE);
    CHECK(task_finished(&workers[0]));
    config.priority = 3;
    CHECK_INT(task_start(&workers[0], &config), CORO_OK);
    CHECK(info_of(0).coro.priority == 3 && info_of(0).coro.state == CORO_PAUSED);
    stopping = true;
    wake_workers(1, 1);
    stop_workers(1);
}
