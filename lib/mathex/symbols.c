// Keeps an arena's hash table of names and the slots of its variables.
#include <string.h>

#include "internal/evaluation.h"

bool mx_span_is(struct span span, const char *word)
{
    size_t i = 0;
    while (i < span.length && span.text[i] == word[i])
        i++;
    return i == span.length && word[i] == '\0';
}

bool mx_span_is_like(struct span span, const char *word)
{
    for (size_t i = 0; i < span.length; i++) {
        char letter = span.text[i];
        if ((letter >= 'A' && letter <= 'Z' ? letter | 0x20 : letter) != word[i])
            return false;
    }
    return word[span.length] == '\0';
}

FXP_INLINE struct symbol **bucket_of(const struct mathex *mathex, struct span name)
{
    unsigned hash = 0;
    for (size_t i = 0; i < name.length; i++)
        hash = hash * 37 + (unsigned char)name.text[i];
    return &mathex->buckets[hash & mathex->bucket_mask];
}

static struct span spelling_of(const struct symbol *symbol)
{
    const struct local *local = (const void *)symbol;
    if (symbol->kind == SYMBOL_LOCAL)
        return (struct span){local->name, local->length};
    const char *name = name_of(symbol);
    return (struct span){name, strlen(name)};
}

// Names are short: a call to memcmp() would cost more than the loop.
static bool is_named(const struct symbol *symbol, struct span name)
{
    const struct local *local = (const void *)symbol;
    bool is_local = symbol->kind == SYMBOL_LOCAL;
    if (is_local && local->length != name.length)
        return false;
    const char *own = is_local ? local->name : name_of(symbol);
    for (size_t i = 0; i < name.length; i++)
        if (own[i] != name.text[i])
            return false;
    return is_local || own[name.length] == '\0';
}

struct symbol *mx_symbol_find(const struct mathex *mathex, struct span name, bool function)
{
    struct symbol *symbol = *bucket_of(mathex, name);
    while (symbol && ((symbol->kind == SYMBOL_FUNCTION) != function || !is_named(symbol, name)))
        symbol = symbol->next;
    return symbol;
}

// The newest comes first in its bucket, and so hides any other of that name.
void mx_symbol_link(struct mathex *mathex, struct symbol *symbol)
{
    struct symbol **bucket = bucket_of(mathex, spelling_of(symbol));
    symbol->next = *bucket;
    *bucket = symbol;
}

void mx_symbol_unlink(struct mathex *mathex, struct symbol *symbol)
{
    struct symbol **link = bucket_of(mathex, spelling_of(symbol));
    while (*link != symbol)
        link = &(*link)->next;
    *link = symbol->next;
}

size_t mx_symbol_size(const struct symbol *symbol)
{
    if (symbol->kind == SYMBOL_FUNCTION && is_reserved((const struct function *)symbol))
        return sizeof(struct function);
    struct span name = spelling_of(symbol);
    return round_to_grain((size_t)(name.text - (const char *)symbol) + name.length + 1);
}

// Returns a blank record of `size` bytes, followed by the name unless that is empty.
static struct symbol *make_symbol(struct mathex *mathex, enum block_kind kind, size_t size,
                                  struct span name)
{
    size_t total = size + name.length + (name.length > 0);
    struct symbol *symbol = mx_arena_take(mathex, total);
    if (!symbol)
        return NULL;
    memset(symbol, 0, total);
    memcpy((char *)symbol + size, name.text, name.length);
    symbol->kind = (uint8_t)kind;
    return symbol;
}

// The lowest free slot is taken, since a job copies every slot up to the last one in use.
struct symbol *mx_variable_add(struct mathex *mathex, struct span name)
{
    unsigned slot = mathex->first_free_slot;
    while (slot < mathex->slots_used && mathex->owners[slot])
        slot++;
    if (slot == mathex->slots && !(mathex->pool && mathex->pool->add_slots(mathex)))
        return NULL;
    struct symbol *symbol =
        make_symbol(mathex, SYMBOL_VARIABLE, offsetof(struct variable, name), name);
    if (!symbol)
        return NULL;
    ((struct variable *)symbol)->offset = (uint16_t)(slot * VALUE_SIZE);
    mx_symbol_link(mathex, symbol);
    mathex->first_free_slot = slot + 1;
    mathex->slots_used += slot == mathex->slots_used;
    mathex->variable_count += slot >= FIRST_FREE_SLOT;
    return mathex->owners[slot] = symbol;
}

// No code mentions the slot, so no evaluation is reading it. A private copy must forget it too, or
// a function defined later would find the old value there under a new name.
static void free_slot(struct mathex *mathex, unsigned slot)
{
    for (struct mathex_evaluation *e = mathex->evaluations; e; e = e->next)
        if (slot < e->copied)
            e->variables[slot] = stand_in_for(NULL);
    mathex->owners[slot] = NULL;
    mathex->variable_count--;
    if (mathex->first_free_slot > slot)
        mathex->first_free_slot = slot;
    while (!mathex->owners[mathex->slots_used - 1])
        mathex->slots_used--;
}

// Only its address matters.
fxp mathex_gives_way(fxp x)
{
    return x;
}

const struct mathex_function *mx_built_in_find(const struct mathex *mathex, struct span name)
{
    const struct mathex_function *found = NULL, *alike = NULL;
    for (const struct mathex_function *const *table = mathex->config.tables; table && *table;
         table++)
        for (const struct mathex_function *function = *table; function->name; function++) {
            if (mx_span_is(name, function->name) && !gives_way(found = function))
                return found;
            if ((!alike || gives_way(alike)) && mx_span_is_like(name, function->name))
                alike = function;
        }
    return found ? found : alike;
}

struct function *mx_function_intern(struct mathex *mathex, struct span name)
{
    struct function *function = (struct function *)mx_symbol_find(mathex, name, true);
    if (function)
        return function;
    const struct mathex_function *built_in = mx_built_in_find(mathex, name);
    bool reserved = built_in && !gives_way(built_in) && mx_span_is(name, built_in->name);
    function = (struct function *)make_symbol(
        mathex, SYMBOL_FUNCTION, reserved ? sizeof *function : offsetof(struct definable, name),
        reserved ? NO_NAME : name);
    if (function) {
        function->built_in = built_in;
        function->symbol.reserved = reserved;
        mx_symbol_link(mathex, &function->symbol);
    }
    return function;
}

void mx_symbol_retain(struct symbol *symbol)
{
    if (symbol->references < MOST_REFERENCES)
        symbol->references++;
}

// Each version of a function holds a reference to its name.
void mx_symbol_prune(struct mathex *mathex, struct symbol *symbol)
{
    if (symbol->references > 0)
        return;
    if (symbol->kind == SYMBOL_VARIABLE) {
        if (number_in(value_at(mathex->variables, offset_of(symbol))))
            return;
        free_slot(mathex, offset_of(symbol) / VALUE_SIZE);
    }
    mx_symbol_unlink(mathex, symbol);
    mx_arena_give(mathex, symbol, mx_symbol_size(symbol));
}

void mx_symbols_visit(struct mathex *mathex, void (*visit)(struct mathex *, struct symbol *))
{
    for (unsigned i = 0; i <= mathex->bucket_mask; i++) {
        for (struct symbol *symbol = mathex->buckets[i], *next; symbol; symbol = next) {
            next = symbol->next;
            visit(mathex, symbol);
        }
    }
}

fxp mx_slot_first_value(unsigned slot)
{
    return slot == SLOT_PI ? fxp_pi() : slot == SLOT_E ? fxp_e() : stand_in_for(NULL);
}
