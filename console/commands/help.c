// :help, from the tables of commands and functions.
#include "console/commands.h"
#include "console/functions/system.h"
#include "console/run/calculator.h"
#include "console/run/reply.h"
#include "console/terminal/out.h"

#include <string.h>

enum { LABEL_COLUMNS = 11, SCREEN_COLUMNS = 80 };

static const struct mathex_help *const function_tables[] = {mathex_help_table, system_help,
                                                            memory_help};
enum { FUNCTION_TABLES = sizeof function_tables / sizeof function_tables[0] };

static struct out_flow start_section(const char *label)
{
    out_string(label);
    return (struct out_flow){LABEL_COLUMNS, SCREEN_COLUMNS, strlen(label)};
}

static void overview(void)
{
    out_string("Type a formula. A result after = is exact; one after ~ is rounded.\n"
               "Examples   19.99*3    2**10    0xFF & ~7    rate = 0.19    ans/2\n"
               "           gross(net) = round(net*(1+rate), 2)    sum(i, 1, 1e6, 1/i) &\n"
               "Operators  ** (power)  * / %  + -  << >>  < <= > >= == !=  & ^ (xor) | ~\n"
               "           && || !  ?:  = += -= *= /=  , (then)  # (comment)  final & (job)\n");
    struct out_flow flow = start_section("Functions");
    for (size_t i = 0; i < FUNCTION_TABLES; i++)
        for (const struct mathex_help *help = function_tables[i]; help->name != NULL; help++)
            out_flow_word(&flow, "", help->name, "");
    out_string("\n");
    flow = start_section("Commands");
    for (const struct command *command = commands; command->name != NULL; command++)
        out_flow_word(&flow, ":", command->name, "");
    out_string("\nKeys       Tab completes, Up recalls, Ctrl-C stops, Ctrl-D leaves.\n"
               "More       :help NAME shows how to use a function or command: :help round\n");
}

static void explain_function(const struct mathex_help *help)
{
    out_format("%s(%s)\n  ", help->name, help->parameters);
    out_string(help->summary);
    out_string("\n  Example: ");
    out_string(help->example);
    out_string("\n");
}

static void explain_command(const struct command *command)
{
    const char *gap = command->arguments[0] != '\0' ? " " : "";
    out_format(":%s%s%s\n  ", command->name, gap, command->arguments);
    out_string(command->summary);
    out_format("\n  Example: :%s%s%s\n", command->name, gap, command->example);
}

// Shows the function and the command of that name, and returns whether there was either.
static bool explain(struct mathex_nearest *topic, bool functions_too)
{
    bool found = false;
    for (size_t i = 0; functions_too && i < FUNCTION_TABLES; i++) {
        for (const struct mathex_help *help = function_tables[i]; help->name != NULL; help++) {
            mathex_offer(topic, help->name);
            if (strcmp(help->name, topic->word) == 0) {
                explain_function(help);
                found = true;
            }
        }
    }
    for (const struct command *command = commands; command->name != NULL; command++) {
        mathex_offer(topic, command->name);
        if (strcmp(command->name, topic->word) == 0) {
            explain_command(command);
            found = true;
        }
    }
    return found;
}

bool command_help(char *arguments)
{
    bool is_command = arguments[0] == ':';
    char *name = arguments + is_command;
    name[strcspn(name, "(")] = '\0';
    struct mathex_nearest topic = {.word = name, .length = strlen(name)};
    if (name[0] == '\0')
        overview();
    else if (!explain(&topic, !is_command) && !calculator_list(name))
        reply_unknown("topic", "", &topic);
    return true;
}
