// Tasks whose stack and record are borrowed memory, which is put to other uses afterwards.
#ifndef KERNEL_BORROWED_H
#define KERNEL_BORROWED_H

#include "kernel/task.h"

// As task_start(), but in machine mode the guard is only painted, since one that traps would do so
// until reset. In supervisor mode there is no difference, and a stack cannot be borrowed.
enum coro_result task_start_borrowed(struct task *task, const struct task_config *config);

// With one hart only. Takes a record that has no live task off the list of task_next(), so that its
// memory can be given back. The ids of its tasks must not be used after that.
void task_forget(struct task *task);

#endif
