// Runs bytecode.
//
// The handlers are written once, and reached by computed goto or, with MATHEX_SWITCH or a compiler
// that lacks it, by a switch. They inline the exact cases of arithmetic, which cannot fault. Any
// other result goes through `check`, where one untaken branch covers every fault. What is rare
// is left to slow.c, which keeps this function small and its variables in registers.
//
// A variable that has no number of its own holds a stand-in (value.h). That looks like a nan, so
// the exact cases decline it, and only the other paths need ask.
//
// bounds/vm.c compiles this file again with BOUNDED set. That VM does exact work in the same way,
// and leaves whatever is marked to the slow paths of bounds/.

// Every constant that GCC hoists out of the handlers costs a saved register on each evaluation.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC optimize("no-move-loop-invariants")
#endif

#include "vm_macros.h"

// Of an instruction in MODE_CONSTANT or MODE_FAR.
FXP_INLINE const fxp *rare_operand(const struct mathex_evaluation *e, fxp *registers,
                                   const parcel *pc)
{
    if (NEAR_STEP == 1 || layout_of(pc)->a == FIELD_CELL) // where parcels are wide, all is near
        return &cell_of(pc)->number;
    unsigned offset = halfword_at(field_a(pc));
    return value_at(offset & FAR_VARIABLE ? e->variables : registers,
                    offset & ~(unsigned)FAR_VARIABLE);
}

// Whether bounds have nothing to add to a built-in's `unary`, which rounds correctly if at all.
FXP_INLINE bool needs_no_bound(const struct mathex_function *function, fxp x)
{
    enum rule rule = rule_of(function);
    return !(x.tag & FXP_TAG_MARKED) && rule != RULE_NONE &&
           (x.tag < FXP_TAG_UNIT || rule != RULE_LOW_BITS);
}

// Enters a plain definition, if nothing is amiss. Its frame is its pin.
FXP_INLINE bool try_enter(struct mathex_evaluation *e, const parcel *pc, const struct code *code,
                          const fxp *registers)
{
    struct frame *frame = e->frame;
    if (UNLIKELY(!MATHEX_DEFINITIONS || frame == e->frames_end))
        return false;
    if (UNLIKELY(!try_pin(e->mathex, e->generation, &frame->code, code) ||
                 code->kind != CODE_FUNCTION || code->parameters != pc[CALL_COUNT] ||
                 code->variables_end > e->variables_end ||
                 !has_room(e, registers, code->frame_size))) {
        STORE_RELAXED(frame->code, NULL);
        return false;
    }
    frame->call = pc;
    e->frame = frame + 1;
    return true;
}

// Whether a call has a list among its arguments. The last of those is in the accumulator.
FXP_INLINE bool passes_list(const parcel *call, fxp *registers, intptr_t tags)
{
    const fxp *argument = value_at(registers, halfword_at(call + CALL_FIRST));
    for (const fxp *last = argument + call[CALL_COUNT] - 1; argument != last; argument++)
        tags |= argument->tag;
    return tags & FXP_TAG_SIGN_CARRY;
}

// Whether both are whole numbers that fit 32 bits, and the first is not negative.
FXP_INLINE bool are_small(fxp a, fxp b)
{
    return (a.tag | (b.tag & ~FXP_TAG_NEGATIVE)) == 0 && (a.coefficient | b.coefficient) >> 32 == 0;
}

// The operators that a processor has for such numbers. Most work on bits needs no others.
FXP_INLINE bool try_on_words(int token, uint64_t *result, uint32_t a, uint32_t b, bool is_negative)
{
    if (MATHEX_BITS && token == TOKEN_BIT_AND)
        *result = a & (is_negative ? -b : b);
    else if (token == TOKEN_REMAINDER && b != 0)
        *result = a % b;
    else if (!MATHEX_BITS || is_negative)
        return false; // NOLINT(bugprone-branch-clone): it guards the cases below
    else if (token == TOKEN_BIT_XOR)
        *result = a ^ b;
    else if (token == TOKEN_BIT_OR)
        *result = a | b;
    else if (token == TOKEN_SHIFT_RIGHT && b < 32)
        *result = a >> b;
    else if (token == TOKEN_SHIFT_LEFT && b < 32)
        *result = (uint64_t)a * (UINT32_C(1) << b);
    else
        return false;
    return true;
}

