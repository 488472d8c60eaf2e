// Arithmetic on values, for the parts of the library that work with error bounds on or off.
#include "evaluation.h"

const char mx_rules[RULE_NONE + 1] = {0};

static NOT_INLINE void calculate_plainly(enum operation_on_values operation, fxp *a, const fxp *b)
{
    if (operation == VALUE_ADD)
        *a = fxp_add(*a, *b);
    else if (operation == VALUE_SUB)
        *a = fxp_sub(*a, *b);
    else if (operation == VALUE_MUL)
        *a = fxp_mul(*a, *b);
    else if (operation == VALUE_DIV)
        *a = fxp_div(*a, *b);
    else if (operation == VALUE_ROOT)
        *a = fxp_sqrt(*b);
    else if (!fxp_is_special(*a) && mx_is_marked(b))
        a->tag |= FXP_TAG_MARKED;
}

void mx_calculate(const struct mathex *mathex, enum operation_on_values operation, fxp *a,
                  const fxp *b)
{
    if (HAS_FEATURE(mathex, bounds) &&
        (mx_is_marked(b) || (operation != VALUE_ROOT && mx_is_marked(a))))
        mathex->features.bounds->calculate(operation, a, b);
    else
        calculate_plainly(operation, a, b);
}

void mx_forget(const struct mathex *mathex, fxp *value)
{
    if (HAS_FEATURE(mathex, bounds))
        mathex->features.bounds->forget(value);
    else if (!fxp_is_special(*value))
        value->tag |= FXP_TAG_MARKED;
}

enum fxp_order mx_compare(const struct mathex *mathex, const fxp *a, const fxp *b, bool *sure)
{
    if (mx_is_marked(a) || mx_is_marked(b)) {
        if (HAS_FEATURE(mathex, bounds))
            return mathex->features.bounds->compare(a, b, sure);
        if (sure)
            *sure = false;
    }
    return fxp_compare(*a, *b);
}

fxp mx_bound_of(const struct mathex *mathex, const fxp *value)
{
    if (!mx_is_marked(value))
        return fxp_whole(0);
    return HAS_FEATURE(mathex, bounds) ? mathex->features.bounds->bound_of(value) : fxp_inf();
}

bool mx_is_surely_whole(struct mathex_evaluation *e, const parcel *pc, const fxp *value)
{
    const struct bounds_hooks *bounds = e->mathex->features.bounds;
    if (!mx_is_marked(value) || !bounds)
        return !mx_is_marked(value);
    return bounds->is_surely_whole(e, pc, value);
}

void mx_argument(const struct mathex_call *call, unsigned index, fxp *value)
{
    *value = call->arguments[index];
    if (((const struct call *)call->site)->spare != 0)
        call->evaluation->mathex->features.bounds->argument(call, index, value);
}

fxp mx_result(const struct mathex_call *call, const fxp *value)
{
    ((struct call *)call->site)->gave_bound = true;
    mx_copy(&call->evaluation->accumulator, value);
    return mx_plain(value);
}

void mx_keep(struct mathex_evaluation *e, const parcel *pc, unsigned offset, fxp *value)
{
    if (HAS_FEATURE(e->mathex, bounds))
        e->mathex->features.bounds->keep(e, pc, offset, value);
}
