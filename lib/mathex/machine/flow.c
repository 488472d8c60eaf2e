// Looks ahead in the bytecode: for the labels, for the slots that are still to be read, and for the
// bits of a result that will be used.
#include <string.h>

#include "../core/run/loops.h"
#include "translator.h"

#if MATHEX_MACHINE_CODE

enum { MOST_LABELS = 200 };

bool mx_let_others_run(struct translator *t)
{
    enum { EFFORT_OF_INSTRUCTION = 8, MOST_EFFORT = 48 };
    const struct mathex_machine_host *host = t->mathex->machine.host;
    if ((t->effort += EFFORT_OF_INSTRUCTION) >= MOST_EFFORT && host->make_way) {
        t->effort = 0;
        t->translation->is_stale |= !host->make_way();
    }
    return !t->translation->is_stale;
}

unsigned mx_position(const struct translator *t, const parcel *pc)
{
    return (unsigned)(pc - instructions_of(routine_in_hand(t)));
}

// A last label, with the highest key, ends every search.
struct label *mx_label_from(const struct translator *t, unsigned routine, unsigned key)
{
    char *label = t->labels;
    while (((struct label *)(void *)label)->key < (routine << ROUTINE_SHIFT) + key)
        label += t->label_size;
    return (void *)label;
}

struct label *mx_label_at(const struct translator *t, const parcel *pc)
{
    return mx_label_from(t, t->routine, FIRST_POSITION + mx_position(t, pc));
}

// Without room, it gives some other label.
static struct label *add_label(struct translator *t, unsigned key)
{
    struct label *label = mx_label_from(t, t->routine, key);
    key += t->routine << ROUTINE_SHIFT;
    if (label->key == key)
        return label;
    decline_if(t, t->labels - (char *)t->code.start < (ptrdiff_t)t->label_size ||
                      (size_t)(t->labels_end - t->labels) > MOST_LABELS * t->label_size);
    if (t->is_declined)
        return label;
    memmove(t->labels - t->label_size, t->labels, (size_t)((char *)label - t->labels));
    t->labels -= t->label_size;
    label = memset((char *)label - t->label_size, 0, t->label_size);
    label->key = key;
    return label;
}

// Assembly's subroutines return to places that cannot be known.
static void add_labels_of_routine(struct translator *t)
{
    add_label(t, AT_START);
    add_label(t, AT_RETURN);
    EACH_INSTRUCTION(pc, routine_in_hand(t)) {
        enum opcode opcode = opcode_of(pc);
        decline_if(t, opcode == OP_GOSUB);
        if (layout_of(pc)->b != FIELD_JUMP)
            continue;
        struct label *label = add_label(t, FIRST_POSITION + mx_position(t, target_of(pc)));
        label->is_entry |= t->routine == 0 && is_loop(pc);
        if (opcode == OP_TRY)
            label->try_start = (uint16_t)mx_position(t, mx_next(pc));
    }
}

// ---- Liveness ----

// A bit for each of so many slots from that one on.
static uint32_t slots_from(unsigned slot, unsigned count)
{
    return slot >= MOST_SLOTS ? 0 : (count < MOST_SLOTS ? ((uint32_t)1 << count) - 1 : ~0u) << slot;
}

struct traffic {
    uint32_t reads, writes;
};

