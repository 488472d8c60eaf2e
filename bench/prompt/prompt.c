// Lets a benchmark type at the real console, with no serial line between them.
#include "bench/prompt/prompt.h"

#include "bench/bench.h"
#include "boot/platform.h"
#include "console/dispatch.h"
#include "kernel/tty.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

KERNEL_MAIN_STACK(CAPACITY_CONSOLE_STACK);

static struct line line;
static uint32_t started, counted;

// A stopwatch that a formula works itself, and so leaves out compiling and starting a task.
static fxp start_count(const struct mathex_call *call)
{
    (void)call;
    started = bench_instructions();
    return fxp_from_int64(0);
}

static fxp stop_count(const struct mathex_call *call)
{
    counted = bench_instructions() - started;
    return call->arguments[0];
}

void prompt_open_with(const struct console_part *extra)
{
    static const struct mathex_function functions[] = {
        {"start_count", 0, 0, .call = start_count}, {"stop_count", 1, 1, .call = stop_count}, {0}};
    static const struct console_part stopwatch = {.functions = functions};
    enum { EXTRA = 6 };
    static const struct console_part *parts[EXTRA + 2] = {&console_names,        &console_peek_poke,
                                                          &console_lists,        &console_formulas,
                                                          &console_machine_code, &stopwatch};
    parts[EXTRA] = extra;
    console_open(parts);
    coro_set_urgent(coro_self(), true); // as console_run() makes it
}

void prompt_open(void)
{
    prompt_open_with(NULL);
}

static void require(bool succeeded, const char *text)
{
    if (succeeded)
        return;
    console_print("the benchmark failed at: %s\n", text);
    tty_drain();
    platform_power_off(1);
}

void prompt_type(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    line.length = (size_t)vsnprintf(line.text, sizeof line.text, format, arguments);
    va_end(arguments);
    require(line.length < sizeof line.text && dispatch_line(&line), format);
}

void prompt_define(const char *text)
{
    require(console_define(text), "a definition");
}

uint32_t prompt_count(const char *expression, const char *answer)
{
    fxp value;
    snprintf(line.text, sizeof line.text, "stop_count((start_count(), %s))", expression);
    require(console_value(line.text, &value) && !fxp_is_marked(value), expression);
    fxp_format(line.text, sizeof line.text, value);
    require(strcmp(line.text, answer) == 0, expression);
    return counted;
}

void prompt_compile(const char *expression, const char *answer)
{
    prompt_type(":compile on");
    prompt_count(expression, answer);
    prompt_count(expression, answer);
}
