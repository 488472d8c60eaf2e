// A native patch that extends fib() to negative numbers, and adds the Lucas numbers.
#include "rvcalc_patch.h"

// F(-n) is F(n), negated for even n.
static fxp signed_fib(const struct mathex_call *call)
{
    fxp n = call->arguments[0], size = fxp_abs(n), result;
    if (!mathex_call_original(call, &size, 1, &result))
        return n;
    bool even = fxp_is_zero(fxp_rem(n, fxp_from_int64(2)));
    return fxp_is_negative(n) && even ? fxp_neg(result) : result;
}

// L(n) = 2 F(n + 1) - F(n)
static fxp lucas(fxp n)
{
    fxp next = fxp_fib(fxp_add(n, fxp_from_int64(1)));
    return fxp_add(next, fxp_sub(next, fxp_fib(n)));
}

static const struct mathex_function functions[] = {
    {"fib", 1, 1, .call = signed_fib},
    {"lucas", 1, 1, .unary = lucas},
    {0},
};

const struct rvcalc_patch rvcalc_patch = {.functions = functions};
