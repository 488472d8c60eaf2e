// Sets up an arena in the caller's memory.
#include <string.h>

#include "internal/symbols.h"

struct mathex *mx_lay_out(void *memory, size_t size, const struct mathex_config *config,
                          unsigned slots, size_t buckets)
{
    unsigned mask = 15;
    while (mask + 1 < buckets)
        mask += mask + 1;
    size_t header = round_to_grain(sizeof(struct mathex));
    size_t fixed =
        round_to_grain(header + slots * sizeof(fxp) + (slots + mask + 1) * sizeof(void *));
    size = mx_arena_align(&memory, size);
    if (size / GRAIN > MOST_GRAINS)
        size = (size_t)MOST_GRAINS * GRAIN;
    if (size <= fixed)
        return NULL;

    struct mathex *mathex = memset(memory, 0, fixed);
    mathex->config = *config;
    mathex->capacity = size;
    mathex->draft_start = mathex->draft_end = mathex->draft_limit = memory;
    mathex->variables = (void *)((char *)memory + header);
    mathex->buckets = (void *)(mathex->variables + slots);
    mathex->owners = mathex->buckets + mask + 1;
    mathex->bucket_mask = mask;
    mathex->slots = slots;
    for (unsigned slot = 0; slot < slots; slot++)
        mathex->variables[slot] = mx_slot_first_value(slot);
    mathex->first_block = (uint8_t *)memory + fixed;
    mx_arena_give(mathex, mathex->first_block, size - fixed);
    return mathex;
}

static bool add_presets(struct mathex *mathex)
{
    static const char names[FIRST_FREE_SLOT][4] = {"?", "pi", "e", "ans"};
    for (unsigned slot = 0; slot < FIRST_FREE_SLOT; slot++) {
        struct symbol *preset =
            mx_variable_add(mathex, (struct span){names[slot], strlen(names[slot])});
        if (!preset)
            return false;
        mx_symbol_retain(preset);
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

bool mx_furnish(struct mathex *mathex)
{
    return add_presets(mathex) && switch_on_features(mathex);
}

struct mathex *mathex_create(void *memory, size_t size, const struct mathex_config *config)
{
    unsigned slots = FIRST_FREE_SLOT + config->variables;
    struct mathex *mathex =
        config->variables > MOST_VARIABLES
            ? NULL
            : mx_lay_out(memory, size, config, slots, (slots + config->functions) / 2);
    return mathex && mx_furnish(mathex) ? mathex : NULL;
}

struct mathex_usage mathex_measure(struct mathex *mathex)
{
    mathex_collect(mathex);
    return (struct mathex_usage){mathex->variable_count, mathex->function_count,
                                 mathex->capacity - mx_arena_free_bytes(mathex), mathex->capacity};
}
