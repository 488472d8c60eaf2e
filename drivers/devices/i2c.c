// Takes turns on the I2C bus, and frees it when a device has been left holding a line.
#include "drivers/i2c.h"

#include "drivers/devices/port.h"

enum { SDA = BOARD_SHARES_PINS << BOARD_SDA, SCL = BOARD_SHARES_PINS << BOARD_SCL };
enum { USUAL_HZ = 100000, FASTEST_HZ = 1000000 };

#ifndef BOARD_I2C_FORBIDDEN
#define BOARD_I2C_FORBIDDEN 0x80 // no address
#endif

// The mutex covers the registers and the flag.
static struct coro_mutex bus;
static bool is_set_up;

static enum device_result set_rate(uint32_t *hertz)
{
    enum device_result result = *hertz > FASTEST_HZ ? DEVICE_BAD_RATE : i2c_port_set_rate(hertz);
    if (result != DEVICE_OK)
        return result;
    result = pins_give_to_bus(SDA | SCL, PIN_OF_I2C);
    is_set_up = result == DEVICE_OK;
    return result;
}

enum device_result i2c_setup(uint32_t *hertz)
{
    struct device_transfer transfer;
    if (device_begin(&transfer, buses_check(), &bus, CORO_FOREVER) && *hertz != 0) {
        transfer.result = set_rate(hertz);
    } else if (transfer.has_bus && is_set_up) {
        pins_give_to_bus(SDA | SCL, PIN_NOBODY);
        is_set_up = false;
    }
    return device_end(&transfer, &bus);
}

// ---- Freeing a stuck bus, where its lines are pins of the GPIO too ----

static void set_line(unsigned pin, bool is_low)
{
    if (is_low)
        gpio_make_output(pin, false);
    else
        gpio_make_input(pin, PIN_PULL_UP);
}

static void hold_low(uint32_t lines)
{
    lock_devices();
    set_line(BOARD_SDA, lines & SDA);
    set_line(BOARD_SCL, lines & SCL);
    unlock_devices();
    coro_sleep(BOARD_TIMER_HZ / 10000);
}

static uint32_t high_lines(void)
{
    return mmio_read32(gpio_levels_register) & (SDA | SCL);
}

// A device that was cut off in the middle of a byte may hold SDA low until it has sent the rest,
// which takes nine clocks at the most. Each clock ends in a stop, as soon as SDA is free to make
// one.
static enum device_result free_lines(void)
{
    hold_low(0);
    for (int clocks = 0; clocks < 10 && high_lines() == SCL; clocks++) {
        hold_low(SCL);
        hold_low(SCL | SDA);
        hold_low(SDA);
        hold_low(0);
    }
    uint32_t levels = high_lines();
    lock_devices();
    gpio_connect(BOARD_SDA, PIN_OF_I2C);
    gpio_connect(BOARD_SCL, PIN_OF_I2C);
    unlock_devices();
    return !(levels & SCL) ? DEVICE_SCL_STUCK : !(levels & SDA) ? DEVICE_SDA_STUCK : DEVICE_OK;
}

// A time-out has a better name if a line is stuck.
static enum device_result recover(enum device_result result)
{
    if (!BOARD_SHARES_PINS || result != DEVICE_TIMEOUT)
        return result;
    enum device_result lines = free_lines();
    return lines != DEVICE_OK ? lines : result;
}

// A transfer that failed may have left the controller in the middle of a byte.
static enum device_result await_free_bus(void)
{
    uint32_t levels;
    enum device_result result = i2c_port_stop(false);
    if (result == DEVICE_OK && BOARD_SHARES_PINS)
        result = device_poll(gpio_levels_register, SCL, 0, &levels);
    if (result == DEVICE_OK && BOARD_SHARES_PINS)
        result = device_poll(gpio_levels_register, SDA, 0, &levels);
    return result == DEVICE_TIMEOUT && BOARD_SHARES_PINS ? free_lines() : result;
}

// ---- Transfers ----

void i2c_begin(struct device_transfer *transfer)
{
    if (device_begin(transfer, buses_check(), &bus, CORO_FOREVER) && !is_set_up)
        transfer->result = set_rate(&(uint32_t){USUAL_HZ});
    if (transfer->result == DEVICE_OK)
        transfer->result = await_free_bus();
}

void i2c_address(struct device_transfer *transfer, unsigned address, enum i2c_direction direction)
{
    if (transfer->result == DEVICE_OK && (address > 0x7f || address == BOARD_I2C_FORBIDDEN))
        transfer->result = address > 0x7f ? DEVICE_BAD_SETTING : DEVICE_FORBIDDEN;
    if (transfer->result != DEVICE_OK)
        return;
    transfer->has_byte = true;
    transfer->result = recover(i2c_port_address(address, direction));
    transfer->is_device_sending = direction == I2C_READ && transfer->result != DEVICE_NO_ANSWER;
}

void i2c_put(struct device_transfer *transfer, uint8_t byte)
{
    if (transfer->result != DEVICE_OK)
        return;
    transfer->has_byte = true;
    transfer->result = recover(i2c_port_put(byte));
}

uint8_t i2c_get(struct device_transfer *transfer, bool is_last)
{
    uint8_t byte = 0;
    if (transfer->result == DEVICE_OK) {
        transfer->has_byte = true;
        transfer->is_device_sending = !is_last;
        transfer->result = recover(i2c_port_get(&byte, is_last));
    }
    return byte;
}

// After any other failure the bus is not this master's to stop.
enum device_result i2c_end(struct device_transfer *transfer)
{
    enum device_result result = transfer->result;
    bool is_ours = result == DEVICE_OK || result == DEVICE_CANCELLED ||
                   result == DEVICE_NO_ANSWER || result == DEVICE_REFUSED ||
                   result == DEVICE_FORBIDDEN || result == DEVICE_BAD_SETTING;
    if (transfer->has_byte && is_ours) {
        transfer->result = recover(i2c_port_stop(transfer->is_device_sending));
        if (result != DEVICE_OK)
            transfer->result = result;
    }
    return device_end(transfer, &bus);
}
