// Background jobs, numbered from 1.
#ifndef CONSOLE_JOBS_H
#define CONSOLE_JOBS_H

#include "kernel/task.h"

void jobs_start(const char *text);

// Prints what the jobs have to say, first calling make_room(), and takes back what the finished
// ones held.
void jobs_serve(void (*make_room)(void));

// Those whose end has not been reported.
unsigned jobs_count(void);
bool jobs_is_live(unsigned number);

// A word for what a task is doing.
const char *jobs_state_name(const struct task_info *info);

// Prints the start of a job's formula, within so many columns.
void jobs_print_formula(unsigned number, size_t columns);

#endif
