// Time, harts and power for a chip with no firmware beneath, through the board's drivers.
#include "boot/platform.h"

#include "boot/boot.h"
#include "boot/emulator.h"
#include "drivers/csr.h"
#include "drivers/harts.h"
#include "drivers/mmio.h"
#include "drivers/reset.h"
#include "drivers/timer.h"

#ifdef CORO_ONE_HART
_Static_assert(BOARD_HARTS == 1, "a board with several harts says SEVERAL_HARTS in its board.mk");
#endif

// In start.S.
_Noreturn void _start(void);
void start_later_hart(void);

uint64_t platform_time(void)
{
    return timer_now();
}

void platform_set_alarm(uint64_t time)
{
    timer_set_alarm(time);
}

bool platform_start_hart(unsigned hart)
{
    mmio_fence();
    return BOARD_HARTS > 1 && harts_start(hart, start_later_hart,
                                          boot_stacks[hart - BOARD_FIRST_HART] + BOOT_STACK_SLOT);
}

void platform_send_ipi(unsigned hart)
{
    mmio_fence();
    harts_signal(hart);
}

void platform_clear_ipi(void)
{
    harts_take_signal();
    mmio_fence();
}

void platform_sync_instructions(void)
{
    harts_fence_instructions();
}

void platform_power_off(int status)
{
    emulator_exit(status);
}

void platform_set_watchdog(uint32_t milliseconds)
{
#ifdef BOARD_WATCHDOG
    reset_after(milliseconds);
#else
    (void)milliseconds;
#endif
}

bool platform_was_reset_by_watchdog(void)
{
#ifdef BOARD_WATCHDOG
    return reset_was_by_watchdog();
#else
    return false;
#endif
}

// With no watchdog, as in older QEMU, the image starts over, and the devices stay as they are.
// That cannot be done once PMP has locked the stacks' guards, which start-up would clear, nor while
// another hart is running.
void platform_reset(void)
{
#ifdef BOARD_WATCHDOG
    // Or another task could have the flash busy at the reset, and there would be no code to boot.
    uintptr_t before = interrupts_off();
    reset_soon();
    for (uint64_t start = timer_now(); timer_now() - start < BOARD_TIMER_HZ / 10;)
        continue;
    interrupts_restore(before);
#endif
#if BOARD_PMP_ENTRIES == 0 && BOARD_HARTS == 1
    interrupts_off();
    timer_zero();
    _start();
#endif
}
