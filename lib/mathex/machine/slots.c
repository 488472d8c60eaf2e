// Writes the code that reads and writes the slots, and chooses where they live.
#include "translator.h"

#if MATHEX_MACHINE_CODE

static unsigned offset_in_stay(unsigned slot)
{
    return (unsigned)(offsetof(struct stay, slots) + slot * sizeof(union kept));
}

void mx_transfer_value(struct translator *t, enum operation operation, const struct value *value,
                       unsigned base, unsigned offset)
{
    mx_rv_access(&t->code, operation, WORD_WIDTH, value->low, base, offset);
    if (mx_is_pair(value->range))
        mx_rv_access(&t->code, operation, WORD_WIDTH, value->high, base,
                     offset + sizeof(uintptr_t));
}

static void transfer_slot(struct translator *t, enum operation operation, const struct value *value,
                          unsigned slot, unsigned frame)
{
    unsigned first = t->translation->first_register;
    mx_transfer_value(t, operation, value, slot < first ? STAY : FRAME,
                      slot < first ? offset_in_stay(slot)
                                   : frame - t->frame_shift + (slot - first) * VALUE_SIZE);
}

static void note_words(struct translator *t, unsigned slot, struct range range)
{
    uint8_t words = !is_number(range) || is_just_zero(range) ? 0 : 1 + mx_is_pair(range);
    if (t->words[slot] < words)
        t->words[slot] = words;
}

struct range mx_touch(struct translator *t, unsigned slot)
{
    if (slot == NO_SLOT)
        return mx_range_of(KIND_UNUSED);
    t->touched |= (uint32_t)1 << slot;
    return slot == ACCUMULATOR ? t->accumulator.range : t->ranges[slot];
}

void mx_read_slot(struct translator *t, unsigned slot, struct value *value, bool may_be_list)
{
    struct range range = mx_touch(t, slot);
    if (range.shape == KIND_SHARED) {
        mx_read_shared(t, slot, NULL, value);
        return;
    }
    if (!is_number(range) || is_just_zero(range)) {
        bool is_list = may_be_list && list_of_kind(range.shape) != 0;
        decline_if(t, !is_number(range) && !is_list);
        mx_set_integer(value, 0, false);
        value->range.shape = is_list ? range.shape : NUMBER;
        return;
    }
    if (slot == ACCUMULATOR) {
        *value = t->accumulator;
        return;
    }
    unsigned home = t->translation->homes[slot];
    value->range = range;
    value->is_constant = false;
    value->low = (uint8_t)(home >= FIRST_HOME ? home : mx_fresh(t));
    value->high = (uint8_t)(!mx_is_pair(range)   ? ZERO
                            : home >= FIRST_HOME ? (home + 1) % REGISTERS
                                                 : mx_fresh(t));
    if (home < FIRST_HOME)
        transfer_slot(t, RV_LOAD, value, slot, 0);
}

void mx_put_home(struct translator *t, unsigned slot, struct value *value, unsigned frame)
{
    unsigned home = t->translation->homes[slot];
    t->touched |= (uint32_t)1 << slot;
    note_words(t, slot, value->range);
    if (!is_number(value->range) || is_just_zero(value->range))
        return;
    if (home >= FIRST_HOME) {
        mx_place_value(t, value, home, (home + 1) % REGISTERS);
    } else {
        mx_load_value(t, value, false);
        transfer_slot(t, RV_STORE, value, slot, frame);
    }
}

