// Resets the RP2350's blocks and starts its clocks, trusting nothing that the boot ROM left.
#include "drivers/rp2350/chip.h"

enum { RESETS = 0x40020000, RESETS_DONE = RESETS + 8 };

enum { CRYSTAL = 0x40048000, CRYSTAL_STATUS = CRYSTAL + 4, CRYSTAL_DELAY = CRYSTAL + 0xc };
enum { CRYSTAL_MHZ = 12, UP_TO_15_MHZ = 0xaa0, CRYSTAL_ENABLE = 0xfab << 12 };

enum { PLL_SYSTEM = 0x40050000, PLL_USB = 0x40058000 };
enum { PLL_STATUS = 0x0, PLL_POWER = 0x4, PLL_FEEDBACK = 0x8, PLL_DIVIDERS = 0xc };
enum { PLL_OFF = 0x01, PLL_DIVIDERS_OFF = 0x08, PLL_OSCILLATOR_OFF = 0x20 };

// The crystal is stable, or a PLL is locked.
#define READY (1u << 31)

// Each clock has three registers.
enum {
    REFERENCE_CLOCK = 0x40010030,
    SYSTEM_CLOCK = 0x4001003c,
    PERIPHERAL_CLOCK = 0x40010048,
    USB_CLOCK = 0x40010060,
    ADC_CLOCK = 0x4001006c,
    CLOCK_RESCUE = 0x40010084,
};
enum { CONTROL = 0, DIVIDER = 4, SELECTED = 8, UNDIVIDED = 1 << 16, CLOCK_ENABLE = 1 << 11 };

// The first two clocks each have a switch that does not glitch, with these positions. Every clock
// also has an auxiliary switch that does, whose position 0 is the source that is wanted here.
enum { SWITCH = 3, REFERENCE_FROM_CRYSTAL = 2 };
enum { SYSTEM_FROM_REFERENCE = 0, SYSTEM_FROM_AUXILIARY = 1 };

// Dividers of the reference clock, each with its own user.
enum { TIMER0_TICK = 0x40108018, TIMER1_TICK = 0x40108024 };
enum { WATCHDOG_TICK = 0x40108030, MTIME_TICK = 0x4010803c, TICK_CYCLES = 4, TICK_ENABLE = 1 };

bool rp2350_await(uintptr_t address, uint32_t bits, uint32_t wanted)
{
    for (int readings = 0; readings < 1000000; readings++) {
        if ((mmio_read32(address) & bits) == wanted)
            return true;
    }
    return false;
}

bool rp2350_reset_blocks(uint32_t blocks)
{
    rp2350_set_bits(RESETS, blocks);
    rp2350_clear_bits(RESETS, blocks);
    return rp2350_await(RESETS_DONE, blocks, blocks);
}

// It is believed after 6 ms, which are counted in units of 256 of its cycles.
static bool start_crystal(void)
{
    mmio_write32(CRYSTAL_DELAY, CRYSTAL_MHZ * 6000 / 256 + 1);
    mmio_write32(CRYSTAL, CRYSTAL_ENABLE | UP_TO_15_MHZ);
    return rp2350_await(CRYSTAL_STATUS, READY, READY);
}

// Makes the crystal's rate * feedback / first / second. The product must be 750 to 1600 MHz.
static bool start_pll(uintptr_t pll, enum rp2350_block block, uint32_t feedback, uint32_t first,
                      uint32_t second)
{
    if (!rp2350_reset_blocks(block))
        return false;
    mmio_write32(pll + PLL_STATUS, 1); // the crystal is not divided
    mmio_write32(pll + PLL_FEEDBACK, feedback);
    rp2350_clear_bits(pll + PLL_POWER, PLL_OFF | PLL_OSCILLATOR_OFF);
    if (!rp2350_await(pll + PLL_STATUS, READY, READY))
        return false;
    mmio_write32(pll + PLL_DIVIDERS, first << 16 | second << 12);
    rp2350_clear_bits(pll + PLL_POWER, PLL_DIVIDERS_OFF);
    return true;
}

// The auxiliary switch is left alone, since it may be in use until this has taken effect.
static bool switch_clock(uintptr_t clock, uint32_t position)
{
    mmio_write32(clock + CONTROL, (mmio_read32(clock + CONTROL) & ~(uint32_t)SWITCH) | position);
    return rp2350_await(clock + SELECTED, UINT32_MAX, 1u << position);
}

// The clock must have been stopped for three of its cycles.
static void start_clock(uintptr_t clock)
{
    mmio_write32(clock + CONTROL, 0);
    mmio_write32(clock + DIVIDER, UNDIVIDED);
    mmio_write32(clock + CONTROL, CLOCK_ENABLE);
}

// It must be stopped while its count is changed.
static void start_tick(uintptr_t tick)
{
    mmio_write32(tick, 0);
    mmio_write32(tick + TICK_CYCLES, CRYSTAL_MHZ);
    mmio_write32(tick, TICK_ENABLE);
}

// The boot ROM reads the flash at a third of the system clock or less, which suits 150 MHz too.
bool rp2350_start_clocks(void)
{
    mmio_write32(CLOCK_RESCUE, 0);
    rp2350_clear_bits(PERIPHERAL_CLOCK + CONTROL, CLOCK_ENABLE);
    rp2350_clear_bits(USB_CLOCK + CONTROL, CLOCK_ENABLE);
    rp2350_clear_bits(ADC_CLOCK + CONTROL, CLOCK_ENABLE);
    start_tick(TIMER0_TICK);
    start_tick(TIMER1_TICK);
    start_tick(WATCHDOG_TICK);
    start_tick(MTIME_TICK);

    // The PLLs may be changed only while nothing runs on them.
    if (!start_crystal() || !switch_clock(SYSTEM_CLOCK, SYSTEM_FROM_REFERENCE) ||
        !switch_clock(REFERENCE_CLOCK, REFERENCE_FROM_CRYSTAL))
        return false;
    mmio_write32(REFERENCE_CLOCK + DIVIDER, UNDIVIDED);
    mmio_write32(SYSTEM_CLOCK + DIVIDER, UNDIVIDED);
    if (!start_pll(PLL_SYSTEM, RP2350_BLOCK_PLL_SYSTEM, 125, 5, 2) ||
        !start_pll(PLL_USB, RP2350_BLOCK_PLL_USB, 100, 5, 5))
        return false;

    mmio_write32(SYSTEM_CLOCK + CONTROL, SYSTEM_FROM_REFERENCE); // which sets the auxiliary switch
    if (!switch_clock(SYSTEM_CLOCK, SYSTEM_FROM_AUXILIARY))
        return false;
    start_clock(PERIPHERAL_CLOCK);
    start_clock(USB_CLOCK);
    start_clock(ADC_CLOCK);
    return true;
}
