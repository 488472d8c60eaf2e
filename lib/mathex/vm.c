// Runs bytecode.
//
// The handlers are written once, and reached by computed goto or, with MATHEX_SWITCH or a compiler
// that lacks it, by a switch. They inline the exact cases of arithmetic, which cannot fault. Any
// other result goes through `check`, where one untaken branch covers every fault.
#include "evaluation.h"
#include "lexer.h"

#if defined(__GNUC__) && !defined(MATHEX_SWITCH)
#define OPERAND_LABELS(name, ...) \
    &&op_##name, &&op_##name##_VARIABLE, &&op_##name##_CONSTANT, &&op_##name##_IMMEDIATE,
#define PLAIN_LABEL(name, ...) &&op_##name,
#define HANDLERS                                                            \
    static const void *const handlers[] = {OPERAND_OPCODES(OPERAND_LABELS)  \
                                               PLAIN_OPCODES(PLAIN_LABEL)}; \
    DISPATCH();
#define OP(name) op_##name:
#define DISPATCH() goto **(const void *const *)((const char *)handlers + pc->handler)
#else
#define HANDLERS \
    dispatch:    \
    switch (pc->handler / sizeof(void *))
#define OP(name) case OP_##name:
#define DISPATCH() goto dispatch
#endif

// clang-format off
#define GO_TO(instruction) do { pc = (instruction); DISPATCH(); } while (0)
#define NEXT() GO_TO(pc + 1)
#define FAIL(what) do { problem = PROBLEM_##what; goto raise; } while (0)

