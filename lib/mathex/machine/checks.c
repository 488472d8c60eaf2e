// Writes the checks, and the checkpoints that they go back to.
//
// All checks share one exit, at the start of the code. Many are a 2-byte branch on FLAG, which
// reaches only 256 bytes. So one that is further away branches to the one before it. FLAG is still
// set there, so that one is taken too, and so on along the chain:
//
//     exit:  j     mx_machine_exit
//            ...
//     1:     bnez  a5, exit
//            ...
//     2:     bnez  a5, 1b
//            ...
//            bnez  a5, 2b
//
// The exit cannot tell which check has failed, and need not. CHECKPOINT says where the VM goes on,
// and the VM then comes to the same instruction and gives the right result or the error.
#include "translator.h"

#if MATHEX_MACHINE_CODE

enum { EXIT = 0, MOST_CHECKPOINTS = UINT8_MAX, WORK_OF_HELPER = 80 };

void mx_begin_site(struct translator *t)
{
    t->site = (mx_position(t, t->pc) / HALFWORD + 11 * t->routine) % 32;
    t->has_checkpoint = false;
}

// While it is being made, they lie below the labels. Without room it gives the last label, whose
// key comes before anything that is written here.
struct checkpoint *mx_add_checkpoint(struct translator *t, enum reason reason)
{
    struct translation *translation = t->translation;
    size_t size = checkpoint_size(translation);
    uint8_t *place = translation->memory.end - (translation->checkpoint_count + 1u) * size;
    if (place < t->code.start || translation->checkpoint_count == MOST_CHECKPOINTS) {
        t->code.room = 0;
        place = (uint8_t *)t->labels_end - size;
    } else {
        translation->checkpoint_count++;
        if (t->code.room > (size_t)(place - t->code.start))
            t->code.room = (unsigned)(place - t->code.start);
    }
    struct checkpoint *checkpoint = (void *)place;
    struct value accumulator = t->accumulator;
    t->ranges[ACCUMULATOR] = accumulator.range;
    t->held_slots = mx_live_at(t, t->pc, reason == AT_CHECK ? NEARBY : 0);
    t->held_registers = 0;
    for (unsigned slot = 0; slot < translation->slots; slot++) {
        struct range range = t->ranges[slot];
        bool is_live = t->held_slots >> slot & 1;
        checkpoint->kinds[slot] = (uint8_t)(is_live ? mx_kind_for(range) : KIND_UNUSED);
        if (is_live && is_number(range) && range.shape != NUMBER) { // the VM needs all its bits
            t->unwrapped |= (uint32_t)1 << t->wrap_site;
            t->has_changed = true;
        }
    }
    checkpoint->low = checkpoint->high = ZERO;
    if (is_number_kind(checkpoint->kinds[ACCUMULATOR]) && reason != AT_CALL) {
        mx_load_value(t, &accumulator, false);
        t->held_registers = mx_registers_of(&accumulator);
        checkpoint->low = accumulator.low;
        checkpoint->high = accumulator.high;
    }
    checkpoint->position = (uint16_t)mx_position(t, t->pc);
    checkpoint->address = (uint16_t)t->code.size;
    checkpoint->routine = t->routine & 15;
    checkpoint->reason = reason & 15;
    checkpoint->site = (uint8_t)t->site;
    checkpoint->distance = (uint8_t)t->distance;
    t->has_checkpoint = reason == AT_CHECK;
    return checkpoint;
}

static void name_checkpoint(struct translator *t)
{
    mx_rv_constant(&t->code, CHECKPOINT, t->translation->checkpoint_count - 1);
}

void mx_hold_checkpoint(struct translator *t)
{
    if (t->has_checkpoint)
        return;
    mx_add_checkpoint(t, AT_CHECK);
    name_checkpoint(t);
}

void mx_check(struct translator *t, struct condition condition)
{
    mx_hold_checkpoint(t);
    mx_rv_branch(&t->code, condition, EXIT);
}

void mx_check_flag(struct translator *t)
{
    struct condition is_set = when(FLAG, IS_UNEQUAL, ZERO);
    mx_hold_checkpoint(t);
    unsigned link = t->code.size;
    bool is_chained =
        mx_rv_branch_size(&t->code, is_set, t->link) < mx_rv_branch_size(&t->code, is_set, EXIT);
    mx_rv_branch(&t->code, is_set, is_chained ? t->link : EXIT);
    t->link = link;
}

struct checkpoint *mx_leave(struct translator *t, enum reason reason)
{
    struct checkpoint *checkpoint = mx_add_checkpoint(t, reason);
    name_checkpoint(t);
    mx_rv_jump(&t->code, ZERO, EXIT);
    return checkpoint;
}

void mx_give_up(struct translator *t)
{
    t->code.size = t->settled_size;
    t->link = t->link < t->code.size ? t->link : EXIT;
    t->busy = mx_registers_of(&t->accumulator);
    t->is_declined = t->flows = false;
    mx_leave(t, AT_SLOW_STEP);
}

