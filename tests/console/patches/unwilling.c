// A native patch whose enable hook traps.
#include "rvcalc_patch.h"

static bool enable(void)
{
    __asm__ volatile("unimp");
    return true;
}

static const struct mathex_function functions[] = {{"fib", 1, 1, .unary = fxp_neg}, {0}};

const struct rvcalc_patch rvcalc_patch = {functions, .enable = enable};
