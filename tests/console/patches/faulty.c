// A native patch whose functions go wrong, and which records its hooks where peek can see.
#include "rvcalc_patch.h"

// 1 once enabled, 2 once a task is in spin(), and one more for each clean-up.
static volatile uint8_t state;

static fxp trap(const struct mathex_call *call)
{
    __asm__ volatile("unimp");
    return call->arguments[0];
}

static fxp spin(const struct mathex_call *call)
{
    (void)call;
    state *= 2;
    for (;;)
        continue;
}

static unsigned descend(volatile unsigned *above)
{
    volatile unsigned here = *above + 1;
    return here == 0 ? 0 : descend(&here) + here;
}

static fxp recurse(const struct mathex_call *call)
{
    return fxp_from_int64(descend(&(unsigned){call->count}));
}

static fxp state_address(const struct mathex_call *call)
{
    return fxp_from_uint64((uintptr_t)call->context);
}

static bool advance(void)
{
    state++;
    return true;
}

static void clean_up(void)
{
    advance();
}

static const struct mathex_function functions[] = {
    {"trap", .call = trap},
    {"spin", .call = spin},
    {"recurse", .call = recurse},
    {"state_address", .call = state_address, .context = (void *)&state},
    {0},
};

const struct rvcalc_patch rvcalc_patch = {functions, advance, clean_up};
