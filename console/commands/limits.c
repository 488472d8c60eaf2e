// :limits, which shows the capacities and their use.
#include "console/commands/limits.h"

#include "console/parts.h"
#include "console/run/calculator.h"

void limits_print(const char *what, size_t limit)
{
    console_print("%-16s%7lu\n", what, (unsigned long)limit);
}

void limits_print_use(const char *what, size_t limit, size_t used)
{
    console_print("%-16s%7lu%7lu\n", what, (unsigned long)limit, (unsigned long)used);
}

static bool command_limits(char *arguments)
{
    (void)arguments;
    struct mathex_usage usage = mathex_measure(calculator);
    console_print("%23s%7s\n", "limit", "used");
    limits_print("line bytes", CAPACITY_LINE);
    limits_print("nesting", CAPACITY_NESTING);
    limits_print("call depth", CAPACITY_CALL_DEPTH);
    limits_print_use("variables", CAPACITY_VARIABLES, usage.variables);
    limits_print_use("functions", CAPACITY_FUNCTIONS, usage.functions);
    limits_print_use("arena bytes", usage.capacity, usage.bytes);
    parts_notify(CONSOLE_LIMITS);
    return true;
}

static const struct console_command commands[] = {
    {"limits", command_limits, "", "Shows this board's capacities and their use.", ""},
    {0},
};

const struct console_part console_limits = {.commands = commands};
