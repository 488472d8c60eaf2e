// Translates one instruction of the VM's. What is not here is left to the VM.
#include "../core/run/loops.h"
#include "../lists/lists.h"
#include "translator.h"

#if MATHEX_MACHINE_CODE

// A parameter that has a list is loaded like any other, on its way to a call.
static void read_operand(struct translator *t, const parcel *pc, struct value *operand)
{
    unsigned slot = mx_slot_in(t, pc);
    if (!mx_constant_in(pc, operand))
        mx_read_slot(t, slot, operand,
                     opcode_of(pc) < OP_ADD && slot >= t->translation->first_register);
}

static void read_register(struct translator *t, unsigned offset, struct value *value)
{
    mx_read_slot(t, mx_slot_of_register(t, offset), value, false);
}

static void take_truth(struct translator *t, struct value *result, struct condition condition)
{
    mx_set_integer(result, 1, false);
    mx_load_value(t, result, false);
    unsigned skip = mx_rv_skip(&t->code, condition);
    mx_rv_move(&t->code, result->low, ZERO);
    mx_rv_land(&t->code, skip);
}

static void operate(struct translator *t, enum token token, struct value *a, struct value *b)
{
    if (token == TOKEN_TIMES)
        mx_multiply(t, a, b);
    else if (token == TOKEN_DIVIDE)
        mx_divide_exactly(t, a, b);
    else if (token == TOKEN_PLUS || token == TOKEN_MINUS)
        mx_add(t, a, b, token == TOKEN_MINUS);
    else if (token == TOKEN_REMAINDER)
        mx_divide(t, a, b, REMAINDER);
    else if (token == TOKEN_SHIFT_LEFT)
        mx_shift_left(t, a, b);
    else if (token == TOKEN_SHIFT_RIGHT)
        mx_shift_right(t, a, b);
    else if (is_on_bits(token))
        mx_combine_bits(t, a, b,
                        token == TOKEN_BIT_AND  ? RV_AND
                        : token == TOKEN_BIT_OR ? RV_OR
                                                : RV_XOR);
    else if (token >= TOKEN_LESS)
        take_truth(t, a, mx_relate(t, a, b, mx_outcomes_of(token)));
    else
        t->is_declined = true;
}

static NOT_INLINE void translate_operator(struct translator *t, const parcel *pc, unsigned family)
{
    static const uint8_t tokens[] = {TOKEN_PLUS,  TOKEN_MINUS,  TOKEN_MINUS,
                                     TOKEN_TIMES, TOKEN_DIVIDE, TOKEN_DIVIDE};
    struct value values[2];
    bool is_reversed = family == OP_SUB_FROM || family == OP_DIV_FROM || family == OP_BINARY_FROM;
    enum token token = family >= OP_BINARY ? pc[1] : tokens[(family - OP_ADD) / MODES];
    if (token == TOKEN_DIVIDE && t->accumulator.range.shape == NUMBER)
        mx_begin_site(t);
    else if (token != TOKEN_REMAINDER && token < TOKEN_LESS && !(t->unwrapped >> t->site & 1))
        t->demand = mx_demand_after(t, pc);
    mx_read_slot(t, ACCUMULATOR, &values[is_reversed], false);
    read_operand(t, pc, &values[!is_reversed]);
    operate(t, token, &values[0], &values[1]);
    mx_write_slot(t, ACCUMULATOR, &values[0]);
}

// A variable that is no more than a copy of the VM's is written back at the exit.
static NOT_INLINE void assign(struct translator *t, const parcel *pc)
{
    struct value value, expected, found;
    unsigned slot = mx_slot_in(t, pc), shape = mx_touch(t, slot).shape;
    bool updates = opcode_of(pc) == OP_UPDATE;
    mx_read_slot(t, ACCUMULATOR, &value, false);
    decline_if(t, value.range.shape != NUMBER);
    if (updates)
        read_register(t, mx_field_b(pc), &expected);
    if (shape == KIND_SHARED) {
        mx_write_shared(t, slot, NULL, &value, updates ? &expected : NULL);
        return;
    }
    decline_if(t, shape != NUMBER && shape != KIND_BOXED);
    if (updates) {
        mx_read_slot(t, slot, &found, false);
        mx_check(t, mx_relate(t, &found, &expected, IF_LESS | IF_GREATER));
    }
    mx_write_slot(t, slot, &value);
    mx_rv_access(&t->code, RV_STORE, 0, ZERO, STAY,
                 (unsigned)offsetof(struct stay, is_unassigned) + slot);
    t->has_checkpoint = false;
}

