// Counts the instructions of each scheduling operation, through coro.h and under the kernel.
#include "coro.h"
#include "bench/bench.h"
#include "boot/xlen.h"
#include "kernel/hart.h"
#include "kernel/time.h"

// The HiFive1 has no room for the rows with a crowd.
enum { ROUNDS = 1000, CROWD = 1000, LATECOMERS = 200, TASKS = XLEN == 64 ? CROWD + LATECOMERS : 2 };
enum { NO_TICK_US = 100000000, FAST_TICK_US = 20, SPINS = 5000000 };

static struct coro records[TASKS];
static char stacks[TASKS][2 * CORO_STACK_RESERVE];
static coro_id ids[TASKS];

static struct coro_config config_of(int task, void (*entry)(void *))
{
    return (struct coro_config){.record = &records[task],
                                .stack = stacks[task],
                                .stack_size = sizeof stacks[task],
                                .entry = entry};
}

// None of them runs until the caller yields.
static void start_tasks(int first, int count, void (*entry)(void *))
{
    coro_preempt_disable();
    for (int task = first; task < first + count; task++) {
        struct coro_config config = config_of(task, entry);
        coro_start(&config, &ids[task]);
    }
    coro_preempt_enable();
}

static void join_tasks(int count)
{
    for (int task = 0; task < count; task++)
        coro_join(ids[task], CORO_FOREVER);
}

// The old tick has to pass before the new length counts.
static void set_tick(uint32_t microseconds)
{
    hart_set_tick(microseconds);
    coro_sleep(time_from(1, TIME_MS));
}

static void yield_rounds(void *unused)
{
    (void)unused;
    for (int round = 0; round <= ROUNDS; round++)
        coro_yield();
}

static void measure_yield(const char *row, int tasks)
{
    start_tasks(0, tasks - 1, yield_rounds);
    coro_yield();
    uint32_t before = bench_instructions();
    for (int round = 0; round < ROUNDS; round++)
        coro_yield();
    uint32_t total = bench_instructions() - before;
    bench_report(row, total, (uint32_t)tasks * ROUNDS);
    join_tasks(tasks - 1);
}

static void hand_over(coro_id partner)
{
    for (int round = 0; round < ROUNDS; round++) {
        coro_resume(partner);
        coro_pause();
    }
}

static void hand_back(void *unused)
{
    (void)unused;
    coro_id partner = ids[1];
    coro_pause();
    hand_over(partner);
}

static void measure_handoff(void)
{
    ids[1] = coro_self();
    start_tasks(0, 1, hand_back);
    coro_yield();
    uint32_t before = bench_instructions();
    hand_over(ids[0]);
    bench_report("coro.handoff", bench_instructions() - before, 2 * ROUNDS);
    coro_resume(ids[0]);
    join_tasks(1);
}

static void pause_rounds(void *unused)
{
    (void)unused;
    for (int round = 0; round < ROUNDS; round++)
        coro_pause();
}

// From the lowest level to the highest and back, which is the longest search for a ready task.
static void measure_priority(void)
{
    start_tasks(0, 1, pause_rounds);
    coro_id high = ids[0];
    coro_set_priority(high, CORO_TOP_PRIORITY);
    uint32_t before = bench_instructions();
    for (int round = 1; round < ROUNDS; round++)
        coro_resume(high);
    bench_report("coro.priority", bench_instructions() - before, 2 * (ROUNDS - 1));
    coro_resume(high);
    join_tasks(1);
}

static struct coro_semaphore ping, pong;

static void measure_semaphore(void)
{
    uint32_t before = bench_instructions();
    for (int round = 0; round < ROUNDS; round++) {
        coro_semaphore_give(&ping);
        coro_semaphore_take(&ping, CORO_FOREVER);
    }
    bench_report("coro.semaphore", bench_instructions() - before, ROUNDS);
}

