// Carries out the instructions whose operands are marked, or whose results pass 2^64.
#include "bounded.h"

static const fxp zero, minus_one = {1, FXP_TAG_NEGATIVE};

static enum rule rule_of_operator(enum token token)
{
    return token == TOKEN_POWER ? RULE_POW : token == TOKEN_REMAINDER ? RULE_REMAINDER : RULE_WORDS;
}

// Its copies of the operands are off the stack again while a rule runs.
static NOT_INLINE void call(fxp *result, fxp (*operate)(fxp a, fxp b), const fxp *operands)
{
    *result = operate(operands[0], operands[1]);
}

static NOT_INLINE void apply(struct mathex_evaluation *e, const parcel *pc, enum rule rule,
                             fxp (*operate)(fxp a, fxp b))
{
    fxp *result = &e->accumulator;
    const fxp operands[] = {centre_of(result), centre_of(&e->operand)};
    const magnitude radii[] = {mx_radius_of(result), mx_radius_of(&e->operand)};
    bool are_exact = !mx_is_marked(result) && !mx_is_marked(&e->operand);
    call(result, operate, operands);
    if (are_exact && rule == RULE_POW)
        mx_whole_defer_power(e, pc, operands, result);
    else if (!are_exact && !mx_apply_rule(rule, &(struct application){operands, radii, 2, result}))
        mx_raise(e, pc, PROBLEM_UNITS_LOST);
}

static NOT_INLINE void call_unary(fxp *result, const struct mathex_function *function, const fxp *x)
{
    *result = function->unary(*x);
}

bool mx_bounded_unary(struct mathex_evaluation *e, const struct mathex_function *function)
{
    fxp *result = &e->accumulator;
    enum rule rule = rule_of(function);
    if (rule < RULE_POW || rule == RULE_NONE || is_wide(result))
        return false;
    if (rule == RULE_SQRT && mx_quick_root(result))
        return true;
    const fxp x = centre_of(result);
    const magnitude radius = mx_radius_of(result);
    call_unary(result, function, &x);
    mx_apply_rule(rule, &(struct application){&x, &radius, 1, result});
    return true;
}

// Whether the comparison of e->accumulator with *other holds, as its centres have it.
static bool holds(struct mathex_evaluation *e, const parcel *pc, const fxp *other, int outcomes,
                  unsigned doubt, bool *sure)
{
    *sure = true;
    enum fxp_order order = mx_ball_compare(&e->accumulator, other, sure);
    if (!*sure)
        mx_doubt(e, pc, doubt);
    return (outcomes & outcome_of(order)) != 0;
}

static NOT_INLINE void compare(struct mathex_evaluation *e, const parcel *pc, const fxp *other,
                               int outcomes)
{
    bool sure;
    e->accumulator = fxp_whole(holds(e, pc, other, outcomes, DOUBT_COMPARISON, &sure));
    if (!sure) // with a radius of 1, the digit of ~ 1 would count as certain
        mx_set_radius(&e->accumulator, RADIUS_TWO);
}

static void ready_operands(struct mathex_evaluation *e, const parcel *pc)
{
    if (UNLIKELY(e->mathex->has_lost_bounds)) {
        mx_forget_if_lost(e, &e->accumulator);
        mx_forget_if_lost(e, &e->operand);
    }
    narrow(e, pc, &e->accumulator);
    narrow(e, pc, &e->operand);
}

static bool may_be_whole(const fxp *value)
{
    return !mx_is_marked(value) || is_wide(value);
}

bool mx_bounded_operate(struct mathex_evaluation *e, const parcel *pc, enum token token)
{
    fxp *a = &e->accumulator, *b = &e->operand;
    if (may_be_whole(a) && may_be_whole(b) && mx_whole_operate(e, pc, (int)token, a, b))
        return true;
    ready_operands(e, pc);
    if (has_failed(e))
        return false;
    if (token == TOKEN_BIT_XOR)
        mx_check_xor(e, pc);
    if (token == TOKEN_PLUS || token == TOKEN_MINUS)
        mx_ball_calculate(token == TOKEN_PLUS ? VALUE_ADD : VALUE_SUB, a, b);
    else if (token == TOKEN_TIMES || token == TOKEN_DIVIDE)
        mx_ball_calculate(token == TOKEN_TIMES ? VALUE_MUL : VALUE_DIV, a, b);
    else if (token >= TOKEN_LESS)
        compare(e, pc, b, mx_outcomes_of(token));
    else
        apply(e, pc, rule_of_operator(token),
              token == TOKEN_POWER ? e->mathex->config.power : mx_operators[token]);
    return fxp_is_special(*a) ? mx_take_fault(e, pc, a) : !has_failed(e);
}

