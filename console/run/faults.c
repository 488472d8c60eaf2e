// Reports what goes wrong beside the console: an interrupt that has no handler, and a trap that
// ends one of the application's tasks.
#include "board.h"
#include "console/parts.h"
#include "console/run/calculation.h"
#include "console/run/reply.h"
#include "kernel/irq.h"

// A bit for each source that has yet to be reported.
static atomic_uint strays[BOARD_PLIC_SOURCES / 32 + 1];

// Spares each keystroke a walk over all the tasks.
static atomic_bool task_has_faulted;

static void note_fault(void)
{
    task_has_faulted = true;
    console_wake();
}

static void note_stray(unsigned source)
{
    atomic_fetch_or(&strays[source / 32], 1u << source % 32);
    console_wake();
}

static void report_strays(void)
{
    for (unsigned word = 0; word < sizeof strays / sizeof strays[0]; word++) {
        unsigned bits = atomic_exchange(&strays[word], 0);
        for (unsigned source = 32 * word; bits != 0; source++, bits /= 2) {
            if (bits % 2 != 0) {
                console_make_room();
                console_print("warning: interrupt %u has no handler, and was masked\n", source);
            }
        }
    }
}

// A calculation's trap is reported with its line.
static void report_faults(void)
{
    report_strays();
    if (!task_has_faulted)
        return;
    task_has_faulted = false;
    for (struct task *task = NULL; (task = task_next(task)) != NULL;) {
        const struct trap_record *fault = calculation_of(task) ? NULL : task_take_fault(task);
        if (fault != NULL) {
            console_make_room();
            reply_fault(fault, task->name);
        }
    }
}

static void listen(void)
{
    task_on_fault(note_fault);
    irq_report_strays_to(note_stray);
}

static const struct console_hooks hooks = {.on = {[CONSOLE_OPENED] = listen}};

const struct console_part console_faults = {.news = report_faults, .hooks = &hooks};
