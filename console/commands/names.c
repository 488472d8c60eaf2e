// The commands that show and forget variables and definitions.
#include "console/commands/names.h"

#include "console/console.h"
#include "console/run/calculator.h"
#include "console/run/reply.h"
#include "console/terminal/input.h"
#include "console/terminal/out.h"
#include "console/words.h"

#include <string.h>

// All text goes through `write`, never straight to the terminal, since :save lists into flash.
struct listing {
    const char *only; // NULL for every name but ans
    names_writer *write;
    void *context;
    bool found;
};

void names_show(void *context, const char *text, size_t length)
{
    (void)context;
    reply_lines(text, length);
}

// Ctrl-C cuts short what is shown, but never what is saved.
static bool is_stopped(const struct listing *listing)
{
    return listing->write == names_show && input_interrupted_lately();
}

static void list_string(const struct listing *listing, const char *text)
{
    listing->write(listing->context, text, strlen(text));
}

// The value is read again with its bound, since a job may be assigning it.
static __attribute__((noinline)) void format_variable(char text[MATHEX_TEXT_SIZE], const char *name,
                                                      const fxp *seen)
{
    fxp value = *seen, bound = fxp_from_int64(0); // inf and nan are listed, but are no variables
    mathex_get_within(calculator, name, &value, &bound);
    mathex_format_within(text, value, bound);
}

static void list_variable(const struct listing *listing, const char *name, fxp value)
{
    char text[MATHEX_TEXT_SIZE];
    format_variable(text, name, &value);
    list_string(listing, name);
    list_string(listing, " = ");
    list_string(listing, text);
    list_string(listing, "\n");
}

static __attribute__((noinline)) bool format_element(char text[MATHEX_TEXT_SIZE], const char *name,
                                                     size_t index)
{
    fxp element, bound;
    if (!mathex_list_get_within(calculator, name, index, &element, &bound))
        return false;
    mathex_format_within(text, element, bound);
    return true;
}

// As lines that fit a screen and the limit of a line, and that take little memory to run. Those
// after the first use +=, which unlike push() cannot have been redefined.
static void list_elements(const struct listing *listing, const struct mathex_entry *list)
{
    enum { COLUMNS = CAPACITY_LINE < 79 ? CAPACITY_LINE : 79, MOST_IN_A_LINE = 10 };
    size_t margin = strlen(list->name) + strlen(" += ["), column = margin, in_line = 0;
    list_string(listing, list->name);
    list_string(listing, " = [");
    for (size_t i = 0; i < list->length && !is_stopped(listing); i++) {
        char text[MATHEX_TEXT_SIZE];
        if (!format_element(text, list->name, i))
            break;
        size_t width = strlen(text) + strlen(", ");
        if (in_line == MOST_IN_A_LINE || (in_line > 0 && column + width > COLUMNS)) {
            list_string(listing, "]\n");
            list_string(listing, list->name);
            list_string(listing, " += [");
            column = margin;
            in_line = 0;
        }
        list_string(listing, in_line++ > 0 ? ", " : "");
        list_string(listing, text);
        column += width;
    }
    list_string(listing, "]\n");
    // Such a doubt comes of a branch that is too close to call, so another brings it back.
    if (mathex_list_length_is_in_doubt(calculator, list->name)) {
        list_string(listing, "if (approx(0, inf)) { ");
        list_string(listing, list->name);
        list_string(listing, " += [] };\n");
    }
}

static void list_source(const struct listing *listing, const struct mathex_entry *entry)
{
    listing->write(listing->context, entry->source, entry->length);
    if (entry->length > 0 && entry->source[entry->length - 1] != '\n')
        list_string(listing, "\n");
}

static void list_entry(void *context, const struct mathex_entry *entry)
{
    struct listing *listing = context;
    bool wanted = listing->only != NULL
                      ? strcmp(entry->name, listing->only) == 0
                      : entry->kind != MATHEX_PRESET &&
                            (entry->kind != MATHEX_VARIABLE || strcmp(entry->name, "ans") != 0);
    if (!wanted || entry->kind == MATHEX_BUILT_IN || is_stopped(listing))
        return;
    listing->found = true;
    if (entry->kind == MATHEX_DEFINITION) {
        list_source(listing, entry);
    } else if (entry->kind == MATHEX_ASSEMBLY) {
        list_string(listing, ":asm ");
        list_string(listing, entry->name);
        list_string(listing, "\n");
        list_source(listing, entry);
        list_string(listing, ":end\n");
    } else if (entry->kind == MATHEX_LIST) {
        list_elements(listing, entry);
    } else {
        list_variable(listing, entry->name, entry->value);
    }
}

bool names_write(const char *name, names_writer *write, void *context)
{
    struct listing listing = {name, write, context, false};
    mathex_walk(calculator, list_entry, &listing);
    // ans comes last, since each line before it sets ans when it is pasted back.
    if (name == NULL) {
        listing.only = "ans";
        listing.found = false;
        mathex_walk(calculator, list_entry, &listing);
    }
    return listing.found;
}

bool names_list(const char *name)
{
    return names_write(name, names_show, NULL);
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
