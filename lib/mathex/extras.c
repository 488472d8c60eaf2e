// The table mathex_extras. Its functions are in products.c, words.c and floats.c.
#include "internal/extras.h"
#include "internal/value.h"

fxp mx_outside_domain(void)
{
    return fxp_from_q(0, -1);
}

fxp mx_with_marks(const struct mathex_call *call, fxp result)
{
    for (unsigned i = 0; i < call->count; i++)
        if (fxp_is_marked(call->arguments[i]))
            return fxp_mark(result);
    return result;
}

const struct mathex_function mathex_extras[] = {
#define EXTRA(name, count, rule, ...) \
    {#name, count, count, mathex_gives_way, mx_call_##name, RULE(rule)},
#include "extras.def"
    {0},
};
