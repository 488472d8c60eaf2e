// The console's commands. Help and completion read the same table.
#include "console/commands.h"

#include "console/run/reply.h"
#include "console/terminal/out.h"
#include "console/words.h"

#include <string.h>

const struct command commands[] = {
    {"help", command_help, "[NAME]", "Shows an overview, or the use of a function or command.",
     "round"},
    {"quit", command_quit, "", "Ends QEMU or powers off. So do quit, exit and Ctrl-D.", ""},
    {"digits", command_digits, "1..19", "Sets how many digits of a rounded result are shown.",
     "19"},
    {"fix", command_fix, "0..30|off", "Shows results with so many places after the point.", "2"},
    {"base", command_base, "2|8|10|16", "Shows whole numbers in that base.", "16"},
    {"list", command_list, "", "Prints variables and definitions as lines that restore them.", ""},
    {"clear", command_clear, "[NAME]", "Forgets one variable or function, or all of them.", "rate"},
    {"bits", command_bits, "EXPR", "Shows a whole number in decimal, hex and binary.", "0xC0DE"},
    {"plot", command_plot, "x, LOW, HIGH, EXPR", "Draws a curve.", "x, -pi, pi, sin(x)"},
    {"time", command_time, "EXPR", "Evaluates, and shows the time and instructions taken.",
     "fib(90)"},
    {"jobs", command_jobs, "", "Lists the background jobs. End a formula with & to start one.", ""},
    {"wait", command_wait, "", "Waits until every job has ended or is paused.", ""},
    {"kill", command_kill, "JOB|all", "Ends a job.", "all"},
    {"pause", command_pause, "JOB", "Holds a job until :resume.", "1"},
    {"resume", command_resume, "JOB", "Lets a paused job go on.", "1"},
    {"move", command_move, "JOB HART", "Moves a job to another hart.", "1 0"},
    {"load", command_load, "",
     "Shows 1, 5 and 15 minute loads, running/all tasks, and the last id.", ""},
    {"top", command_top, "", "Shows harts and tasks, live, until a key is pressed.", ""},
    {"limits", command_limits, "", "Shows this board's capacities and their use.", ""},
    {"dis", command_dis, "NAME|EXPR", "Lists bytecode.", "pi*r*r"},
    {"asm", command_asm, "NAME", "Defines a function from the assembly lines up to :end.", "twice"},
    {"patch", command_patch, "NAME(x) = BODY",
     "Replaces a function, also in running jobs; orig() is the old one.", "sqrt(x) = orig(abs(x))"},
    {"unpatch", command_unpatch, "NAME", "Takes off a function's newest patch.", "sqrt"},
    {"patches", command_patches, "", "Lists the patches and their state.", ""},
    {"native", command_native, "begin|data|end ...",
     "Loads a patch written in C. Paste the file that `make patch` writes.", "end"},
    {"batch", command_batch, "on|script|off",
     "For programs: no echo or prompt, and a lone . ends each reply.", "off"},
    {NULL, NULL, NULL, NULL, NULL},
};

const struct command *commands_find(const char *name)
{
    for (const struct command *command = commands; command->name != NULL; command++)
        if (strcmp(command->name, name) == 0)
            return command;
    return NULL;
}

static void suggest(const char *name)
{
    if (strcmp(name, "end") == 0) {
        out_string("error: :end has no :asm before it\n");
        return;
    }
    struct mathex_nearest nearest = {.word = name, .length = strlen(name)};
    for (const struct command *command = commands; command->name != NULL; command++)
        mathex_offer(&nearest, command->name);
    reply_unknown("command", ":", &nearest);
}

void commands_run(char *text)
{
    const char *name = words_next(&text);
    const struct command *command = commands_find(name);
    if (command == NULL) {
        suggest(name);
        return;
    }
    char usage = command->arguments[0];
    bool count_fits = usage == '[' || (usage == '\0') == (text[0] == '\0');
    if (count_fits && command->run(text))
        return;
    if (usage == '\0')
        out_format("error: :%s takes no arguments\n", command->name);
    else
        out_format("error: usage: :%s %s\n", command->name, command->arguments);
}
