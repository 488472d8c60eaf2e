// Carries out the instructions that are rare, and the rare cases of the others.
#include "evaluation.h"
#include "lexer.h"

// Each function returns the next instruction, which does not matter once the evaluation has failed.
typedef const struct instruction *address;

static address fail(struct mathex_evaluation *e, address pc, enum problem problem)
{
    mx_raise(e, pc, problem);
    return pc;
}

static address check_result(struct mathex_evaluation *e, address pc)
{
    mx_take_fault(e, pc, &e->accumulator);
    return pc + 1;
}

static address jump_back(struct mathex_evaluation *e, address pc)
{
    if (!take_step(e))
        mx_raise_stop(e, pc);
    return target_of(pc);
}

// A bound or unknown variable, a power, or a comparison of unlike numbers.
static address use_operand(struct mathex_evaluation *e, address pc)
{
    const fxp *operand = number_in(&e->operand);
    if (opcode_of(pc) < OP_ADD || !operand)
        return fail(e, pc, PROBLEM_UNKNOWN_VARIABLE);
    if (opcode_of(pc) >= OP_TEST)
        return pc->b & outcome_of(fxp_compare(e->accumulator, *operand)) ? pc + 2 : pc + 1;
    fxp (*operate)(fxp, fxp) = pc->b == TOKEN_POWER ? e->mathex->config.power : mx_operators[pc->b];
    e->accumulator = operate(e->accumulator, *operand);
    return check_result(e, pc);
}

static address step_loop(struct mathex_evaluation *e, address pc, fxp *state)
{
    static bool (*const steps[])(fxp *state, const fxp *value) = {mx_sum_begin, mx_sum_next,
                                                                  mx_solve_begin, mx_solve_next};
    enum opcode opcode = opcode_of(pc);
    bool is_start = opcode == OP_SUM || opcode == OP_SOLVE;
    if (steps[opcode - OP_SUM](state, &e->accumulator))
        return is_start ? pc + 1 : jump_back(e, pc);
    e->accumulator = state[LOOP_RESULT];
    return check_result(e, is_start ? target_of(pc) : pc);
}

// Assembly's subroutines have frames, but no registers of their own.
static address step_subroutine(struct mathex_evaluation *e, address pc)
{
    address call = e->frame[-1].call;
    if (opcode_of(pc) == OP_GOSUB) {
        if (e->frame == e->frames_end)
            return fail(e, pc, PROBLEM_CALL_DEPTH);
        push_frame(e, LOAD_RELAXED(e->frame[-1].code), pc);
        return jump_back(e, pc);
    }
    if (opcode_of(call) != OP_GOSUB)
        return opcode_of(pc) == OP_HALT ? pc + 1 : fail(e, pc, PROBLEM_STRAY_RETURN);
    pop_frame(e);
    return opcode_of(pc) == OP_HALT ? pc : call + 1;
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
    const struct code *old = LOAD_RELAXED(function->definition);
    if (old && old->kind == CODE_NATIVE) {
        definition->problem = PROBLEM_BUILT_IN;
        return;
    }
    mx_function_define(definition->mathex, function, definition->code);
    definition->problem = LOAD_RELAXED(function->patches) ? PROBLEM_PATCHED : PROBLEM_NONE;
}

static address define(struct mathex_evaluation *e, address pc)
{
    struct definition definition = {e->mathex, cell_of(pc)->definition, PROBLEM_CANNOT_DEFINE};
    if (e->mode == MATHEX_DEFINING)
        mx_ask_owner(e, define_as_owner, &definition);
    if (definition.problem != PROBLEM_NONE)
        mx_raise(e, pc, definition.problem);
    e->accumulator = fxp_whole(0);
    return pc + 1;
}

address mx_step_slowly(struct mathex_evaluation *e, address pc, fxp *registers)
{
    enum opcode opcode = opcode_of(pc);
    switch (opcode) {
    case OP_UNSET:
        for (int offset = pc->a; offset <= pc->b; offset += VALUE_SIZE)
            *value_at(registers, offset) = stand_in_for(NULL);
        return pc + 1;
    case OP_CHECK:
        return fail(e, pc, PROBLEM_UNASSIGNED);
    case OP_NEGATE:
    case OP_NOT:
    case OP_COMPLEMENT:
        mx_apply_prefix(opcode, &e->accumulator);
        return check_result(e, pc);
    case OP_APPLY:
        e->accumulator = cell_of(pc)->extra->apply(e->accumulator, *value_at(registers, pc->b));
        return check_result(e, pc);
    case OP_JUMP_IF:
    case OP_JUMP_UNLESS:
        return fxp_is_true(e->accumulator) == (opcode == OP_JUMP_IF) ? target_of(pc) : pc + 1;
    case OP_SUM:
    case OP_SUM_NEXT:
    case OP_SOLVE:
    case OP_SOLVE_NEXT:
        return step_loop(e, pc, value_at(registers, pc->a));
    case OP_GOSUB:
    case OP_RESUME:
    case OP_HALT:
        return step_subroutine(e, pc);
    case OP_DEFINE:
        return define(e, pc);
    case OP_ENTER: // comes here only if the frame does not fit
        return fail(e, pc, PROBLEM_STACK_FULL);
    default:
        return use_operand(e, pc);
    }
}
