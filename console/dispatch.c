// Decides what a line is, and hands it to a part, a command or the calculator.
#include "console/dispatch.h"

#include "console/block.h"
#include "console/parts.h"
#include "console/run/calculator.h"
#include "console/run/evaluate.h"
#include "console/run/reply.h"
#include "console/terminal/out.h"
#include "console/words.h"
#include "kernel/own_frame.h"

#include <ctype.h>
#include <string.h>

// What console.h lets a command declare through the text of its `arguments`.
struct usage {
    bool takes_arguments, needs_arguments, takes_formula;
};

static struct usage usage_of(const struct console_command *command)
{
    const char *text = command->arguments != NULL ? command->arguments : "";
    return (struct usage){.takes_arguments = text[0] != '\0',
                          .needs_arguments = text[0] != '\0' && text[0] != '[',
                          .takes_formula = strstr(text, "EXPR") != NULL};
}

bool dispatch_command(const char *name, char *arguments)
{
    const struct console_command *command = parts_find_command(name);
    if (command == NULL)
        return false;
    struct usage usage = usage_of(command);
    bool count_fits = arguments[0] != '\0' ? usage.takes_arguments : !usage.needs_arguments;
    if (count_fits && command->run(arguments))
        return true;
    if (usage.takes_arguments)
        console_error("usage: :%s %s\n", command->name, command->arguments);
    else
        console_error(":%s takes no arguments\n", command->name);
    return true;
}

static void suggest_command(const char *name)
{
    struct mathex_nearest nearest = {.word = name, .length = strlen(name)};
    const struct console_command *command;
    for (struct command_walk walk = {0}; (command = parts_next_shown_command(&walk)) != NULL;)
        mathex_offer(&nearest, command->name);
    reply_unknown("command", ":", &nearest);
}

// `help`, `help NAME`, `quit` and `exit` need no colon, unless a variable has that name.
static bool run_bare_command(char *text)
{
    fxp value;
    if (mathex_get(calculator, text, &value))
        return false;
    if (strcmp(text, "quit") == 0 || strcmp(text, "exit") == 0)
        return dispatch_command("quit", text + strlen(text));
    if (strncmp(text, "help", 4) != 0)
        return false;
    char *topic = words_skip_blanks(text + 4);
    bool is_topic = topic > text + 4 && (isalpha((unsigned char)*topic) || *topic == ':');
    return (*topic == '\0' || is_topic) && dispatch_command("help", topic);
}

OWN_FRAME static void run_formula(const char *text)
{
    bool is_quiet = words_end_quietly(text);
    struct outcome outcome = evaluate_line(block_make_way(text));
    if (outcome.has_value && !is_quiet)
        result_print(&outcome.result, 0);
}

static void run_text(char *text)
{
    if (parts_offer_text(text))
        return;
    if (text[0] == ':') {
        char *arguments = text + 1;
        const char *name = words_next(&arguments);
        if (!dispatch_command(name, arguments))
            suggest_command(name);
    } else if (!run_bare_command(text)) {
        run_formula(text);
    }
}

// A comment is not compiled, but it may be a #define.
OWN_FRAME static void review_comment(const char *text)
{
    calculator_report(true, &(struct mathex_diagnostic){.source = text, .length = strlen(text)});
}

// A program's greeting starts with a ), and fails on purpose.
static void run_block_or_line(char *text)
{
    if (*words_skip_blanks(text) == '#')
        review_comment(text);
    text = words_trim(text);
    if (text[0] == '\0')
        return;
    bool may_be_head = text[0] != ')' && strchr(";}]", text[strlen(text) - 1]) == NULL;
    run_text(text);
    block_note_outcome(may_be_head && out_line_failed);
}

static bool refuse_damaged(const struct line *line)
{
    if (line->damage == LINE_TOO_LONG)
        console_error("line too long: the limit is %d bytes\n", CAPACITY_LINE);
    else if (line->damage == LINE_LOST_BYTES)
        console_error("bytes were lost on the serial line; send slower, as rvcalc does\n");
    else if (strlen(line->text) < line->length)
        console_error("the line holds a NUL byte; text must be UTF-8\n");
    else
        return false;
    return true;
}

static bool part_takes_lines(void)
{
    const struct console_hooks *hooks = parts_awaiting();
    return hooks != NULL && hooks->take_line != NULL;
}

// A command that takes no formula may have any text, in which a bracket means nothing.
static bool may_open_block(char *line)
{
    char *name = words_skip_blanks(line);
    if (*name != ':')
        return true;
    name = words_skip_blanks(name + 1);
    const struct console_command *command;
    for (struct command_walk walk = {0}; (command = parts_next_command(&walk)) != NULL;) {
        size_t length = strlen(command->name);
        if (strncmp(name, command->name, length) == 0 &&
            words_skip_blanks(name + length) > name + length)
            return usage_of(command).takes_formula;
    }
    return false;
}

bool dispatch_is_in_block(void)
{
    return block_awaited() != NULL || part_takes_lines();
}

bool dispatch_line(struct line *line)
{
    out_line_failed = false;
    bool counts_brackets =
        block_awaited() != NULL || (!part_takes_lines() && may_open_block(line->text));
    if (refuse_damaged(line)) {
        if (counts_brackets)
            block_spoil(line);
        block_note_outcome(line->ends_in_bracket);
        parts_notify(CONSOLE_LINE_REFUSED);
    } else if (part_takes_lines()) {
        parts_awaiting()->take_line(line->text);
    } else {
        char *text = counts_brackets ? block_take(line->text) : line->text;
        if (text != NULL)
            run_block_or_line(text);
    }
    if (block_awaited() == NULL)
        block_end();
    line->in_comment = block_is_in_comment();
    parts_notify(CONSOLE_LINE_DONE);
    return !out_line_failed;
}
