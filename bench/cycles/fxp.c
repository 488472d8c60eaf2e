// Counts the cycles of lib/fxp's arithmetic and of soft double's, on the model of the HiFive1.
#include "bench/bench.h"
#include "drivers/csr.h"

#include <stdio.h>

struct cost {
    uint32_t instructions, cycles;
};

// A loop runs the statement for so many operands from `first` on.
typedef struct cost loop(int first, int count);
#define LOOP(name, ...)                                                          \
    __attribute__((noinline)) static struct cost name(int first, int count)      \
    {                                                                            \
        uint32_t instructions = bench_instructions(), cycles = csr_read(mcycle); \
        for (int i = first; i < first + count; i++)                              \
            __VA_ARGS__;                                                         \
        cycles = csr_read(mcycle) - cycles;                                      \
        return (struct cost){bench_instructions() - instructions, cycles};       \
    }

#include "bench/fxp_rows.h"

// The first of each row's operands. The model is slower than QEMU.
enum { CALLS = 4 * BATCH };

LOOP(do_nothing, __asm__ volatile(""))

// The cache replaces lines at random, so it takes a few turns to hold all that a batch needs.
static struct cost warm(loop *run)
{
    enum { WARMING_TURNS = 3 };
    for (int turn = 0; turn < WARMING_TURNS; turn++)
        run(0, BATCH);
    return run(0, BATCH);
}

// Cold calls are slow to model, so one stands for every few.
static uint32_t cold(loop *run)
{
    enum { COLD_STRIDE = 10 };
    uint32_t cycles = 0;
    for (int i = 0; i < BATCH; i += COLD_STRIDE) {
        __asm__ volatile("fence.i" ::: "memory");
        cycles += run(i, 1).cycles;
    }
    return cycles * COLD_STRIDE;
}

struct totals {
    uint64_t instructions, warm, cold;
};

static void add_batch(struct totals *totals, loop *run)
{
    uintptr_t before = interrupts_off();
    struct cost with = warm(run), without = warm(do_nothing);
    totals->instructions += with.instructions - without.instructions;
    totals->warm += with.cycles - without.cycles;
    totals->cold += cold(run) - cold(do_nothing);
    interrupts_restore(before);
}

static void report(const char *column, const char *who, const char *row, uint64_t total)
{
    char name[64];
    snprintf(name, sizeof name, "%s.%scycles.%s", column, who, row + sizeof "fxp");
    bench_report(name, total, CALLS);
}

static void measure(const struct row *row)
{
    struct totals ours = {0}, theirs = {0};
    draw_restart();
    for (int done = 0; done < CALLS; done += BATCH) {
        draw_batch(row);
        add_batch(&ours, row->ours);
        add_batch(&theirs, row->theirs);
        check_batch(row);
    }
    report("instructions", "", row->name, ours.instructions);
    report("model", "", row->name, ours.warm);
    report("model", "double.", row->name, theirs.warm);
    report("cold", "", row->name, ours.cold);
    report("cold", "double.", row->name, theirs.cold);
}

int main(void)
{
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        if (!rows[i].checks_only)
            measure(&rows[i]);
    }
    return 0;
}