static void answer_pings(void *unused)
{
    (void)unused;
    for (int round = 0; round < ROUNDS; round++) {
        coro_semaphore_take(&ping, CORO_FOREVER);
        coro_semaphore_give(&pong);
    }
}

static void measure_semaphore_handoff(void)
{
    start_tasks(0, 1, answer_pings);
    coro_yield();
    uint32_t before = bench_instructions();
    for (int round = 0; round < ROUNDS; round++) {
        coro_semaphore_give(&ping);
        coro_semaphore_take(&pong, CORO_FOREVER);
    }
    bench_report("coro.semaphore.handoff", bench_instructions() - before, 2 * ROUNDS);
    join_tasks(1);
}

static void measure_mutex(void)
{
    static struct coro_mutex mutex;
    uint32_t before = bench_instructions();
    for (int round = 0; round < ROUNDS; round++) {
        coro_mutex_lock(&mutex, CORO_FOREVER);
        coro_mutex_unlock(&mutex);
    }
    bench_report("coro.mutex", bench_instructions() - before, ROUNDS);
}

static void measure_message(void)
{
    static struct coro_channel channel;
    static uint64_t slots[10][2];
    uint64_t sent[2] = {1, 2}, received[2];
    coro_channel_init_sized(&channel, slots, 10, sizeof sent);
    uint32_t before = bench_instructions();
    for (int round = 0; round < ROUNDS; round++) {
        coro_channel_put(&channel, sent, CORO_FOREVER);
        coro_channel_get(&channel, received, CORO_FOREVER);
    }
    bench_report("coro.message", bench_instructions() - before, ROUNDS);
}

static void do_nothing(void *unused)
{
    (void)unused;
}

static void measure_spawn(void)
{
    struct coro_config config = config_of(0, do_nothing);
    uint32_t before = bench_instructions();
    for (int round = 0; round < ROUNDS; round++)
        coro_start(&config, &ids[0]);
    bench_report("coro.spawn", bench_instructions() - before, ROUNDS);
}

static void spin(void *unused)
{
    (void)unused;
    for (int i = 0; i < SPINS; i++)
        __asm__ volatile("");
}

static uint32_t run_spinners(uint32_t tick)
{
    set_tick(tick);
    uint32_t before = bench_instructions();
    start_tasks(0, 2, spin);
    join_tasks(2);
    return bench_instructions() - before;
}

// The same work with ticks and without: the difference is all that the ticks cost.
static void measure_preempt(void)
{
    struct coro_counts before, after;
    coro_count(&before);
    uint32_t ticked = run_spinners(FAST_TICK_US);
    coro_count(&after);
    uint32_t unticked = run_spinners(NO_TICK_US);
    bench_report(XLEN == 32 || hart_has_sstc() ? "coro.preempt" : "coro.preempt.sbi",
                 ticked - unticked, (uint32_t)(after.preemptions - before.preemptions));
}

static void sleep_long(void *unused)
{
    (void)unused;
    coro_time minute = time_from(60, TIME_SECONDS);
    coro_yield();
    coro_sleep(minute);
}

// Each latecomer's deadline is the latest so far. The caller's own yield is in the total.
static void measure_sleep(void)
{
    start_tasks(0, CROWD, sleep_long);
    coro_yield();
    coro_yield();
    start_tasks(CROWD, LATECOMERS, sleep_long);
    coro_yield();
    uint32_t before = bench_instructions();
    coro_yield();
    bench_report("coro.sleep.1000", bench_instructions() - before, LATECOMERS);
}

int main(void)
{
    measure_preempt();
    measure_yield("coro.yield", 2);
    measure_handoff();
    measure_priority();
    measure_semaphore();
    measure_semaphore_handoff();
    measure_mutex();
    measure_message();
    measure_spawn();
    if (TASKS > CROWD) {
        measure_yield("coro.yield.1000", CROWD);
        measure_sleep();
    }
    return 0;
}
