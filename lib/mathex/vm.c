// Runs bytecode.
//
// The handlers are written once, and reached by computed goto or, with MATHEX_SWITCH or a compiler
// that lacks it, by a switch. They inline the exact cases of arithmetic, which cannot fault. Any
// other result goes through `check`, where one untaken branch covers every fault. What is rare
// is left to slow.c, which keeps this function small and its variables in registers.
//
// A variable that is bound to the caller's number, or has no value, holds a stand-in (store.h).
// It looks like a nan, so the exact cases decline it, and only the other paths need ask.

// Every constant that GCC hoists out of the handlers costs a saved register on each evaluation.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC optimize("no-move-loop-invariants")
#endif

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

// Ends a TEST, by passing over the ELSE behind it or taking its jump.
#define BRANCH(left, right)                                                           \
    do {                                                                              \
        if (pc->b & ((left) > (right) ? IF_GREATER : (left) < (right) ? IF_LESS : IF_EQUAL)) \
            GO_TO(pc + 2);                                                            \
        GO_TO(target_of(pc + 1));                                                     \
    } while (0)

// Handlers that fetch the operand, and share the code that follows. One for an immediate comes
// before them, where small whole numbers may take a short cut.
#define OP_WITH_OPERAND(name)                                                         \
                        operand = fxp_whole(pc->a);                  goto do_##name;  \
    OP(name##_CONSTANT) operand = load(&cell_of(pc)->number);        goto do_##name;  \
    OP(name)            operand = load(value_at(registers, pc->a));  goto do_##name;  \
    OP(name##_VARIABLE) operand = load(value_at(e->variables, pc->a));                \
    do_##name:

// PUSH and LOAD, in one mode.
#define OP_PUSH_AND_LOAD(mode, value)                                                 \
    OP(PUSH##mode) store(value_at(registers, pc->b), accumulator); goto load##mode;   \
    OP(LOAD##mode) load##mode: accumulator = (value);

// Ends an operation with one of fxp's calls on fields, which keep both numbers in registers.
#define CALCULATE(function)                                                           \
    do {                                                                              \
        if (UNLIKELY(is_stand_in(operand)))                                           \
            goto slowly_with_operand;                                                 \
        accumulator.coefficient = function(accumulator.coefficient, accumulator.tag,  \
                                           operand.coefficient, operand.tag,          \
                                           &e->accumulator.tag);                      \
        accumulator.tag = e->accumulator.tag;                                         \
        goto check;                                                                   \
    } while (0)
// clang-format on

// Numbers move field by field. GCC keeps one in memory once it is passed or assigned whole, and
// when it builds for size it moves it with memcpy.
FXP_INLINE fxp load(const fxp *place)
{
    return (fxp){place->coefficient, place->tag};
}

FXP_INLINE void store(fxp *place, fxp x)
{
    place->coefficient = x.coefficient;
    place->tag = x.tag;
}

FXP_INLINE void swap(fxp *a, fxp *b)
{
    fxp first = load(a);
    store(a, load(b));
    store(b, first);
}

// Enters a function with no patch, if nothing is amiss. The frame claims the code first, and only
// then checks that it is still current, so the owner cannot free it unseen. See reclaim.c.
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

// clang-format off
bool mx_vm_run(struct mathex_evaluation *e, const struct instruction *pc, fxp *registers)
{
    fxp accumulator = fxp_whole(0), operand, left, result, *place;
    const struct call_site *site;
    const struct code *code;

    HANDLERS {

    // ---- Moving values ----

    OP_PUSH_AND_LOAD(, load(value_at(registers, pc->a)))
        NEXT();
    OP_PUSH_AND_LOAD(_CONSTANT, load(&cell_of(pc)->number))
        NEXT();
    OP_PUSH_AND_LOAD(_IMMEDIATE, fxp_whole(pc->a))
        NEXT();
    OP_PUSH_AND_LOAD(_VARIABLE, load(value_at(e->variables, pc->a)))
        if (UNLIKELY(is_stand_in(accumulator))) {
            if (!bound_number(accumulator))
                goto slowly;
            accumulator = load(bound_number(accumulator));
        }
        NEXT();
    OP(SAVE)
        store(value_at(registers, pc->a), accumulator);
        NEXT();
    OP(STORE)
        place = value_at(e->variables, pc->a);
        if (UNLIKELY(is_stand_in(*place)) && bound_number(*place))
            place = bound_number(*place);
        store(place, accumulator);
        NEXT();
    OP(CHECK)
        if (UNLIKELY(is_stand_in(*value_at(registers, pc->a))))
            goto slowly;
        NEXT();

    // ---- Arithmetic ----

    OP(ADD_IMMEDIATE)
        if (accumulator.tag == 0 && fxp_is_short(accumulator.coefficient)) {
            accumulator.coefficient += pc->a;
            NEXT();
        }
    OP_WITH_OPERAND(ADD)
        if (UNLIKELY(!fxp_try_add(accumulator, operand, &accumulator)))
            CALCULATE(fxp_add_fields);
        NEXT();
    OP(SUB_IMMEDIATE)
        if (accumulator.tag == 0 && accumulator.coefficient >= pc->a) {
            accumulator.coefficient -= pc->a;
            NEXT();
        }
    OP_WITH_OPERAND(SUB)
        operand.tag ^= FXP_TAG_NEGATIVE; // a sum takes a 0 or a nan of either sign
        goto do_ADD;
    OP(SUB_FROM_IMMEDIATE)
    OP_WITH_OPERAND(SUB_FROM)
        swap(&accumulator, &operand);
        goto do_SUB;
    OP(MUL_IMMEDIATE)
    OP_WITH_OPERAND(MUL)
        if (UNLIKELY(!fxp_try_mul(accumulator, operand, &accumulator)))
            CALCULATE(fxp_mul_fields);
        NEXT();
    OP(BINARY_FROM_IMMEDIATE)
    OP_WITH_OPERAND(BINARY_FROM)
        swap(&accumulator, &operand);
        goto do_BINARY;
    OP(BINARY_IMMEDIATE)
    OP_WITH_OPERAND(BINARY)
        if (pc->b == TOKEN_DIVIDE)
            CALCULATE(fxp_div_fields);
        if (UNLIKELY(is_stand_in(operand) || pc->b == TOKEN_POWER))
            goto slowly_with_operand;
        result = mx_operators[pc->b](load(&accumulator), load(&operand));
        accumulator = load(&result);
    check:
        if (UNLIKELY(fxp_is_special(accumulator))) {
            store(&e->accumulator, accumulator);
            if (!mx_take_fault(e, pc, &e->accumulator))
                goto fail;
            accumulator = load(&e->accumulator);
        }
        NEXT();

    // ---- Jumps ----

    OP(TEST_IMMEDIATE)
        if (accumulator.tag == 0)
            BRANCH(accumulator.coefficient, pc->a);
    OP_WITH_OPERAND(TEST)
        if ((accumulator.tag | operand.tag) & (FXP_TAG_NEGATIVE | FXP_TAG_SPECIAL))
            goto slowly_with_operand;
        left = load(&accumulator); // a copy, since the accumulator may be used again
        if (left.tag != operand.tag && !fxp_try_align(&left, &operand))
            goto slowly_with_operand;
        BRANCH(left.coefficient, operand.coefficient);
    OP(ELSE)
    OP(JUMP)
        GO_TO(target_of(pc));
    OP(JUMP_IF)
        if (UNLIKELY(fxp_is_special(accumulator)))
            goto slowly;
        GO_TO(accumulator.coefficient != 0 ? target_of(pc) : pc + 1);
    OP(JUMP_UNLESS)
        if (UNLIKELY(fxp_is_special(accumulator)))
            goto slowly;
        GO_TO(accumulator.coefficient == 0 ? target_of(pc) : pc + 1);
    OP(LOOP)
        if (UNLIKELY(!take_step(e)))
            goto stop;
        GO_TO(target_of(pc));

    // ---- Calls ----

    OP(CALL)
        if (UNLIKELY(!take_step(e)))
            goto stop;
        site = &cell_of(pc)->call;
        code = LOAD_RELAXED(site->function->direct);
        if (!code)
            goto call_built_in;
        place = value_at(registers, pc->b);
        store(value_at(registers, site->last), accumulator);
        if (UNLIKELY(!try_enter(e, pc, code, place)))
            goto call_anything;
        registers = place;
        GO_TO(instructions_of(code));
    OP(CALL_ORIGINAL)
    OP(TAIL_CALL)
        if (UNLIKELY(!take_step(e)))
            goto stop;
        site = &cell_of(pc)->call;
        code = LOAD_RELAXED(e->frame[-1].code);
        if (LOAD_RELAXED(site->function->direct) == code && code->parameters == site->count) {
            // It calls itself, so its frame holds the code and has the room already.
            store(value_at(registers, site->last), accumulator);
            for (place = registers; place < registers + code->parameters; place++)
                store(place, load(value_at(place, pc->b)));
            GO_TO(instructions_of(code));
        }
    call_built_in:
        if (site->unary && !LOAD_RELAXED(site->function->patches)) {
            result = site->function->built_in->unary(load(&accumulator));
            accumulator = load(&result);
            goto check;
        }
        store(value_at(registers, site->last), accumulator);
    call_anything:
        place = mx_call(e, pc, registers);
        if (!place) {
            if (has_failed(e))
                goto fail;
            accumulator = load(value_at(registers, pc->b));
            goto check;
        }
        registers = place;
        goto begin;
    OP(BEGIN)
    begin:
        code = LOAD_RELAXED(e->frame[-1].code);
        accumulator = code->parameters > 0 ? load(&registers[code->parameters - 1]) : fxp_whole(0);
        GO_TO(instructions_of(code));
    OP(RETURN)
        pc = e->frame[-1].call;
        pop_frame(e);
        registers = value_at(registers, -pc->b);
        NEXT();
    OP(ENTER)
        code = e->formula;
        if (UNLIKELY(!has_room(e, registers, code->frame_size)))
            goto slowly;
        place = registers;
        for (const fxp *argument = e->arguments; place != registers + code->parameters;)
            store(place++, load(argument++));
        NEXT();
    OP(FINISH)
        store(e->result, accumulator);
        return true;

    // ---- All the rest ----

    slowly_with_operand:
        store(&e->operand, operand);
        goto slowly;
    OP(UNSET) OP(NEGATE) OP(NOT) OP(COMPLEMENT) OP(APPLY) OP(SUM) OP(SUM_NEXT) OP(SOLVE)
    OP(SOLVE_NEXT) OP(GOSUB) OP(RESUME) OP(HALT) OP(DEFINE)
    slowly:
        store(&e->accumulator, accumulator);
        pc = mx_step_slowly(e, pc, registers);
        if (has_failed(e))
            goto fail;
        accumulator = load(&e->accumulator);
        DISPATCH();
    }

stop:
    mx_raise_stop(e, pc);
fail:
    // Under a C function, the frames that pin it must stay until it has returned.
    if (e->nested_originals == 0)
        mx_unwind(e, e->frames);
    return false;
}
// clang-format on
