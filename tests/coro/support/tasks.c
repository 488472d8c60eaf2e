// Starts the tests' tasks on a pool of stacks, and keeps a trace of the order in which they run.
#include "tests/coro/support/tasks.h"

#include "drivers/csr.h"

#include <stdatomic.h>

static struct coro records[MOST_TASKS];
#ifdef __OPTIMIZE__
static char stacks[MOST_TASKS][XLEN == 64 ? 4096 : 800];
#else
static char stacks[MOST_TASKS][XLEN == 64 ? 4096 : 1152];
#endif
static coro_id ids[MOST_TASKS];
static unsigned tasks;
static atomic_bool at_end;

static char letters[64];
static atomic_uint noted;

struct coro_config task_config(void (*entry)(void *), void *data)
{
    CHECK(tasks < MOST_TASKS);
    return (struct coro_config){.record = &records[tasks],
                                .stack = stacks[tasks],
                                .stack_size = sizeof stacks[tasks],
                                .entry = entry,
                                .data = data};
}

coro_id start_with(struct coro_config config)
{
    coro_id *id = &ids[tasks++];
    CHECK_INT(coro_start(&config, id), CORO_OK);
    return *id;
}

coro_id spawn(void (*entry)(void *), void *data)
{
    return start_with(task_config(entry, data));
}

coro_id spawn_urgent(void (*entry)(void *), void *data)
{
    struct coro_config config = task_config(entry, data);
    config.urgent = true;
    return start_with(config);
}

coro_id spawn_at(unsigned priority, void (*entry)(void *), void *data)
{
    struct coro_config config = task_config(entry, data);
    config.priority = priority;
    return start_with(config);
}

struct coro_hart *nth_hart(unsigned index)
{
    unsigned id = hart_self();
    for (index %= hart_count(); index > 0; index -= hart_online(id))
        id = (id + 1) % HART_LIMIT;
    return hart_scheduler(id);
}

coro_id spawn_on(unsigned index, void (*entry)(void *), void *data)
{
    struct coro_config config = task_config(entry, data);
    config.hart = nth_hart(index);
    return start_with(config);
}

// The hart idles for a moment, and so starts a slice of the new length.
void begin(uint32_t tick_microseconds)
{
    at_end = false;
    noted = 0;
    hart_set_tick(tick_microseconds);
    coro_sleep(1);
}

void check_scheduler(void)
{
    check_records(records, tasks);
}

void end(void)
{
    check_scheduler();
    at_end = true;
    for (unsigned i = 0; i < tasks; i++)
        CHECK_INT(coro_join(ids[i], CORO_FOREVER), CORO_OK);
    tasks = 0;
    coro_set_urgent(coro_self(), false);
    coro_set_priority(coro_self(), 0);
    struct coro_counts counts;
    coro_count(&counts);
    CHECK(counts.running == 1 && counts.ready == 0 && counts.paused == 0 && counts.detached == 0);
}

bool ending(void)
{
    return atomic_load_explicit(&at_end, memory_order_relaxed);
}

void note(char letter)
{
    letters[noted++ % (sizeof letters - 1)] = letter;
}

const char *trace(void)
{
    letters[noted % sizeof letters] = '\0';
    return letters;
}

struct coro_info info_of(coro_id id)
{
    struct coro_info info = {0};
    CHECK_INT(coro_inspect(id, &info), CORO_OK);
    return info;
}

void with_interrupts_off(void (*function)(void))
{
    uintptr_t before = interrupts_off();
    function();
    interrupts_restore(before);
}

void note_letter(void *letter)
{
    note(*(const char *)letter);
}

void spin(void *unused)
{
    (void)unused;
    while (!ending())
        continue;
}

uint32_t next_random(uint32_t *state)
{
    *state ^= *state << 13;
    *state ^= *state >> 17;
    *state ^= *state << 5;
    return *state;
}
