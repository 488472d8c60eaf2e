// The commands that show and forget variables and definitions.
#include "console/commands/names.h"

#include "console/console.h"
#include "console/run/calculator.h"
#include "console/run/reply.h"
#include "console/terminal/input.h"
#include "console/terminal/out.h"

#include <string.h>

struct listing {
    const char *only; // NULL for every name but ans
    bool found;
};

static void list_variable(const char *name, fxp value)
{
    char text[FXP_TEXT_SIZE];
    fxp_format(text, sizeof text, value);
    console_print(fxp_is_marked(value) ? "%s = approx(%s)\n" : "%s = %s\n", name, text);
}

static void list_lines(const char *text, size_t length)
{
    for (const char *end = text + length; text < end;) {
        const char *newline = memchr(text, '\n', (size_t)(end - text));
        size_t size = (size_t)((newline != NULL ? newline : end) - text);
        out_text(text, size);
        out_string("\n");
        text += size + 1;
    }
}

static void list_entry(void *context, const struct mathex_entry *entry)
{
    struct listing *listing = context;
    bool wanted = listing->only != NULL
                      ? strcmp(entry->name, listing->only) == 0
                      : entry->kind != MATHEX_PRESET &&
                            (entry->kind != MATHEX_VARIABLE || strcmp(entry->name, "ans") != 0);
    if (!wanted || entry->kind == MATHEX_BUILT_IN || input_interrupted_lately())
        return;
    listing->found = true;
    if (entry->kind == MATHEX_DEFINITION) {
        list_lines(entry->source, entry->length);
    } else if (entry->kind == MATHEX_ASSEMBLY) {
        console_print(":asm %s\n", entry->name);
        list_lines(entry->source, entry->length);
        out_string(":end\n");
    } else {
        list_variable(entry->name, entry->value);
    }
}

bool names_list(const char *name)
{
    struct listing listing = {name, false};
    mathex_walk(calculator, list_entry, &listing);
    // ans comes last, since each line before it sets ans when it is pasted back.
    fxp ans;
    if (name == NULL && !input_interrupted_lately() && mathex_get(calculator, "ans", &ans))
        list_variable("ans", ans);
    return listing.found;
}

static bool command_list(char *arguments)
{
    (void)arguments;
    names_list(NULL);
    return true;
}

static void offer_own_name(void *nearest, const struct mathex_entry *entry)
{
    if (entry->kind != MATHEX_BUILT_IN && entry->kind != MATHEX_PRESET)
        mathex_offer(nearest, entry->name);
}

static void find_built_in(void *name, const struct mathex_entry *entry)
{
    const char **wanted = name;
    if (*wanted != NULL && entry->kind == MATHEX_BUILT_IN && strcmp(entry->name, *wanted) == 0)
        *wanted = NULL;
}

bool names_is_built_in(const char *name)
{
    mathex_walk(calculator, find_built_in, &name);
    return name == NULL;
}

static bool command_clear(char *arguments)
{
    if (arguments[0] == '\0') {
        mathex_clear_all(calculator);
    } else if (mathex_clear(calculator, arguments)) {
        // It is gone, and that needs no reply.
    } else if (names_is_built_in(arguments)) {
        console_print("error: '%s' is built-in, and cannot be cleared\n", arguments);
    } else {
        struct mathex_nearest nearest = {.word = arguments, .length = strlen(arguments)};
        mathex_walk(calculator, offer_own_name, &nearest);
        reply_unknown("variable or definition", "", &nearest);
    }
    return true;
}

static const struct console_command commands[] = {
    {"list", command_list, "", "Prints variables and definitions as lines that restore them.", ""},
    {"clear", command_clear, "[NAME]", "Forgets one variable or function, or all of them.", "rate"},
    {0},
};

const struct console_part console_names = {.commands = commands};
