// Time, harts and power for a chip with one hart, a CLINT and no firmware beneath.
#include "boot/platform.h"

#include "board.h"
#include "boot/emulator.h"
#include "drivers/clint.h"
#include "drivers/mmio.h"

_Static_assert(BOARD_HARTS == 1, "start.S and this file know of one hart");

uint64_t platform_time(void)
{
    return clint_time(BOARD_CLINT);
}

void platform_set_alarm(uint64_t time)
{
    clint_set_alarm(BOARD_CLINT, BOARD_FIRST_HART, time);
}

bool platform_start_hart(unsigned hart)
{
    (void)hart;
    return false;
}

void platform_send_ipi(unsigned hart)
{
    mmio_fence();
    clint_set_ipi(BOARD_CLINT, hart, true);
}

void platform_clear_ipi(void)
{
    clint_set_ipi(BOARD_CLINT, BOARD_FIRST_HART, false);
    mmio_fence();
}

void platform_sync_instructions(void)
{
    __asm__ volatile("fence.i" ::: "memory");
}

void platform_power_off(int status)
{
    emulator_exit(status);
}
