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

// spin_at(lowest, left) spins with `left` bytes of the stack that ends at `lowest`.
static fxp spin_at(const struct mathex_call *call)
{
    uint64_t lowest = 0, left = 0;
    fxp_to_uint64(call->arguments[0], &lowest);
    fxp_to_uint64(call->arguments[1], &left);
    __asm__ volatile("mv sp, %0\n 1: j 1b" : : "r"(lowest + left));
    __builtin_unreachable();
}

static fxp stack_pointer(const struct mathex_call *call)
{
    (void)call;
    return fxp_from_uint64((uintptr_t)__builtin_frame_address(0));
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
    {"spin_at", 2, 2, .call = spin_at},
    {"stack_pointer", .call = stack_pointer},
    {"recurse", .call = recurse},
    {"state_address", .call = state_address, .context = (void *)&state},
    {0},
};

const struct rvcalc_patch rvcalc_patch = {functions, advance, clean_up};
