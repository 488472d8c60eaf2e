// QEMU's virt machine has no pins, so the alarm of its real-time clock stands for the pulse.
#include "drivers/mmio.h"
#include "pulse.h"

enum { RTC = 0x101000, RTC_SOURCE = 11 };
enum { ALARM_LOW = 0x08, IRQ_ENABLED = 0x10, CLEAR_INTERRUPT = 0x1c };

unsigned pulse_start(void)
{
    mmio_write32(RTC + IRQ_ENABLED, 1);
    return RTC_SOURCE;
}

void pulse_acknowledge(void)
{
    mmio_write32(RTC + CLEAR_INTERRUPT, 1);
}

// An alarm for a time that is past goes off at once.
void pulse_make_one(void)
{
    mmio_write32(RTC + ALARM_LOW, 0);
}
