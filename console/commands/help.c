// :help, from the parts' tables of commands and functions.
#include "console/commands/groups.h"
#include "console/parts.h"
#include "console/run/calculator.h"
#include "console/run/reply.h"
#include "console/terminal/out.h"

#include <string.h>

enum { LABEL_COLUMNS = 11, SUMMARY_COLUMN = 22, SCREEN_COLUMNS = 80 };

// What has no table of its own.
static const struct page {
    const char *name;
    const char *needs; // a function, without which this console lacks what the page is about
    const char *text;
} pages[] = {
    {"operators", NULL,
     "From the tightest to the loosest:\n"
     "  **                 power, from right to left; -2**2 is -4\n"
     "  - + ! ~            before a value: minus, plus, not, complement\n"
     "  * / %              % has the sign of its left side\n"
     "  + -\n"
     "  << >>\n"
     "  < <= > >=\n"
     "  == !=\n"
     "  &, then ^, then |  and, xor, or; so write (x & 4) == 4\n"
     "  &&, then ||        yield the side that decides, and skip the other\n"
     "  c ? a : b\n"
     "  = += -= *= /= %= **= &= |= ^= <<= >>=\n"
     "  , ;                one after the other; yields the last\n"
     "#, /* */ and // after a ; are comments. A final \\ continues the line.\n"},
    {"statements", NULL,
     "{ a; b }                        yields the last; a line end separates too\n"
     "if (c) { } else if (c) { } else { }\n"
     "while (c) { }                   a loop yields 0\n"
     "for (i = 0; i < 9; i++) { }     i++ and i-- are whole statements\n"
     "break   continue   return x     inside braces, as in C\n"
     "try { } catch { }               the second block runs after an error in the\n"
     "                                first; there, fail() raises that again\n"
     "global a, b                     inside braces: the console's own a and b,\n"
     "                                in place of a local or a job's copy\n"
     "An open { or [ continues the line, and a final ; hides the result.\n"},
    {"text", "printf",
     "print(\"total\", x)           text has the escapes \\\" \\\\ and \\t\n"
     "printf(\"%d,%.2f\", n, x)     prints one line\n"
     "  %d %i %u %x %X %b         whole: decimal, hex, binary\n"
     "  %f %e %g                  with a point, with an exponent, with either\n"
     "  %s %c %%                  a text, a character, a %\n"
     "Flags, width and precision are C's, as in %-8s, %+.3e and %#06x.\n"},
    {"lists", "len",
     "v = [1, 2, 3]    makes a list, which all jobs share; v = [] is empty\n"
     "v += [4, 5]      adds to it\n"
     "v[0]             is its first element, to read or assign\n"
     "v                alone on a line prints it\n"
     "f(v)             passes the list itself to a definition\n"
     "sum(v), min(v) and max(v) take a list too, and so do these:\n"},
    {"certainty", NULL,
     "A rounded number carries a bound on its error, and bound(x) shows it.\n"
     "  =      the result is exact\n"
     "  ~      it is right to its last digit, unless a note says otherwise\n"
     "A bound never changes a value, or what a program does. In a loop with\n"
     "feedback it can grow while the error does not. If you know that the loop\n"
     "is stable, drop the bound at each turn:\n"
     "  y = approx(y, 0)\n"},
    {"keys", NULL,
     "Left Right Home End     move; with Ctrl or Alt, Left and Right go by words\n"
     "Ctrl-W Ctrl-U Ctrl-K    erase a word, to the start, to the end\n"
     "Up Down                 recall lines\n"
     "Tab                     completes a name, or lists the choices\n"
     "Ctrl-L                  clears the screen\n"
     "Ctrl-C                  abandons the line, or stops the calculation\n"
     "Ctrl-D                  leaves\n"},
    {0},
};

static bool applies(const struct page *page)
{
    return page->needs == NULL || calculator_has_at_boot(page->needs);
}

static struct out_flow start_section(const char *indent, const char *label)
{
    console_print("%s%s", indent, label);
    return (struct out_flow){LABEL_COLUMNS, SCREEN_COLUMNS, strlen(indent) + strlen(label)};
}

