// Makes a translation's machine code, in passes over its routines.
#include <string.h>

#include "translator.h"

#if MATHEX_MACHINE_CODE

enum { MOST_PASSES = 24, MOST_BYTES = UINT16_MAX };
// About how many instructions may run before the code looks whether anything else wants to.
enum { WORK_OF_SLICE = 6000 };
// With no more code than this for each use of a list, taking the lock would be most of the work.
enum { BYTES_FOR_EACH_USE = 150 };

static void plant(struct translator *t, struct label *label, const uint8_t *kinds)
{
    for (unsigned slot = 0; slot < t->translation->slots; slot++)
        label->kinds[slot] = kinds[slot];
    label->is_reached = true;
}

// The labels start with what has been seen. A function's own start is taken to have the parameters
// of the first observation, so that its next call can come in there.
static void plant_observations(struct translator *t)
{
    const struct translation *translation = t->translation;
    const struct code *code = translation->routines[0];
    const struct observation *seen = NULL;
    t->routine = 0;
    for (unsigned i = translation->observation_count; i-- > 0 && !(seen && t->first);) {
        seen = observation_at(translation, i);
        plant(t, mx_label_from(t, 0, FIRST_POSITION + seen->position), seen->kinds);
    }
    struct label *start = mx_label_from(t, 0, FIRST_POSITION);
    unsigned last = translation->first_register + code->parameters - 1u;
    if (!seen || start->is_reached || code->kind == CODE_FORMULA || t->first ||
        last >= translation->slots)
        return;
    plant(t, start, seen->kinds);
    start->kinds[ACCUMULATOR] = code->parameters > 0 ? seen->kinds[last] : KIND_BOXED;
}

// A function that is too large for the memory may still have room for the loop that is hot.
static void find_hot_loop(struct translator *t)
{
    const struct translation *translation = t->translation;
    const struct code *code = translation->routines[0];
    const parcel *hot = instructions_of(code) +
                        observation_at(translation, translation->observation_count - 1u)->position;
    t->first = t->last = hot;
    EACH_INSTRUCTION(pc, code) {
        if (opcode_of(pc) == OP_LOOP && target_of(pc) <= hot && hot <= pc) {
            t->first = target_of(pc);
            t->last = pc;
            return;
        }
    }
}

static void place_label(struct translator *t, struct label *label)
{
    if (t->flows) {
        mx_fit_label(t, label);
        if (t->is_declined)
            mx_give_up(t);
    }
    t->has_changed |= label->is_reached && label->address != t->code.size;
    label->address = (uint16_t)t->code.size;
    mx_take_kinds(t, label, t->translation->slots);
    t->distance = label->distance;
    mx_begin_site(t);
}

// A call leaves its last argument in the accumulator too.
static void begin_routine(struct translator *t)
{
    const struct code *code = routine_in_hand(t);
    t->flows = false;
    t->pc = instructions_of(code);
    place_label(t, mx_label_from(t, t->routine, AT_START));
    if (!t->flows)
        return;
    mx_rv_access(&t->code, RV_STORE, WORD_WIDTH, RETURN_ADDRESS, FRAME, RETURN_ADDRESS_AT);
    t->busy = 0;
    if (code->parameters > 0)
        mx_read_slot(t, t->translation->first_register + code->parameters - 1u, &t->accumulator,
                     true);
}

static void translate_routine(struct translator *t)
{
    begin_routine(t);
    struct label *label = mx_label_at(t, t->pc);
    for (const parcel *next = t->pc; next < end_of_instructions(routine_in_hand(t));) {
        const parcel *pc = t->pc = next;
        uint32_t key = (t->routine << ROUTINE_SHIFT) + FIRST_POSITION + mx_position(t, pc);
        for (; label->key <= key; label = (void *)((char *)label + t->label_size)) {
            if (label->key == key)
                place_label(t, label);
            else // it was observed in the middle of what has been translated as one
                label->is_entry = false;
        }
        if (!t->flows) {
            next = mx_next(pc);
            continue;
        }
        if (!mx_let_others_run(t))
            return;
        unsigned start = t->settled_size = t->code.size;
        t->demand = 0;
        mx_free_since(t, 0, &t->accumulator);
        t->is_declined = t->first && (pc < t->first || pc > t->last);
        next = t->is_declined ? mx_next(pc) : mx_translate_instruction(t);
        if (t->is_declined) {
            mx_give_up(t);
            next = mx_next(pc);
        }
        if (t->distance < UINT8_MAX)
            t->distance++;
        t->work += (t->code.size - start) / 3;
    }
}

