// A console that can do what no formula can: crash() is a fatal trap, and freeze() hangs with
// interrupts off.
#include "console/console.h"
#include "drivers/csr.h"

KERNEL_MAIN_STACK(CAPACITY_CONSOLE_STACK);

static fxp crash(const struct mathex_call *call)
{
    (void)call;
    interrupts_off();
    __asm__ volatile("unimp");
    return fxp_nan();
}

static fxp freeze(const struct mathex_call *call)
{
    interrupts_off();
    while (call != NULL)
        __asm__ volatile("wfi");
    return fxp_nan();
}

static const struct mathex_function functions[] = {
    {"crash", .call = crash}, {"freeze", .call = freeze}, {0}};
static const struct console_part failures = {.functions = functions};

static const struct console_part *const parts[] = {
    CONSOLE_BASICS,   &console_jobs,     &console_system,  &console_store, &console_autostart,
    &console_journal, &console_watchdog, &console_devices, &failures,      NULL,
};

int main(void)
{
    console_open(parts);
    console_run("A console that can crash");
}
