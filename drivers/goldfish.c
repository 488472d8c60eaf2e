// Drives the Goldfish real-time clock at BOARD_RTC, which QEMU's virt machine has.
#include "board.h"
#include "drivers/mmio.h"
#include "drivers/rtc.h"

enum { NANOS_A_SECOND = 1000000000 };

// It counts nanoseconds. Reading the low word latches the high one, and writing it sets both.
enum { LOW = BOARD_RTC, HIGH = LOW + 4 };

uint64_t rtc_read(void)
{
    uint64_t low = mmio_read32(LOW);
    return ((uint64_t)mmio_read32(HIGH) << 32 | low) / NANOS_A_SECOND;
}

// QEMU takes each word at once, so the low one is kept from carrying in between.
void rtc_write(uint64_t seconds)
{
    mmio_write32(LOW, 0);
    mmio_write32(HIGH, (uint32_t)(seconds * NANOS_A_SECOND >> 32));
    mmio_write32(LOW, (uint32_t)(seconds * NANOS_A_SECOND));
}
