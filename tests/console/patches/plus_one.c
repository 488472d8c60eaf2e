// A native patch that makes fib() one too large.
#include "rvcalc_patch.h"

static fxp plus_one(fxp n)
{
    return fxp_add(fxp_fib(n), fxp_from_int64(1));
}

static const struct mathex_function functions[] = {{"fib", 1, 1, .unary = plus_one}, {0}};

const struct rvcalc_patch rvcalc_patch = {.functions = functions};
