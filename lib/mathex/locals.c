// Hands out a unit's registers, and gives names to those that are parameters and locals.
#include "internal/compiler.h"

enum { MOST_FRAME_BYTES = 32000 }; // an instruction reaches a register by a signed 16-bit offset

struct symbol *mx_local_declare(struct compiler *c, struct span name, int offset)
{
    struct local *local = mx_arena_take(c->mathex, sizeof *local);
    if (!local) {
        mx_refuse_memory(c);
        return NULL;
    }
    *local = (struct local){.symbol = {.kind = SYMBOL_LOCAL, .assigned = true},
                            .offset = (uint16_t)offset,
                            .length = (uint16_t)name.length,
                            .name = name.text,
                            .outer = c->locals};
    c->locals = local;
    mx_symbol_link(c->mathex, &local->symbol);
    return &local->symbol;
}

void mx_local_forget(struct compiler *c)
{
    struct local *local = c->locals;
    c->locals = local->outer;
    mx_symbol_unlink(c->mathex, &local->symbol);
    mx_arena_give(c->mathex, local, sizeof *local);
}

int mx_reserve(struct compiler *c, unsigned count)
{
    struct unit *unit = &c->unit;
    int first = unit->top;
    if (first + (int)count * VALUE_SIZE > MOST_FRAME_BYTES) {
        mx_refuse_limit(c, "too many values at once: the limit is %u",
                        MOST_FRAME_BYTES / VALUE_SIZE);
        return first;
    }
    unit->top += (int)count * VALUE_SIZE;
    if (unit->frame_size < unit->top)
        unit->frame_size = unit->top;
    return first;
}
