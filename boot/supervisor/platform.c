// Time, harts and power through the Supervisor Binary Interface, version 0.3 or later.
#include "boot/platform.h"

#include "boot/emulator.h"
#include "boot/supervisor/sbi.h"
#include "drivers/csr.h"
#include "drivers/mmio.h"

extern const char _start[];

// Returns SBI's error code, which is 0 for success.
static long sbi_call(long extension, long function, uintptr_t first, uintptr_t second)
{
    register uintptr_t a0 __asm__("a0") = first;
    register uintptr_t a1 __asm__("a1") = second;
    register uintptr_t a2 __asm__("a2") = 0; // only sfence.vma reads these two: all addresses
    register uintptr_t a3 __asm__("a3") = UINTPTR_MAX;
    register long a6 __asm__("a6") = function;
    register long a7 __asm__("a7") = extension;
    __asm__ volatile("ecall" : "+r"(a0), "+r"(a1) : "r"(a2), "r"(a3), "r"(a6), "r"(a7) : "memory");
    return (long)a0;
}

uint64_t platform_time(void)
{
    return csr_read(time);
}

void platform_set_alarm(uint64_t time)
{
    sbi_call(SBI_TIME, SBI_TIME_SET_TIMER, time, 0);
}

bool platform_start_hart(unsigned hart)
{
    mmio_fence();
    return sbi_call(SBI_HSM, SBI_HSM_START, hart, (uintptr_t)_start) == 0;
}

void platform_send_ipi(unsigned hart)
{
    mmio_fence();
    sbi_call(SBI_IPI, SBI_IPI_SEND, 1, hart);
}

void platform_clear_ipi(void)
{
    csr_clear(CSR_IP, 1 << IRQ_SOFTWARE);
    mmio_fence();
}

void platform_sync_instructions(void)
{
    mmio_fence();
    sbi_call(SBI_RFENCE, SBI_RFENCE_FENCE_I, 0, SBI_ALL_HARTS);
}

// Always the whole address space: with an address, sfence.vma is unreliable on the FU540 and FU740.
void platform_sync_page_tables(void)
{
    mmio_fence();
    sbi_call(SBI_RFENCE, SBI_RFENCE_SFENCE_VMA, 0, SBI_ALL_HARTS);
}

// The emulator's own ways go first, since SBI's shutdown loses the status and fails on the FU540.
void platform_power_off(int status)
{
    emulator_exit(status);
    sbi_call(SBI_SRST, SBI_SRST_RESET, SBI_SRST_SHUTDOWN, status != 0 ? SBI_SRST_FAILURE : 0);
}

void platform_reset(void)
{
    sbi_call(SBI_SRST, SBI_SRST_RESET, SBI_SRST_COLD_REBOOT, 0);
}

// Neither the FU540 nor the FU740 has a watchdog.
void platform_set_watchdog(uint32_t milliseconds)
{
    (void)milliseconds;
}

bool platform_was_reset_by_watchdog(void)
{
    return false;
}