// This must name each slot that the VM reads, if machine code may have written it. What the VM
// keeps for itself, such as the error of a catch, is left out and so is never touched.
static struct traffic traffic_of(const struct translator *t, const parcel *pc)
{
    enum { OF_ACCUMULATOR = 1 << ACCUMULATOR };
    const struct layout *layout = layout_of(pc);
    unsigned a = mx_slot_in(t, pc), b = NO_SLOT, count = 1;
    if (layout->b == FIELD_REGISTER || layout->b == FIELD_NEAR_REGISTER)
        b = mx_slot_of_register(t, mx_field_b(pc));
    uint32_t of_a = slots_from(a, 1), of_b = slots_from(b, 1);
    enum opcode opcode = opcode_of(pc);
    switch (opcode < OP_FIRST_PLAIN ? layout->family * MODES : opcode) {
    case OP_LOAD:
    case OP_NAME:
    case OP_DEFINE:
        return (struct traffic){of_a, OF_ACCUMULATOR};
    case OP_PUSH:
        return (struct traffic){OF_ACCUMULATOR | (of_a & ~of_b), of_b};
    case OP_SAVE:
        return (struct traffic){OF_ACCUMULATOR, of_a};
    case OP_TERM:
        return (struct traffic){OF_ACCUMULATOR | of_a, of_b};
    case OP_UNSET:
        return (struct traffic){0, slots_from(a, MOST_SLOTS) & ~slots_from(b + 1, MOST_SLOTS)};
    case OP_CHECK:
        return (struct traffic){of_a, 0};
    case OP_SCALE:
        return (struct traffic){OF_ACCUMULATOR | slots_from(a, 2), 0};
    case OP_SUM:
    case OP_SOLVE:
        return (struct traffic){OF_ACCUMULATOR | of_a << LOOP_START, slots_from(a, SUM_REGISTERS)};
    case OP_SUM_NEXT:
        return (struct traffic){OF_ACCUMULATOR | (slots_from(a, SUM_REGISTERS) & ~of_a), of_a};
    case OP_CALL:
    case OP_TAIL_CALL:
    case OP_CALL_ORIGINAL:
        count = pc[CALL_COUNT];
        return (struct traffic){count == 0 ? 0 : OF_ACCUMULATOR | slots_from(b, count - 1),
                                OF_ACCUMULATOR | slots_from(b, MOST_SLOTS)};
    case OP_LIST_CALL:
        return (struct traffic){OF_ACCUMULATOR, 0};
    case OP_CANCEL:
    case OP_UPDATE_ELEMENT:
        count = 2;
        break;
    case OP_LIST:
    case OP_EXTEND:
        count = MOST_SLOTS;
        break;
    case OP_JUMP:
    case OP_ELSE:
    case OP_LOOP:
    case OP_TRY:
    case OP_RETHROW:
    case OP_GLOBAL:
    case OP_PAGE:
    case OP_PASS:
    case OP_ENTER:
        return (struct traffic){0, 0};
    default:
        break;
    }
    return (struct traffic){OF_ACCUMULATOR | of_a | slots_from(b, count), 0};
}

// What the catches of the tries round that point will read. None reads the accumulator's value.
static uint32_t live_in_catches(const struct translator *t, const struct label *label,
                                unsigned position)
{
    uint32_t live = 0;
    for (; label->key >> ROUTINE_SHIFT == t->routine;
         label = (const void *)((const char *)label + t->label_size))
        if (label->try_start != 0 && label->try_start <= position)
            live |= label->live & ~(1u << ACCUMULATOR);
    return live;
}

// It goes as far as the next label. Variables are always live.
uint32_t mx_live_at(struct translator *t, const parcel *pc, unsigned reach)
{
    const struct code *code = routine_in_hand(t);
    const struct label *label = mx_label_at(t, pc + 1);
    uint32_t live = slots_from(FIRST_VARIABLE, t->translation->first_register - 1u), written = 0;
    for (enum opcode previous = OP_PAGE;; pc = mx_next(pc)) {
        unsigned position = mx_position(t, pc);
        if (label->key == (t->routine << ROUTINE_SHIFT) + FIRST_POSITION + position)
            return live | (label->live & ~written);
        enum opcode opcode = opcode_of(pc);
        struct traffic traffic = traffic_of(t, pc);
        live |=
            (traffic.reads | (code->has_try ? live_in_catches(t, label, position) : 0)) & ~written;
        written |= traffic.writes;
        if (layout_of(pc)->b == FIELD_JUMP && opcode != OP_TRY)
            live |= mx_label_at(t, target_of(pc))->live & ~written;
        // An update that succeeds passes over its LOOP.
        if (opcode == OP_LOOP ? previous != OP_UPDATE && previous != OP_UPDATE_ELEMENT
                              : opcode == OP_JUMP || opcode == OP_END_TRY || opcode == OP_RETURN ||
                                    opcode == OP_RETURN_NOW || opcode == OP_FINISH)
            return live;
        if (--reach == 0)
            return live | ~written;
        previous = opcode;
        t->effort++;
    }
}

