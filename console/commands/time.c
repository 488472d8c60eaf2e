// :time, which measures a calculation.
#include "kernel/time.h"
#include "console/console.h"
#include "console/run/calculation.h"
#include "console/run/evaluate.h"
#include "console/run/result.h"
#include "console/terminal/out.h"
#include "console/words.h"
#include "drivers/csr.h"

// Unless it runs with -icount, QEMU fills the instruction counter from the host's clock.
static bool counter_is_true(void)
{
    uintptr_t first, second, before = interrupts_off();
    __asm__ volatile("rdinstret %0\n nop\n rdinstret %1" : "=&r"(first), "=r"(second));
    interrupts_restore(before);
    return second - first == 2;
}

// A core waits for the result of a division. To QEMU, a cycle is just an instruction.
static bool cycles_are_true(void)
{
    uintptr_t first, second, before = interrupts_off();
    __asm__ volatile("rdcycle %0\n divu %1, %0, %0\n add %1, %1, %1\n rdcycle %1"
                     : "=&r"(first), "=&r"(second));
    interrupts_restore(before);
    return second - first > 3;
}

static void print_scaled(uint64_t amount, int places)
{
    char text[FXP_TEXT_SIZE];
    fxp_format(text, sizeof text, fxp_from_scaled((int64_t)amount, places));
    out_string(text);
}

static bool command_time(char *arguments)
{
    bool with_jobs = calculation_count_jobs() > 0;
    struct outcome outcome = evaluate_line(arguments);
    if (!outcome.has_value)
        return true;
    if (!words_end_quietly(arguments))
        result_print(&outcome.result, 0);
    print_scaled(time_to(outcome.elapsed, TIME_US), 3);
    out_string(" ms, ");
    if (!counter_is_true()) {
        out_string("instructions not counted (QEMU needs -icount)\n");
        return true;
    }
    print_scaled(outcome.instructions, 0);
    out_string(" instructions");
    if (cycles_are_true()) {
        out_string(", ");
        print_scaled(outcome.cycles, 0);
        out_string(" cycles");
    }
    out_string(with_jobs ? ", with those of any job on the same hart\n" : "\n");
    return true;
}

static const struct console_command commands[] = {
    {"time", command_time, "EXPR", "Evaluates, and shows the time, instructions and cycles.",
     "fib(90)"},
    {0},
};

const struct console_part console_time = {.commands = commands};
