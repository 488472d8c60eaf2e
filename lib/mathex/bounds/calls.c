// Takes the bounds off the arguments of a C function, and gives its result one.
//
// While the function runs, the radii wait in the registers after its arguments.
#include "bounded.h"

// Whether the function has arguments for which it has no value.
static bool may_fault(enum rule rule)
{
    return rule == RULE_IDIV || rule == RULE_REMAINDER || rule == RULE_MOD || rule == RULE_WHOLE ||
           rule == RULE_POW || rule == RULE_LOG || rule == RULE_TAN_OF_DEGREES ||
           rule == RULE_ARCSINE || rule == RULE_SQRT || (rule >= RULE_LN && rule <= RULE_LOG10);
}

// Whether the function may jump within the balls of its arguments. A staircase has then widened the
// bound by a step. Steps that are about as fine as the ball itself do not count.
static NOT_INLINE bool spans_jump(enum rule rule, const struct application *f)
{
    magnitude radius = mx_radius_of(f->result);
    if (rule > RULE_IDIV)
        return (rule <= RULE_WHOLE || rule == RULE_ATAN2) && is_infinite(radius);
    return is_smaller(mx_times(f->radii[0], RADIUS(100000000, 1)), radius);
}

void mx_bound_result(struct mathex_evaluation *e, const parcel *pc, enum rule rule,
                     const struct application *f)
{
    if (!mx_apply_rule(rule, f))
        mx_raise(e, pc, PROBLEM_UNITS_LOST);
    if ((e->doubt & DOUBT_SEEKING_POLE) && spans_jump(rule, f))
        e->doubt |= DOUBT_FOUND_JUMP;
    bool has_poles = rule == RULE_TAN || rule == RULE_TAN_OF_DEGREES ||
                     (rule == RULE_POW && (f->arguments[1].tag & FXP_TAG_NEGATIVE));
    if ((!has_poles && !may_fault(rule)) || !is_infinite(mx_radius_of(f->result)))
        return;
    if (has_poles && !is_infinite(f->radii[0]))
        e->doubt |= DOUBT_FOUND_POLE;
    if (may_fault(rule))
        mx_doubt_fault(e, pc);
}

static magnitude *radii_of(const fxp *arguments, unsigned count)
{
    return (void *)(arguments + count);
}

void mx_bounded_argument(const struct mathex_call *call, unsigned index, fxp *value)
{
    magnitude radius = radii_of(call->arguments, call->count)[index];
    if (mx_is_marked(value) || !is_zero(radius))
        mx_set_radius(value, radius);
}

// The operator that does for wide numbers what a function does, or 0.
static int wide_operation_for(enum rule rule)
{
    return rule == RULE_MOD    ? WIDE_MOD
           : rule == RULE_IDIV ? WIDE_IDIV
           : rule == RULE_POW  ? TOKEN_POWER
                               : 0;
}

static bool try_whole(const struct call *call, enum rule rule)
{
    struct mathex_evaluation *e = call->public.evaluation;
    return wide_operation_for(rule) != 0 &&
           mx_whole_operate(e, call->pc, wide_operation_for(rule), e->registers, e->registers + 1);
}

bool mx_bounded_before_call(struct call *call, const struct mathex_function *function)
{
    struct mathex_evaluation *e = call->public.evaluation;
    enum rule rule = rule_of(function);
    unsigned count = call->public.count;
    bool any_wide = false, any_marked = false;
    if (rule == RULE_LOW_BITS)
        mx_whole_wrap(e, e->registers);
    for (const fxp *argument = e->registers; argument < e->registers + count; argument++) {
        any_wide |= is_wide(argument);
        any_marked |= mx_is_marked(argument);
    }
    if (!any_marked)
        return true;
    if (any_wide && try_whole(call, rule))
        return false;
    // The VM takes this short cut when it can, and a bound must not depend on whether it could.
    if (rule == RULE_SQRT && !any_wide && mx_quick_root(e->registers))
        return false;
    call->spare = (uint8_t)registers_for_radii(count);
    if (!mx_make_room(e, call->pc, 0, (ptrdiff_t)(count + call->spare) * VALUE_SIZE, 0))
        return false;
    magnitude *radii = radii_of(e->registers, count);
    for (unsigned i = 0; i < count; i++) {
        fxp *argument = &e->registers[i];
        narrow(e, call->pc, argument);
        radii[i] = mx_radius_of(argument);
        *argument = rule == RULE_NONE ? mx_plain(argument) : centre_of(argument);
    }
    return !has_failed(e);
}

