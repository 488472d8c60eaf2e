// Sets up an arena, and keeps its hash table of names and the slots of its variables.
#include <string.h>

#include "evaluation.h"

enum { MOST_VARIABLES = 4000 }; // so that the offset of a slot fits an instruction

bool mx_span_is(struct span span, const char *word)
{
    size_t i = 0;
    while (i < span.length && span.text[i] == word[i])
        i++;
    return i == span.length && word[i] == '\0';
}

static struct symbol **bucket_of(const struct mathex *mathex, const char *name, size_t length)
{
    unsigned hash = 0;
    for (size_t i = 0; i < length; i++)
        hash = hash * 37 + (unsigned char)name[i];
    return &mathex->buckets[hash & mathex->bucket_mask];
}

struct symbol *mx_symbol_find(const struct mathex *mathex, struct span name, bool function)
{
    struct symbol *symbol = *bucket_of(mathex, name.text, name.length);
    for (; symbol; symbol = symbol->next) {
        if (symbol->length != name.length || (symbol->kind == SYMBOL_FUNCTION) != function)
            continue;
        // Names are short: a call to memcmp() would cost more than the loop.
        size_t same = 0;
        while (same < name.length && symbol->name[same] == name.text[same])
            same++;
        if (same == name.length)
            break;
    }
    return symbol;
}

// The newest comes first in its bucket, and so hides any other of that name.
void mx_symbol_link(struct mathex *mathex, struct symbol *symbol)
{
    struct symbol **bucket = bucket_of(mathex, symbol->name, symbol->length);
    symbol->next = *bucket;
    *bucket = symbol;
}

void mx_symbol_unlink(struct mathex *mathex, struct symbol *symbol)
{
    struct symbol **link = bucket_of(mathex, symbol->name, symbol->length);
    while (*link != symbol)
        link = &(*link)->next;
    *link = symbol->next;
}

static size_t record_size(enum symbol_kind kind)
{
    return kind == SYMBOL_FUNCTION ? sizeof(struct function) : sizeof(struct symbol);
}

static struct symbol *add_symbol(struct mathex *mathex, struct span name, enum symbol_kind kind)
{
    size_t size = record_size(kind) + name.length + 1;
    struct symbol *symbol = mx_arena_take(mathex, size);
    if (!symbol)
        return NULL;
    memset(symbol, 0, size);
    symbol->name = memcpy((char *)symbol + record_size(kind), name.text, name.length);
    symbol->length = (uint16_t)name.length;
    symbol->kind = (uint8_t)kind;
    mx_symbol_link(mathex, symbol);
    return symbol;
}

static struct symbol *add_to_slot(struct mathex *mathex, struct span name, unsigned slot)
{
    struct symbol *symbol = add_symbol(mathex, name, SYMBOL_VARIABLE);
    if (symbol)
        symbol->offset = (uint16_t)(slot * VALUE_SIZE);
    return mathex->owners[slot] = symbol;
}

struct symbol *mx_variable_add(struct mathex *mathex, struct span name)
{
    if (mathex->variable_count == mathex->config.variables)
        return NULL;
    unsigned slot = mathex->last_slot_taken;
    while (mathex->owners[slot])
        slot = slot + 1 < mathex->slots ? slot + 1 : FIRST_FREE_SLOT;
    mathex->last_slot_taken = slot;
    struct symbol *symbol = add_to_slot(mathex, name, slot);
    mathex->variable_count += symbol != NULL;
    return symbol;
}

// No code mentions the slot, so no evaluation is reading it. A private copy must forget it too, or
// a function defined later would find the old value there under a new name.
static void free_slot(struct mathex *mathex, unsigned slot)
{
    for (struct mathex_evaluation *e = mathex->evaluations; e; e = e->next)
        e->variables[slot] = stand_in_for(NULL);
    mathex->owners[slot] = NULL;
    mathex->variable_count--;
}