static NOT_INLINE void use_element(struct translator *t, const parcel *pc)
{
    struct value value, index, expected;
    unsigned slot = mx_slot_in(t, pc);
    bool updates = opcode_of(pc) == OP_UPDATE_ELEMENT;
    mx_read_slot(t, ACCUMULATOR, &value, false);
    if (opcode_of(pc) == OP_ELEMENT) {
        mx_read_shared(t, slot, &value, &value);
        mx_write_slot(t, ACCUMULATOR, &value);
        return;
    }
    read_register(t, mx_field_b(pc), &index);
    if (updates)
        read_register(t, mx_field_b(pc) + VALUE_SIZE, &expected);
    mx_write_shared(t, slot, &index, &value, updates ? &expected : NULL);
}

// Of the functions of lists it knows only len(). With no list, the call behind is an ordinary one.
static NOT_INLINE const parcel *call_on_lists(struct translator *t, const parcel *pc)
{
    const parcel *call = past_page(mx_next(pc) + SIZE_PASS);
    unsigned list = list_of_kind(t->accumulator.range.shape);
    decline_if(t, !MATHEX_LIST_ARGUMENTS || mx_field_b(pc) == LIST_sum);
    if (t->is_declined)
        return mx_next(pc);
    const struct mathex_function *row = mx_row_called(t->mathex, call);
    if (list == 0 || mx_field_b(pc) != LIST_len) {
        decline_if(t, !is_number(t->accumulator.range));
        for (unsigned i = 0; i + 1 < call[CALL_COUNT]; i++)
            decline_if(t, !is_number(mx_touch(
                              t, mx_slot_of_register(t, mx_field_a(pc) + i * VALUE_SIZE))));
        return mx_next(pc);
    }
    struct value length = {.range = {NUMBER, 31, 0, false}};
    decline_if(t,
               call[CALL_COUNT] != 1 || !row || row->call != t->mathex->features.lists->own_call);
    mx_call_helper(t, mx_help_length, list << HOW_SLOT, NULL, NULL, &length);
    mx_write_slot(t, ACCUMULATOR, &length);
    return mx_next(call);
}

// A sum with no terms, or whose limits are not whole, is the VM's.
static NOT_INLINE void begin_sum(struct translator *t, unsigned state)
{
    struct value from, to, zero;
    read_register(t, state + SUM_COUNT * VALUE_SIZE, &from);
    mx_read_slot(t, ACCUMULATOR, &to, false);
    decline_if(t, from.range.places > 0 || to.range.places > 0 ||
                      mx_slot_of_register(t, state + SUM_TO * VALUE_SIZE) == NO_SLOT);
    mx_check(t, mx_relate(t, &from, &to, IF_GREATER));
    mx_set_integer(&zero, 0, false);
    state = mx_slot_of_register(t, state);
    mx_write_slot(t, state + SUM_TO, &to);
    mx_write_slot(t, state + SUM_TOTAL, &zero);
    mx_write_slot(t, state + LOOP_VARIABLE, &from);
}

