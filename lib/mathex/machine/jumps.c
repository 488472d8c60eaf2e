// Writes the jumps. Before each, the slots are brought to the kinds of its label.
#include "translator.h"

#if MATHEX_MACHINE_CODE

// A number that gains places at each turn, as in x *= 0.5, has no kind. The VM takes over then.
enum { MOST_GROWTHS = 8 };

static void widen_label(struct translator *t, struct label *label, unsigned slot, unsigned kind)
{
    unsigned old = label->is_reached ? label->kinds[slot] : kind;
    unsigned joined = mx_join_kinds(old, kind);
    bool gains_places = joined != old && old != KIND_ZERO && ((joined ^ old) & KIND_PLACES);
    decline_if(t, old != kind && (!is_number_kind(joined) ||
                                  (gains_places && label->growths == MOST_GROWTHS)));
    if (t->is_declined)
        return;
    label->growths += gains_places;
    label->kinds[slot] = (uint8_t)joined;
    t->has_changed |= joined != old;
}

// The slots stay whole after each of these, so a check in the next can leave.
void mx_fit_slot(struct translator *t, struct label *label, unsigned slot, unsigned from)
{
    if (t->is_declined)
        return;
    struct value value;
    struct range range = from == ACCUMULATOR ? t->accumulator.range : t->ranges[from];
    unsigned kind = mx_kind_for(range), old = label->kinds[slot];
    if (label->is_reached && kind == old && range.shape == NUMBER)
        return;
    decline_if(t, range.shape == LOW_WORD || range.shape == LOW_PAIR);
    if (!is_number(range) || !label->is_reached) {
        bool is_parameter = (uint16_t)label->key == AT_START && list_of_kind(kind) != 0;
        widen_label(t, label, slot, is_parameter ? KIND_LIST + list_of_kind(kind) : kind);
        return;
    }
    bool is_short_of_places = is_number_kind(old) && old != KIND_ZERO && kind != KIND_ZERO &&
                              range.places < (old & KIND_PLACES);
    if (!is_short_of_places) {
        widen_label(t, label, slot, kind);
        if (kind != KIND_ZERO && mx_is_pair(range) == mx_is_pair(mx_range_of(label->kinds[slot])))
            return;
    }
    mx_free_since(t, 0, &t->accumulator);
    mx_read_slot(t, from, &value, false);
    if (is_short_of_places) {
        mx_rescale(t, &value, old & KIND_PLACES);
        widen_label(t, label, slot, mx_kind_for(value.range));
    }
    range = mx_range_of(label->kinds[slot]);
    if (!value.is_constant)
        mx_load_value(t, &value, mx_is_pair(range));
    value.range = range;
    mx_write_slot(t, from, &value);
    if (!t->is_declined)
        t->settled_size = t->code.size;
}

void mx_reach(struct translator *t, struct label *label)
{
    if (t->is_declined)
        return;
    if (!label->is_reached || label->distance > t->distance)
        label->distance = (uint8_t)t->distance;
    t->has_changed |= !label->is_reached;
    label->is_reached = true;
}

void mx_fit_label(struct translator *t, struct label *label)
{
    t->demand = 0;
    t->settled_size = t->code.size;
    for (unsigned slot = t->translation->slots; slot-- > 0;)
        if (label->live >> slot & 1)
            mx_fit_slot(t, label, slot, slot);
    mx_reach(t, label);
    if (!t->is_declined && (label->live & 1 << ACCUMULATOR) && is_number(t->accumulator.range) &&
        !is_just_zero(t->accumulator.range))
        mx_place_value(t, &t->accumulator, ARGUMENTS, ARGUMENTS + 1);
    t->has_checkpoint &= t->code.size == t->settled_size;
}

void mx_take_kinds(struct translator *t, const struct label *label, unsigned slots)
{
    for (unsigned slot = 0; slot < slots; slot++)
        t->ranges[slot] = mx_range_of(label->live >> slot & 1 ? label->kinds[slot] : KIND_UNUSED);
    mx_set_integer(&t->accumulator, 0, false);
    t->accumulator.range = t->ranges[ACCUMULATOR];
    t->accumulator.is_constant = is_just_zero(t->accumulator.range);
    t->accumulator.low = ARGUMENTS;
    t->accumulator.high = ARGUMENTS + 1;
    t->has_checkpoint = false;
    t->flows = label->is_reached;
    t->pushed = -1;
}

