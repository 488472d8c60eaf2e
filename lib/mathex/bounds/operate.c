// Carries out the instructions whose operands are marked, or whose results pass 2^64.
#include "../core/run/loops.h"
#include "bounded.h"

static const fxp zero, minus_one = {1, FXP_TAG_NEGATIVE};

static enum rule rule_of_operator(enum token token)
{
    return token == TOKEN_POWER       ? RULE_POW
           : token == TOKEN_REMAINDER ? RULE_REMAINDER
           : is_on_bits(token)        ? RULE_WORDS
                                      : RULE_NONE;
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
    else if (!are_exact)
        mx_bound_result(e, pc, rule, &(struct application){operands, radii, 2, result});
}

static NOT_INLINE void call_unary(fxp *result, const struct mathex_function *function, const fxp *x)
{
    *result = function->unary(*x);
}

bool mx_bounded_unary(struct mathex_evaluation *e, const parcel *pc,
                      const struct mathex_function *function)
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
    mx_bound_result(e, pc, rule, &(struct application){&x, &radius, 1, result});
    return true;
}

// Whether the comparison of e->accumulator with *other holds, as its centres have it.
static bool holds(struct mathex_evaluation *e, const parcel *pc, const fxp *other, int outcomes,
                  bool branches, bool *sure)
{
    *sure = true;
    enum fxp_order order = mx_ball_compare(&e->accumulator, other, sure);
    if (!*sure && branches)
        mx_doubt_branch(e, pc);
    else if (!*sure)
        mx_add_note(e, pc, PROBLEM_TOO_CLOSE);
    return (outcomes & outcome_of(order)) != 0;
}

static NOT_INLINE void compare(struct mathex_evaluation *e, const parcel *pc, const fxp *other,
                               int outcomes)
{
    bool sure;
    e->accumulator = fxp_whole(holds(e, pc, other, outcomes, false, &sure));
    if (!sure) // with a radius of 1, the digit of ~ 1 would count as certain
        mx_set_radius(&e->accumulator, RADIUS_TWO);
}

static void ready_operands(struct mathex_evaluation *e, const parcel *pc)
{
    if (UNLIKELY(LOAD_RELAXED(e->mathex->has_lost_bounds))) {
        mx_forget_if_lost(e, &e->accumulator);
        mx_forget_if_lost(e, &e->operand);
    }
    narrow(e, pc, &e->accumulator);
    narrow(e, pc, &e->operand);
}

// What is marked at an exponent above 0, or is special, may be a whole number past 2^64.
static bool may_be_wide(const fxp *result)
{
    return result->tag >= FXP_TAG_SPECIAL && (result->tag & (FXP_TAG_MARKED | FXP_TAG_SPECIAL));
}

static NOT_INLINE bool try_exactly(struct mathex_evaluation *e, const parcel *pc, enum token token)
{
    fxp left = mx_plain(&e->accumulator);
    mx_apply_operator(e, pc, token);
    if (!may_be_wide(&e->accumulator))
        return true;
    mx_copy(&e->accumulator, &left);
    return false;
}

static bool try_as_whole(struct mathex_evaluation *e, const parcel *pc, enum token token)
{
    fxp *a = &e->accumulator, *b = &e->operand;
    return (!mx_is_marked(a) || is_wide(a)) && (!mx_is_marked(b) || is_wide(b)) &&
           mx_whole_operate(e, pc, (int)token, a, b);
}

static magnitude size_of(const fxp *value)
{
    fxp centre = centre_of(value);
    return mx_size(&centre);
}

// A difference of near numbers is often smaller than its bound, and no harm comes of that. So a
// bound has outgrown its value only when it is larger than both operands of a sum, and not tiny.
static NOT_INLINE void add_balls(struct mathex_evaluation *e, const parcel *pc, enum token token)
{
    enum { TURNS_OF_A_LOOP = 16 };
    magnitude size = larger_of(size_of(&e->accumulator), size_of(&e->operand));
    mx_calculate(e->mathex, token == TOKEN_PLUS ? VALUE_ADD : VALUE_SUB, &e->accumulator,
                 &e->operand);
    magnitude radius = mx_radius_of(&e->accumulator);
    if (is_smaller(larger_of(size, RADIUS(100000000, -9)), radius) && !is_infinite(radius) &&
        steps_taken(e) >= TURNS_OF_A_LOOP)
        mx_add_note(e, pc, PROBLEM_OUTGROWN);
}