static NOT_INLINE void add_term(struct translator *t, const parcel *pc)
{
    struct value total, term, count, next, to;
    unsigned state = mx_slot_in(t, pc);
    decline_if(t, state + SUM_TO >= t->translation->slots);
    if (t->is_declined)
        return;
    mx_poll(t, 0, 0, false);
    mx_read_slot(t, state + SUM_TOTAL, &total, false);
    mx_read_slot(t, ACCUMULATOR, &term, false);
    mx_read_slot(t, state + SUM_COUNT, &count, false);
    mx_read_slot(t, state + SUM_TO, &to, false);
    decline_if(t, count.range.places > 0 || to.range.places > 0);
    mx_add(t, &total, &term, false);
    mx_set_integer(&next, 1, false);
    mx_add(t, &next, &count, false);
    mx_read_slot(t, state + SUM_COUNT, &count, false);
    struct condition is_last = mx_relate(t, &count, &to, IF_EQUAL | IF_GREATER);
    if (t->is_declined)
        return;
    unsigned skip = mx_rv_skip(&t->code, is_last);
    mx_count_step(t);
    mx_set_integer(&t->accumulator, 0, false);
    t->busy = mx_registers_of(&total) | mx_registers_of(&next); // so that no write lacks registers
    mx_write_slot(t, state + SUM_TOTAL, &total);
    mx_write_slot(t, state + SUM_COUNT, &next);
    mx_write_slot(t, state + LOOP_VARIABLE, &next);
    mx_jump_aside(t, skip, target_of(pc));
    mx_write_slot(t, ACCUMULATOR, &total);
}

// The terms of a linear assignment have nothing to do while its numbers are exact.
static void pass_over_term(struct translator *t, const parcel *pc)
{
    struct value value;
    unsigned term = mx_slot_of_register(t, mx_field_b(pc));
    if (opcode_of(pc) != OP_TERM) {
        decline_if(t, mx_touch(t, term).shape != NUMBER);
        return;
    }
    decline_if(t, !is_number(t->accumulator.range));
    mx_set_integer(&value, 0, false);
    mx_write_slot(t, term, &value);
}

static NOT_INLINE void translate_on_accumulator(struct translator *t, const parcel *pc)
{
    struct value value, other;
    enum opcode opcode = opcode_of(pc);
    mx_read_slot(t, ACCUMULATOR, &value, false);
    mx_set_integer(&other, opcode == OP_COMPLEMENT ? UINT64_MAX : 0, opcode == OP_COMPLEMENT);
    if (opcode == OP_JUMP_IF || opcode == OP_JUMP_UNLESS) {
        int outcomes = opcode == OP_JUMP_IF ? IF_LESS | IF_GREATER : IF_EQUAL;
        mx_jump_if(t, mx_relate(t, &value, &other, outcomes), target_of(pc));
        return;
    }
    if (opcode == OP_SCALE) { // which rounds just once, if at all
        mx_begin_site(t);
        read_register(t, mx_field_a(pc), &other);
        mx_multiply(t, &value, &other);
        read_register(t, mx_field_a(pc) + VALUE_SIZE, &other);
        mx_divide_exactly(t, &value, &other);
    } else if (opcode == OP_NOT) {
        operate(t, TOKEN_EQUAL, &value, &other);
    } else {
        t->demand = t->unwrapped >> t->site & 1 ? 0 : mx_demand_after(t, pc);
        if (opcode == OP_NEGATE)
            mx_negate(t, &value);
        else
            operate(t, TOKEN_BIT_XOR, &value, &other);
    }
    mx_write_slot(t, ACCUMULATOR, &value);
}

// The load comes first, since it may have a check, unless it is of the register that is saved to.
static NOT_INLINE void push(struct translator *t, const parcel *pc)
{
    struct value saved, operand;
    unsigned slot = mx_slot_of_register(t, mx_field_b(pc));
    mx_read_slot(t, ACCUMULATOR, &saved, true);
    bool loads = mx_slot_in(t, pc) != slot;
    if (loads)
        read_operand(t, pc, &operand);
    mx_write_slot(t, slot, &saved);
    if (loads)
        mx_write_slot(t, ACCUMULATOR, &operand);
    if (saved.is_constant && saved.range.shape == NUMBER && saved.range.places == 0 &&
        saved.constant < 64)
        t->pushed = (int)saved.constant;
}

// Both ways may need the accumulator, and one move then serves both.
static NOT_INLINE void test(struct translator *t, const parcel *pc, const parcel *otherwise)
{
    struct value value, operand;
    if ((mx_label_at(t, otherwise)->live & 1 << ACCUMULATOR) &&
        mx_registers_of(&t->accumulator) >> FIRST_HOME != 0 && !t->has_checkpoint) {
        mx_place_value(t, &t->accumulator, ARGUMENTS, ARGUMENTS + 1);
        t->busy = mx_registers_of(&t->accumulator);
        t->settled_size = t->code.size;
    }
    mx_read_slot(t, ACCUMULATOR, &value, false);
    read_operand(t, pc, &operand);
    mx_jump_if(t, opposite(mx_relate(t, &value, &operand, pc[1])), otherwise);
}

