// Drives the RP2350's first SPI controller, which is Arm's PL022, a byte at a time.
#include "drivers/devices/port.h"
#include "drivers/rp2350/chip.h"

enum { FORMAT = 0x40080000, CONTROL = FORMAT + 4, DATA = FORMAT + 8, STATUS = FORMAT + 0xc };
enum { PRESCALER = FORMAT + 0x10 };
enum { EIGHT_BITS = 7, IDLES_HIGH = 0x40, SAMPLES_LATE = 0x80, DIVIDER_SHIFT = 8, ENABLE = 2 };
enum { HAS_REPLY = 0x04, BUSY = 0x10, FIFO_BYTES = 8 };
enum { MOST_PRESCALER = 254, MOST_DIVIDER = 256 };

static uint32_t divide_up(uint32_t dividend, uint32_t divisor)
{
    return (dividend + divisor - 1) / divisor;
}

// The clock goes through an even prescaler, and then a divider.
enum device_result spi_port_configure(uint32_t *hertz, unsigned mode)
{
    if (*hertz > RP2350_SYSTEM_HZ / 2)
        return DEVICE_BAD_RATE;
    uint32_t cycles = divide_up(RP2350_SYSTEM_HZ, *hertz);
    uint32_t prescaler = 2 * divide_up(cycles, 2 * MOST_DIVIDER);
    if (prescaler > MOST_PRESCALER)
        return DEVICE_BAD_RATE;
    uint32_t divider = divide_up(cycles, prescaler);
    if (!rp2350_reset_blocks(RP2350_BLOCK_SPI0))
        return DEVICE_TIMEOUT;
    mmio_write32(PRESCALER, prescaler);
    mmio_write32(FORMAT, (divider - 1) << DIVIDER_SHIFT | (mode & 2 ? IDLES_HIGH : 0) |
                             (mode & 1 ? SAMPLES_LATE : 0) | EIGHT_BITS);
    mmio_write32(CONTROL, ENABLE);
    *hertz = RP2350_SYSTEM_HZ / (prescaler * divider);
    return DEVICE_OK;
}

void spi_port_discard(void)
{
    for (int i = 0; i < FIFO_BYTES && mmio_read32(STATUS) & HAS_REPLY; i++)
        mmio_read32(DATA);
}

// The select must not rise before the last edge of the clock. So this wait, of 3.5 ms at the
// slowest rate, goes on even when it is cancelled.
enum device_result spi_port_exchange(uint8_t *byte)
{
    uint32_t status;
    enum device_result result;
    bool is_cancelled = false;
    mmio_write32(DATA, *byte);
    while ((result = device_poll(STATUS, BUSY, BUSY, &status)) == DEVICE_CANCELLED)
        is_cancelled = true;
    if (result == DEVICE_OK)
        result = device_poll(STATUS, HAS_REPLY, 0, &status);
    *byte = (uint8_t)mmio_read32(DATA);
    return is_cancelled ? DEVICE_CANCELLED : result;
}
