// The commands that show and forget variables and definitions.
#include "console/commands/names.h"

#include "console/console.h"
#include "console/run/calculator.h"
#include "console/run/reply.h"
#include "console/terminal/input.h"
#include "console/terminal/out.h"
#include "console/words.h"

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

static void offer_own_name(void *nearest, const struct mathex_entry *entry)
{
    if (entry->kind != MATHEX_BUILT_IN && entry->kind != MATHEX_PRESET)
        mathex_offer(nearest, entry->name);
}

struct function_search {
    const char *name;
    bool is_built_in, is_defined;
};

static void note_function(void *context, const struct mathex_entry *entry)
{
    struct function_search *search = context;
    if (strcmp(entry->name, search->name) != 0)
        return;
    search->is_built_in |= entry->kind == MATHEX_BUILT_IN;
    search->is_defined |= entry->kind == MATHEX_DEFINITION || entry->kind == MATHEX_ASSEMBLY;
}

static struct function_search find_function(const char *name)
{
    struct function_search search = {.name = name};
    mathex_walk(calculator, note_function, &search);
    return search;
}

bool names_is_built_in(const char *name)
{
    return find_function(name).is_built_in;
}

bool names_is_defined(const char *name)
{
    return find_function(name).is_defined;
}

// Says why there is nothing of that name to be `treated`.
static void refuse_name(const char *name, const char *treated)
{
    struct mathex_nearest nearest = {.word = name, .length = strlen(name)};
    if (names_is_built_in(name)) {
        console_print("error: '%s' is built-in, and cannot be %s\n", name, treated);
    } else {
        mathex_walk(calculator, offer_own_name, &nearest);
        reply_unknown("variable or definition", "", &nearest);
    }
}

static bool command_list(char *arguments)
{
    if (arguments[0] == '\0')
        names_list(NULL);
    for (const char *name; *(name = words_next_item(&arguments)) != '\0';)
        if (!names_list(name) && !input_interrupted_lately())
            refuse_name(name, "listed");
    return true;
}

static bool command_clear(char *arguments)
{
    if (arguments[0] == '\0')
        mathex_clear_all(calculator);
    for (const char *name; *(name = words_next_item(&arguments)) != '\0';)
        if (!mathex_clear(calculator, name))
            refuse_name(name, "cleared");
    return true;
}

static const struct console_command commands[] = {
    {"list", command_list, "[NAME...]",
     "Prints variables and definitions as lines that restore them.", "pi"},
    {"clear", command_clear, "[NAME...]", "Forgets those variables and functions, or all of them.",
     "rate"},
    {0},
};

const struct console_part console_names = {.commands = commands};
