// The variables and functions that the user has made.
#include "console/run/calculator.h"

#include "capacities.h"
#include "console/run/reply.h"

#include <ctype.h>
#include <string.h>

static const struct mathex_function *const *function_tables;

bool calculator_create(void *arena, size_t size, const struct mathex_function *const *tables,
                       const struct mathex_host *host)
{
    struct mathex_config config = {
        .tables = tables,
        .power = fxp_pow,
        .nesting = CAPACITY_NESTING,
        .call_depth = CAPACITY_CALL_DEPTH,
    };
    function_tables = tables;
    calculator = mathex_create_pool(arena, size, &config, host);
    return calculator != NULL;
}

static void print_note(void *context, const struct mathex_diagnostic *note)
{
    (void)context;
    reply_diagnostic(note->kind == MATHEX_AMBIGUOUS ? REPLY_NOTE : REPLY_WARNING, note);
}

void calculator_report(bool compiled, const struct mathex_diagnostic *diagnostic)
{
    reply_diagnostic(compiled ? REPLY_WARNING : REPLY_ERROR, diagnostic);
    if (compiled)
        mathex_review(calculator, diagnostic->source, diagnostic->length, print_note, NULL);
}

struct mathex_formula *calculator_compile(const char *parameters, const char *text)
{
    struct mathex_diagnostic diagnostic;
    struct mathex_formula *formula =
        mathex_compile_with(calculator, parameters, text, strlen(text), &diagnostic);
    calculator_report(formula != NULL, &diagnostic);
    return formula;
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

bool calculator_is_built_in(const char *name)
{
    return find_function(name).is_built_in;
}

bool calculator_is_defined(const char *name)
{
    return find_function(name).is_defined;
}

// A call may spell a built-in in capitals.
static bool is_spelling_of(const char *word, const char *name)
{
    size_t same = 0;
    while (name[same] != '\0' && tolower((unsigned char)word[same]) == name[same])
        same++;
    return (name[same] == '\0' && word[same] == '\0') || strcmp(word, name) == 0;
}

bool calculator_has_at_boot(const char *name)
{
    for (const struct mathex_function *const *table = function_tables; *table != NULL; table++)
        for (const struct mathex_function *row = *table; row->name != NULL; row++)
            if (is_spelling_of(name, row->name))
                return true;
    return false;
}