// Only its address matters.
fxp mathex_gives_way(fxp x)
{
    return x;
}

const struct mathex_function *mx_built_in_find(const struct mathex *mathex, struct span name)
{
    const struct mathex_function *found = NULL;
    for (const struct mathex_function *const *table = mathex->config.tables; table && *table;
         table++)
        for (const struct mathex_function *function = *table; function->name; function++)
            if (mx_span_is(name, function->name) && !gives_way(found = function))
                return found;
    return found;
}

struct function *mx_function_intern(struct mathex *mathex, struct span name)
{
    struct function *function = (struct function *)mx_symbol_find(mathex, name, true);
    if (function)
        return function;
    function = (struct function *)add_symbol(mathex, name, SYMBOL_FUNCTION);
    if (function)
        function->built_in = mx_built_in_find(mathex, name);
    return function;
}

// Each version of a function holds a reference to its name.
void mx_symbol_prune(struct mathex *mathex, struct symbol *symbol)
{
    if (symbol->references > 0)
        return;
    if (symbol->kind == SYMBOL_VARIABLE) {
        if (number_in(value_at(mathex->variables, symbol->offset)))
            return;
        free_slot(mathex, symbol->offset / VALUE_SIZE);
    }
    mx_symbol_unlink(mathex, symbol);
    mx_arena_give(mathex, symbol, record_size(symbol->kind) + symbol->length + 1);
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

static bool add_presets(struct mathex *mathex)
{
    static const char names[FIRST_FREE_SLOT][4] = {"?", "pi", "e", "ans"};
    for (unsigned slot = 0; slot < FIRST_FREE_SLOT; slot++) {
        if (!add_to_slot(mathex, (struct span){names[slot], strlen(names[slot])}, slot))
            return false;
        mathex->owners[slot]->references = 1;
    }
    return true;
}

// Only its address matters.
fxp mx_marks_feature(fxp x)
{
    return x;
}

static bool switch_on_features(struct mathex *mathex)
{
    for (const struct mathex_function *const *table = mathex->config.tables; table && *table;
         table++) {
        const struct mathex_function *row = *table;
        while (row->name)
            row++;
        const struct feature *feature = row->unary == mx_marks_feature ? row->context : NULL;
        if (feature && !feature->switch_on(mathex))
            return false;
    }
    return true;
}

struct mathex *mathex_create(void *memory, size_t size, const struct mathex_config *config)
{
    unsigned slots = FIRST_FREE_SLOT + config->variables, buckets = 16;
    while (buckets < (slots + config->functions) / 2)
        buckets *= 2;
    size_t header = round_to_grain(sizeof(struct mathex));
    size_t fixed =
        round_to_grain(header + slots * sizeof(fxp) + (slots + buckets) * sizeof(void *));
    size = mx_arena_align(&memory, size);
    if (size <= fixed || config->variables > MOST_VARIABLES)
        return NULL;

    struct mathex *mathex = memset(memory, 0, fixed);
    mathex->config = *config;
    mathex->capacity = size;
    mathex->draft_start = mathex->draft_end = mathex->draft_limit = memory;
    mathex->variables = (void *)((char *)memory + header);
    mathex->owners = (void *)(mathex->variables + slots);
    mathex->buckets = mathex->owners + slots;
    mathex->bucket_mask = buckets - 1;
    mathex->slots = slots;
    for (unsigned slot = 0; slot < slots; slot++)
        mathex->variables[slot] = mx_slot_first_value(slot);
    mx_arena_give(mathex, (char *)memory + fixed, size - fixed);
    return add_presets(mathex) && switch_on_features(mathex) ? mathex : NULL;
}

struct mathex_usage mathex_measure(struct mathex *mathex)
{
    mathex_collect(mathex);
    return (struct mathex_usage){mathex->variable_count, mathex->function_count,
                                 mathex->capacity - mx_arena_free_bytes(mathex), mathex->capacity};
}
