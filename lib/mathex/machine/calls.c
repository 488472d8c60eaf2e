// Writes the calls from one routine to another.
//
// A callee's frame starts at its first argument, as in the VM, and the callee has the same homes as
// its caller. So the caller's numbers wait in the VM's registers, and the stack never grows.
#include "translator.h"

#if MATHEX_MACHINE_CODE

// Those that are below the arguments and are still needed.
static void transfer_waiting(struct translator *t, enum operation operation, uint32_t waiting)
{
    const struct translation *translation = t->translation;
    for (unsigned slot = translation->first_register; slot < translation->slots; slot++) {
        struct value value;
        struct range range = t->ranges[slot];
        if (!(waiting >> slot & 1) || !is_number(range) || is_just_zero(range) ||
            translation->homes[slot] < FIRST_HOME)
            continue;
        mx_read_slot(t, slot, &value, false);
        mx_transfer_value(t, operation, &value, FRAME,
                          (slot - translation->first_register) * VALUE_SIZE - t->frame_shift);
    }
}

// The last is in the accumulator.
static unsigned slot_of_argument(const struct translator *t, const parcel *call, unsigned index)
{
    return index + 1 == call[CALL_COUNT]
               ? ACCUMULATOR
               : mx_slot_of_register(t, halfword_at(call + CALL_FIRST) + index * VALUE_SIZE);
}

// Returns whether a list is passed by its own name, which rules out a tail call.
static bool fit_arguments(struct translator *t, const parcel *call, unsigned routine)
{
    const struct code *callee = t->translation->routines[routine];
    struct label *start = mx_label_from(t, routine, AT_START);
    bool names_list = false;
    for (unsigned i = 0; i < call[CALL_COUNT] && !t->is_declined; i++) {
        unsigned from = slot_of_argument(t, call, i), to = mx_slot_of_register(t, i * VALUE_SIZE);
        struct range range = mx_touch(t, from);
        bool takes_list = callee->kind == CODE_FUNCTION && i < MOST_LIST_PARAMETERS &&
                          !(callee->number_parameters >> i & 1);
        decline_if(t, to == NO_SLOT ||
                          !(is_number(range) || (takes_list && list_of_kind(range.shape) != 0)));
        names_list |= range.shape >= KIND_NEW_LIST;
        mx_fit_slot(t, start, to, from);
    }
    for (unsigned slot = FIRST_VARIABLE; slot < t->translation->first_register; slot++)
        mx_fit_slot(t, start, slot, slot);
    mx_reach(t, start);
    return names_list;
}

// A parameter's home may be where the accumulator is, so that goes to a0 first if there are others.
static void pass_arguments(struct translator *t, const parcel *call)
{
    struct value value;
    if (call[CALL_COUNT] > 1 && mx_registers_of(&t->accumulator) >> FIRST_HOME != 0)
        mx_place_value(t, &t->accumulator, ARGUMENTS, ARGUMENTS + 1);
    for (unsigned i = 0; i < call[CALL_COUNT]; i++) {
        t->busy = mx_registers_of(&t->accumulator);
        mx_read_slot(t, slot_of_argument(t, call, i), &value, true);
        mx_put_home(t, t->translation->first_register + i, &value, t->frame_shift);
    }
}

// Two routines that share a return must agree on its kinds.
static void share_return(struct translator *t, struct label *to, const struct label *from)
{
    for (unsigned slot = 0; from->is_reached && slot < t->translation->first_register; slot++) {
        unsigned kind = from->kinds[slot];
        unsigned joined = to->is_reached ? mx_join_kinds(to->kinds[slot], kind) : kind;
        bool agree = is_number_kind(joined) || !to->is_reached || to->kinds[slot] == kind;
        decline_if(t, !agree);
        t->has_changed |= agree && (!to->is_reached || to->kinds[slot] != joined);
        to->kinds[slot] = agree ? (uint8_t)joined : to->kinds[slot];
    }
    to->is_reached |= from->is_reached;
}

