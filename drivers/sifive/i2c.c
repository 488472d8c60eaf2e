// Drives the OpenCores I2C master of SiFive's chips. It polls, since the FU540's flag of an
// interrupt cannot be cleared.
#include "drivers/devices/port.h"

enum { PRESCALER_LOW = 0x00, PRESCALER_HIGH = 0x04, CONTROL = 0x08, DATA = 0x0c, COMMAND = 0x10 };
enum { STATUS = COMMAND, ENABLE = 0x80 };
enum { START = 0x80, STOP = 0x40, READ = 0x20, WRITE = 0x10, SENDS_NACK = 0x08 };
enum { GOT_NACK = 0x80, BUSY = 0x40, LOST_ARBITRATION = 0x20, TRANSFERRING = 0x02 };
enum { COUNTS_A_CLOCK = 5 };

enum device_result i2c_port_set_rate(uint32_t *hertz)
{
    uint32_t divisor = (BOARD_DEVICE_HZ / COUNTS_A_CLOCK + *hertz - 1) / *hertz;
    if (divisor - 1 > UINT16_MAX)
        return DEVICE_BAD_RATE;
    mmio_write32(BOARD_I2C + CONTROL, 0);
    mmio_write32(BOARD_I2C + PRESCALER_LOW, (divisor - 1) & 0xff);
    mmio_write32(BOARD_I2C + PRESCALER_HIGH, (divisor - 1) >> 8);
    mmio_write32(BOARD_I2C + CONTROL, ENABLE);
    *hertz = BOARD_DEVICE_HZ / COUNTS_A_CLOCK / divisor;
    return DEVICE_OK;
}

static enum device_result await_byte(uint32_t *status)
{
    return device_poll(BOARD_I2C + STATUS, TRANSFERRING, TRANSFERRING, status);
}

static enum device_result run(uint32_t command, enum device_result at_nack)
{
    uint32_t status;
    mmio_write32(BOARD_I2C + COMMAND, command);
    enum device_result result = await_byte(&status);
    if (result == DEVICE_OK && (status & (LOST_ARBITRATION | GOT_NACK)))
        return status & LOST_ARBITRATION ? DEVICE_ARBITRATION : at_nack;
    return result;
}

enum device_result i2c_port_address(unsigned address, enum i2c_direction direction)
{
    mmio_write32(BOARD_I2C + DATA, address << 1 | direction);
    return run(START | WRITE, DEVICE_NO_ANSWER);
}

enum device_result i2c_port_put(uint8_t byte)
{
    mmio_write32(BOARD_I2C + DATA, byte);
    return run(WRITE, DEVICE_REFUSED);
}

enum device_result i2c_port_get(uint8_t *byte, bool is_last)
{
    enum device_result result = run(READ | (is_last ? SENDS_NACK : 0), DEVICE_OK);
    if (result == DEVICE_OK)
        *byte = (uint8_t)mmio_read32(BOARD_I2C + DATA);
    return result;
}

// A device that is still sending must be told that its last byte has come, or it may hold SDA.
// A stop on its own never shows as a transfer, but ends the bus's being busy.
enum device_result i2c_port_stop(bool is_device_sending)
{
    uint32_t status;
    enum device_result result = await_byte(&status);
    if (result == DEVICE_OK && is_device_sending) {
        mmio_write32(BOARD_I2C + COMMAND, READ | SENDS_NACK);
        result = await_byte(&status);
    }
    if (result != DEVICE_OK || !(status & BUSY))
        return result;
    mmio_write32(BOARD_I2C + COMMAND, STOP);
    return device_poll(BOARD_I2C + STATUS, BUSY, BUSY, &status);
}
