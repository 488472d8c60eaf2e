// Keeps priorities, inheritance, messages and balancing at work beside the console's jobs.
// A wrong result stops the machine, and test_soak.py reads the counts to see that nothing stalls.
#include "tests/soak/realtime.h"

#include "boot/platform.h"
#include "boot/semihost.h"
#include "kernel/hart.h"
#include "kernel/task.h"
#include "kernel/time.h"

enum { WORKERS = 4 };

// The rounds of each worker, and then how often the workers met each of these.
enum { INHERITED = WORKERS, TIMED_OUT, BALANCED, COUNTS };
atomic_uint realtime_counts[COUNTS];

static struct task tasks[WORKERS + 1];
static TASK_STACK(4096) stacks[WORKERS + 1];

static struct coro_mutex mutexes[2];
static volatile unsigned holders[2];
static struct coro_semaphore acknowledged[WORKERS];
static struct coro_channel channel;
static struct message {
    unsigned long worker, round;
} slots[2];

static void require(bool holds, const char *complaint)
{
    if (!holds) {
        semihost_write(complaint);
        platform_power_off(1);
    }
}

static bool enter(unsigned mutex, coro_time deadline)
{
    if (coro_mutex_lock(&mutexes[mutex], deadline) != CORO_OK) {
        realtime_counts[TIMED_OUT]++;
        return false;
    }
    require(holders[mutex]++ == 0, "a mutex has two holders\n");
    return true;
}

static void leave(unsigned mutex)
{
    holders[mutex]--;
    require(coro_mutex_unlock(&mutexes[mutex]) == CORO_OK, "a mutex was lost\n");
}

// Worker n has priority n. The lowest takes only the inner mutex, the highest only the outer one,
// and those between take both, which makes chains.
static void use_mutexes(unsigned worker, unsigned long round)
{
    unsigned first = worker == 0, last = worker != WORKERS - 1;
    if (!enter(first, round % 4 == 0 ? time_after(200, TIME_US) : CORO_FOREVER))
        return;
    if (last != first)
        enter(last, CORO_FOREVER);
    coro_sleep(time_from(round % 7 * 100, TIME_US));
    struct coro_info info;
    coro_inspect(coro_self(), &info);
    realtime_counts[INHERITED] += info.priority > worker;
    if (last != first)
        leave(last);
    leave(first);
}

static void work(void *task)
{
    unsigned worker = (unsigned)((struct task *)task - tasks), hart = hart_self();
    for (unsigned long round = 0;; round++) {
        use_mutexes(worker, round);
        coro_channel_put(&channel, &(struct message){worker, round}, CORO_FOREVER);
        coro_semaphore_take(&acknowledged[worker], CORO_FOREVER);
        require(realtime_counts[worker] == round + 1, "a semaphore had a unit too many\n");
        realtime_counts[BALANCED] += hart != hart_self();
        hart = hart_self();
        coro_sleep(time_from(2000 + round * 37 % 3000, TIME_US));
    }
}

// Each message also lifts one of the console's jobs to a strict priority for a moment.
static void acknowledge(void *unused)
{
    (void)unused;
    for (struct task *task = NULL;;) {
        struct message message;
        coro_channel_get(&channel, &message, CORO_FOREVER);
        require(message.worker < WORKERS && message.round == realtime_counts[message.worker]++,
                "a message was lost or repeated\n");
        coro_semaphore_give(&acknowledged[message.worker]);
        task = task_next(task);
        if (task == NULL || task->entry == work || task->entry == acknowledge)
            continue;
        coro_id id = task->id;
        coro_set_priority(id, 1 + message.round % WORKERS);
        coro_sleep(time_from(100, TIME_US));
        coro_set_priority(id, 0);
    }
}

void realtime_start(void)
{
    coro_channel_init_sized(&channel, slots, sizeof slots / sizeof slots[0], sizeof slots[0]);
    for (unsigned i = 0; i <= WORKERS; i++) {
        struct task_config config = {.name = "realtime",
                                     .entry = i < WORKERS ? work : acknowledge,
                                     .data = &tasks[i],
                                     .stack = &stacks[i],
                                     .stack_size = sizeof stacks[i],
                                     .hart = TASK_ANY_HART,
                                     .priority = i < WORKERS ? i : CORO_TOP_PRIORITY};
        require(task_start(&tasks[i], &config) == CORO_OK, "a task did not start\n");
    }
}
