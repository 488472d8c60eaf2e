// Takes each hart from reset to its scheduler, and runs main() as the first task.
#include "boot/boot.h"
#include "boot/csr.h"
#include "boot/platform.h"
#include "kernel/hart.h"
#include "kernel/private.h"
#include "kernel/tty.h"

int main(void);

static struct task main_task;

struct task *task_main(void)
{
    return &main_task;
}

void kernel_halt(void)
{
    interrupts_off();
    csr_write(CSR_IE, 0);
    for (;;)
        __asm__ volatile("wfi");
}

// On a board that cannot power off, the other tasks go on.
static void run_main(void *unused)
{
    (void)unused;
    hart_start_others();
    int status = main();
    if (!guard_intact(kernel_main_stack))
        coro_board_overflow();
    tty_drain();
    platform_power_off(status);
}

static void start_main(unsigned hart)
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
        tty_init(hart);
        csr_set(CSR_IE, 1 << IRQ_EXTERNAL);
        guard_init();
    }
    hart_init(hart);
    guard_enable();
    if (first)
        start_main(hart);
    coro_run();
}
