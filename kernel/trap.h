// Traps: one in a guarded call comes back as a record, one elsewhere in a task ends that task, and
// one in main(), in a handler or with interrupts off stops the machine with a report.
#ifndef KERNEL_TRAP_H
#define KERNEL_TRAP_H

#include <stdbool.h>
#include <stdint.h>

// Causes of the kernel's own, beside the processor's exception codes.
enum { TRAP_STACK_OVERFLOW = 64, TRAP_ABORTED };

struct trap_record {
    unsigned cause;
    uintptr_t pc;      // 0 if not known
    uintptr_t address; // what the processor gave as the trap's value
};

// Such as "load access fault", "stack overflow" or "aborted".
const char *trap_name(unsigned cause);

// Calls function(argument) and returns true. If that traps, or task_abort() stops it, fills in
// *record and returns false; locks that it took stay taken. Calls nest. For main() and the tasks
// of task_start(), with interrupts on.
bool trap_try(void (*function)(void *), void *argument, struct trap_record *record);

#endif
