// The commands that report on the machine in a few lines: :load, :limits and :time.
#include "console/commands/status.h"
#include "boot/csr.h"
#include "console/commands.h"
#include "console/patch/area.h"
#include "console/run/calculator.h"
#include "console/run/jobs.h"
#include "console/run/reply.h"
#include "console/terminal/out.h"
#include "kernel/hart.h"
#include "kernel/load.h"
#include "kernel/time.h"

#include "capacities.h"

void status_print_averages(void)
{
    struct load load = load_read();
    for (int i = 0; i < LOAD_AVERAGES; i++) {
        unsigned hundredths = (unsigned)load_hundredths(load.average[i]);
        out_format("%u.%02u ", hundredths / 100, hundredths % 100);
    }
}

bool command_load(char *arguments)
{
    (void)arguments;
    struct coro_counts counts;
    coro_count(&counts);
    unsigned active = counts.running + counts.ready;
    status_print_averages();
    out_format("%u/%u %lu\n", active, active + counts.paused + counts.detached, counts.last_number);
    return true;
}

static void print_limit(const char *what, size_t limit)
{
    out_format("%-16s%7lu\n", what, (unsigned long)limit);
}

static void print_use(const char *what, size_t limit, size_t used)
{
    out_format("%-16s%7lu%7lu\n", what, (unsigned long)limit, (unsigned long)used);
}

bool command_limits(char *arguments)
{
    (void)arguments;
    struct mathex_usage usage = mathex_measure(calculator);
    out_format("%23s%7s\n", "limit", "used");
    print_limit("line bytes", CAPACITY_LINE);
    print_limit("nesting", CAPACITY_NESTING);
    print_limit("call depth", CAPACITY_CALL_DEPTH);
    print_limit("assembly bytes", CAPACITY_ASSEMBLY);
    print_use("variables", CAPACITY_VARIABLES, usage.variables);
    print_use("functions", CAPACITY_FUNCTIONS, usage.functions);
    print_use("jobs", CAPACITY_JOBS, jobs_count());
    print_use("arena bytes", usage.capacity, usage.bytes);
    print_use("patch bytes", PATCH_AREA_BYTES, patch_area_used());
    return true;
}

// Unless it runs with -icount, QEMU fills the instruction counter from the host's clock.
static bool counter_is_true(void)
{
    uintptr_t first, second, before = interrupts_off();
    __asm__ volatile("rdinstret %0\n nop\n rdinstret %1" : "=&r"(first), "=r"(second));
    interrupts_restore(before);
    return second - first == 2;
}

static void print_scaled(uint64_t amount, int places)
{
    char text[FXP_TEXT_SIZE];
    fxp_format(text, sizeof text, fxp_from_scaled((int64_t)amount, places));
    out_string(text);
}

bool command_time(char *arguments)
{
    bool with_jobs = jobs_count() > 0;
    struct outcome outcome = calculator_evaluate(arguments);
    if (!outcome.has_value)
        return true;
    reply_result(outcome.value);
    print_scaled(time_to(outcome.elapsed, TIME_US), 3);
    out_string(" ms, ");
    if (!counter_is_true()) {
        out_string("instructions not counted (QEMU needs -icount)\n");
        return true;
    }
    print_scaled(outcome.instructions, 0);
    out_string(with_jobs ? " instructions, with those of any job on the same hart\n"
                         : " instructions\n");
    return true;
}
