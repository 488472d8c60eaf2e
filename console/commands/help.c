// :help, from the parts' tables of commands and functions.
#include "console/commands/names.h"
#include "console/parts.h"
#include "console/run/reply.h"
#include "console/terminal/out.h"

#include <string.h>

enum { LABEL_COLUMNS = 11, SCREEN_COLUMNS = 80 };

static struct out_flow start_section(const char *label)
{
    out_string(label);
    return (struct out_flow){LABEL_COLUMNS, SCREEN_COLUMNS, strlen(label)};
}

static void overview(void)
{
    bool has_jobs = parts_find_command("jobs") != NULL;
    console_print("Type a formula. A result after = is exact; one after ~ is rounded.\n"
                  "Examples   19.99*3    2**10    0xFF & ~7    rate = 0.19    ans/2\n"
                  "           gross(net) = round(net*(1+rate), 2)    sum(i, 1, 1e6, 1/i)%s\n"
                  "Operators  ** (power)  * / %%  + -  << >>  < <= > >= == !=  & ^ (xor) | ~\n"
                  "           && || !  ?:  = += -= *= /=  , (then)  # (comment)%s\n",
                  has_jobs ? " &" : "", has_jobs ? "  final & (job)" : "");
    struct out_flow flow = start_section("Functions");
    const struct mathex_help *help;
    for (size_t i = 0; (help = parts_help(i)) != NULL; i++)
        out_flow_word(&flow, "", help->name, "");
    out_string("\n");
    flow = start_section("Commands");
    const struct console_command *command;
    for (size_t i = 0; (command = parts_command(i)) != NULL; i++)
        if (command->summary != NULL)
            out_flow_word(&flow, ":", command->name, "");
    out_string("\nKeys       Tab completes, Up recalls, Ctrl-C stops, Ctrl-D leaves.\n"
               "More       :help NAME shows how to use a function or command: :help round\n");
}

// Each of these two offers its names to the topic, and returns whether one was just that.
static bool explain_function(struct mathex_nearest *topic)
{
    const struct mathex_help *help;
    for (size_t i = 0; (help = parts_help(i)) != NULL; i++) {
        mathex_offer(topic, help->name);
        if (strcmp(help->name, topic->word) == 0) {
            console_print("%s(%s)\n  %s\n  Example: %s\n", help->name, help->parameters,
                          help->summary, help->example);
            return true;
        }
    }
    return false;
}

static bool explain_command(struct mathex_nearest *topic)
{
    const struct console_command *command;
    for (size_t i = 0; (command = parts_command(i)) != NULL; i++) {
        if (command->summary == NULL)
            continue;
        mathex_offer(topic, command->name);
        if (strcmp(command->name, topic->word) == 0) {
            const char *gap =
                command->arguments != NULL && command->arguments[0] != '\0' ? " " : "";
            console_print(":%s%s%s\n  %s\n", command->name, gap, command->arguments,
                          command->summary);
            console_print("  Example: :%s%s%s\n", command->name, gap, command->example);
            return true;
        }
    }
    return false;
}

// A function and a command may share a name, as load does.
static bool command_help(char *arguments)
{
    bool is_command = arguments[0] == ':';
    char *name = arguments + is_command;
    name[strcspn(name, "(")] = '\0';
    if (name[0] == '\0') {
        overview();
        return true;
    }
    struct mathex_nearest topic = {.word = name, .length = strlen(name)};
    bool found = !is_command && explain_function(&topic);
    if (!explain_command(&topic) && !found && !names_list(name))
        reply_unknown("topic", "", &topic);
    return true;
}

static const struct console_command commands[] = {
    {"help", command_help, "[NAME]", "Shows an overview, or the use of a function or command.",
     "round"},
    {0},
};

const struct console_part console_help = {.commands = commands};
