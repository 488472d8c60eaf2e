// Warns of each interrupt that the kernel masked because it has no handler.
#include "board.h"
#include "console/parts.h"
#include "kernel/irq.h"

// A bit for each source that has yet to be reported.
static atomic_uint strays[BOARD_PLIC_SOURCES / 32 + 1];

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

static void listen(void)
{
    irq_report_strays_to(note_stray);
}

static const struct console_hooks hooks = {.on = {[CONSOLE_OPENED] = listen}};

const struct console_part console_strays = {.news = report_strays, .hooks = &hooks};
