// Drives the RP2350's PWM.
//
// Each counter, which the data sheet calls a slice, serves two neighbouring pins, and the same two
// outputs reach the pins 16 further on. An output is high while the count is below its level.
#include "drivers/pwm.h"

#include "drivers/devices/port.h"
#include "drivers/rp2350/chip.h"

enum { PWM = 0x400a8000, SLICE_BYTES = 0x14, OUTPUTS = 16 };
enum { CONTROL = 0x00, DIVIDER = 0x04, COUNT = 0x08, LEVELS = 0x0c, TOP = 0x10 };
enum { RUNS = 1, DIVIDER_SHIFT = 4, MOST_DIVIDER = 256 };

// One fewer than the counter has, so that a level can lie above its top.
enum { MOST_STEPS = UINT16_MAX };

// The divider is whole, since a fraction would make the periods unequal.
struct rate {
    uint32_t divider, steps;
};

static bool is_started; // under the lock

static uint32_t miss(const struct rate *rate, uint32_t period)
{
    uint32_t made = rate->divider * rate->steps;
    return made > period ? made - period : period - made;
}

// Gives up at most one bit of the duty for a nearer period. So 50 Hz is exact.
static struct rate find_rate(uint32_t period)
{
    uint32_t least = (period + MOST_STEPS - 1) / MOST_STEPS;
    struct rate best = {0, 0};
    for (uint32_t divider = least; divider < 2 * least && divider <= MOST_DIVIDER; divider++) {
        struct rate rate = {divider, (period + divider / 2) / divider};
        if (miss(&rate, period) < miss(&best, period))
            best = rate;
    }
    return best;
}

static bool is_running(unsigned pin)
{
    return pin < BOARD_PINS && gpio_get_mode(pin) == PIN_PWM;
}

// Under the lock. A running slice takes a new level at the end of its period, and one that is
// stopped takes it at once. So it is stopped for a moment where the old pulse must not go on.
static enum device_result start(unsigned pin, const struct rate *rate, uint32_t level)
{
    uintptr_t slice = PWM + SLICE_BYTES * (pin % OUTPUTS / 2);
    uint32_t divider = rate->divider % MOST_DIVIDER << DIVIDER_SHIFT, top = rate->steps - 1;
    if (!is_started && !(is_started = rp2350_reset_blocks(RP2350_BLOCK_PWM)))
        return DEVICE_TIMEOUT;
    bool is_new_rate = mmio_read32(slice + DIVIDER) != divider || mmio_read32(slice + TOP) != top;
    if (is_running(pin ^ OUTPUTS))
        return DEVICE_SHARED_OUTPUT;
    if (is_new_rate && (is_running(pin ^ 1) || is_running(pin ^ 1 ^ OUTPUTS)))
        return DEVICE_SHARED_RATE;

    unsigned shift = 16 * (pin % 2);
    uint32_t old = mmio_read32(slice + LEVELS), mine = (uint32_t)UINT16_MAX << shift;
    if (is_new_rate || !is_running(pin) || (level == 0 && (old & mine) != 0))
        mmio_write32(slice + CONTROL, 0);
    if (is_new_rate) {
        mmio_write32(slice + DIVIDER, divider);
        mmio_write32(slice + TOP, top);
        mmio_write32(slice + COUNT, 0);
    }
    mmio_write32(slice + LEVELS, (old & ~mine) | level << shift);
    mmio_write32(slice + CONTROL, RUNS);
    rp2350_connect_pin(pin, RP2350_FUNCTION_PWM, RP2350_PAD_PLAIN);
    return DEVICE_OK;
}

enum device_result pwm_write_as(unsigned owner, unsigned pin, uint64_t *period, uint32_t duty)
{
    if (duty > PWM_FULL_DUTY)
        return DEVICE_BAD_SETTING;
    if (*period < 2 || *period > MOST_DIVIDER * MOST_STEPS)
        return DEVICE_BAD_RATE;
    struct rate rate = find_rate((uint32_t)*period);
    uint32_t level = (uint32_t)(((uint64_t)rate.steps * duty + PWM_FULL_DUTY / 2) / PWM_FULL_DUTY);
    *period = (uint64_t)rate.divider * rate.steps;

    lock_devices();
    enum device_result result = pin_check(owner, pin);
    if (result == DEVICE_OK && (result = start(pin, &rate, level)) == DEVICE_OK)
        pins_set_owner(owner, pin);
    unlock_devices();
    return result;
}
