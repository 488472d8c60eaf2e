// Carries out the instructions that are rare, and the rare cases of the others.
#include "internal/evaluation.h"
#include "internal/list_hooks.h"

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
    return next_of(pc);
}

static address jump_back(struct mathex_evaluation *e, address pc)
{
    if (!take_step(e))
        mx_raise_stop(e, pc);
    return target_of(pc);
}

address mx_test_slowly(struct mathex_evaluation *e, address otherwise, int mask)
{
    bool holds = mask & outcome_of(fxp_compare(e->accumulator, e->operand));
    return holds ? otherwise + SIZE_ELSE : target_of(otherwise);
}

void mx_check_xor(struct mathex_evaluation *e, address pc)
{
    if (mx_has_fraction(&e->accumulator) || mx_has_fraction(&e->operand))
        mx_raise(e, pc, PROBLEM_FRACTION);
}

// Without a host's lock, an evaluation on a copy has no safe way to the real variables.
static NOT_INLINE address use_global(struct mathex_evaluation *e, address pc)
{
    if (e->mode == MATHEX_PRIVATE && !e->mathex->host)
        return fail(e, pc, PROBLEM_NO_GLOBALS);
    uint16_t offset = mx_field_a(pc);
    if (opcode_of(pc) == OP_LOAD_GLOBAL) {
        if (!mx_read_variable(e->mathex, offset, &e->accumulator))
            mx_raise(e, pc, PROBLEM_UNKNOWN_VARIABLE);
        return next_of(pc);
    }
    mx_copy(&e->operand, &e->accumulator);
    mx_keep(e, pc, offset, &e->operand);
    if (!has_failed(e))
        mx_write_variable(e->mathex, offset, &e->operand);
    return next_of(pc);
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
        mx_raise(e, pc, PROBLEM_NO_ROOT);
    return check_result(e, pc);
}

// Assembly's subroutines have frames, but no registers of their own.
static address step_subroutine(struct mathex_evaluation *e, address pc)
{
    address call = e->frame[-1].call;
    if (opcode_of(pc) == OP_GOSUB) {
        if (!mx_make_room(e, pc, 1, 0, 0))
            return pc;
        push_frame(e, LOAD_RELAXED(e->frame[-1].code), pc);
        return jump_back(e, pc);
    }
    if (opcode_of(call) != OP_GOSUB)
        return opcode_of(pc) == OP_HALT ? next_of(pc) : fail(e, pc, PROBLEM_STRAY_RETURN);
    pop_frame(e);
    return opcode_of(pc) == OP_HALT ? pc : next_of(call);
}

struct definition {
    struct mathex *mathex;
    struct code *code;
    enum problem problem;
};

static void define_as_owner(void *context)
{
    struct definition *definition = context;
    struct function *function = definition->code->function;
    const struct code *old = mx_definition_of(function);
    if (old && old->kind == CODE_NATIVE) {
        definition->problem = PROBLEM_BUILT_IN;
        return;
    }
    mx_function_define(definition->mathex, function, definition->code);
    definition->problem =
        is_of_patch(LOAD_RELAXED(function->versions)) ? PROBLEM_PATCHED : PROBLEM_NONE;
}

static address define(struct mathex_evaluation *e, address pc)
{
    struct definition definition = {e->mathex, block_at(e->mathex, pc + 1), PROBLEM_CANNOT_DEFINE};
    if (e->mode == MATHEX_DEFINING)
        mx_ask_owner(e, define_as_owner, &definition);
    if (definition.problem != PROBLEM_NONE)
        mx_raise(e, pc, definition.problem);
    e->accumulator = fxp_whole(0);
    return next_of(pc);
}

static NOT_INLINE address step(struct mathex_evaluation *e, address pc)
{
    enum opcode opcode = opcode_of(pc);
    switch (opcode) {
    case OP_UNSET:
        for (int offset = mx_field_a(pc); offset <= mx_field_b(pc); offset += VALUE_SIZE)
            *value_at(e->registers, offset) = stand_in_for(NULL);
        return next_of(pc);
    case OP_LOAD_GLOBAL:
    case OP_STORE_GLOBAL:
        return use_global(e, pc);
    case OP_CHECK:
        return fail(e, pc, PROBLEM_UNASSIGNED);
    case OP_NEGATE:
    case OP_NOT:
    case OP_COMPLEMENT:
        mx_apply_prefix(opcode, &e->accumulator);
        return check_result(e, pc);
    case OP_APPLY:
        e->accumulator =
            cell_of(pc)->extra->apply(e->accumulator, *value_at(e->registers, mx_field_b(pc)));
        return check_result(e, pc);
    case OP_JUMP_IF:
    case OP_JUMP_UNLESS:
        return fxp_is_true(e->accumulator) == (opcode == OP_JUMP_IF) ? target_of(pc) : next_of(pc);
    case OP_SUM:
        return mx_end_turn(e, pc, mx_sum_begin(loop_state(e, pc), &e->accumulator));
    case OP_SUM_NEXT:
        return mx_end_turn(e, pc, mx_sum_next(loop_state(e, pc), &e->accumulator));
    case OP_SOLVE:
        return mx_end_turn(e, pc, mx_solve_begin(e, loop_state(e, pc), &e->accumulator));
    case OP_SOLVE_NEXT:
        return mx_end_turn(e, pc, mx_solve_next(e, loop_state(e, pc), &e->accumulator));
    case OP_GOSUB:
    case OP_RESUME:
    case OP_HALT:
        return step_subroutine(e, pc);
    case OP_DEFINE:
        return define(e, pc);
    default: // ENTER, whose frame did not fit
        MX_CHECK(opcode == OP_ENTER);
        mx_make_room(e, pc, 0, e->formula->frame_size, 0);
        return pc;
    }
}

// Lists need much stack, so they are reached without the frame of step().
address mx_step_slowly(struct mathex_evaluation *e, address pc)
{
    if (opcode_of(pc) >= OP_ELEMENT && opcode_of(pc) <= OP_LIST_CALL)
        return e->mathex->list_hooks->step(e, pc);
    return step(e, pc);
}
