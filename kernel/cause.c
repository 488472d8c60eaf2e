// Names the causes of traps.
#include "kernel/cause.h"

#include <stdbool.h>
#include <stddef.h>

const char *cause_name(unsigned cause)
{
    static const char *const names[] = {
        "misaligned instruction address",
        "instruction access fault",
        "illegal instruction",
        "breakpoint",
        "misaligned load",
        "load access fault",
        "misaligned store",
        "store access fault",
        [11] = "environment call",
        "instruction page fault",
        "load page fault",
        [15] = "store page fault",
    };
    if (cause == TRAP_STACK_OVERFLOW)
        return "stack overflow";
    if (cause == TRAP_ABORTED)
        return "aborted";
    bool known = cause < sizeof names / sizeof names[0] && names[cause] != NULL;
    return known ? names[cause] : "unknown trap";
}
