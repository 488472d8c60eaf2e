// An application with no console: a second task, and a greeting.
#include "board.h"
#include "kernel/task.h"
#include "kernel/tty.h"

KERNEL_MAIN_STACK(1024);

static void greet(void *unused)
{
    (void)unused;
    static const char text[] = "hello from " BOARD_NAME "\r\n";
    tty_write(text, sizeof text - 1);
}

int main(void)
{
    static struct task task;
    static TASK_STACK(1024) stacks[2];
    struct task_config config = {
        .entry = greet, .stack = &stacks[1], .stack_size = sizeof stacks[1], .hart = TASK_ANY_HART};
    return task_start(&task, &config) != CORO_OK || task_join(&task, CORO_FOREVER) != CORO_OK;
}