static NOT_INLINE void multiply_balls(struct mathex_evaluation *e, const parcel *pc,
                                      enum token token)
{
    fxp *a = &e->accumulator;
    if (token == TOKEN_DIVIDE && mx_is_marked(&e->operand) &&
        !is_smaller(mx_radius_of(&e->operand), size_of(&e->operand)))
        mx_doubt_fault(e, pc);
    bool may_meet_pole = token == TOKEN_DIVIDE && (e->doubt & DOUBT_SEEKING_POLE) &&
                         is_smaller(mx_radius_of(a), size_of(a)) &&
                         !is_infinite(mx_radius_of(&e->operand));
    mx_calculate(e->mathex, token == TOKEN_TIMES ? VALUE_MUL : VALUE_DIV, a, &e->operand);
    if (may_meet_pole && is_infinite(mx_radius_of(a)))
        e->doubt |= DOUBT_FOUND_POLE;
}

bool mx_bounded_operate(struct mathex_evaluation *e, const parcel *pc, enum token token)
{
    fxp *a = &e->accumulator, *b = &e->operand;
    if (!mx_resolve(e, pc, b))
        return false;
    if ((!mx_is_marked(a) && !mx_is_marked(b) && try_exactly(e, pc, token)) ||
        try_as_whole(e, pc, token))
        return !fxp_is_special(*a) || mx_take_fault(e, pc, a);
    ready_operands(e, pc);
    if (has_failed(e))
        return false;
    if (token == TOKEN_BIT_XOR)
        mx_check_xor(e, pc);
    if (token == TOKEN_PLUS || token == TOKEN_MINUS)
        add_balls(e, pc, token);
    else if (token == TOKEN_TIMES || token == TOKEN_DIVIDE)
        multiply_balls(e, pc, token);
    else if (token >= TOKEN_LESS)
        compare(e, pc, b, mx_outcomes_of(token));
    else
        apply(e, pc, rule_of_operator(token),
              token == TOKEN_POWER ? e->mathex->config.power : mx_operators[token]);
    return fxp_is_special(*a) ? mx_take_fault(e, pc, a) : !has_failed(e);
}

bool mx_bounded_operate_quickly(struct mathex_evaluation *e, const parcel *pc, enum token token)
{
    fxp *a = &e->accumulator, *b = &e->operand;
    if (((a->tag | b->tag) & (FXP_TAG_MARKED | FXP_TAG_SIGN_CARRY)) == FXP_TAG_MARKED &&
        !LOAD_RELAXED(e->mathex->has_lost_bounds)) {
        if (token != TOKEN_DIVIDE)
            trim_exact_operand(a, b);
        if (token == TOKEN_PLUS    ? mx_quick_add(a, b)
            : token == TOKEN_TIMES ? mx_quick_mul(a, b)
                                   : token == TOKEN_DIVIDE && mx_quick_div(a, b))
            return true;
    }
    return mx_bounded_operate(e, pc, token);
}

bool mx_bounded_resolve(struct mathex_evaluation *e, const parcel *pc, fxp *value)
{
    if (!mx_resolve(e, pc, value))
        return false;
    mx_forget_if_lost(e, value);
    return true;
}

static void take_step_of_scaling(struct mathex_evaluation *e, const parcel *pc, enum token token,
                                 const fxp *operand)
{
    mx_copy(&e->operand, operand);
    if (has_failed(e) || try_as_whole(e, pc, token))
        return;
    ready_operands(e, pc);
    multiply_balls(e, pc, token);
    mx_take_fault(e, pc, &e->accumulator);
}

