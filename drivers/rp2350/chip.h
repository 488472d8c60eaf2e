// What the RP2350's drivers share: its clocks, the resets of its blocks, and its pins' functions.
#ifndef DRIVERS_RP2350_CHIP_H
#define DRIVERS_RP2350_CHIP_H

#include <stdbool.h>

#include "drivers/mmio.h"

// The first is the rate of the cores, and of the UARTs, SPI, I2C and PWM. USB and the ADC have the
// second.
enum { RP2350_SYSTEM_HZ = 150000000, RP2350_USB_HZ = 48000000 };

// From any state, makes those clocks from a 12 MHz crystal, and has the timers count microseconds.
// False if the crystal or a PLL does not come up; the cores then still have a clock. It uses no
// variable, and calls nothing in RAM.
bool rp2350_start_clocks(void);

// The block that each core has to itself, for the timer, the other core and the pins' levels.
#define RP2350_SIO 0xd0000000u

// These change some bits of a register in one write, so they need no lock. Not for the SIO.
static inline void rp2350_set_bits(uintptr_t address, uint32_t bits)
{
    mmio_write32(address + 0x2000, bits);
}

static inline void rp2350_clear_bits(uintptr_t address, uint32_t bits)
{
    mmio_write32(address + 0x3000, bits);
}

// Waits until those bits of a register are as wanted. It needs no timer: it gives up after a
// million readings, which take at least 25 ms.
bool rp2350_await(uintptr_t address, uint32_t bits, uint32_t wanted);

enum rp2350_block {
    RP2350_BLOCK_ADC = 1 << 0,
    RP2350_BLOCK_I2C0 = 1 << 4,
    RP2350_BLOCK_I2C1 = 1 << 5,
    RP2350_BLOCK_IO = 1 << 6,
    RP2350_BLOCK_PADS = 1 << 9,
    RP2350_BLOCK_PLL_SYSTEM = 1 << 14,
    RP2350_BLOCK_PLL_USB = 1 << 15,
    RP2350_BLOCK_PWM = 1 << 16,
    RP2350_BLOCK_SPI0 = 1 << 18,
    RP2350_BLOCK_SPI1 = 1 << 19,
    RP2350_BLOCK_TIMER1 = 1 << 24,
    RP2350_BLOCK_UART0 = 1 << 26,
    RP2350_BLOCK_UART1 = 1 << 27,
    RP2350_BLOCK_USB = 1 << 28,
};

// Resets the blocks in the mask, and lets them run. False if one does not, as for want of its
// clock. A block is held in reset until then; board_init() has done IO and PADS.
bool rp2350_reset_blocks(uint32_t blocks);

// For drivers/interrupts.h. Source 0, the first alarm of TIMER0, cannot be attached.
enum rp2350_source {
    RP2350_SOURCE_TIMER1 = 4,
    RP2350_SOURCE_USB = 14,
    RP2350_SOURCE_IO = 21,
    RP2350_SOURCE_MAILBOX = 25,
    RP2350_SOURCE_UART0 = 33,
    RP2350_SOURCE_UART1 = 34,
};

enum { RP2350_IO = 0x40028000, RP2350_PADS = 0x40038000 };

enum rp2350_function {
    RP2350_FUNCTION_SPI = 1,
    RP2350_FUNCTION_UART = 2,
    RP2350_FUNCTION_I2C = 3,
    RP2350_FUNCTION_PWM = 4,
    RP2350_FUNCTION_SIO = 5,
    RP2350_FUNCTION_NONE = 31,
};

enum rp2350_pad {
    RP2350_PAD_SCHMITT = 0x02,
    RP2350_PAD_PULL_DOWN = 0x04,
    RP2350_PAD_PULL_UP = 0x08,
    RP2350_PAD_4_MA = 0x10,
    RP2350_PAD_INPUT = 0x40,
    RP2350_PAD_NO_OUTPUT = 0x80,
    RP2350_PAD_ISOLATED = 0x100, // as after a reset: the pad keeps doing what it last did
    RP2350_PAD_PLAIN = RP2350_PAD_INPUT | RP2350_PAD_4_MA | RP2350_PAD_SCHMITT,
};

// The registers of a pin's function, and of its pad.
static inline uintptr_t rp2350_control_of(unsigned pin)
{
    return RP2350_IO + 4 + 8 * (uintptr_t)pin;
}

static inline uintptr_t rp2350_pad_of(unsigned pin)
{
    return RP2350_PADS + 4 + 4 * (uintptr_t)pin;
}

// Gives a pin to a function. The pad comes second, since that ends its isolation.
static inline void rp2350_connect_pin(unsigned pin, enum rp2350_function function, uint32_t pad)
{
    mmio_write32(rp2350_control_of(pin), function);
    mmio_write32(rp2350_pad_of(pin), pad);
}

#endif
