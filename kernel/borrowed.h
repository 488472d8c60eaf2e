// Tasks whose stack is borrowed memory, which is put to other uses once they have finished.
#ifndef KERNEL_BORROWED_H
#define KERNEL_BORROWED_H

#include "kernel/task.h"

// As task_start(), but in machine mode the guard is only painted, since one that traps would do so
// until reset. In supervisor mode there is no difference, and a stack cannot be borrowed.
enum coro_result task_start_borrowed(struct task *task, const struct task_config *config);

#endif