static void load_name(struct translator *t, const parcel *pc)
{
    struct value value;
    unsigned slot = mx_slot_in(t, pc);
    mx_read_slot(t, slot, &value, true);
    if (!is_number(value.range) && slot < t->translation->first_register)
        value.range.shape = (uint8_t)(KIND_NEW_LIST + slot);
    mx_write_slot(t, ACCUMULATOR, &value);
}

const parcel *mx_translate_instruction(struct translator *t)
{
    const parcel *pc = t->pc, *next = mx_next(pc);
    enum opcode opcode = opcode_of(pc);
    unsigned family = opcode < OP_FIRST_PLAIN ? layout_of(pc)->family * (unsigned)MODES : opcode;
    struct value value;
    if (family != OP_CALL && family != OP_TAIL_CALL && family != OP_PASS && family != OP_PAGE)
        t->pushed = -1;
    switch (family) {
    case OP_LOAD:
        mx_begin_site(t);
        read_operand(t, pc, &value);
        mx_write_slot(t, ACCUMULATOR, &value);
        break;
    case OP_PUSH:
        push(t, pc);
        break;
    case OP_TEST:
        test(t, pc, target_of(next));
        return mx_next(next);
    case OP_SAVE:
        mx_read_slot(t, ACCUMULATOR, &value, true);
        mx_write_slot(t, mx_slot_in(t, pc), &value);
        break;
    case OP_STORE:
    case OP_UPDATE:
        assign(t, pc);
        return opcode == OP_UPDATE ? mx_next(next) : next;
    case OP_GLOBAL:
        decline_if(t, mx_touch(t, mx_slot_in(t, pc)).shape == KIND_UNUSED);
        break;
    case OP_UNSET: // only the VM can tell that a local has no value, so none may be read first
        decline_if(t, mx_slot_of_register(t, mx_field_b(pc)) == NO_SLOT ||
                          mx_live_at(t, next, 0) >> mx_slot_in(t, pc) != 0);
        break;
    case OP_CHECK:
        decline_if(t, !is_number(mx_touch(t, mx_slot_in(t, pc))));
        break;
    case OP_NEGATE:
    case OP_NOT:
    case OP_COMPLEMENT:
    case OP_SCALE:
    case OP_JUMP_IF:
    case OP_JUMP_UNLESS:
        translate_on_accumulator(t, pc);
        break;
    case OP_END_TRY:
        decline_if(t, !is_number(t->accumulator.range));
        // fall through
    case OP_JUMP:
        if (!t->is_declined)
            mx_jump(t, target_of(pc));
        break;
    case OP_LOOP:
        mx_loop(t, target_of(pc));
        break;
    case OP_SUM:
        begin_sum(t, mx_field_a(pc));
        break;
    case OP_SUM_NEXT:
        add_term(t, pc);
        break;
    case OP_PASS: // the VM must not go on between it and its call
        pc = past_page(next);
        next = mx_next(pc);
        // fall through
    case OP_CALL:
    case OP_TAIL_CALL:
        mx_translate_call(t, pc);
        t->pushed = -1; // that was this call's argument, and is not the next one's
        break;
    case OP_RETURN:
    case OP_RETURN_NOW:
        mx_translate_return(t);
        break;
    case OP_TERM:
    case OP_SLOPE_MUL:
    case OP_SLOPE_DIV:
    case OP_CANCEL:
        pass_over_term(t, pc);
        break;
    case OP_ELEMENT:
    case OP_SET_ELEMENT:
    case OP_UPDATE_ELEMENT:
        use_element(t, pc);
        return opcode == OP_UPDATE_ELEMENT ? mx_next(next) : next;
    case OP_NAME:
        load_name(t, pc);
        break;
    case OP_LIST_CALL:
        return call_on_lists(t, pc);
    case OP_TRY:
    case OP_PAGE:
        break;
    default:
        if (family < OP_TEST)
            translate_operator(t, pc, family);
        else
            t->is_declined = true;
    }
    return next;
}

#endif
