// Lets the owner set, bind, register and clear things by name.
#include "internal/list_hooks.h"

static struct symbol *find(const struct mathex *mathex, const char *string, bool function)
{
    struct span name;
    return mx_name_parse(string, &name) ? mx_symbol_find(mathex, name, function) : NULL;
}

struct symbol *mx_variable_named(struct mathex *mathex, const char *string)
{
    struct span name;
    if (!mx_name_parse(string, &name))
        return NULL;
    mathex_collect(mathex);
    struct symbol *symbol = mx_symbol_find(mathex, name, false);
    return symbol ? symbol : mx_variable_add(mathex, name);
}

static fxp *slot_of(const struct mathex *mathex, const struct symbol *variable)
{
    return value_at(mathex->variables, offset_of(variable));
}

bool mathex_set(struct mathex *mathex, const char *name, fxp value)
{
    struct symbol *variable = mx_variable_named(mathex, name);
    if (!variable)
        return false;
    mx_write_variable(mathex, offset_of(variable), &value);
    return true;
}

bool mathex_get(const struct mathex *mathex, const char *name, fxp *value)
{
    const struct symbol *variable = find(mathex, name, false);
    fxp number;
    if (!variable || !mx_read_variable(mathex, offset_of(variable), &number))
        return false;
    *value = mx_plain(&number);
    return true;
}

fxp *mathex_variable(struct mathex *mathex, const char *name)
{
    struct symbol *variable = mx_variable_named(mathex, name);
    if (!variable || is_bound(slot_of(mathex, variable)))
        return NULL;
    fxp *slot = slot_of(mathex, variable);
    if (is_stand_in(*slot))
        *slot = fxp_whole(0);
    variable->has_handle = true; // so it always has a value, and is never pruned
    return slot;
}

bool mathex_bind(struct mathex *mathex, const char *name, fxp *number)
{
    struct symbol *variable = mx_variable_named(mathex, name);
    if (!variable || variable->has_handle)
        return false;
    *slot_of(mathex, variable) = stand_in_for(number);
    return true;
}

struct code *mx_native_create(struct mathex *mathex, const struct mathex_function *function,
                              bool of_patch)
{
    struct span name;
    if (!mx_name_parse(function->name, &name) || mx_keyword_of(name) != KEYWORD_NONE)
        return NULL;
    struct function *named = mx_function_intern(mathex, name);
    if (!named)
        return NULL;
    struct code code = {.kind = CODE_NATIVE + (of_patch ? CODE_OF_PATCH : 0),
                        .length = sizeof(struct native) - CODE_START,
                        .function = named};
    struct native *native = mx_arena_take(mathex, size_of_code(&code));
    if (!native) {
        mx_symbol_prune(mathex, &named->symbol);
        return NULL;
    }
    *native = (struct native){code, *function, NULL};
    mx_symbol_retain(&named->symbol);
    return &native->code;
}

bool mathex_register(struct mathex *mathex, const struct mathex_function *function,
                     void (*cleanup)(void *context))
{
    mathex_collect(mathex);
    struct code *code = mx_native_create(mathex, function, false);
    if (!code)
        return false;
    if (is_reserved(code->function)) {
        mx_code_free(mathex, code);
        return false;
    }
    ((struct native *)code)->cleanup = cleanup;
    mx_function_define(mathex, code->function, code);
    mathex_collect(mathex);
    return true;
}

// Returns whether it had a value or a definition. A function's name goes when its code does.
static bool clear_symbol(struct mathex *mathex, struct symbol *symbol)
{
    if (symbol->kind == SYMBOL_FUNCTION) {
        struct function *function = (struct function *)symbol;
        bool was_defined = mx_definition_of(function) != NULL;
        mx_function_define(mathex, function, NULL);
        return was_defined;
    }
    fxp *slot = slot_of(mathex, symbol);
    fxp first = mx_slot_first_value(offset_of(symbol) / VALUE_SIZE);
    mx_lock(mathex);
    bool had_value = number_in(slot) != NULL;
    *slot = symbol->has_handle && is_stand_in(first) ? fxp_whole(0) : first;
    mx_unlock(mathex);
    mx_symbol_prune(mathex, symbol);
    return had_value;
}

bool mathex_clear(struct mathex *mathex, const char *name)
{
    struct symbol *variable = find(mathex, name, false), *function = find(mathex, name, true);
    const struct list_hooks *lists = mathex->list_hooks;
    bool had_value = variable && lists && lists->clear(mathex, variable);
    had_value |= variable && clear_symbol(mathex, variable);
    bool was_defined = function && clear_symbol(mathex, function);
    mathex_collect(mathex);
    return had_value || was_defined;
}

static void clear_unless_from_c(struct mathex *mathex, struct symbol *symbol)
{
    if (symbol->kind == SYMBOL_FUNCTION) {
        const struct code *code = mx_definition_of((struct function *)symbol);
        if (code && code->kind == CODE_NATIVE)
            return;
    } else if (is_bound(slot_of(mathex, symbol))) {
        return;
    }
    clear_symbol(mathex, symbol);
}

void mathex_clear_all(struct mathex *mathex)
{
    if (mathex->list_hooks)
        mathex->list_hooks->clear(mathex, NULL);
    mx_symbols_visit(mathex, clear_unless_from_c);
    mathex_collect(mathex);
}

static void clear_function(struct mathex *mathex, struct symbol *symbol)
{
    if (symbol->kind == SYMBOL_FUNCTION)
        clear_symbol(mathex, symbol);
}

void mathex_destroy(struct mathex *mathex)
{
    for (struct patch *patch = mathex->patches; patch; patch = patch->next)
        if (LOAD_RELAXED(patch->stage) == PATCH_ON)
            STORE_RELAXED(patch->stage, PATCH_OFF);
    mx_symbols_visit(mathex, clear_function);
    mathex_collect(mathex);
}
