// Arithmetic on values, for the parts of the library that work with error bounds on or off.
#include "value.h"

const char mx_rules[RULE_NONE + 1] = {0};

void mx_calculate(const struct mathex *mathex, enum operation_on_values operation, fxp *a,
                  const fxp *b)
{
    (void)mathex;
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
    else if (!fxp_is_special(*a) && (operation == VALUE_FORGET || mx_is_marked(b)))
        a->tag |= FXP_TAG_MARKED;
}

enum fxp_order mx_compare(const struct mathex *mathex, const fxp *a, const fxp *b, bool *sure)
{
    (void)mathex, (void)sure;
    return fxp_compare(*a, *b);
}

void mx_argument(const struct mathex_call *call, unsigned index, fxp *value)
{
    *value = call->arguments[index];
}

fxp mx_result(const struct mathex_call *call, const fxp *value)
{
    (void)call;
    return *value;
}

void mx_keep(struct mathex_evaluation *e, const parcel *pc, unsigned offset, fxp *value)
{
    (void)e, (void)pc, (void)offset, (void)value;
}
