// Starts the harts, and answers for them by their ids.
#include "kernel/hart.h"

#include "board.h"
#include "boot/platform.h"
#include "drivers/csr.h"
#include "kernel/irq.h"
#include "kernel/private.h"
#include "kernel/time.h"

#include <limits.h>

_Static_assert(BOARD_FIRST_HART + BOARD_HARTS <= HART_LIMIT, "HART_LIMIT is too low");

enum { TICK_MS = 10, ARRIVAL_SECONDS = 10 };

_Static_assert(CAPACITY_TRAP_STACK % 16 == 0, "the record starts where the stack ends");

// vector.S finds the trap stack just below the hart's record.
static struct {
    _Alignas(GUARD_BYTES) unsigned char trap_stack[(MODE_SUPERVISOR ? 0 : TASK_GUARD_BYTES) +
                                                   CAPACITY_TRAP_STACK];
    _Alignas(16) struct hart hart;
} harts[BOARD_HARTS];

static struct hart *hart_of(unsigned id)
{
    return &harts[id - BOARD_FIRST_HART].hart;
}

unsigned char *hart_trap_guard(void)
{
    return harts[hart_self() - BOARD_FIRST_HART].trap_stack;
}

void hart_init(unsigned id)
{
    struct hart *hart = hart_of(id);
    hart->id = (unsigned char)id;
    coro_hart_init(&hart->scheduler, id - BOARD_FIRST_HART,
                   (unsigned long)time_from(TICK_MS, TIME_MS));
#if MODE_SUPERVISOR
    hart->has_sstc = sstc_probe();
#endif
    load_catch_up(time_now());
    hart->sample_at = load_sample(time_now());
    csr_set(CSR_IE, 1 << IRQ_TIMER | 1 << IRQ_SOFTWARE);
    atomic_store_explicit(&hart->online, true, memory_order_release);
}

// A hart that is started and never comes holds up the boot, but does not stop it.
void hart_start_others(void)
{
    unsigned expected = 1;
    for (unsigned id = BOARD_FIRST_HART; id < BOARD_FIRST_HART + BOARD_HARTS; id++)
        expected += id != hart_self() && platform_start_hart(id);
    coro_time deadline = time_after(ARRIVAL_SECONDS, TIME_SECONDS);
    while (hart_count() < expected && time_now() < deadline)
        coro_sleep(time_from(100, TIME_US));
}

bool hart_online(unsigned id)
{
    return id - BOARD_FIRST_HART < BOARD_HARTS &&
           atomic_load_explicit(&hart_of(id)->online, memory_order_acquire);
}

unsigned hart_count(void)
{
    unsigned count = 0;
    for (unsigned id = 0; id < HART_LIMIT; id++)
        count += hart_online(id);
    return count;
}

unsigned hart_id(const struct coro_hart *scheduler)
{
    return ((const struct hart *)scheduler)->id;
}

struct coro_hart *hart_scheduler(unsigned id)
{
    return hart_online(id) ? &hart_of(id)->scheduler : NULL;
}

unsigned hart_self(void)
{
    return this_hart()->id;
}

unsigned hart_least_loaded(void)
{
    return hart_id(coro_least_loaded());
}

coro_time hart_busy_time(unsigned id)
{
    return coro_busy_time(&hart_of(id)->scheduler);
}

unsigned long hart_wakeups(unsigned id)
{
    return atomic_load_explicit(&hart_of(id)->wakeups, memory_order_relaxed);
}

bool hart_has_sstc(void)
{
    return this_hart()->has_sstc;
}

#if MODE_SUPERVISOR
#define READ_COUNTER(name) csr_read(name)
#else // and so rv32, where the low half may carry between the two reads
#define READ_COUNTER(name)                      \
    __extension__({                             \
        uint32_t high, low;                     \
        do {                                    \
            high = csr_read(m##name##h);        \
            low = csr_read(m##name);            \
        } while (high != csr_read(m##name##h)); \
        (uint64_t)high << 32 | low;             \
    })
#endif

uint64_t hart_instructions(void)
{
    return READ_COUNTER(instret);
}

uint64_t hart_cycles(void)
{
    return READ_COUNTER(cycle);
}

void hart_fence_instructions(void)
{
    platform_sync_instructions();
}

void hart_set_tick(uint32_t microseconds)
{
    coro_time slice = time_from(microseconds != 0 ? microseconds : 1, TIME_US);
    for (unsigned id = 0; id < HART_LIMIT; id++) {
        if (hart_online(id))
            coro_set_slice(hart_scheduler(id),
                           slice < ULONG_MAX ? (unsigned long)slice : ULONG_MAX);
    }
}
