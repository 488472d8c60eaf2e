// A patch for release 1.0 of rvcalc_patch.h, which uses every name in it.
#include "rvcalc_patch.h"

static bool enabled;

static bool enable(void)
{
    return enabled = true;
}

static void cleanup(void)
{
    enabled = false;
}

static fxp one_more(const struct mathex_call *call)
{
    fxp result = {0};
    mathex_call_original(call, call->arguments, call->count, &result);
    return fxp_add(result, fxp_from_int64(enabled));
}

static const struct mathex_function functions[RVCALC_PATCH_FUNCTIONS + 1] = {
    {"fib", 1, 1, .call = one_more},
    {"mean", 1, 1, .unary = fxp_neg},
};

const struct rvcalc_patch rvcalc_patch = {functions, enable, cleanup};
