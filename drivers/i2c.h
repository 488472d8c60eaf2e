// The master of an I2C bus. To read a register:
//
//     struct device_transfer transfer;
//     i2c_begin(&transfer);
//     i2c_address(&transfer, 0x76, I2C_WRITE);
//     i2c_put(&transfer, 0xd0);
//     i2c_address(&transfer, 0x76, I2C_READ);
//     uint8_t id = i2c_get(&transfer, true);
//     enum device_result result = i2c_end(&transfer);
#ifndef DRIVERS_I2C_H
#define DRIVERS_I2C_H

#include "drivers/device.h"

// Optional: the rate is otherwise 100 kHz. *hertz becomes the true one, which is never higher.
// A rate of 0 gives the bus's pins back.
enum device_result i2c_setup(uint32_t *hertz);

// Waits for the bus, and frees it if a device has been left holding a line.
void i2c_begin(struct device_transfer *transfer);

enum i2c_direction { I2C_WRITE, I2C_READ };

// Sends a start, or a repeated one, and an address of 7 bits. The RP2350 sends an address only with
// a byte, so if none follows it reads one. It also makes a stop after a last byte has been read,
// and before the address of another device.
void i2c_address(struct device_transfer *transfer, unsigned address, enum i2c_direction direction);
void i2c_put(struct device_transfer *transfer, uint8_t byte);
uint8_t i2c_get(struct device_transfer *transfer, bool is_last);

enum device_result i2c_end(struct device_transfer *transfer);

#endif
