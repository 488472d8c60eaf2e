// Drives the RP2350's converter, whose channels are four pins and a thermometer.
#include "drivers/adc.h"

#include "drivers/devices/port.h"
#include "drivers/rp2350/chip.h"

enum { CONTROL = 0x400a0000, RESULT = CONTROL + 4, COUNTS = 4096 };
enum { ENABLE = 1, THERMOMETER_ON = 2, START = 4, READY = 0x100, FAILED = 0x200 };
enum { CHANNEL_SHIFT = 12, FIRST_PIN = 26, THERMOMETER = 4 };

// The mutex covers the registers and the flag.
static struct coro_mutex converter;
static bool is_started;

// A pull would bend the reading. The board's own pins cannot be outputs, and have no owner.
static enum device_result prepare_pin(unsigned owner, unsigned pin)
{
    lock_devices();
    bool is_free = BOARD_FREE_PINS >> pin & 1;
    enum device_result result = is_free ? pin_check(owner, pin) : DEVICE_OK;
    if (result == DEVICE_OK && gpio_get_mode(pin) != PIN_INPUT)
        result = DEVICE_IS_DRIVEN;
    if (result == DEVICE_OK)
        gpio_make_input(pin, PIN_NO_PULL);
    if (result == DEVICE_OK && is_free)
        pins_set_owner(owner, pin);
    unlock_devices();
    return result;
}

static enum device_result command(uint32_t control, uint32_t *status)
{
    mmio_write32(CONTROL, control);
    return device_poll(CONTROL, READY, 0, status);
}

// The thermometer draws its current from the reference, which would shift the other channels. So
// it is on only for its own reading, and is given a millisecond to settle.
static enum device_result convert(unsigned channel, uint32_t *microvolts)
{
    uint32_t status, control = ENABLE | channel << CHANNEL_SHIFT;
    if (!is_started && !(is_started = rp2350_reset_blocks(RP2350_BLOCK_ADC)))
        return DEVICE_TIMEOUT;
    uint32_t power = channel == THERMOMETER ? THERMOMETER_ON : 0;
    enum device_result result = command(control | power, &status);
    if (result == DEVICE_OK && power != 0 && coro_sleep(BOARD_TIMER_HZ / 1000) == CORO_CANCELLED)
        result = DEVICE_CANCELLED;
    if (result == DEVICE_OK)
        result = command(control | power | START, &status);
    uint64_t count = mmio_read32(RESULT);
    mmio_write32(CONTROL, control);
    if (result != DEVICE_OK)
        return result;
    *microvolts = (uint32_t)((count * BOARD_ADC_MICROVOLTS + COUNTS / 2) / COUNTS);
    return status & FAILED ? DEVICE_BAD_READING : DEVICE_OK;
}

enum device_result adc_read_as(unsigned owner, unsigned channel, uint32_t *microvolts)
{
    struct device_transfer transfer;
    enum device_result problem = channel > THERMOMETER    ? DEVICE_NO_CHANNEL
                                 : channel == THERMOMETER ? DEVICE_OK
                                                          : prepare_pin(owner, FIRST_PIN + channel);
    if (device_begin(&transfer, problem, &converter, CORO_FOREVER))
        transfer.result = convert(channel, microvolts);
    return device_end(&transfer, &converter);
}
