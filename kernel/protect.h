// Protected calls: a trap inside one ends that call, and not the task that made it.
#ifndef KERNEL_PROTECT_H
#define KERNEL_PROTECT_H

#include "kernel/task.h"

// Calls function(argument) and returns true. If that traps, or protect_abort() stops it, fills in
// *record and returns false; a mutex that it locked stays locked. Calls nest. For main() and the
// tasks of task_start(), with interrupts on.
bool protect_call(void (*function)(void *), void *argument, struct trap_record *record);

// Makes the task's protected calls fail with TRAP_ABORTED: those under way when it is next
// preempted, which for a running task is at once, and all later ones. It ends no wait.
enum coro_result protect_abort(struct task *task);

// Between these two no abort unwinds the calling task, so another task may use what is on its
// stack. One that came meanwhile takes effect in the second, which gets what the first returned.
struct protected_call *protect_hold_off(void);
void protect_let_in(struct protected_call *innermost);

#endif
