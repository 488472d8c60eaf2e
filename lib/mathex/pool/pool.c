// Makes an arena a pool, whose table of variables is just as large as it has to be.
#include <string.h>

#include "pool.h"

enum { BYTES_PER_BUCKET = 640, SLOT_BYTES = sizeof(fxp) + sizeof(void *) };

// The table grows by at most an eighth. Its size depends only on the slots that are in use, so
// clearing variables gives back all that making them took.
static unsigned slots_for(unsigned used)
{
    unsigned step = 4;
    while (16 * step <= used)
        step *= 2;
    return (used + step - 1) / step * step;
}

static bool has_shared_evaluation(const struct mathex *mathex)
{
    const struct mathex_evaluation *e = mathex->evaluations;
    while (e && e->mode == MATHEX_PRIVATE)
        e = e->next;
    return e != NULL;
}

static unsigned slots_within_limit(unsigned used)
{
    unsigned slots = slots_for(used), most = FIRST_FREE_SLOT + MOST_VARIABLES;
    return slots < most ? slots : most;
}

// Lays the table out anew in the larger block that mathex->variables now points to. The owners of
// the slots follow the slots.
static void spread_slots(struct mathex *mathex, unsigned slots)
{
    unsigned old = mathex->slots;
    mathex->owners =
        memmove(mathex->variables + slots, mathex->variables + old, old * sizeof(void *));
    for (unsigned slot = old; slot < slots; slot++) {
        mathex->variables[slot] = mx_slot_first_value(slot);
        mathex->owners[slot] = NULL;
    }
    mx_lock(mathex);
    mathex->slots = slots;
    mx_unlock(mathex);
}

// The compiler calls this, so no other block may move, and the table has to be copied.
static bool add_slots(struct mathex *mathex)
{
    unsigned old = mathex->slots, slots = slots_within_limit(old + 1);
    size_t size = round_to_grain(GRAIN + (size_t)slots * SLOT_BYTES);
    struct borrowed *block =
        slots == old || has_shared_evaluation(mathex) ? NULL : mx_arena_take(mathex, size);
    if (!block)
        return false;
    void *table = lend(block, size, MATHEX_FOR_VARIABLES, (void **)&mathex->variables);
    fxp *before = mathex->variables;
    mx_close_gate(mathex);
    mathex->variables = memcpy(table, before, (size_t)old * SLOT_BYTES);
    mx_open_gate(mathex);
    spread_slots(mathex, slots);
    if (old > 0)
        mx_arena_give(mathex, block_of(before), size_of_borrowed(block_of(before)));
    return true;
}

// If a copy of the table might not fit, the slots for a few new names are added beforehand, while
// other blocks can still make way. Those that are not used go again with the next collection.
static void begin_compiling(struct compiler *c, size_t length)
{
    enum { FEW_NAMES = 4 };
    struct mathex *mathex = c->mathex;
    const struct hole *largest = *mx_arena_largest(mathex);
    unsigned slots = slots_within_limit(mathex->slots_used + FEW_NAMES);
    size_t size = (size_t)slots * SLOT_BYTES;
    if (slots > mathex->slots && largest && largest->size < 2 * size &&
        !has_shared_evaluation(mathex) &&
        mx_borrow(mathex, (void **)&mathex->variables, size, MATHEX_FOR_VARIABLES, c->text))
        spread_slots(mathex, slots);
    mx_pool_begin_compiling(c, length);
}

static void trim_slots(struct mathex *mathex)
{
    unsigned slots = slots_for(mathex->slots_used);
    if (slots >= mathex->slots)
        return;
    mx_lock(mathex);
    mathex->slots = slots;
    mx_unlock(mathex);
    mathex->owners = memmove(mathex->variables + slots, mathex->owners, slots * sizeof(void *));
    mx_shorten(mathex, block_of(mathex->variables), GRAIN + (size_t)slots * SLOT_BYTES);
}

struct mathex *mathex_create_pool(void *memory, size_t size, const struct mathex_config *config,
                                  const struct mathex_host *host)
{
    static const struct pool pool = {
        .add_slots = add_slots,
        .trim_slots = trim_slots,
        .begin_compiling = begin_compiling,
        .admit = mx_pool_admit,
        .settle = mx_pool_settle,
        .grow_stack = mx_stack_grow,
        .close = mx_stack_close,
    };
    struct mathex *mathex = mx_lay_out(memory, size, config, 0, size / BYTES_PER_BUCKET);
    if (!mathex)
        return NULL;
    mathex->config.variables = MOST_VARIABLES;
    mathex->config.functions = UINT16_MAX;
    mathex->host = host;
    mathex->pool = &pool;
    return mx_furnish(mathex) ? mathex : NULL;
}

void mathex_count_holdings(const struct mathex *mathex, struct mathex_holdings *holdings)
{
    *holdings = (struct mathex_holdings){.free = mx_arena_free_bytes(mathex),
                                         .reserve = mx_reserve_size(mathex)};
    EACH_BLOCK(block, mathex)
        holdings->used[mx_use_of(mathex, block)] += mx_block_size(block);
}

const char *mathex_source(const struct mathex_formula *formula, size_t *length)
{
    *length = formula->code.source_length;
    return source_of(&formula->code);
}
