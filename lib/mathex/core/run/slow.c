// Carries out the instructions that are rare, and the rare cases of the others.
#include "loops.h"

// Each function returns the next instruction, which does not matter once the evaluation has failed.
typedef const parcel *address;

static address fail(struct mathex_evaluation *e, address pc, enum problem problem)
{
    mx_raise(e, pc, problem);
    return pc;
}

static address check_result(struct mathex_evaluation *e, address pc)
{
    mx_take_fault(e, pc, &e->accumulator);
    return mx_next(pc);
}

static address jump_back(struct mathex_evaluation *e, address pc)
{
    if (!take_step(e))
        mx_raise_stop(e, pc);
    return target_of(pc);
}

// SUB may have turned the stand-in's sign over.
bool mx_resolve(struct mathex_evaluation *e, address pc, fxp *value)
{
    if (!is_stand_in(value))
        return true;
    intptr_t sign = value->tag & FXP_TAG_NEGATIVE;
    if (tied_number(value))
        mx_copy(value, tied_number(value));
    else if (!mx_read_variable(e->mathex, linked_offset(value), value))
        mx_raise(e, pc, PROBLEM_UNKNOWN_VARIABLE);
    value->tag ^= sign;
    return !has_failed(e);
}

void mx_check_xor(struct mathex_evaluation *e, address pc)
{
    if (mx_has_fraction(&e->accumulator) || mx_has_fraction(&e->operand))
        mx_raise(e, pc, PROBLEM_FRACTION);
}

void mx_apply_operator(struct mathex_evaluation *e, address pc, enum token token)
{
    if (MATHEX_BITS && token == TOKEN_BIT_XOR)
        mx_check_xor(e, pc);
    if (token == TOKEN_POWER)
        e->accumulator = e->mathex->config.power(e->accumulator, e->operand);
    else
        mx_apply_infix(token, &e->accumulator, &e->accumulator, &e->operand);
}

bool mx_operate(struct mathex_evaluation *e, address pc, enum token token)
{
    if (!mx_resolve(e, pc, &e->operand))
        return false;
    mx_apply_operator(e, pc, token);
    return mx_take_fault(e, pc, &e->accumulator);
}

address mx_test_slowly(struct mathex_evaluation *e, address otherwise, int mask)
{
    bool holds = mx_resolve(e, otherwise - 1, &e->operand) &&
                 (mask & outcome_of(fxp_compare(e->accumulator, e->operand)));
    return holds ? otherwise + SIZE_ELSE : target_of(otherwise);
}

// a/b*c, where c is in the accumulator. If b is 0, there is a warning and a quotient to go on with.
static address scale(struct mathex_evaluation *e, address pc)
{
    const fxp *ratio = value_at(e->registers, mx_field_a(pc));
    if (ratio[1].coefficient != 0 && !fxp_is_special(ratio[0])) {
        fxp_scale(&e->accumulator, &ratio[0], &ratio[1]);
        return check_result(e, pc);
    }
    e->operand = fxp_div(ratio[0], ratio[1]);
    mx_take_fault(e, pc, &e->operand);
    mx_operate(e, pc, TOKEN_TIMES);
    return mx_next(pc);
}

// In a pool, a macro has an UPDATE for any variable. For the line at the prompt a global must
// behave alike whether or not a job shares it, so its name is asked if its slot is no link.
static bool is_global(const struct mathex_evaluation *e, unsigned offset)
{
    if (!is_pool(e->mathex) || linked_offset(value_at(e->variables, offset)))
        return true;
    if (e->mode == MATHEX_PRIVATE)
        return false;
    mx_lock(e->mathex);
    const struct borrowed *entry = follow(e->mathex, list_or_name_at(e->mathex, offset));
    const struct symbol *name = entry->kind == BLOCK_LIST ? entry->name : (const void *)entry;
    bool is_declared = name->is_global;
    mx_unlock(e->mathex);
    return is_declared;
}

// A STORE, or an UPDATE. `n += x` on a global must lose no other task's count, but no lock can be
// held while x is worked out. So it is compiled as a compare-and-swap:
//
//            load n; save #0; (x); save #1
//     again: load #0; add #1
//            update n #0     stores and skips the loop if n is still #0, and else puts n in #0
//            loop again
static NOT_INLINE address assign(struct mathex_evaluation *e, address pc)
{
    unsigned offset = mx_field_a(pc);
    bool is_update = MATHEX_STATEMENTS && opcode_of(pc) == OP_UPDATE;
    fxp *value = &e->operand, *slot = value_at(e->variables, offset);
    fxp *expected =
        is_update && is_global(e, offset) ? value_at(e->registers, mx_field_b(pc)) : NULL;
    mx_copy(value, &e->accumulator);
    mx_keep(e, pc, offset, value);
    if (has_failed(e))
        return pc;
    if (has_own_copy(e, offset) || !(expected || is_stand_in(slot))) {
        mx_copy(slot, value);
        if (MATHEX_POOL && e->assigned)
            e->assigned[offset / VALUE_SIZE] = true;
    } else if (!mx_write_variable(e->mathex, offset, value, expected) && expected) {
        if (is_stand_in(expected)) // it has been cleared, and must not come back unasked
            mx_raise(e, pc, PROBLEM_CLEARED);
        return mx_next(pc);
    }
    return mx_next(pc) + (is_update ? SIZE_LOOP : 0);
}

// Without the lock, an evaluation on a copy has no safe way to the real variables.
static address use_global(struct mathex_evaluation *e, address pc)
{
    if (e->mode == MATHEX_PRIVATE && !is_pool(e->mathex))
        return fail(e, pc, PROBLEM_NO_GLOBALS);
    if (e->mode == MATHEX_PRIVATE)
        *value_at(e->variables, mx_field_a(pc)) = link_to(mx_field_a(pc));
    return mx_next(pc);
}

