// Does as a second hart would, which a one-hart build must refuse.
#include "boot/semihost.h"
#include "drivers/csr.h"
#include "kernel/task.h"
#include "lib/coro/scheduler.h"

#include <string.h>

KERNEL_MAIN_STACK(1024);

int main(void)
{
    static struct coro_hart second;
    char line[32] = "";
    semihost_command_line(line, sizeof line);
    interrupts_off();
    if (strstr(line, "at-once")) {
        coro_shared.harts = NULL; // the first has yet to enter itself
        coro_hart_init(&second, 1, 1000);
    } else {
        coro_hart_init(&second, 0, 1000);
    }
    return 0;
}