// A label that has not been passed yet is taken to be near.
static unsigned address_of(const struct translator *t, const struct label *label)
{
    return label->address != 0 ? label->address : t->code.size;
}

unsigned mx_jump(struct translator *t, const parcel *target)
{
    struct label *label = mx_label_at(t, target);
    t->pc = target;
    mx_fit_label(t, label);
    if (t->is_declined) {
        mx_give_up(t);
        return 0;
    }
    unsigned address = t->code.size;
    mx_rv_jump(&t->code, ZERO, address_of(t, label));
    t->flows = false;
    return address;
}

bool mx_jump_aside(struct translator *t, unsigned skip, const parcel *target)
{
    struct value accumulator = t->accumulator;
    uint8_t kinds[MOST_SLOTS];
    unsigned slots = t->translation->slots;
    for (unsigned slot = 0; slot < slots; slot++)
        kinds[slot] = (uint8_t)mx_kind_for(t->ranges[slot]);
    bool is_plain = mx_jump(t, target) == skip;
    mx_rv_land(&t->code, skip);
    for (unsigned slot = 0; slot < slots && !is_plain; slot++)
        t->ranges[slot] = mx_range_of(kinds[slot]);
    t->accumulator = accumulator;
    t->has_checkpoint &= is_plain;
    t->flows = true;
    return is_plain;
}

// If the slots fit the label as they are, that is one branch. Otherwise it branches round a jump.
void mx_jump_if(struct translator *t, struct condition condition, const parcel *target)
{
    unsigned start = t->code.size;
    if (t->is_declined || !mx_jump_aside(t, mx_rv_skip(&t->code, opposite(condition)), target))
        return;
    t->code.size = start;
    mx_rv_branch(&t->code, condition, address_of(t, mx_label_at(t, target)));
}

// ---- Steps ----

void mx_count_step(struct translator *t)
{
    mx_rv_immediate(&t->code, RV_ADD, STEPS, STEPS, -1);
    t->has_checkpoint = false;
}

static void end_poll(struct translator *t, unsigned start)
{
    mx_leave(t, AT_POLL)->address = (uint16_t)start;
    t->most_work = t->work > t->most_work ? t->work : t->most_work;
    t->work = 0;
}

// The branch back is the poll too, so a turn costs two instructions.
void mx_loop(struct translator *t, const parcel *target)
{
    struct label *label = mx_label_at(t, target);
    mx_fit_label(t, label);
    if (t->is_declined)
        return;
    unsigned start = t->code.size;
    mx_count_step(t);
    mx_rv_branch(&t->code, when(STEPS, IS_NOT_LESS, ZERO), address_of(t, label));
    mx_rv_immediate(&t->code, RV_ADD, STEPS, STEPS, 1);
    end_poll(t, start);
    t->flows = false;
}

void mx_poll(struct translator *t, unsigned routine, unsigned frame, bool nests)
{
    struct assembler *code = &t->code;
    unsigned start = code->size, lacks_room = 0, lacks_depth = 0;
    if (routine > 0) {
        mx_rv_access(code, RV_LOAD, WORD_WIDTH, FLAG, STAY,
                     (unsigned)(offsetof(struct stay, limits) + routine * sizeof(uintptr_t)));
        mx_rv_immediate(code, RV_ADD, FRAME, FRAME, (int)frame);
        lacks_room = mx_rv_skip(code, when(FLAG, IS_BELOW, FRAME));
    }
    if (nests)
        lacks_depth = mx_rv_skip(code, when(DEPTH, IS_EQUAL, ZERO));
    unsigned goes_on = mx_rv_skip(code, when(ZERO, IS_LESS, STEPS));
    if (routine > 0)
        mx_rv_land(code, lacks_room);
    if (nests)
        mx_rv_land(code, lacks_depth);
    mx_rv_immediate(code, RV_ADD, FRAME, FRAME, -(int)frame);
    end_poll(t, start);
    mx_rv_land(code, goes_on);
}

#endif