address mx_end_turn(struct mathex_evaluation *e, address pc, bool goes_on)
{
    bool is_start = opcode_of(pc) == OP_SUM || opcode_of(pc) == OP_SOLVE;
    if (goes_on)
        return is_start ? pc + SIZE_SUM : jump_back(e, pc);
    if (is_start)
        pc = past_page(target_of(pc));
    mx_copy(&e->accumulator, &loop_state(e, pc)[LOOP_RESULT]);
    if (opcode_of(pc) == OP_SOLVE_NEXT && fxp_fault_of(e->accumulator) == FXP_DOMAIN)
        mx_raise(e, pc, loop_state(e, pc)[STEP].tag & IS_FLAT ? PROBLEM_FLAT : PROBLEM_NO_ROOT);
    return check_result(e, pc);
}

// Assembly's subroutines have frames, but no registers of their own.
static address step_subroutine(struct mathex_evaluation *e, address pc)
{
    address call = e->frame[-1].call;
    if (opcode_of(pc) == OP_GOSUB) {
        if (!mx_make_room(e, pc, 1, 0, 0))
            return pc;
        push_frame(e, code_in(e->frame - 1), pc);
        return jump_back(e, pc);
    }
    if (opcode_of(call) != OP_GOSUB)
        return opcode_of(pc) == OP_HALT ? mx_next(pc) : fail(e, pc, PROBLEM_STRAY_RETURN);
    pop_frame(e);
    return opcode_of(pc) == OP_HALT ? pc : mx_next(call);
}

struct definition {
    struct mathex *mathex;
    struct code *code;
    enum problem problem;
};

static void define_as_owner(void *context)
{
    struct definition *definition = context;
    unsigned function = definition->code->function;
    const struct code *old = mx_definition_of(definition->mathex, function);
    if (old && old->kind == CODE_NATIVE) {
        definition->problem = PROBLEM_BUILT_IN;
        return;
    }
    mx_function_define(definition->mathex, function, definition->code);
    const struct code *newest = LOAD_RELAXED(function_at(definition->mathex, function)->versions);
    definition->problem = is_of_patch(newest) ? PROBLEM_PATCHED : PROBLEM_NONE;
}

static address define(struct mathex_evaluation *e, address pc)
{
    struct definition definition = {e->mathex, code_defined_by(e->mathex, pc),
                                    PROBLEM_CANNOT_DEFINE};
    if (e->mode == MATHEX_DEFINING)
        mx_ask_owner(e, define_as_owner, &definition);
    if (definition.problem != PROBLEM_NONE)
        mx_raise(e, pc, definition.problem);
    e->accumulator = fxp_whole(0);
    return mx_next(pc);
}

// The instructions that only definitions and assembly have.
static address step_in_definition(struct mathex_evaluation *e, address pc)
{
    switch (opcode_of(pc)) {
    case OP_UNSET:
        for (unsigned offset = mx_field_a(pc); offset <= mx_field_b(pc); offset += VALUE_SIZE)
            *value_at(e->registers, offset) = EMPTY;
        return mx_next(pc);
    case OP_CHECK:
        return fail(e, pc, PROBLEM_UNASSIGNED);
    case OP_APPLY:
        e->accumulator =
            cell_of(pc)->extra->apply(e->accumulator, *value_at(e->registers, mx_field_b(pc)));
        return check_result(e, pc);
    case OP_DEFINE:
        return define(e, pc);
    default:
        return step_subroutine(e, pc);
    }
}

static NOT_INLINE address step(struct mathex_evaluation *e, address pc)
{
    enum opcode opcode = opcode_of(pc);
    if (opcode == OP_SCALE)
        return scale(e, pc);
    if (opcode >= OP_NEGATE && opcode <= OP_COMPLEMENT) {
        mx_apply_prefix(opcode, &e->accumulator);
        return check_result(e, pc);
    }
    if (opcode == OP_JUMP_IF || opcode == OP_JUMP_UNLESS)
        return mx_is_true(&e->accumulator) == (opcode == OP_JUMP_IF) ? target_of(pc) : mx_next(pc);
    if (MATHEX_STATEMENTS && opcode == OP_GLOBAL)
        return use_global(e, pc);
    if (MATHEX_TRY && opcode >= OP_TRY && opcode <= OP_RETHROW)
        return mx_step_try(e, pc);
    if (MATHEX_LOOPS && opcode >= OP_SUM && opcode <= OP_SOLVE_NEXT)
        return mx_end_turn(e, pc, mx_take_turn(e, opcode, loop_state(e, pc), &e->accumulator));
    if (MATHEX_DEFINITIONS && opcode != OP_ENTER)
        return step_in_definition(e, pc);
    MX_CHECK(opcode == OP_ENTER); // whose frame did not fit
    mx_make_room(e, pc, 0, e->formula->frame_size, 0);
    return pc;
}

#if MATHEX_MACHINE_CODE
address mx_look_up(struct mathex_evaluation *e, address pc, bool is_turn)
{
    if (e->mathex->machine.host)
        return e->mathex->features.machine->look_up(e, pc, is_turn);
    release_steps(e, UINT32_MAX);
    return pc;
}
#endif

// Lists need much stack, so they are reached without the frame of step().
address mx_step_slowly(struct mathex_evaluation *e, address pc)
{
    if (MATHEX_FEATURES && opcode_of(pc) >= OP_ELEMENT && opcode_of(pc) <= OP_LIST_CALL)
        return e->mathex->features.lists->step(e, pc);
    return is_store(pc) ? assign(e, pc) : step(e, pc);
}