static void make_pass(struct translator *t)
{
    struct translation *translation = t->translation;
    size_t room = (size_t)(translation->memory.end - t->code.start);
    t->code.size = t->link = t->work = t->most_work = t->shared_uses = 0;
    t->code.room = (unsigned)room;
    t->has_changed = false;
    translation->checkpoint_count = 0;
    translation->unpolled_steps = 0;
    mx_rv_jump_far(&t->code, ZERO, FLAG, (uintptr_t)mx_machine_exit);
    for (t->routine = 0; t->routine < translation->routine_count && !translation->is_stale;
         t->routine++)
        translate_routine(t);
    mx_choose_homes(t);
}

static void add_entries(struct translator *t)
{
    struct translation *translation = t->translation;
    t->routine = 0;
    for (char *next = t->labels;; next += t->label_size) {
        const struct label *label = (const void *)next;
        if (label->key >> ROUTINE_SHIFT != 0)
            return;
        if (!label->is_entry || !label->is_reached)
            continue;
        t->pc = instructions_of(routine_in_hand(t)) + label->key - FIRST_POSITION;
        mx_take_kinds(t, label, translation->slots);
        struct checkpoint *entry = mx_add_checkpoint(t, AT_ENTRY);
        entry->address = label->address;
        entry->score = 0;
        translation->entry_count++;
    }
}

// Machine code reaches C by 32 bits of distance.
static bool is_within_reach(const uint8_t *code)
{
    intptr_t distance = (intptr_t)((uintptr_t)code - (uintptr_t)mx_machine_exit);
    return HAS_PAIRS || fits_signed(distance, 31);
}

bool mx_translate(struct mathex *mathex, struct translation *translation, uint8_t *limit,
                  bool is_frugal)
{
    struct translator translator = {.mathex = mathex, .translation = translation}, *t = &translator;
    uint8_t *code = (uint8_t *)observation_at(translation, translation->observation_room);
    translation->code = translation->memory.end = t->code.start = code;
    translation->entry_count = translation->checkpoint_count = 0;
    translation->code_size = 0;
    translation->is_stale = false;
    if (translation->observation_count == 0 || !is_within_reach(code))
        return true;
    limit = limit - code > MOST_BYTES ? code + MOST_BYTES : limit;
    t->labels_end = (char *)((uintptr_t)limit & -(uintptr_t)_Alignof(struct label));
    if (is_frugal)
        find_hot_loop(t);
    if (!mx_find_labels(t))
        return false;
    plant_observations(t);
    translation->memory.end = (uint8_t *)t->labels;
    mx_choose_homes(t);
    unsigned passes = 0;
    while (!translation->is_stale) {
        make_pass(t);
        if (!t->has_changed || ++passes == MOST_PASSES || t->code.room == 0)
            break;
    }
    if (!translation->is_stale)
        add_entries(t);

    size_t size = translation->checkpoint_count * checkpoint_size(translation);
    bool fits = t->code.size <= t->code.room;
    if (!fits || passes == MOST_PASSES || translation->is_stale) {
        translation->entry_count = translation->checkpoint_count = 0;
        translation->memory.end = code;
        return fits;
    }
    translation->memory.end =
        (uint8_t *)memmove(code + t->code.size, translation->memory.end - size, size) + size;
    translation->code_size = (uint16_t)t->code.size;
    // The lock turns interrupts off, and a peek must be able to trap.
    translation->keeps_lock =
        !t->uses_devices && t->code.size <= t->shared_uses * BYTES_FOR_EACH_USE;
    translation->slice = (uint16_t)(WORK_OF_SLICE / (t->most_work + 4) + 1);
    return true;
}

#endif