static void name_functions(void)
{
    for (const char *const *group = groups; *group != NULL; group++) {
        struct group_walk walk = {.group = *group};
        const struct mathex_help *help = groups_next(&walk);
        if (help == NULL)
            continue;
        struct out_flow flow = start_section("  ", *group);
        for (; help != NULL; help = groups_next(&walk))
            out_flow_word(&flow, "", help->name, "");
        out_string("\n");
    }
}

static void name_commands(void)
{
    struct out_flow flow = start_section("", "Commands");
    const struct console_command *command;
    for (struct command_walk walk = {0}; (command = parts_next_shown_command(&walk)) != NULL;)
        out_flow_word(&flow, ":", command->name, "");
    out_string("\n");
}

static void overview(void)
{
    console_print(
        "Type a formula. A result after = is exact; one after ~ is rounded.\n"
        "Examples   19.99*3   0xFF & ~7   f(x) = round(x*1.19, 2)   sum(i, 1, 9, 1/i)%s\n",
        parts_find_command("jobs") != NULL ? " &" : "");
    name_functions();
    name_commands();
    out_string("More       :help NAME|GROUP");
    for (const struct page *page = pages; page->name != NULL; page++)
        if (applies(page))
            console_print("|%s", page->name);
    out_string("\n");
}

static const char *page_for(const char *word)
{
    static const char *const statements[] = {"if",     "else",   "for", "break", "continue",
                                             "return", "global", "try", "catch"};
    for (size_t i = 0; i < sizeof statements / sizeof statements[0]; i++)
        if (strcmp(word, statements[i]) == 0)
            return "statements";
    return word;
}

// Each of these offers its names to the topic, and returns whether one was just that.
static bool explain_page(struct mathex_nearest *topic)
{
    for (const struct page *page = pages; page->name != NULL; page++) {
        if (!applies(page))
            continue;
        mathex_offer(topic, page->name);
        if (strcmp(page->name, page_for(topic->word)) == 0) {
            out_string(page->text);
            return true;
        }
    }
    return false;
}

static bool explain_group(struct mathex_nearest *topic)
{
    bool found = false;
    for (const char *const *group = groups; *group != NULL; group++) {
        struct group_walk walk = {.group = *group};
        for (const struct mathex_help *help; (help = groups_next(&walk)) != NULL;) {
            mathex_offer(topic, *group);
            if (strcmp(*group, topic->word) != 0)
                break;
            int gap = SUMMARY_COLUMN - (int)(strlen(help->name) + strlen(help->parameters) + 2);
            console_print("%s(%s)%*s  %s\n", help->name, help->parameters, gap > 0 ? gap : 0, "",
                          help->summary);
            found = true;
        }
    }
    return found;
}

static bool explain_function(struct mathex_nearest *topic)
{
    const struct mathex_help *help;
    for (struct help_walk walk = {0}; (help = parts_next_help(&walk)) != NULL;) {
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
    for (struct command_walk walk = {0}; (command = parts_next_shown_command(&walk)) != NULL;) {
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

// A function, a command and a group may share a name, as load does. The user's own function hides
// any built-in one that has given way to it.
static bool command_help(char *arguments)
{
    bool is_command = arguments[0] == ':';
    char *name = arguments + is_command;
    name[strcspn(name, "(")] = '\0';
    struct mathex_nearest topic = {.word = name, .length = strlen(name)};
    if (name[0] == '\0') {
        overview();
    } else if (strcmp(name, "functions") == 0) {
        name_functions();
    } else if (strcmp(name, "commands") == 0) {
        name_commands();
    } else {
        bool found = !is_command && !calculator_is_defined(name) && explain_function(&topic);
        found |= explain_command(&topic);
        if (!is_command && (!found || calculator_is_defined(name)))
            found |= listing_print(name);
        found |= explain_page(&topic);
        if (!explain_group(&topic) && !found)
            reply_unknown("topic", "", &topic);
    }
    return true;
}

static const struct console_command commands[] = {
    {"help", command_help, "[NAME]",
     "Shows an overview, or explains a function, a command or a topic.", "round"},
    {0},
};

const struct console_part console_help = {.commands = commands};
