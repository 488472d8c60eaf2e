// Holds the hook that hears of a fault which the program survives: a trap that has ended a task, or
// an interrupt that has no handler.
#include "kernel/private.h"

static void (*_Atomic on_fault)(void);

void kernel_on_fault(void (*notify)(void))
{
    on_fault = notify;
}

void fault_notify(void)
{
    void (*notify)(void) = on_fault;
    if (notify != NULL)
        notify();
}