void mx_write_slot(struct translator *t, unsigned slot, struct value *value)
{
    decline_if(t, slot == NO_SLOT);
    if (t->is_declined)
        return;
    if (slot == ACCUMULATOR) {
        t->accumulator = *value;
        return;
    }
    struct value copy = *value;
    unsigned home = t->translation->homes[slot];
    bool is_pair = mx_is_pair(value->range);
    bool stays = !value->is_constant && value->low == home && (!is_pair || value->high == home + 1);
    uint32_t changed = home < FIRST_HOME || stays ? 0 : (is_pair ? 3u : 1u) << home;
    if (mx_registers_of(&t->accumulator) & changed) {
        unsigned low = mx_fresh(t), high = mx_fresh(t);
        if (t->is_declined)
            return;
        mx_place_value(t, &t->accumulator, low, high);
    }
    mx_put_home(t, slot, &copy, 0);
    if (t->is_declined)
        return;
    t->ranges[slot] = value->range;
    if ((t->held_slots >> slot & 1) || (t->held_registers & changed))
        t->has_checkpoint = false;
}

// ---- Lists and shared variables ----

// The slot whose list or variable is meant, for a helper's `how`.
static unsigned find_shared(struct translator *t, unsigned slot, struct value *index)
{
    unsigned kind = mx_touch(t, slot).shape;
    t->shared_uses++;
    if (!index)
        return slot;
    decline_if(t, list_of_kind(kind) == 0 || index->range.places > 0);
    if (mx_is_pair(index->range))
        mx_narrow(t, index, WORD_BITS);
    return list_of_kind(kind);
}

void mx_read_shared(struct translator *t, unsigned slot, struct value *index, struct value *value)
{
    struct value element;
    slot = find_shared(t, slot, index);
    unsigned kind = t->translation->elements[slot] | (HAS_PAIRS ? 0 : KIND_LONG);
    element.range = mx_range_of(kind);
    mx_call_helper(t, index && !(kind & KIND_PLACES) ? mx_help_get_whole : mx_help_read,
                   slot << HOW_SLOT | kind, index, NULL, &element);
    *value = element;
}

void mx_write_shared(struct translator *t, unsigned slot, struct value *index, struct value *value,
                     struct value *expected)
{
    unsigned kind = is_just_zero(value->range) ? 0 : mx_kind_for(value->range);
    unsigned how = find_shared(t, slot, index) << HOW_SLOT | kind;
    bool is_whole = index && !expected && !(kind & KIND_PLACES) && !mx_is_pair(value->range);
    if (expected) {
        decline_if(t, expected->range.shape != NUMBER);
        how |= mx_kind_for(expected->range) << HOW_EXPECTED;
        mx_load_value(t, expected, true);
        expected->range.bits = 63;
        mx_transfer_value(t, RV_STORE, expected, STAY, offset_in_stay(ACCUMULATOR));
    } else if (!is_whole) {
        how |= KIND_BOXED << HOW_EXPECTED;
    }
    mx_call_helper(t, is_whole ? mx_help_set_whole : mx_help_write, how, index, value, NULL);
    t->has_checkpoint = false;
}

// ---- Homes ----

void mx_choose_homes(struct translator *t)
{
    struct translation *translation = t->translation;
    unsigned next = FIRST_HOME;
    for (const char *label = t->labels; label != t->labels_end - t->label_size;
         label += t->label_size) {
        const struct label *reached = (const void *)label;
        for (unsigned slot = 0; reached->is_reached && slot < translation->slots; slot++)
            if (reached->live >> slot & 1)
                note_words(t, slot, mx_range_of(reached->kinds[slot]));
    }
    translation->homes[ACCUMULATOR] = ARGUMENTS;
    for (unsigned slot = FIRST_VARIABLE; slot < translation->slots; slot++) {
        unsigned home = t->touched >> slot & 1 ? HOME_IN_MEMORY : NO_HOME;
        if (home != NO_HOME && t->words[slot] > 0 && next + t->words[slot] <= REGISTERS) {
            home = next;
            next += t->words[slot];
        }
        t->has_changed |= translation->homes[slot] != home;
        translation->homes[slot] = (uint8_t)home;
    }
    uint32_t spare = TEMPORARIES | (next < REGISTERS ? ~0u << next : 0);
    t->has_changed |= t->spare != spare;
    t->spare = spare;
}

#endif
