// Takes each hart from reset to its scheduler, and runs main() as the first task.
#include "boot/boot.h"
#include "boot/platform.h"
#include "drivers/csr.h"
#include "kernel/hart.h"
#include "kernel/irq.h"
#include "kernel/own_frame.h"
#include "kernel/private.h"
#include "kernel/tty.h"

int main(void);

static struct task main_task;

// On a board that cannot power off, the other tasks go on.
static void run_main(void *unused)
{
    (void)unused;
    hart_start_others();
    int status = main();
    if (!stack_guard_intact(kernel_main_stack))
        coro_board_overflow();
    tty_drain();
    platform_power_off(status);
}

// Its frame would otherwise stay on the boot stack, under the idle loop's.
OWN_FRAME static void start_main(unsigned hart)
{
    struct task_config config = {
        .name = "main",
        .entry = run_main,
        .stack = kernel_main_stack,
        .stack_size = kernel_main_stack_size,
        .hart = hart,
    };
    if (task_start(&main_task, &config) != CORO_OK)
        fatal_trap(&(struct trap_record){.cause = TRAP_STACK_OVERFLOW}, NULL);
}

// The other harts are started by the boot hart's first task, which orders them after all this.
void kernel_main(unsigned hart)
{
    bool first = hart_count() == 0;
    if (first) {
        restart_read_note();
        irq_init(hart);
        tty_init();
        csr_set(CSR_IE, 1 << IRQ_EXTERNAL);
        stack_guard_init();
    }
    csr_write(CSR_TVEC, trap_vector);
    hart_init(hart);
    stack_guard_enable();
    if (first)
        start_main(hart);
    coro_run();
}
