// Time, harts and power: SBI calls in supervisor mode, and the board's drivers in machine mode.
// Any hart may call these, from a task or from a trap handler.
#ifndef BOOT_PLATFORM_H
#define BOOT_PLATFORM_H

#include <stdbool.h>
#include <stdint.h>

// Counts at BOARD_TIMER_HZ, alike on all harts, and need not start at 0.
uint64_t platform_time(void);

// IRQ_TIMER is pending on this hart from that time on, and not before. UINT64_MAX is never.
// Interrupts must be off.
void platform_set_alarm(uint64_t time);

// Sends a stopped hart to kernel_main(). Returns false if there is no such hart, or it is running.
bool platform_start_hart(unsigned hart);

// Raises IRQ_SOFTWARE on a hart, which then sees all that the caller has written.
void platform_send_ipi(unsigned hart);

// Lowers IRQ_SOFTWARE on this hart. Look for the sender's work after this, and none is missed.
void platform_clear_ipi(void);

// Makes every hart fetch the instructions that the caller has written.
void platform_sync_instructions(void);

// Supervisor mode only. Makes every hart use the page tables as the caller has written them.
void platform_sync_page_tables(void);

// Ends the emulator with that exit status, or powers off. Returns if the board can do neither.
void platform_power_off(int status);

// Restarts the board, as its reset button would. Returns if it cannot.
void platform_reset(void);

// On a chip with a watchdog: has that reset it so many milliseconds from now, or with 0 never. The
// caller does the locking. The second tells whether that caused the last reset.
void platform_set_watchdog(uint32_t milliseconds);
bool platform_was_reset_by_watchdog(void);

#endif
