// The word that :jobs and :top have for what a task is doing.
#ifndef CONSOLE_TASK_STATE_H
#define CONSOLE_TASK_STATE_H

#include "kernel/task.h"

static inline const char *task_state_name(const struct task_info *info)
{
    static const char *const names[] = {
        [CORO_RUNNING] = "running", [CORO_READY] = "ready",   [CORO_PAUSED] = "sleeping",
        [CORO_DETACHED] = "paused", [CORO_FINISHED] = "done",
    };
    return names[info->coro.state];
}

#endif
