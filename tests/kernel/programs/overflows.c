// Overflows the stack that its command line names, for test_kernel.py. It is for machine mode.
#include "board.h"
#include "boot/semihost.h"
#include "drivers/csr.h"
#include "drivers/mmio.h"
#include "kernel/borrowed.h"
#include "kernel/irq.h"
#include "kernel/protect.h"

#include <string.h>

KERNEL_MAIN_STACK(1024);

enum { STACKS = 8, STACK_BYTES = 768, FILL = 'x' };

static struct {
    unsigned char neighbour[64];
    TASK_STACK(STACK_BYTES) stack;
} areas[STACKS];
static struct task task;
static size_t step = 16;

// As endless recursion would, with frames of `step` bytes that each save one word.
static void run_away(void *unused)
{
    (void)unused;
    for (;;)
        __asm__ volatile("sub sp, sp, %0\n sw zero, 12(sp)" ::"r"(step) : "memory");
}

static void touch_the_guard(void *unused)
{
    (void)unused;
    task.stack[-1] = 0;
}

static void run_away_locked(void *unused)
{
    interrupts_off();
    run_away(unused);
}

static void return_at_once(void *unused)
{
    (void)unused;
}

static void run_away_protected(void *unused)
{
    struct trap_record record;
    if (protect_call(run_away, unused, &record) || record.cause != TRAP_STACK_OVERFLOW)
        __builtin_trap();
}

enum outcome { FINISHED, TRAPPED, FOUND_LATER, OTHER };

static enum outcome run(int index, bool borrowed, void (*entry)(void *), void (*cleanup)(void *))
{
    struct task_config config = {.name = "deep",
                                 .entry = entry,
                                 .cleanup = cleanup,
                                 .stack = &areas[index].stack,
                                 .stack_size = sizeof areas[index].stack};
    memset(areas[index].neighbour, FILL, sizeof areas[index].neighbour);
    if ((borrowed ? task_start_borrowed : task_start)(&task, &config) != CORO_OK)
        return OTHER;
    task_join(&task, CORO_FOREVER);
    for (size_t i = 0; i < sizeof areas[index].neighbour; i++)
        if (areas[index].neighbour[i] != FILL)
            return OTHER;
    const struct trap_record *fault = task_fault(&task);
    if (fault == NULL || fault->cause != TRAP_STACK_OVERFLOW)
        return fault == NULL ? FINISHED : OTHER;
    return fault->pc != 0 ? TRAPPED : FOUND_LATER;
}

// Returns the number of stacks whose guards trap, or 99 if anything else is amiss.
static int count_guards(void)
{
    if (run(0, true, touch_the_guard, NULL) != FOUND_LATER)
        return 99;
    memset(&areas[0], 0, sizeof areas[0]); // a borrowed stack can be written again
    for (int again = 0; again < 20; again++)
        if (run(0, false, run_away, NULL) != TRAPPED || run(0, false, run_away_protected, NULL))
            return 99;
    int guards = 0;
    while (guards < STACKS && run(guards, false, touch_the_guard, NULL) == TRAPPED)
        guards++;
    return guards < STACKS && run(guards, false, touch_the_guard, NULL) == FOUND_LATER ? guards
                                                                                       : 99;
}

// Pin 2 pulls itself up, with its interrupt on a rise enabled.
static void run_away_in_a_handler(void)
{
    enum { GPIO = 0x10012000, INPUT = 0x04, OUTPUT = 0x08, LEVEL = 0x0c, RISE = 0x18, PIN = 2 };
    static struct irq_handler handler = {.handle = run_away, .source = 8 + PIN};
    irq_attach(&handler);
    mmio_write32(GPIO + INPUT, 1 << PIN);
    mmio_write32(GPIO + OUTPUT, 1 << PIN);
    mmio_write32(GPIO + RISE, 1 << PIN);
    mmio_write32(GPIO + LEVEL, 1 << PIN);
    coro_pause();
}

int main(void)
{
    char line[32] = "";
    semihost_command_line(line, sizeof line);
    if (strstr(line, "leap"))
        step = 3000;
    if (strstr(line, "main"))
        run_away(NULL);
    if (strstr(line, "handler"))
        run_away_in_a_handler();
    if (strstr(line, "cleanup"))
        run(0, false, return_at_once, run_away);
    if (strstr(line, "locked"))
        run(0, false, run_away_locked, NULL);
    return count_guards();
}