// A negative number has its top bit set, so one shift finds both kinds of misfit.
static void narrow_word(struct translator *t, unsigned word, unsigned bits)
{
    if (bits == 0 || bits == WORD_BITS - 1) {
        mx_check(t, when(word, bits == 0 ? IS_UNEQUAL : IS_LESS, ZERO));
    } else {
        mx_rv_immediate(&t->code, RV_SRL, FLAG, word, (int)bits);
        mx_check_flag(t);
    }
}

void mx_narrow(struct translator *t, struct value *value, unsigned bits)
{
    struct range *range = &value->range;
    decline_if(t, range->shape != NUMBER);
    if (!range->is_signed && range->bits <= bits)
        return;
    bool is_pair = mx_is_pair(*range);
    bits = range->bits < bits ? range->bits : bits;
    mx_load_value(t, value, false);
    if (is_pair)
        narrow_word(t, value->high, bits > WORD_BITS ? bits - WORD_BITS : 0);
    if (bits < WORD_BITS)
        narrow_word(t, value->low, bits);
    range->bits = (uint8_t)bits;
    range->is_signed = false;
}

// ---- Helpers ----

static void transfer_registers(struct translator *t, enum operation operation, uint32_t registers)
{
    for (unsigned r = 0; registers != 0; r++, registers >>= 1)
        if (registers & 1)
            mx_rv_access(&t->code, operation, WORD_WIDTH, r, STAY, r * sizeof(uintptr_t));
}

// One of a0 to a5 that another argument has overwritten is read from where it has been saved.
static void pass_word(struct translator *t, unsigned to, unsigned from)
{
    if (from >= ARGUMENTS && from < to)
        mx_rv_access(&t->code, RV_LOAD, WORD_WIDTH, to, STAY, from * sizeof(uintptr_t));
    else
        mx_rv_move(&t->code, to, from);
}

static void pass(struct translator *t, struct value *value, unsigned to, bool as_pair)
{
    if (!value)
        return;
    decline_if(t, value->range.shape != NUMBER);
    as_pair = HAS_PAIRS && (as_pair || mx_is_pair(value->range));
    for (unsigned i = 0; i <= as_pair; i++) {
        if (value->is_constant)
            mx_rv_constant(&t->code, to + i, (intptr_t)(value->constant >> 32 * i));
        else if (i == 0 || mx_is_pair(value->range))
            pass_word(t, to + i, i == 0 ? value->low : value->high);
        else
            mx_rv_immediate(&t->code, value->range.is_signed ? RV_SRA : RV_AND, to + 1, to,
                            value->range.is_signed ? 31 : 0);
    }
}

// Saves the registers that C may change and that are in use, and returns them.
static uint32_t begin_call(struct translator *t)
{
    mx_hold_checkpoint(t);
    uint32_t saved = (t->busy & TEMPORARIES) | ((t->busy | ~t->spare) & ~0u << FIRST_UNSAVED);
    transfer_registers(t, RV_STORE, saved);
    return saved;
}

static void end_call(struct translator *t, uintptr_t function, struct value *result, uint32_t saved)
{
    mx_rv_jump_far(&t->code, RETURN_ADDRESS, RETURN_ADDRESS, function);
    if (result) {
        unsigned low = mx_fresh(t), high = mx_is_pair(result->range) ? mx_fresh(t) : ZERO;
        result->is_constant = false;
        result->low = ARGUMENTS;
        result->high = ARGUMENTS + 1;
        mx_place_value(t, result, low, high);
    }
    transfer_registers(t, RV_LOAD, saved);
    t->work += WORK_OF_HELPER;
}

void mx_call_helper(struct translator *t, machine_helper *helper, unsigned how, struct value *x,
                    struct value *y, struct value *result)
{
    uint32_t saved = begin_call(t);
    mx_rv_move(&t->code, ARGUMENTS, STAY);
    mx_rv_constant(&t->code, ARGUMENTS + 1, (intptr_t)how);
    pass(t, x, ARGUMENTS + 2, helper == mx_help_pair);
    pass(t, y, ARGUMENTS + 3 + HAS_PAIRS, helper == mx_help_pair);
    end_call(t, (uintptr_t)helper, result, saved | 1 << FLAG);
    mx_check_flag(t);
}

void mx_call_shortcut(struct translator *t, const struct mathex_shortcut *shortcut, unsigned count,
                      struct value *first, struct value *last)
{
    uint32_t saved = begin_call(t);
    mx_rv_access(&t->code, RV_LOAD, WORD_WIDTH, ARGUMENTS, STAY, offsetof(struct stay, user));
    mx_rv_constant(&t->code, ARGUMENTS + 1, (intptr_t)count);
    pass(t, first, ARGUMENTS + 2, false);
    pass(t, last, ARGUMENTS + 3, false);
    first->range.bits = 31;
    end_call(t, (uintptr_t)shortcut->on_words, first, saved);
    mx_check(t, when(first->low, IS_LESS, ZERO));
}

#endif
