// The commands that show and forget variables and definitions.
#include "console/commands.h"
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
    out_name(name);
    out_format(fxp_is_marked(value) ? " = approx(%s)\n" : " = %s\n", text);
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
        out_string(":asm ");
        out_name(entry->name);
        out_string("\n");
        list_lines(entry->source, entry->length);
        out_string(":end\n");
    } else {
        list_variable(entry->name, entry->value);
    }
}

bool calculator_list(const char *name)
{
    struct listing listing = {name, false};
    mathex_walk(calculator, list_entry, &listing);
    // ans comes last, since each line before it sets ans when it is pasted back.
    fxp ans;
    if (name == NULL && !input_interrupted_lately() && mathex_get(calculator, "ans", &ans))
        list_variable("ans", ans);
    return listing.found;
}

bool command_list(char *arguments)
{
    (void)arguments;
    calculator_list(NULL);
    return true;
}

static void offer_own_name(void *nearest, const struct mathex_entry *entry)
{
    if (entry->kind != MATHEX_BUILT_IN && entry->kind != MATHEX_PRESET)
        mathex_offer(nearest, entry->name);
}

bool command_clear(char *arguments)
{
    if (arguments[0] == '\0') {
        mathex_clear_all(calculator);
    } else if (!mathex_clear(calculator, arguments)) {
        struct mathex_nearest nearest = {.word = arguments, .length = strlen(arguments)};
        mathex_walk(calculator, offer_own_name, &nearest);
        reply_unknown("variable or definition", "", &nearest);
    }
    return true;
}
