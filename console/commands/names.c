// The commands that show, edit and forget variables and definitions.
#include "console/commands/edit.h"
#include "console/parts.h"
#include "console/run/calculation.h"
#include "console/run/calculator.h"
#include "console/run/listing.h"
#include "console/run/reply.h"
#include "console/terminal/input.h"
#include "console/words.h"

#include <string.h>

static void offer_own_name(void *nearest, const struct mathex_entry *entry)
{
    if (entry->kind != MATHEX_BUILT_IN && entry->kind != MATHEX_PRESET)
        mathex_offer(nearest, entry->name);
}

// Says why there is nothing of that name to be `treated`.
static void refuse_name(const char *name, const char *treated)
{
    struct mathex_nearest nearest = {.word = name, .length = strlen(name)};
    if (calculator_is_built_in(name)) {
        console_error("'%s' is built-in, and cannot be %s\n", name, treated);
    } else {
        mathex_walk(calculator, offer_own_name, &nearest);
        reply_unknown("variable or definition", "", &nearest);
    }
}

static bool command_list(char *arguments)
{
    if (arguments[0] == '\0')
        listing_print(NULL);
    for (const char *name; *(name = words_next_item(&arguments)) != '\0';)
        if (!listing_print(name) && !input_interrupted_lately())
            refuse_name(name, "listed");
    return true;
}

static bool command_clear(char *arguments)
{
    if (arguments[0] == '\0') {
        calculation_note_comebacks(NULL);
        mathex_clear_all(calculator);
    }
    for (const char *name; *(name = words_next_item(&arguments)) != '\0';) {
        calculation_note_comebacks(name);
        if (!mathex_clear(calculator, name))
            refuse_name(name, "cleared");
    }
    return true;
}

static bool command_edit(char *name)
{
    fxp value;
    size_t length;
    if (calculator_is_defined(name))
        edit_begin(name);
    else if (mathex_get(calculator, name, &value) || mathex_list_length(calculator, name, &length))
        console_error("'%s' is a variable, and :edit takes a function\n", name);
    else
        refuse_name(name, "edited");
    return true;
}

static const struct console_command commands[] = {
    {"list", command_list, "[NAME...]",
     "Prints variables and definitions as lines that restore them.", "pi"},
    {"clear", command_clear, "[NAME...]", "Forgets those variables and functions, or all of them.",
     "rate"},
    {"edit", command_edit, "NAME", "Offers a definition's lines in turn, each ready to change.",
     "gross"},
    {0},
};

static const struct console_hooks hooks = {.on[CONSOLE_PROMPTING] = edit_offer_line};

const struct console_part console_names = {commands, .hooks = &hooks};
