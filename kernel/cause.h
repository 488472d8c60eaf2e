// Why a task or a protected call was stopped.
#ifndef KERNEL_CAUSE_H
#define KERNEL_CAUSE_H

#include <stdint.h>

// Causes of the kernel's own, beside the processor's exception codes.
enum { TRAP_STACK_OVERFLOW = 64, TRAP_ABORTED };

struct trap_record {
    unsigned cause;
    uintptr_t pc;      // 0 if not known
    uintptr_t address; // what the processor gave as the trap's value
};

// Such as "load access fault", "stack overflow" or "aborted".
const char *cause_name(unsigned cause);

#endif
