// Has hot formulas compiled to machine code, and gives that what it needs of the kernel.
#include "console/parts.h"
#include "console/run/calculation.h"
#include "console/run/calculator.h"
#include "console/terminal/terminal.h"
#include "kernel/hart.h"
#include "kernel/time.h"
#include "kernel/tty.h"
#include "mathex_pool.h"

#include <string.h>

static void hold(void)
{
    coro_preempt_disable();
}

static void release(void)
{
    coro_preempt_enable();
}

static void compile_as_asked(void *mathex)
{
    mathex_compile_hot(mathex);
}

static bool call_console(struct mathex *mathex, void *calculation, bool may_wait)
{
    if (may_wait && calculation != NULL)
        calculation_ask(calculation, &(struct console_request){compile_as_asked, mathex, false});
    else
        console_wake();
    return may_wait && calculation != NULL;
}

static bool is_key_waiting(void)
{
    return terminal.is_prompting ? tty_has_input() : tty_has_ctrl_c();
}

// The console runs ahead of the jobs, and compiling takes it some milliseconds on a small chip. A
// job's periods must not have to wait that long, and nor must the echo of a key, or Ctrl-C.
static bool make_way(void)
{
    enum { NAP_US = 200 };
    coro_time end = time_after(NAP_US, TIME_US);
    bool was_woken = false;
    while (!is_key_waiting() && calculation_next_job(NULL) != NULL &&
           coro_pause_until(end) != CORO_TIMEOUT)
        was_woken = true;
    if (was_woken) // for work that the console has still to see to
        console_wake();
    return !is_key_waiting();
}

static const struct mathex_machine_host host = {
    hart_fence_instructions, hold, release, task_preemption_is_due, call_console, make_way,
    parts_find_shortcut,
};

static uintptr_t find_exit(uintptr_t pc)
{
    return mathex_exit_from(calculator, CAPACITY_ARENA, pc);
}

static void open_machine_code(void)
{
    mathex_host_machine_code(calculator, &host);
    kernel_on_trap(find_exit);
}

static void compile_hot(void)
{
    mathex_compile_hot(calculator);
}

static const char modes[][sizeof "now"] = {[MATHEX_MACHINE_OFF] = "off",
                                           [MATHEX_MACHINE_WHEN_HOT] = "on",
                                           [MATHEX_MACHINE_AT_ONCE] = "now"};

static bool command_compile(char *arguments)
{
    for (size_t mode = 0; mode < sizeof modes / sizeof *modes; mode++) {
        if (strcmp(arguments, modes[mode]) == 0) {
            mathex_set_machine_mode(calculator, (enum mathex_machine_mode)mode);
            return true;
        }
    }
    return false;
}

// The default needs no line, so an application without this part can still read such a save.
static void save_mode(listing_writer *write, void *context)
{
    enum mathex_machine_mode mode = mathex_machine_mode(calculator);
    if (mode == MATHEX_MACHINE_WHEN_HOT)
        return;
    write(context, ":compile ", strlen(":compile "));
    write(context, modes[mode], strlen(modes[mode]));
    write(context, "\n", 1);
}

static const struct console_command commands[] = {
    {"compile", command_compile, "on|off|now",
     "Compiles to machine code what is hot, nothing, or all that runs.", "off"},
    {0},
};

static const struct console_hooks hooks = {
    .on = {[CONSOLE_OPENED] = open_machine_code},
    .save[CONSOLE_BEFORE_NAMES] = save_mode,
    .serve_silently = compile_hot,
};

const struct console_part console_machine_code = {commands, mathex_machine_code,
                                                  .news = compile_hot, .hooks = &hooks};