// a/b*c. The number is always the one that is rounded once. Dividing and then multiplying gives the
// bound, and keeps a wide whole number exact.
static NOT_INLINE const parcel *scale(struct mathex_evaluation *e, const parcel *pc)
{
    const fxp *ratio = value_at(e->registers, mx_field_a(pc));
    fxp *result = &e->accumulator, once = centre_of(result), other = centre_of(&ratio[0]);
    bool are_exact = !((result->tag | ratio[0].tag | ratio[1].tag) & FXP_TAG_MARKED);
    e->operand = centre_of(&ratio[1]);
    fxp_scale(&once, &other, &e->operand);
    if (!are_exact || fxp_is_special(once) || may_be_wide(&once)) {
        mx_copy(&other, result);
        mx_copy(result, &ratio[0]);
        take_step_of_scaling(e, pc, TOKEN_DIVIDE, &ratio[1]);
        take_step_of_scaling(e, pc, TOKEN_TIMES, &other);
        if (fxp_is_special(once) || fxp_is_special(*result) || !mx_is_marked(result) ||
            is_wide(result))
            return mx_next(pc);
    }
    if (!are_exact) {
        other = fxp_sub(centre_of(&once), centre_of(result));
        mx_set_radius(&once, mx_plus(mx_radius_of(result), mx_size(&other)));
    }
    mx_copy(result, &once);
    return mx_next(pc);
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
    if (!mx_resolve(e, pc, &e->operand))
        return otherwise;
    if ((is_wide(&e->accumulator) || is_wide(&e->operand)) && try_order_wide(e, pc, &outcome)) {
        is_true = (mask & outcome) != 0;
    } else {
        ready_operands(e, pc);
        is_true = holds(e, pc, &e->operand, mask, true, &sure);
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
        return mx_next(pc);
    }
    narrow(e, pc, x);
    if (opcode == OP_NOT)
        compare(e, pc, &zero, IF_EQUAL | IF_UNORDERED);
    else if (holds(e, pc, &zero, IF_LESS | IF_GREATER, true, &sure) == (opcode == OP_JUMP_IF))
        return target_of(pc);
    return mx_next(pc);
}

static NOT_INLINE const parcel *complement(struct mathex_evaluation *e, const parcel *pc)
{
    e->operand = minus_one;
    if (!mx_whole_operate(e, pc, TOKEN_BIT_XOR, &e->accumulator, &e->operand)) {
        ready_operands(e, pc);
        apply(e, pc, RULE_WORDS, fxp_xor);
        mx_take_fault(e, pc, &e->accumulator);
    }
    return mx_next(pc);
}

// Assembly's own operators are idiv and a shift.
static NOT_INLINE const parcel *apply_extra(struct mathex_evaluation *e, const parcel *pc)
{
    fxp (*operate)(fxp a, fxp b) = cell_of(pc)->extra->apply;
    mx_copy(&e->operand, value_at(e->registers, mx_field_b(pc)));
    ready_operands(e, pc);
    apply(e, pc, operate == fxp_idiv ? RULE_IDIV : RULE_WORDS, operate);
    mx_take_fault(e, pc, &e->accumulator);
    return mx_next(pc);
}

const parcel *mx_bounded_step(struct mathex_evaluation *e, const parcel *pc)
{
    const fxp *x = &e->accumulator;
    switch (opcode_of(pc)) {
    case OP_SUM:
    case OP_SUM_NEXT:
    case OP_SOLVE:
    case OP_SOLVE_NEXT:
        return MATHEX_LOOPS ? mx_end_turn(e, pc, mx_bounded_turn(e, pc, loop_state(e, pc))) : pc;
    case OP_STORE:
    case OP_UPDATE:
        narrow(e, pc, &e->accumulator);
        return mx_step_slowly(e, pc);
    case OP_END_TRY: // an overflow that was put off belongs to the try
        if (fxp_is_special(*x))
            narrow(e, pc, &e->accumulator);
        return mx_step_slowly(e, pc);
    case OP_SCALE:
        return scale(e, pc);
    case OP_TERM:
    case OP_SLOPE_MUL:
    case OP_SLOPE_DIV:
    case OP_CANCEL:
        return mx_step_linear(e, pc);
    case OP_DEFINE: // what the old definition might have assigned cannot be found afterwards
        if (e->doubt & DOUBT_BRANCH)
            mx_doubt_assignments(e, DOUBT_ALL);
        return mx_step_slowly(e, pc);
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
    case OP_NAME:
        pc = mx_step_slowly(e, pc);
        mx_forget_if_lost(e, &e->accumulator);
        return pc;
    default:
        return mx_step_slowly(e, pc);
    }
}
