// Lists the variables and functions that exist.
#include <string.h>

#include "internal/list_hooks.h"

// False if the name is only mentioned.
static bool describe_symbol(const struct mathex *mathex, struct symbol *symbol, fxp *variables,
                            struct mathex_entry *entry)
{
    *entry = (struct mathex_entry){.kind = MATHEX_BUILT_IN, .name = name_of(symbol)};
    if (symbol->kind == SYMBOL_FUNCTION) {
        const struct function *function = (struct function *)symbol;
        const struct code *code = mx_definition_of(function);
        if (code && code->kind != CODE_NATIVE) {
            entry->kind = code->kind == CODE_ASSEMBLY ? MATHEX_ASSEMBLY : MATHEX_DEFINITION;
            entry->source = source_of(code);
            entry->length = code->source_length;
        }
        return LOAD_RELAXED(function->versions) != NULL;
    }
    mx_lock(mathex);
    const fxp *number = number_in(value_at(variables, offset_of(symbol)));
    if (number)
        entry->value = mx_plain(number);
    mx_unlock(mathex);
    if (!number)
        return mathex->list_hooks && mathex->list_hooks->describe(mathex, offset_of(symbol), entry);
    fxp first = mx_slot_first_value(offset_of(symbol) / VALUE_SIZE);
    bool is_preset = entry->value.coefficient == first.coefficient && entry->value.tag == first.tag;
    entry->kind = is_preset ? MATHEX_PRESET : MATHEX_VARIABLE;
    return true;
}

void mx_names_visit(const struct mathex *mathex, fxp *variables,
                    void (*visit)(void *context, const struct mathex_entry *entry), void *context)
{
    struct mathex_entry entry;
    for (unsigned i = 0; i <= mathex->bucket_mask; i++)
        for (struct symbol *symbol = mathex->buckets[i]; symbol; symbol = symbol->next)
            if (describe_symbol(mathex, symbol, variables, &entry))
                visit(context, &entry);

    entry = (struct mathex_entry){.kind = MATHEX_PRESET, .name = "inf", .value = fxp_inf()};
    visit(context, &entry);
    entry = (struct mathex_entry){.kind = MATHEX_PRESET, .name = "nan", .value = fxp_nan()};
    visit(context, &entry);
    entry.kind = MATHEX_BUILT_IN;
    for (enum keyword keyword = KEYWORD_WHILE; keyword < KEYWORD_NONE; keyword++) {
        entry.name = mx_keywords[keyword];
        visit(context, &entry);
    }
    for (const struct mathex_function *const *table = mathex->config.tables; table && *table;
         table++)
        for (const struct mathex_function *function = *table; (entry.name = function->name);
             function++)
            visit(context, &entry);
}

// The walk has no memory to sort in, so each pass over the names picks out the next.
struct selection {
    struct mathex_entry after, next;
};

static int compare_entries(const struct mathex_entry *a, const struct mathex_entry *b)
{
    int order = is_function_entry(a) - is_function_entry(b);
    return order != 0 ? order : strcmp(a->name, b->name);
}

static void select_entry(void *context, const struct mathex_entry *entry)
{
    struct selection *selection = context;
    if (compare_entries(entry, &selection->after) > 0 &&
        (!selection->next.name || compare_entries(entry, &selection->next) < 0))
        selection->next = *entry;
}

void mathex_walk(const struct mathex *mathex,
                 void (*visit)(void *context, const struct mathex_entry *entry), void *context)
{
    struct selection selection = {.after = {.name = ""}};
    for (;; selection.after = selection.next) {
        selection.next.name = NULL;
        mx_names_visit(mathex, mathex->variables, select_entry, &selection);
        if (!selection.next.name)
            return;
        visit(context, &selection.next);
    }
}