// clang-format off
bool mx_vm_run(struct mathex_evaluation *e, const parcel *pc, fxp *registers)
{
    fxp accumulator = fxp_whole(0), operand, left, *place;
    uint32_t accumulator_rest = anything(), operand_rest;
    const fxp *source;
    intptr_t result_tag;
    unsigned family;
    const struct function *callee;
    const struct mathex_function *built_in;
    const struct code *code;
    int b;

    HANDLERS {

    // ---- Moving values ----

    OP_LOAD_AND_PUSH(, DISPATCH());
    OP_LOAD_AND_PUSH(_IMMEDIATE, DISPATCH());
    OP_LOAD_AND_PUSH(_SHORT, DISPATCH());
    OP_LOAD_AND_PUSH(_VARIABLE, if (UNLIKELY(accumulator.tag & UNUSUAL)) goto resolve; DISPATCH());
    resolve:
        if (tied_number(&accumulator))
            SET(accumulator, load(tied_number(&accumulator)));
        if (is_stand_in(&accumulator) || (BOUNDED && LOAD_RELAXED(e->mathex->has_lost_bounds))) {
            PUT(&e->accumulator, accumulator);
            if (!(BOUNDED ? mx_bounded_resolve : mx_resolve)(e, pc - 1, &e->accumulator))
                goto fail;
            GET(accumulator, &e->accumulator);
        }
        DISPATCH();
    OP(SAVE)
        PUT(value_at(registers, halfword_at(pc + 1)), accumulator);
        NEXT(SAVE);
    OP(STORE)
        if (UNLIKELY(accumulator.tag & MARKED))
            goto slowly;
        place = value_at(e->variables, halfword_at(pc + 1));
        if (UNLIKELY(is_stand_in(place)) && !(place = tied_number(place)))
            goto slowly;
        if (BOUNDED && e->assigned)
            e->assigned[halfword_at(pc + 1) / VALUE_SIZE] = true;
        PUT(place, accumulator);
        NEXT(STORE);
    OP(CHECK)
        ONLY_IF(MATHEX_DEFINITIONS);
        if (UNLIKELY(is_stand_in(value_at(registers, halfword_at(pc + 1)))))
            goto slowly;
        NEXT(CHECK);

    // ---- Arithmetic ----

    OP(ADD_IMMEDIATE)
        if (accumulator.tag == 0 && fxp_is_short(accumulator.coefficient)) {
            accumulator.coefficient += pc[1];
            NEXT(ADD_IMMEDIATE);
        }
    OP_WITH_OPERAND(ADD, 1)
        // fxp_try_add() would take marked numbers if their tags were the same.
        if (UNLIKELY(accumulator.tag == operand.tag
                         ? (operand.tag & MARKED) ||
                               !fxp_try_add_alike(accumulator.coefficient, operand.coefficient,
                                                  operand.tag, &accumulator)
                         : !fxp_try_add(accumulator, operand, &accumulator)))
            CALCULATE(fxp_add_fields, TOKEN_PLUS);
        DISPATCH();
    OP(SUB_IMMEDIATE)
        if (accumulator.tag == 0 && accumulator.coefficient >= pc[1]) {
            accumulator.coefficient -= pc[1];
            NEXT(SUB_IMMEDIATE);
        }
    OP_WITH_OPERAND(SUB, 1)
        operand.tag ^= FXP_TAG_NEGATIVE; // a sum takes a 0 or a nan of either sign
        goto do_ADD;
    OP(SUB_FROM_IMMEDIATE)
    OP_WITH_OPERAND(SUB_FROM, 1)
        accumulator.tag ^= FXP_TAG_NEGATIVE;
        goto do_ADD;
    OP(MUL_IMMEDIATE)
    OP_WITH_OPERAND(MUL, 1)
        if (UNLIKELY(!fxp_try_mul(accumulator, operand, &accumulator)))
            CALCULATE(fxp_mul_fields, TOKEN_TIMES);
        DISPATCH();
    OP(DIV_IMMEDIATE)
    OP_WITH_OPERAND(DIV, 1)
        if (are_small(accumulator, operand) && operand.tag == 0 && operand.coefficient != 0 &&
            (uint32_t)accumulator.coefficient % (uint32_t)operand.coefficient == 0) {
            accumulator.coefficient = (uint32_t)accumulator.coefficient / (uint32_t)operand.coefficient;
            DISPATCH();
        }
        TAKE_OPERANDS(TOKEN_DIVIDE);
        CALL_ON_FIELDS(fxp_div_fields, &e->accumulator.tag);
        goto check;
    OP(DIV_FROM_IMMEDIATE)
    OP_WITH_OPERAND(DIV_FROM, 1)
        SWAP();
        goto do_DIV;
    OP(BINARY_FROM_IMMEDIATE)
    OP_WITH_OPERAND(BINARY_FROM, 2)
        SWAP();
        goto do_BINARY;
    OP(BINARY_IMMEDIATE)
    OP_WITH_OPERAND(BINARY, 2)
        if (are_small(accumulator, operand) &&
            try_on_words(b, &accumulator.coefficient, (uint32_t)accumulator.coefficient,
                         (uint32_t)operand.coefficient, operand.tag != 0))
            DISPATCH();
    unusual_operands:
        if (UNLIKELY(tied_number(&operand))) { // SUB may have turned its sign over
            intptr_t sign = operand.tag & FXP_TAG_NEGATIVE;
            SET(operand, load(tied_number(&operand)));
            operand.tag ^= sign;
            if (b == TOKEN_PLUS)
                goto do_ADD;
            if (b == TOKEN_TIMES)
                goto do_MUL;
        }
        PUT(&e->accumulator, accumulator);
        PUT(&e->operand, operand);
    operate:
        if (!(BOUNDED ? mx_bounded_operate_quickly : mx_operate)(e, pc - 1, (enum token)b))
            goto fail;
        GET(accumulator, &e->accumulator);
        DISPATCH();
    check_width:
        if (!BOUNDED)
            goto check;
        // What is marked at an exponent above 0, or is special, may be a whole number past 2^64.
        if (UNLIKELY(accumulator.tag >= FXP_TAG_SPECIAL && (accumulator.tag & UNUSUAL)))
            goto operate;
        DISPATCH();
    check:
        if (UNLIKELY(fxp_is_special(accumulator))) {
            PUT(&e->accumulator, accumulator);
            if (!mx_take_fault(e, pc - 1, &e->accumulator))
                goto fail;
            GET(accumulator, &e->accumulator);
        }
        LOOK_UP(false);

    // ---- Jumps ----

    OP(TEST_IMMEDIATE)
        if (accumulator.tag == 0) {
            b = pc[1], FETCH_IMMEDIATE(TEST, operand, 2);
            BRANCH(accumulator.coefficient, operand.coefficient);
        }
    OP_WITH_OPERAND(TEST, 2)
        if ((accumulator.tag | operand.tag) & (FXP_TAG_NEGATIVE | FXP_TAG_SPECIAL | MARKED))
            goto test_slowly;
        left = load(&accumulator); // a copy, since the accumulator may be used again
        if (left.tag != operand.tag && !fxp_try_align(&left, &operand))
            goto test_slowly;
        BRANCH(left.coefficient, operand.coefficient);
    test_slowly:
        PUT(&e->accumulator, accumulator);
        PUT(&e->operand, operand);
        pc = BOUNDED ? mx_bounded_test(e, pc, b) : mx_test_slowly(e, pc, b);
        if (has_failed(e))
            goto fail;
        GET(accumulator, &e->accumulator);
        DISPATCH();
    OP(PAGE)
        NEXT(PAGE);
    OP(ELSE)
    OP(JUMP)
        GO_TO(target_of(pc));
    OP(JUMP_IF)
        if (UNLIKELY(accumulator.tag & (FXP_TAG_SPECIAL | MARKED)))
            goto slowly;
        GO_TO(accumulator.coefficient != 0 ? target_of(pc) : pc + SIZE_JUMP_IF);
    OP(JUMP_UNLESS)
        if (UNLIKELY(accumulator.tag & (FXP_TAG_SPECIAL | MARKED)))
            goto slowly;
        GO_TO(accumulator.coefficient == 0 ? target_of(pc) : pc + SIZE_JUMP_UNLESS);
    OP(LOOP)
        if (UNLIKELY(!take_step(e)))
            goto stop;
        pc = target_of(pc);
        LOOK_UP(true);

    // ---- Calls ----

    OP(CALL)
        if (UNLIKELY(!take_step(e)))
            goto stop;
        callee = function_at(e->mathex, callee_of(pc));
        code = LOAD_RELAXED(callee->versions);
        if (!code)
            goto call_built_in;
        place = value_at(registers, halfword_at(pc + CALL_FIRST));
        PUT(place + pc[CALL_COUNT] - 1, accumulator);
        if (UNLIKELY(!try_enter(e, pc, code, place)))
            goto call_anything;
        registers = place;
        pc = instructions_of(code);
        LOOK_UP(true);
    OP(CALL_ORIGINAL)
    OP(TAIL_CALL)
        ONLY_IF(MATHEX_DEFINITIONS);
        if (UNLIKELY(!take_step(e)))
            goto stop;
        callee = function_at(e->mathex, callee_of(pc));
        code = LOAD_RELAXED(callee->versions);
        if (code == code_in(e->frame - 1) && code->function == callee_of(pc) &&
            code->kind == CODE_FUNCTION && code->parameters == pc[CALL_COUNT]) {
            // It calls itself, so its frame pins the code and has the room already.
            source = value_at(registers, halfword_at(pc + CALL_FIRST));
            PUT((fxp *)source + code->parameters - 1, accumulator);
            for (place = registers; place < registers + code->parameters; place++, source++)
                store_with_rest(place, load(source), rest_of(source));
            pc = instructions_of(code);
            LOOK_UP(true);
        }
    call_built_in:
        built_in = LOAD_RELAXED(callee->built_in);
        if (code || !try_pin(e->mathex, e->generation, &e->entering, NULL) || !built_in)
            goto put_last_argument;
        if (BOUNDED && built_in->call) {
            place = e->registers = value_at(registers, halfword_at(pc + CALL_FIRST));
            PUT(place + pc[CALL_COUNT] - 1, accumulator);
            if (mx_bounded_call_quickly(e, pc, built_in))
                goto called;
            place = e->registers;
            goto call_anything;
        }
        if (pc[CALL_COUNT] == 1 && !built_in->call) {
            if (!BOUNDED || needs_no_bound(built_in, accumulator)) {
                store(&e->accumulator, accumulator); // or it would be copied twice, on the stack
                fxp result = built_in->unary(e->accumulator);
                SET(accumulator, load(&result));
                pc += SIZE_CALL;
                goto check;
            }
            PUT(&e->accumulator, accumulator);
            bool is_done = BOUNDED && mx_bounded_unary(e, pc, built_in);
            GET(accumulator, &e->accumulator);
            if (is_done) {
                pc += SIZE_CALL;
                goto check;
            }
        }
    put_last_argument:
        place = value_at(registers, halfword_at(pc + CALL_FIRST));
        PUT(place + pc[CALL_COUNT] - 1, accumulator);
    call_anything:
        e->registers = place;
        if (mx_call(e, pc)) {
            registers = e->registers;
            goto begin;
        }
    called:
        if (has_failed(e))
            goto fail;
        GET(accumulator, e->registers);
        registers = value_at(e->registers, -halfword_at(pc + CALL_FIRST));
        pc += SIZE_CALL;
        goto check;
    OP(PASS)
        ONLY_IF(MATHEX_LIST_ARGUMENTS);
        pc = past_page(pc + SIZE_PASS);
        if (!passes_list(pc, registers, accumulator.tag))
            DISPATCH();
        e->passes_list = true;
        goto put_last_argument;
    OP(BEGIN)
    begin:
        ONLY_IF(MATHEX_DEFINITIONS);
        code = code_in(e->frame - 1);
        SET(accumulator, fxp_whole(0));
        if (code->parameters > 0)
            GET(accumulator, &registers[code->parameters - 1]);
        pc = instructions_of(code);
        LOOK_UP(true);
    OP(RETURN)
    OP(RETURN_NOW)
        ONLY_IF(MATHEX_DEFINITIONS);
        pc = e->frame[-1].call;
        pop_frame(e);
        registers = value_at(registers, -halfword_at(pc + CALL_FIRST));
        NEXT(CALL);
    OP(ENTER)
        code = e->formula;
        if (UNLIKELY(!has_room(e, registers, code->frame_size)))
            goto slowly;
        place = registers;
        for (const fxp *argument = e->arguments; place != registers + code->parameters;)
            store(place++, load(argument++));
        NEXT(ENTER);
    OP(FINISH)
        if (BOUNDED && UNLIKELY((accumulator.tag | e->doubt) & MARKED)) {
            PUT(&e->accumulator, accumulator);
            if (!mx_bounded_finish(e, pc))
                goto fail;
            return true;
        }
        if (BOUNDED)
            e->accumulator.tag = 0; // for mathex_bound()
        store(e->result, accumulator);
        return true;

    // ---- All the rest ----

    OPERAND_OPCODES(OP_RARE_MODES)
        GET(operand, rare_operand(e, registers, pc));
        family = layout_of(pc)->family;
        b = pc[1];
        if (family == OP_PUSH / (unsigned)MODES)
            PUT(near_value(registers, pc[1]), accumulator);
        pc = next_inline(pc);
        switch (family) {
            OPERAND_OPCODES(CASE_OF_FAMILY)
        }
    do_LOAD:
    do_PUSH:
        accumulator = load(&operand);
        accumulator_rest = operand_rest;
        goto resolve;

    // The bound of a linear assignment needs no work while its variable is exact.
    OP(TERM)
        ONLY_IF(BOUNDED);
        if (UNLIKELY(accumulator.tag & MARKED))
            goto slowly;
        value_at(registers, halfword_at(pc + 1) & ~(unsigned)TERM_FLAGS)->tag = 0;
        NEXT(TERM);
    OP(CANCEL)
        ONLY_IF(BOUNDED);
        if (UNLIKELY(mx_is_marked(value_at(registers, halfword_at(pc + 1)))))
            goto slowly;
        NEXT(CANCEL);
    OP(SLOPE_MUL)
    OP(SLOPE_DIV)
        ONLY_IF(BOUNDED);
        if (UNLIKELY(mx_is_marked(value_at(registers, halfword_at(pc + 1)))))
            goto slowly;
        NEXT(SLOPE_MUL);

    OP(ELEMENT)
    OP(SET_ELEMENT)
        ONLY_IF(MATHEX_FEATURES);
        PUT(&e->accumulator, accumulator);
        if (!e->mathex->features.lists->try_element(e, pc, registers))
            goto step;
        GET(accumulator, &e->accumulator);
        GO_TO(pc + (*pc == HANDLER(OP_ELEMENT) ? SIZE_ELEMENT : SIZE_SET_ELEMENT));
    OP(NAME)
        b = halfword_at(pc + 1 + PARCELS_SMALL);
        if (!MATHEX_LIST_ARGUMENTS || !(b & FAR_VARIABLE))
            goto slowly;
        GET(accumulator, value_at(e->variables, b - FAR_VARIABLE));
        if (UNLIKELY(is_stand_in(&accumulator) || LOAD_RELAXED(e->mathex->has_lost_bounds)))
            goto slowly;
        NEXT(NAME);
    OP(COMPLEMENT)
        if (MATHEX_BITS && accumulator.tag == 0 && fxp_is_short(accumulator.coefficient)) {
            accumulator.coefficient++;
            accumulator.tag = FXP_TAG_NEGATIVE;
            NEXT(COMPLEMENT);
        }
        goto slowly;
    OP(UPDATE) OP(GLOBAL) OP(UNSET) OP(NEGATE) OP(NOT) OP(SCALE) OP(APPLY) OP(SUM) OP(SUM_NEXT)
    OP(SOLVE) OP(SOLVE_NEXT) OP(GOSUB) OP(RESUME) OP(HALT) OP(DEFINE) OP(UPDATE_ELEMENT) OP(LIST)
    OP(EXTEND) OP(LIST_CALL) OP(TRY) OP(END_TRY) OP(RETHROW)
    slowly:
        PUT(&e->accumulator, accumulator);
    step:
        e->registers = registers;
        b = *pc == HANDLER(OP_SUM_NEXT);
        pc = BOUNDED ? mx_bounded_step(e, pc) : mx_step_slowly(e, pc);
        if (has_failed(e))
            goto fail;
        if (MATHEX_MACHINE_CODE && UNLIKELY(e->steps == 0))
            pc = mx_look_up(e, pc, b);
    go_on:
        registers = e->registers;
        GET(accumulator, &e->accumulator);
        DISPATCH();
    look_up:
        ONLY_IF(MATHEX_MACHINE_CODE);
        PUT(&e->accumulator, accumulator);
        e->registers = registers;
        pc = mx_look_up(e, pc, b);
        goto go_on;
    }

stop:
    if (MATHEX_POOL) {
        PUT(&e->accumulator, accumulator);
        e->registers = registers;
    }
    mx_raise_stop(e, pc);
    if (MATHEX_POOL && !has_failed(e))
        goto go_on;
fail:
    if (MATHEX_TRY && (pc = mx_catch(e)))
        goto go_on;
    // Under a C function, the frames that pin it must stay until it has returned.
    if (e->nested_originals == 0) {
        mx_unwind(e, e->frames);
        if (BOUNDED && (e->doubt & DOUBT_BRANCH))
            mx_doubt_assignments(e, DOUBT_ALL);
    }
    return false;
}
// clang-format on
