// Drives the second of SiFive's SPI controllers, a byte at a time.
#include "drivers/devices/port.h"

enum { DIVIDER = 0x00, MODE = 0x04, IDLE_LEVELS = 0x14, SELECT_MODE = 0x18, FORMAT = 0x40 };
enum { SEND = 0x48, RECEIVE = 0x4c, FLASH_WINDOW = 0x60 };
enum { SELECTS_NOTHING = 3, EIGHT_BITS = 8 << 16, FIFO_BYTES = 8, MOST_DIVIDER = 0xfff };
#define EMPTY (1u << 31)

// The HiFive1's boot loader leaves the controller selecting the board's ESP32.
enum device_result spi_port_configure(uint32_t *hertz, unsigned mode)
{
    uint32_t divisor = (BOARD_DEVICE_HZ / 2 + *hertz - 1) / *hertz;
    if (*hertz > BOARD_DEVICE_HZ / 2 || divisor - 1 > MOST_DIVIDER)
        return DEVICE_BAD_RATE;
    if (!BOARD_SHARES_PINS)
        mmio_write32(BOARD_SPI + FLASH_WINDOW, 0);
    mmio_write32(BOARD_SPI + SELECT_MODE, SELECTS_NOTHING);
    mmio_write32(BOARD_SPI + IDLE_LEVELS, UINT32_MAX);
    mmio_write32(BOARD_SPI + DIVIDER, divisor - 1);
    mmio_write32(BOARD_SPI + MODE, mode);
    mmio_write32(BOARD_SPI + FORMAT, EIGHT_BITS);
    *hertz = BOARD_DEVICE_HZ / 2 / divisor;
    return DEVICE_OK;
}

void spi_port_discard(void)
{
    for (int i = 0; i < FIFO_BYTES; i++)
        mmio_read32(BOARD_SPI + RECEIVE);
}

enum device_result spi_port_exchange(uint8_t *byte)
{
    uint32_t reply;
    mmio_write32(BOARD_SPI + SEND, *byte);
    enum device_result result = device_poll(BOARD_SPI + RECEIVE, EMPTY, EMPTY, &reply);
    *byte = (uint8_t)reply;
    return result;
}
