// Holds the hooks for the faults that a program survives: a trap that has ended a task or that its
// code can recover from, and an interrupt that has no handler.
#include "kernel/private.h"

static void (*_Atomic on_fault)(void);

void kernel_on_fault(void (*notify)(void))
{
    on_fault = notify;
}

static uintptr_t (*_Atomic on_trap)(uintptr_t pc);

void kernel_on_trap(uintptr_t (*recover)(uintptr_t pc))
{
    on_trap = recover;
}

uintptr_t fault_recover(uintptr_t pc)
{
    uintptr_t (*recover)(uintptr_t) = on_trap;
    return recover != NULL ? recover(pc) : 0;
}

void fault_notify(void)
{
    void (*notify)(void) = on_fault;
    if (notify != NULL)
        notify();
}
