// Sets up the FE310's clock and pins, trusting nothing that the boot loader left, and drives its
// watchdog.
#include "drivers/fe310.h"

#include <stdbool.h>

#include "board.h"
#include "drivers/clint.h"
#include "drivers/mmio.h"
#include "drivers/reset.h"

enum {
    RING_OSCILLATOR = 0x10008000,
    CRYSTAL = 0x10008004,
    PLL = 0x10008008,
    PLL_OUTPUT = 0x1000800c,
    IOF_ENABLE = 0x10012038,
    IOF_SELECT = 0x1001203c,
    FLASH_DIVIDER = 0x10014000,
};

#define ENABLE (1u << 30)
#define READY (1u << 31) // for the PLL: locked
#define PLL_SELECT (1u << 16)
#define PLL_FROM_CRYSTAL (1u << 17)
#define PLL_UNDIVIDED (1u << 8)
// 16 MHz / (R + 1) * 2 (F + 1) / 2^Q, with R = 1, F = 31 and Q = 1.
#define PLL_256_MHZ (1u | 31u << 4 | 1u << 10)
// The flash gets the core's clock / 2 (3 + 1): 32 MHz, within the 50 that a plain read allows.
#define FLASH_EIGHTH 3u

static void set_bits(uintptr_t address, uint32_t bits)
{
    mmio_write32(address, mmio_read32(address) | bits);
}

static void clear_bits(uintptr_t address, uint32_t bits)
{
    mmio_write32(address, mmio_read32(address) & ~bits);
}

// The PLL's lock bit means nothing for the first 100 us, so no ready bit is believed before then.
static bool becomes_ready(uintptr_t address, uintptr_t clint, uint32_t timer_hz)
{
    uint32_t settled = timer_hz / 10000 + 2; // rounded up, and the first tick may come at once
    uint32_t start = mmio_read32(clint + CLINT_TIME);
    for (uint32_t waited = 0; waited < timer_hz; waited = mmio_read32(clint + CLINT_TIME) - start) {
        if (waited >= settled && (mmio_read32(address) & READY))
            return true;
    }
    return false;
}

void fe310_start_clock(uintptr_t clint, uint32_t timer_hz)
{
    mmio_write32(FLASH_DIVIDER, FLASH_EIGHTH);

    // The PLL may be changed only while the core runs on something else.
    set_bits(RING_OSCILLATOR, ENABLE);
    if (!becomes_ready(RING_OSCILLATOR, clint, timer_hz))
        return;
    clear_bits(PLL, PLL_SELECT);

    set_bits(CRYSTAL, ENABLE);
    if (!becomes_ready(CRYSTAL, clint, timer_hz))
        return;
    mmio_write32(PLL, PLL_FROM_CRYSTAL | PLL_256_MHZ);
    mmio_write32(PLL_OUTPUT, PLL_UNDIVIDED);
    if (becomes_ready(PLL, clint, timer_hz))
        set_bits(PLL, PLL_SELECT);
}

void fe310_select_iof0(uint32_t pins)
{
    clear_bits(IOF_SELECT, pins);
    set_bits(IOF_ENABLE, pins);
}

#ifdef BOARD_WATCHDOG

// Each write to the watchdog must come straight after its key.
static void write_watchdog(unsigned offset, uint32_t value)
{
    enum { KEY = 0x1c, UNLOCK = 0x51f15e };
    mmio_write32(BOARD_WATCHDOG + KEY, UNLOCK);
    mmio_write32(BOARD_WATCHDOG + offset, value);
}

// It counts at 32768 Hz, and compares 16 bits of that count, from the bit `scale` up.
void reset_after(uint32_t milliseconds)
{
    enum { CONFIG = 0x00, FEED = 0x18, COMPARE = 0x20, FOOD = 0xd09f00d };
    enum { RESETS = 1 << 8, ALWAYS_COUNTS = 1 << 12 };
    uint32_t counts = milliseconds / 125 * 4096 + milliseconds % 125 * 4096 / 125, scale = 0;
    while (counts >> scale >= UINT16_MAX)
        scale++;
    write_watchdog(CONFIG, 0);
    write_watchdog(FEED, FOOD);
    write_watchdog(COMPARE, (counts >> scale) + 1);
    if (milliseconds != 0)
        write_watchdog(CONFIG, scale | RESETS | ALWAYS_COUNTS);
}

void reset_soon(void)
{
    reset_after(1);
}

// The power management unit is in the same block as the watchdog.
bool reset_was_by_watchdog(void)
{
    enum { CAUSE = 0x144, RESET_SHIFT = 8, BY_WATCHDOG = 2 };
    return (mmio_read32(BOARD_WATCHDOG + CAUSE) >> RESET_SHIFT & 3) == BY_WATCHDOG;
}

#endif