// Four handlers that fetch the operand, and share the code that follows.
#define OP_WITH_OPERAND(name)                                                         \
    OP(name##_IMMEDIATE) operand = fxp_whole(pc->a);               goto do_##name;    \
    OP(name##_CONSTANT)  operand = cell_of(pc)->number;            goto do_##name;    \
    OP(name)             operand = *value_at(registers, pc->a);    goto do_##name;    \
    OP(name##_VARIABLE)  operand = *value_at(e->variables, pc->a);                    \
    do_##name:

// PUSH and LOAD, in one mode.
#define OP_PUSH_AND_LOAD(mode, value)                                                 \
    OP(PUSH##mode) *value_at(registers, pc->b) = accumulator;      goto load##mode;   \
    OP(LOAD##mode) load##mode: accumulator = (value);
// clang-format on

// Enters a function with no patch, if nothing is amiss. See reclaim.c for the fence.
static inline bool try_enter(struct mathex_evaluation *e, const struct instruction *pc,
                             const struct code *code, const fxp *registers)
{
    const struct call_site *site = &cell_of(pc)->call;
    struct frame *frame = e->frame;
    if (UNLIKELY(frame == e->frames_end))
        return false;
    STORE_RELAXED(frame->code, code);
    FULL_FENCE();
    if (UNLIKELY(LOAD_ACQUIRE(site->function->direct) != code || code->parameters != site->count ||
                 !has_room(e, registers, code->frame_size))) {
        STORE_RELEASE(frame->code, NULL);
        return false;
    }
    frame->call = pc;
    e->frame = frame + 1;
    return true;
}

// The C function to call, if the site's is a built-in of one number that has no patch.
static inline const struct mathex_function *plain_unary(const struct call_site *site)
{
    const struct mathex_function *built_in = site->function->built_in;
    bool plain = built_in && !built_in->call && site->count == 1;
    return plain && !LOAD_RELAXED(site->function->patches) ? built_in : NULL;
}

static bool in_subroutine(const struct mathex_evaluation *e)
{
    return opcode_of(e->frame[-1].call) == OP_GOSUB;
}

static enum problem define(struct mathex_evaluation *e, struct code *code)
{
    const struct code *old = LOAD_RELAXED(code->function->definition);
    if (e->mode != MATHEX_DEFINING)
        return PROBLEM_CANNOT_DEFINE;
    if (old && old->kind == CODE_NATIVE)
        return PROBLEM_BUILT_IN;
    mx_function_define(e->mathex, code->function, code);
    return LOAD_RELAXED(code->function->patches) ? PROBLEM_PATCHED : PROBLEM_NONE;
}

// clang-format off
bool mx_vm_run(struct mathex_evaluation *e, const struct instruction *pc, fxp *registers,
               fxp *result, fxp accumulator)
{
    fxp operand, *place;
    const struct call_site *site;
    const struct mathex_function *built_in;
    const struct code *code;
    enum problem problem;
    int64_t left, right;

    HANDLERS {

    // ---- Moving values ----

    OP_PUSH_AND_LOAD(, *value_at(registers, pc->a))
        NEXT();
    OP_PUSH_AND_LOAD(_CONSTANT, cell_of(pc)->number)
        NEXT();
    OP_PUSH_AND_LOAD(_IMMEDIATE, fxp_whole(pc->a))
        NEXT();
    OP_PUSH_AND_LOAD(_VARIABLE, *value_at(e->variables, pc->a))
        if (UNLIKELY(is_stand_in(accumulator))) {
            if (!bound_number(accumulator))
                FAIL(UNKNOWN_VARIABLE);
            accumulator = *bound_number(accumulator);
        }
        NEXT();
    OP(SAVE)
        *value_at(registers, pc->a) = accumulator;
        NEXT();
    OP(STORE)
        place = value_at(e->variables, pc->a);
        if (UNLIKELY(is_stand_in(*place)) && bound_number(*place))
            place = bound_number(*place);
        *place = accumulator;
        NEXT();
    OP(UNSET)
        for (int offset = pc->a; offset <= pc->b; offset += VALUE_SIZE)
            *value_at(registers, offset) = stand_in_for(NULL);
        NEXT();
    OP(CHECK)
        if (UNLIKELY(is_stand_in(*value_at(registers, pc->a))))
            FAIL(UNASSIGNED);
        NEXT();

    // ---- Arithmetic ----

    OP_WITH_OPERAND(ADD)
        if (UNLIKELY(!fxp_try_add(accumulator, operand, &accumulator)))
            goto do_BINARY;
        NEXT();
    OP_WITH_OPERAND(SUB)
        if (UNLIKELY(!fxp_try_sub(accumulator, operand, &accumulator)))
            goto do_BINARY;
        NEXT();
    OP_WITH_OPERAND(SUB_FROM)
        if (UNLIKELY(!fxp_try_sub(operand, accumulator, &accumulator)))
            goto do_BINARY;
        NEXT();
    OP_WITH_OPERAND(MUL)
        if (UNLIKELY(!fxp_try_mul(accumulator, operand, &accumulator)))
            goto do_BINARY;
        NEXT();
    OP_WITH_OPERAND(BINARY)
        if (UNLIKELY(is_stand_in(operand))) {
            if (!bound_number(operand))
                FAIL(UNKNOWN_VARIABLE);
            operand = *bound_number(operand);
        }
        if (pc->b & REVERSED)
            accumulator = mx_operators[pc->b - REVERSED](operand, accumulator);
        else
            accumulator = mx_operators[pc->b](accumulator, operand);
    check:
        if (UNLIKELY(fxp_is_special(accumulator))) {
            accumulator = mx_raise_fault_of(e, pc, accumulator);
            if (has_failed(e))
                goto fail;
        }
        NEXT();
    OP(APPLY)
        accumulator = cell_of(pc)->extra->apply(accumulator, *value_at(registers, pc->b));
        goto check;
    OP(NEGATE)
        accumulator = fxp_neg(accumulator);
        NEXT();
    OP(NOT)
        accumulator = fxp_whole(!fxp_is_true(accumulator));
        NEXT();
    OP(COMPLEMENT)
        accumulator = fxp_not(accumulator);
        goto check;

    // ---- Jumps and loops ----

    OP_WITH_OPERAND(TEST)
        if (UNLIKELY(!fxp_try_compare(accumulator, operand, &left, &right))) {
            if (is_stand_in(operand)) {
                if (!bound_number(operand))
                    FAIL(UNKNOWN_VARIABLE);
                operand = *bound_number(operand);
            }
            if (pc->b & outcome_of(fxp_compare(accumulator, operand)))
                GO_TO(pc + 2);
        } else if (pc->b & (left < right ? IF_LESS : left > right ? IF_GREATER : IF_EQUAL)) {
            GO_TO(pc + 2);
        }
        GO_TO(target_of(pc + 1));
    OP(ELSE)
    OP(JUMP)
        GO_TO(target_of(pc));
    OP(JUMP_IF)
        GO_TO(fxp_is_true(accumulator) ? target_of(pc) : pc + 1);
    OP(JUMP_UNLESS)
        GO_TO(fxp_is_true(accumulator) ? pc + 1 : target_of(pc));
    OP(LOOP)
    loop:
        if (UNLIKELY(!take_step(e)))
            goto stop;
        GO_TO(target_of(pc));
    OP(SUM)
        if (mx_sum_begin(value_at(registers, pc->a), accumulator))
            NEXT();
        pc = target_of(pc);
        goto end_loop;
    OP(SOLVE)
        if (mx_solve_begin(value_at(registers, pc->a), accumulator))
            NEXT();
        pc = target_of(pc);
        goto end_loop;
    OP(SUM_NEXT)
        if (mx_sum_next(value_at(registers, pc->a), accumulator))
            goto loop;
        goto end_loop;
    OP(SOLVE_NEXT)
        if (mx_solve_next(value_at(registers, pc->a), accumulator))
            goto loop;
    end_loop:
        accumulator = value_at(registers, pc->a)[LOOP_RESULT];
        goto check;

    // ---- Calls ----

    OP(CALL)
        site = &cell_of(pc)->call;
        code = LOAD_RELAXED(site->function->direct);
        if (UNLIKELY(!take_step(e)))
            goto stop;
        if (!code)
            goto call_built_in;
        *value_at(registers, site->last) = accumulator;
        place = value_at(registers, pc->b);
        if (UNLIKELY(!try_enter(e, pc, code, place)))
            goto call_anything;
        registers = place;
        GO_TO(instructions_of(code));
    OP(TAIL_CALL)
        site = &cell_of(pc)->call;
        code = LOAD_RELAXED(e->frame[-1].code);
        if (UNLIKELY(!take_step(e)))
            goto stop;
        if (LOAD_RELAXED(site->function->direct) != code || code->parameters != site->count)
            goto call_built_in;
        // It calls itself, so it has its pin and its room already.
        *value_at(registers, site->last) = accumulator;
        place = value_at(registers, pc->b);
        for (unsigned i = 0; i < site->count; i++)
            registers[i] = place[i];
        GO_TO(instructions_of(code));
    OP(CALL_ORIGINAL)
        site = &cell_of(pc)->call;
        if (UNLIKELY(!take_step(e)))
            goto stop;
    call_built_in:
        built_in = plain_unary(site);
        if (built_in) {
            accumulator = built_in->unary(accumulator);
            goto check;
        }
        *value_at(registers, site->last) = accumulator;
    call_anything:
        // A tail call lets go of the code that `pc` is in.
        place = opcode_of(pc) == OP_TAIL_CALL ? registers : value_at(registers, pc->b);
        code = mx_call(e, pc, registers);
        if (code) {
            registers = place;
            accumulator = last_argument(code, registers);
            GO_TO(instructions_of(code));
        }
        if (has_failed(e))
            goto fail;
        accumulator = *value_at(registers, pc->b);
        goto check;
    OP(HALT)
        while (in_subroutine(e))
            pop_frame(e);
        goto leave;
    OP(RETURN)
    leave:
        pc = e->frame[-1].call;
        pop_frame(e);
        registers = value_at(registers, -pc->b);
        NEXT();
    OP(GOSUB)
        if (e->frame == e->frames_end)
            FAIL(CALL_DEPTH);
        push_frame(e, LOAD_RELAXED(e->frame[-1].code), pc);
        goto loop;
    OP(RESUME)
        if (!in_subroutine(e))
            FAIL(STRAY_RETURN);
        pc = e->frame[-1].call;
        pop_frame(e);
        NEXT();

    // ---- Formulas ----

    OP(DEFINE)
        problem = define(e, cell_of(pc)->definition);
        if (problem != PROBLEM_NONE)
            mx_raise(e, pc, problem);
        if (has_failed(e))
            goto fail;
        accumulator = fxp_whole(0);
        NEXT();
    OP(ENTER)
        if (!has_room(e, registers, e->formula->frame_size))
            FAIL(STACK_FULL);
        for (unsigned i = 0; i < e->formula->parameters; i++)
            registers[i] = e->arguments[i];
        NEXT();
    OP(FINISH)
        *result = accumulator;
        return true;
    }

stop:
    problem = mathex_interrupted(e) ? PROBLEM_INTERRUPTED : PROBLEM_STEPS;
raise:
    mx_raise(e, pc, problem);
fail:
    // Under a C function, the frames that pin it must stay until it has returned.
    if (e->nested_originals == 0)
        unwind(e, e->frames);
    return false;
}
// clang-format on
