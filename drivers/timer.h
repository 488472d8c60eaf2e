// The timer of a machine-mode board, which links one driver of it. Any hart may call these.
#ifndef DRIVERS_TIMER_H
#define DRIVERS_TIMER_H

#include "drivers/mmio.h"

// Counts at BOARD_TIMER_HZ, alike on all harts.
uint64_t timer_now(void);

// The calling hart's timer interrupt is pending from that time on. Interrupts are off.
void timer_set_alarm(uint64_t time);

// Only a board with one hart and no PMP needs it, to restart without a watchdog.
void timer_zero(void);

// ---- For drivers whose mtime and mtimecmp are each two words, the low one first ----

static inline uint64_t timer_read_halves(uintptr_t mtime)
{
    uint32_t high, low;
    do {
        high = mmio_read32(mtime + sizeof low);
        low = mmio_read32(mtime);
    } while (high != mmio_read32(mtime + sizeof low));
    return (uint64_t)high << 32 | low;
}

// In this order no value on the way is below both the old and the new, so no alarm comes early.
static inline void timer_write_halves(uintptr_t mtimecmp, uint64_t time)
{
    mmio_write32(mtimecmp + sizeof(uint32_t), UINT32_MAX);
    mmio_write32(mtimecmp, (uint32_t)time);
    mmio_write32(mtimecmp + sizeof(uint32_t), (uint32_t)(time >> 32));
}

#endif
