// Carries out the three ways in which records.h keeps tasks apart: pins, the lock and asking.
#include "memory.h"

void mx_publish(struct mathex *mathex)
{
    STORE_RELEASE(mathex->generation, LOAD_RELAXED(mathex->generation) + 1);
    FULL_FENCE();
}

unsigned mx_generation(const struct mathex *mathex)
{
    mx_lock(mathex);
    unsigned generation = LOAD_ACQUIRE(mathex->generation);
    mx_unlock(mathex);
    return generation;
}

// Whether the pin holds the block, or another function of its patch. A patch is judged whole on one
// reading of each pin. Were the pins read again for each of its functions, a tail call from g to f
// could come after f was asked about and before g was, and both would seem free.
static bool holds_part_of(const pin *place, const struct code *block)
{
    const void *pinned = LOAD_ACQUIRE(*place);
    if (!is_code(&block->kind) || !is_of_patch(block))
        return pinned == block;
    for (block = patch_of(block)->versions; block && block != pinned;)
        block = block->next;
    return block != NULL;
}

// Machine code pins everything. In a pool it need not, since the owner makes it leave.
static bool is_inside(const struct mathex_evaluation *e, const void *block)
{
    if (MATHEX_MACHINE_CODE && !is_pool(e->mathex) && LOAD_ACQUIRE(e->entering) == e->mathex)
        return true;
    if (holds_part_of(&e->entering, block))
        return true;
    for (const struct frame *frame = e->frames; frame < e->frames + e->frame_count; frame++) {
        if (holds_part_of(&frame->code, block))
            return true;
        if (!LOAD_ACQUIRE(frame->code))
            break;
    }
    return false;
}

bool mx_is_pinned(const struct mathex *mathex, const void *block, bool inside_only)
{
    FULL_FENCE();
    for (const struct mathex_evaluation *e = mathex->evaluations; e; e = e->next) {
        if ((!inside_only && holds_part_of(&e->examining, block)) || is_inside(e, block))
            return true;
        if (!inside_only &&
            (holds_part_of(&e->error.code, block) || holds_part_of(&e->warning.code, block) ||
             holds_part_of(&e->note.code, block)))
            return true;
    }
    return false;
}

fxp *mx_slot_past_link(const struct mathex *mathex, unsigned offset)
{
    fxp *slot = follow(mathex, value_at(mathex->variables, offset));
    unsigned second = linked_offset(slot);
    return second ? follow(mathex, value_at(mathex->variables, second)) : slot;
}

fxp *mx_place_of_value(const struct mathex *mathex, unsigned offset)
{
    fxp *slot = mx_slot_past_link(mathex, offset), *tied = tied_number(slot);
    return tied ? tied : slot;
}

bool mx_read_variable(const struct mathex *mathex, unsigned offset, fxp *value)
{
    mx_lock(mathex);
    mx_copy(value, mx_place_of_value(mathex, offset));
    mx_unlock(mathex);
    return !is_stand_in(value);
}

bool mx_write_variable(struct mathex *mathex, unsigned offset, const fxp *value, fxp *expected)
{
    mx_lock(mathex);
    fxp *place = mx_place_of_value(mathex, offset);
    bool writes = !expected || are_identical(place, expected), was_empty = is_stand_in(place);
    mx_copy(writes ? place : expected, writes ? value : place);
    // If the slot has a list, the number now hides that, and the owner should free it.
    if (MATHEX_FEATURES && was_empty &&
        *(const uint8_t *)follow(mathex, list_or_name_at(mathex, offset)) != SYMBOL_VARIABLE)
        STORE_RELEASE(mathex->may_hide_list, true);
    mx_unlock(mathex);
    return writes;
}

bool mx_has_number(const struct mathex *mathex, unsigned offset)
{
    mx_lock(mathex);
    bool has_number = !is_empty(mx_slot_past_link(mathex, offset));
    mx_unlock(mathex);
    return has_number;
}

// A name that has a handle has no list, so this need not look behind one.
bool mx_is_held_by_c(const struct mathex *mathex, unsigned offset)
{
    const struct symbol *name = LOAD_RELAXED(mathex->list_or_name[offset / VALUE_SIZE]);
    return tied_number(value_at(mathex->variables, offset)) ||
           (name && name->kind == SYMBOL_VARIABLE && name->has_handle);
}

bool mx_ask_owner(struct mathex_evaluation *e, void (*work)(void *context), void *context)
{
    if (is_pool(e->mathex) && e->user)
        e->mathex->host->ask(e->user, work, context);
    else if (e->mode == MATHEX_DEFINING)
        work(context);
    else
        return false;
    return true;
}

static void nothing_as_owner(void *unused)
{
    (void)unused;
}

bool mx_await_owner(struct mathex_evaluation *e)
{
    if (!is_pool(e->mathex) || !e->user)
        return false;
    e->mathex->host->ask(e->user, nothing_as_owner, NULL);
    return true;
}