static void find_live_slots(struct translator *t)
{
    uint32_t variables = slots_from(FIRST_VARIABLE, t->translation->first_register - 1u);
    do {
        t->has_changed = false;
        for (char *end = t->labels_end - t->label_size; end != t->labels;) {
            struct label *label = (void *)(end -= t->label_size);
            unsigned key = (uint16_t)label->key;
            if (!mx_let_others_run(t))
                return;
            t->routine = label->key >> ROUTINE_SHIFT;
            const struct code *code = routine_in_hand(t);
            uint32_t live = variables | 1 << ACCUMULATOR;
            if (key == AT_START)
                live = variables | slots_from(t->translation->first_register, code->parameters);
            else if (key != AT_RETURN)
                live = mx_live_at(t, instructions_of(code) + key - FIRST_POSITION, 0);
            t->has_changed |= label->live != live;
            label->live = live;
        }
    } while (t->has_changed);
}

bool mx_find_labels(struct translator *t)
{
    const struct translation *translation = t->translation;
    t->label_size = (sizeof(struct label) + translation->slots + 3) & ~(size_t)3;
    t->labels = t->labels_end - t->label_size;
    if (t->labels < (char *)t->code.start)
        return false;
    ((struct label *)(void *)t->labels)->key = UINT32_MAX;
    for (t->routine = translation->routine_count; t->routine-- > 0;)
        add_labels_of_routine(t);
    t->routine = 0;
    add_label(t, FIRST_POSITION)->is_entry = true;
    for (unsigned i = 0; i < translation->observation_count; i++)
        add_label(t, FIRST_POSITION + observation_at(translation, i)->position)->is_entry = true;
    if (!t->is_declined)
        find_live_slots(t);
    return !t->is_declined;
}

// ---- Demand ----

// The bits of a constant operand from 0 up, or else 0.
static unsigned bits_of_operand(const parcel *pc, bool must_be_power)
{
    struct value operand;
    if (!mx_constant_in(pc, &operand) || operand.range.is_signed || operand.range.places > 0)
        return 0;
    return !must_be_power                  ? operand.range.bits
           : mx_power_of_two(&operand) > 0 ? operand.range.bits - 1u
                                           : 0;
}

// Follows the result through operators whose low bits depend only on their operands' low bits. It
// may wait in a register meanwhile.
unsigned mx_demand_after(const struct translator *t, const parcel *pc)
{
    unsigned waits_in = ACCUMULATOR;
    for (;;) {
        pc = mx_next(pc);
        enum opcode opcode = opcode_of(pc);
        if (opcode == OP_PAGE || opcode == OP_CHECK || opcode == OP_NEGATE ||
            opcode == OP_COMPLEMENT || (opcode >= OP_TERM && opcode <= OP_CANCEL) ||
            (opcode == OP_ELEMENT && waits_in != ACCUMULATOR))
            continue;
        if (opcode >= OP_TEST)
            return waits_in == ACCUMULATOR ? mx_wrap_called(t->mathex, pc) : 0;
        unsigned family = layout_of(pc)->family * MODES;
        bool is_left = (waits_in == ACCUMULATOR) != (family == OP_BINARY_FROM);
        if (waits_in != ACCUMULATOR && mx_slot_in(t, pc) != waits_in)
            continue;
        waits_in = family == OP_PUSH ? mx_slot_of_register(t, mx_field_b(pc)) : ACCUMULATOR;
        if (family == OP_LOAD || family == OP_DIV || family == OP_DIV_FROM)
            return 0;
        if (family < OP_BINARY)
            continue;
        enum token token = (enum token)pc[1];
        if (token == TOKEN_BIT_AND && bits_of_operand(pc, false) > 0)
            return bits_of_operand(pc, false);
        if (token == TOKEN_REMAINDER && is_left)
            return bits_of_operand(pc, true);
        if (token == TOKEN_SHIFT_LEFT ? !is_left : token < TOKEN_BIT_AND || token > TOKEN_BIT_OR)
            return 0;
    }
}

#endif