bool mx_bounded_operate_quickly(struct mathex_evaluation *e, enum token token)
{
    if (UNLIKELY(e->mathex->has_lost_bounds))
        return false;
    if (token == TOKEN_PLUS)
        return mx_quick_add(&e->accumulator, &e->operand);
    if (token == TOKEN_TIMES)
        return mx_quick_mul(&e->accumulator, &e->operand);
    return token == TOKEN_DIVIDE && mx_quick_div(&e->accumulator, &e->operand);
}

// The accumulator may be used again, so wide numbers are compared on a copy.
static NOT_INLINE bool try_order_wide(struct mathex_evaluation *e, const parcel *pc, int *outcome)
{
    fxp copy;
    mx_copy(&copy, &e->accumulator);
    if (!mx_whole_operate(e, pc, WIDE_ORDER, &copy, &e->operand))
        return false;
    *outcome = (int)copy.coefficient;
    return true;
}

const parcel *mx_bounded_test(struct mathex_evaluation *e, const parcel *otherwise, int mask)
{
    const parcel *pc = otherwise - 1;
    bool is_true, sure;
    int outcome;
    if ((is_wide(&e->accumulator) || is_wide(&e->operand)) && try_order_wide(e, pc, &outcome)) {
        is_true = (mask & outcome) != 0;
    } else {
        ready_operands(e, pc);
        is_true = holds(e, pc, &e->operand, mask, DOUBT_BRANCH, &sure);
    }
    return is_true ? otherwise + SIZE_ELSE : target_of(otherwise);
}

static NOT_INLINE const parcel *step_marked(struct mathex_evaluation *e, const parcel *pc)
{
    fxp *x = &e->accumulator;
    enum opcode opcode = opcode_of(pc);
    bool sure;
    if (opcode == OP_NEGATE) { // a wide number stays so
        x->tag ^= fxp_is_true(centre_of(x)) ? FXP_TAG_NEGATIVE : 0;
        return next_of(pc);
    }
    narrow(e, pc, x);
    if (opcode == OP_STORE)
        mx_bounded_store(e, pc);
    else if (opcode == OP_NOT)
        compare(e, pc, &zero, IF_EQUAL | IF_UNORDERED);
    else if (holds(e, pc, &zero, IF_LESS | IF_GREATER, DOUBT_BRANCH, &sure) ==
             (opcode == OP_JUMP_IF))
        return target_of(pc);
    return next_of(pc);
}

static NOT_INLINE const parcel *complement(struct mathex_evaluation *e, const parcel *pc)
{
    e->operand = minus_one;
    if (!mx_whole_operate(e, pc, TOKEN_BIT_XOR, &e->accumulator, &e->operand)) {
        ready_operands(e, pc);
        apply(e, pc, RULE_WORDS, fxp_xor);
        mx_take_fault(e, pc, &e->accumulator);
    }
    return next_of(pc);
}

// Assembly's own operators are idiv and a shift.
static NOT_INLINE const parcel *apply_extra(struct mathex_evaluation *e, const parcel *pc)
{
    fxp (*operate)(fxp a, fxp b) = cell_of(pc)->extra->apply;
    mx_copy(&e->operand, value_at(e->registers, mx_field_b(pc)));
    ready_operands(e, pc);
    apply(e, pc, operate == fxp_idiv ? RULE_IDIV : RULE_WORDS, operate);
    mx_take_fault(e, pc, &e->accumulator);
    return next_of(pc);
}

const parcel *mx_bounded_step(struct mathex_evaluation *e, const parcel *pc)
{
    const fxp *x = &e->accumulator;
    switch (opcode_of(pc)) {
    case OP_SUM:
    case OP_SUM_NEXT:
    case OP_SOLVE:
    case OP_SOLVE_NEXT:
        return mx_end_turn(e, pc, mx_bounded_turn(e, pc, loop_state(e, pc)));
    case OP_STORE:
        if (mx_is_marked(x))
            return step_marked(e, pc);
        mx_bounded_store(e, pc); // an exact value comes here only to take the lock
        return next_of(pc);
    case OP_NEGATE:
    case OP_NOT:
    case OP_JUMP_IF:
    case OP_JUMP_UNLESS:
        return mx_is_marked(x) ? step_marked(e, pc) : mx_step_slowly(e, pc);
    case OP_COMPLEMENT:
        return x->tag != 0 || x->coefficient == UINT64_MAX ? complement(e, pc)
                                                           : mx_step_slowly(e, pc);
    case OP_APPLY:
        if (!mx_is_marked(x) && !mx_is_marked(value_at(e->registers, mx_field_b(pc))))
            return mx_step_slowly(e, pc);
        return apply_extra(e, pc);
    case OP_LOAD_GLOBAL:
    case OP_NAME:
        pc = mx_step_slowly(e, pc);
        if (e->mathex->has_lost_bounds)
            mx_forget_if_lost(e, &e->accumulator);
        return pc;
    default:
        return mx_step_slowly(e, pc);
    }
}