// The first routine has the VM for its caller, so it can hand over only to itself.
static void jump_to_callee(struct translator *t, const parcel *call, unsigned routine)
{
    enum { PROLOGUE = 4 };
    struct label *own = mx_label_from(t, t->routine, AT_RETURN);
    struct label *callees = mx_label_from(t, routine, AT_RETURN);
    decline_if(t, t->routine == 0 && routine != 0);
    if (t->is_declined)
        return;
    share_return(t, own, callees);
    share_return(t, callees, own);
    mx_poll(t, routine == t->routine ? 0 : routine, 0, false);
    if (t->is_declined)
        return;
    mx_count_step(t);
    pass_arguments(t, call);
    mx_rv_jump(&t->code, ZERO, mx_label_from(t, routine, AT_START)->address + PROLOGUE);
    t->flows = false;
}

static void call_and_return(struct translator *t, const parcel *call, unsigned routine)
{
    struct assembler *code = &t->code;
    unsigned frame = halfword_at(call + CALL_FIRST), first = mx_slot_of_register(t, frame);
    decline_if(t, frame > MOST_SLOTS * VALUE_SIZE);
    // A frame's first value holds its return address, so two frames cannot start at one place.
    decline_if(t, frame == 0 && t->routine != 0);
    mx_poll(t, routine, frame, true);
    if (t->is_declined)
        return;
    t->pc = call;
    uint32_t waiting =
        mx_live_at(t, call, 0) & (first == NO_SLOT ? ~0u : ((uint32_t)1 << first) - 1);
    mx_count_step(t);
    t->frame_shift = frame;
    transfer_waiting(t, RV_STORE, waiting);
    pass_arguments(t, call);
    t->frame_shift = 0;
    mx_rv_immediate(code, RV_ADD, DEPTH, DEPTH, -1);
    mx_rv_jump(code, RETURN_ADDRESS, mx_label_from(t, routine, AT_START)->address);
    for (unsigned slot = first; slot < t->translation->slots; slot++)
        t->ranges[slot] = mx_range_of(KIND_UNUSED);
    mx_add_checkpoint(t, AT_CALL);
    mx_rv_immediate(code, RV_ADD, DEPTH, DEPTH, 1);
    mx_rv_immediate(code, RV_ADD, FRAME, FRAME, -(int)frame);
    transfer_waiting(t, RV_LOAD, waiting);
    mx_take_kinds(t, mx_label_from(t, routine, AT_RETURN), t->translation->first_register);
}

void mx_translate_call(struct translator *t, const parcel *call)
{
    const struct translation *translation = t->translation;
    unsigned routine = mx_routine_called(t->mathex, translation, call);
    if (routine == 0) {
        mx_translate_built_in(t, call);
        return;
    }
    bool is_tail = opcode_of(call) == OP_TAIL_CALL;
    decline_if(t, t->first != NULL);
    if (is_tail && t->routine == 0) {
        decline_if(t, translation->routines[routine] != translation->routines[0]);
        routine = 0;
    }
    bool names_list = fit_arguments(t, call, routine);
    decline_if(t, is_tail && names_list);
    t->busy = mx_registers_of(&t->accumulator);
    if (is_tail)
        jump_to_callee(t, call, routine);
    else
        call_and_return(t, call, routine);
}

void mx_translate_return(struct translator *t)
{
    decline_if(t, t->routine == 0 || t->accumulator.range.shape != NUMBER);
    mx_fit_label(t, mx_label_from(t, t->routine, AT_RETURN));
    if (t->is_declined)
        return;
    mx_rv_access(&t->code, RV_LOAD, WORD_WIDTH, RETURN_ADDRESS, FRAME, RETURN_ADDRESS_AT);
    mx_rv_return(&t->code);
    t->flows = false;
}

#endif