// approx(x) cannot narrow a bound, but approx(x, bound) is the user's word.
static void bound_approx(const struct call *call, const fxp *arguments, fxp *result)
{
    magnitude radius = call->public.count > 1    ? mx_size(&arguments[1])
                       : fxp_is_special(*result) ? RADIUS_ZERO
                                                 : mx_half_unit(result);
    if (is_faulted(result))
        return;
    if (call->public.count == 1 && call->spare != 0)
        radius = larger_of(radius, radii_of(arguments, 1)[0]);
    mx_set_radius(result, radius);
}

static bool is_given(const struct call *call, const fxp *result)
{
    fxp given = mx_plain(&call->public.evaluation->accumulator);
    return call->gave_bound && given.coefficient == result->coefficient && given.tag == result->tag;
}

void mx_bounded_after_call(const struct call *call, const struct mathex_function *function)
{
    struct mathex_evaluation *e = call->public.evaluation;
    fxp *result = &e->operand;
    enum rule rule = rule_of(function);
    unsigned count = call->public.count;
    if (rule == RULE_APPROX) {
        bound_approx(call, e->registers, result);
    } else if (rule == RULE_NONE) {
        if (is_given(call, result))
            mx_copy(result, &e->accumulator);
        else if (call->spare != 0 || mx_is_marked(result))
            mx_set_radius(result, RADIUS_INFINITE);
    } else if (call->spare != 0) {
        struct application f = {e->registers, radii_of(e->registers, count), count, result};
        mx_bound_result(e, call->pc, rule, &f);
    } else if (mx_is_marked(result) || fxp_fault_of(*result) == FXP_OVERFLOW) {
        if (try_whole(call, rule))
            return;
        if (rule == RULE_POW)
            mx_whole_defer_power(e, call->pc, e->registers, result);
    }
    mx_copy(e->registers, result);
}

// A built-in has no frame and no original, so there is nothing to put back after it.
bool mx_bounded_call_quickly(struct mathex_evaluation *e, const parcel *pc,
                             const struct mathex_function *function)
{
    unsigned count = pc[CALL_COUNT];
    const fxp *first = e->registers;
    if (count < function->least || count > function->most || count == 0 ||
        first->tag >= FXP_TAG_UNIT)
        return false;
    for (const fxp *argument = first + count; argument != first;)
        if (mx_is_marked(--argument))
            return false;

    struct call call; // an initializer would cost a call to memset()
    call.public.arguments = first;
    call.public.count = count;
    call.public.context = function->context;
    call.public.user = e->user;
    call.public.evaluation = e;
    call.public.site = &call;
    call.pc = pc;
    call.ceiling = 0;
    call.depth = (uint16_t)(e->frame - e->frames);
    call.spare = 0;
    call.is_tail = call.gave_bound = call.has_lists = false;
    fxp result = function->call(&call.public);

    if (is_interrupted(e))
        mx_raise(e, pc, PROBLEM_INTERRUPTED);
    bool is_exact = !call.gave_bound && !(result.tag & (FXP_TAG_MARKED | FXP_TAG_SPECIAL));
    if (LOAD_RELAXED(e->error.code))
        return true;
    fxp *place = is_exact ? e->registers : &e->operand;
    place->coefficient = result.coefficient;
    place->tag = result.tag;
    if (!is_exact)
        mx_bounded_after_call(&call, function);
    return true;
}
