// The smallest native patch: it makes fib(n) give -n.
#include "rvcalc_patch.h"

static const struct mathex_function functions[] = {{"fib", 1, 1, .unary = fxp_neg}, {0}};

const struct rvcalc_patch rvcalc_patch = {.functions = functions};
