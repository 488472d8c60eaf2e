// Counts what passes between an interrupt and the task that it is for, and the two tests of
// Thread-Metric that need more than coro.c's pairs of tasks. The linker wraps the board's handler
// (mk/coro.mk), so that the software interrupt can stand for a device's.
#include "bench/bench.h"
#include "boot/xlen.h"
#include "coro.h"
#include "kernel/hart.h"
#include "kernel/time.h"

// The HiFive1 has no room for 64.
enum { ROUNDS = 1000, CROWD = XLEN == 64 ? 64 : 12, LEVELS = 5, SAMPLES = 20000 };
enum { NO_TICK_US = 100000000, FAST_TICK_US = 50 };

static struct coro records[CROWD];
static char stacks[CROWD][XLEN == 64 ? 1024 : 448];
static coro_id ids[CROWD];
static volatile bool stopping;

static void (*volatile handler)(void);
static unsigned long own_bit;

void __real_coro_board_interrupt(void);

void __wrap_coro_board_interrupt(void)
{
    if (handler != NULL)
        handler();
    __real_coro_board_interrupt();
}

static void raise_interrupt(void)
{
    coro_board_signal(own_bit);
}

static void start_task(uintptr_t task, void (*entry)(void *), unsigned priority)
{
    struct coro_config config = {.record = &records[task],
                                 .stack = stacks[task],
                                 .stack_size = sizeof stacks[task],
                                 .entry = entry,
                                 .data = (void *)task,
                                 .priority = priority};
    coro_start(&config, &ids[task]);
}

static void stop_tasks(int count)
{
    handler = NULL;
    stopping = true;
    for (int task = 0; task < count; task++)
        coro_cancel(ids[task]);
    for (int task = 0; task < count; task++)
        coro_join(ids[task], CORO_FOREVER);
    stopping = false;
}

// The old tick has to pass before the new length counts.
static void set_tick(uint32_t microseconds)
{
    hart_set_tick(microseconds);
    coro_sleep(time_from(1, TIME_MS));
}

// ---- Thread-Metric ----

static void resume_the_next(void *task)
{
    uintptr_t next = (uintptr_t)task + 1;
    while (coro_pause() == CORO_OK) {
        if (next < LEVELS - 1)
            coro_resume(ids[next]);
    }
}

// Each of five tasks resumes one of higher priority, and then they pause in turn.
static void measure_chain(void)
{
    for (unsigned task = 0; task < LEVELS - 1; task++)
        start_task(task, resume_the_next, 1 + task);
    uint32_t before = bench_instructions();
    for (int round = 0; round < ROUNDS; round++)
        coro_resume(ids[0]);
    bench_report("coro.priority.chain", bench_instructions() - before, 2 * (LEVELS - 1) * ROUNDS);
    stop_tasks(LEVELS - 1);
}

static struct coro_semaphore semaphore;

static void give(void)
{
    coro_semaphore_give(&semaphore);
}

static void measure_interrupt(void)
{
    handler = give;
    uint32_t before = bench_instructions();
    for (int round = 0; round < ROUNDS; round++) {
        raise_interrupt();
        coro_semaphore_take(&semaphore, CORO_FOREVER);
    }
    bench_report("coro.interrupt", bench_instructions() - before, ROUNDS);
    handler = NULL;
}

// ---- Latency ----

static volatile uint32_t raised_at;

static void keep_interrupting(void *unused)
{
    (void)unused;
    while (!stopping) {
        raised_at = bench_instructions();
        raise_interrupt();
        coro_yield();
    }
}

static void measure_latency(void)
{
    uint64_t total = 0;
    coro_set_priority(coro_self(), CORO_TOP_PRIORITY);
    for (unsigned task = 0; task < CROWD; task++)
        start_task(task, keep_interrupting, 0);
    handler = give;
    for (int round = 0; round < ROUNDS; round++) {
        coro_semaphore_take(&semaphore, CORO_FOREVER);
        total += bench_instructions() - raised_at;
    }
    stop_tasks(CROWD);
    bench_report("coro.latency", total, ROUNDS);
}

static struct coro_mutex mutex;
static struct coro_channel channel;

// Every kind of call, at several priorities, with and without a deadline.
static void keep_busy(void *task)
{
    uint64_t message[2] = {0};
    for (uintptr_t round = (uintptr_t)task; !stopping; round++) {
        coro_time soon = coro_board_now() + 100 + round * 61 % 4000;
        if (coro_mutex_lock(&mutex, soon) == CORO_OK) {
            coro_yield();
            coro_mutex_unlock(&mutex);
        }
        if (round % 2 == 0)
            coro_channel_put(&channel, message, soon);
        else
            coro_channel_get(&channel, message, soon);
        coro_semaphore_give(&semaphore);
        coro_semaphore_take(&semaphore, soon);
        if ((uintptr_t)task % 8 == 0)
            coro_sleep_until(soon + 2000);
    }
}

static coro_time deadline, longest_off;

// The first interrupt after the deadline was held off for this long.
static void note_delay(void)
{
    coro_time now = coro_board_now();
    if (now >= deadline) {
        longest_off = now - deadline > longest_off ? now - deadline : longest_off;
        deadline = CORO_FOREVER;
    }
}

// A nanosecond is an instruction. The figures are good to a count of the clock, which is 100.
static void report_time(const char *row, coro_time time)
{
    bench_report(row, time_to(time, TIME_NS), 1);
}

static void measure_worst_latency(void)
{
    static uint64_t slots[4][2];
    coro_time latest = 0;
    coro_channel_init_sized(&channel, slots, 4, sizeof slots[0]);
    for (unsigned task = 0; task < CROWD; task++)
        start_task(task, keep_busy, task % 8 == 0 ? 1 + task / 8 % 4 : 0);
    deadline = CORO_FOREVER;
    handler = note_delay;
    for (unsigned sample = 0; sample < SAMPLES; sample++) {
        coro_time due = deadline = coro_board_now() + 50 + sample * 7 % 101;
        coro_sleep_until(due);
        coro_time late = coro_board_now() - due;
        latest = late > latest ? late : latest;
    }
    stop_tasks(CROWD);
    report_time("coro.latency.worst", latest);
    report_time("coro.masked", longest_off);
}

static void sleep_in_step(void *unused)
{
    (void)unused;
    coro_sleep_until(deadline);
}

// The two longest interrupts: one that wakes the whole crowd, and the first after an idle hour,
// which brings the load average up to date.
static void measure_longest_interrupts(void)
{
    deadline = time_after(1, TIME_MS);
    for (unsigned task = 0; task < CROWD; task++)
        start_task(task, sleep_in_step, 0);
    coro_sleep_until(deadline);
    report_time("coro.masked.crowd", coro_board_now() - deadline);
    stop_tasks(CROWD);

    deadline = time_after(3600, TIME_SECONDS);
    coro_sleep_until(deadline);
    report_time("coro.masked.idle", coro_board_now() - deadline);
}

int main(void)
{
    own_bit = 1ul << hart_self();
    set_tick(NO_TICK_US);
    measure_chain();
    measure_interrupt();
    measure_latency();
    set_tick(FAST_TICK_US);
    measure_worst_latency();
    measure_longest_interrupts();
    return 0;
}
