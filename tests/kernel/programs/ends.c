// Ends in the way that its command line names, for test_kernel.py.
#include "board.h"
#include "boot/semihost.h"
#include "drivers/csr.h"
#include "drivers/intc.h"
#include "drivers/mmio.h"
#include "kernel/hart.h"
#include "kernel/irq.h"
#include "kernel/task.h"

#include <string.h>

KERNEL_MAIN_STACK(2048);

static void trap_with_interrupts_off(void *unused)
{
    (void)unused;
    interrupts_off();
    __asm__ volatile("unimp");
}

static void start_culprit(void)
{
    static TASK_STACK(1024) stack;
    static struct task task;
    task_start(&task, &(struct task_config){.name = "culprit",
                                            .entry = trap_with_interrupts_off,
                                            .stack = &stack,
                                            .stack_size = sizeof stack,
                                            .hart = TASK_ANY_HART});
    coro_pause();
}

// The alarm of virt's real-time clock, set for a time long past.
static void raise_stray_interrupt(void)
{
    intc_enable(11);
    mmio_write32(0x101010, 1);
    mmio_write32(0x101008, 0);
    coro_sleep(BOARD_TIMER_HZ / 100);
}

int main(void)
{
    char line[32] = "";
    semihost_command_line(line, sizeof line);
    if (strstr(line, "load"))
        __asm__ volatile("li t6, 0x18000000\n li s11, 0x1234\n"
                         ".globl the_load\n the_load: lw t6, 8(t6)" ::
                             : "t6", "s11");
    if (strstr(line, "overflow"))
        task_main()->stack[-1] = 0;
    if (strstr(line, "locked"))
        start_culprit();
    if (strstr(line, "stray")) {
        raise_stray_interrupt();
        return (int)irq_take_stray();
    }
    return 40 + (int)hart_count();
}
