// Drives SiFive's PWM.
//
// Its counter starts again one count after it has reached the first comparator, and an output is
// high from when it reaches that output's own. So a comparator of 0 is always met, and one past the
// first never is.
#include "drivers/pwm.h"

#include "drivers/sifive/gpio.h"

enum { COUNT = 0x08 };
enum { MOST_SCALE = 15, RESTARTS = 1 << 9, DEGLITCHES = 1 << 10, RUNS = 1 << 12 };

// The comparators see the counter without its low `scale` bits.
struct rate {
    unsigned scale;
    uint32_t top;
};

static uint32_t in_steps(uint32_t counts, unsigned scale)
{
    return (counts + (1u << scale >> 1)) >> scale;
}

static bool find_rate(const struct pwm *pwm, uint64_t period, struct rate *rate)
{
    uint32_t highest = (1u << pwm->bits) - 2;
    if (period < 2 || period > (uint64_t)highest << MOST_SCALE)
        return false;
    for (rate->scale = 0; (rate->top = in_steps((uint32_t)period - 1, rate->scale)) > highest;)
        rate->scale++;
    return true;
}

// Under the lock. If the counter starts again, the pin's old wave is over.
static enum device_result set_rate(const struct pwm *pwm, unsigned pin, const struct rate *rate)
{
    uint32_t config = rate->scale | RESTARTS | DEGLITCHES | RUNS;
    if ((uint16_t)mmio_read32(pwm->address + PWM_CONFIG) == config &&
        mmio_read32(pwm->address + PWM_COMPARE) == rate->top)
        return DEVICE_OK;
    for (unsigned channel = 1; channel < sizeof pwm->pins; channel++)
        if (pwm->pins[channel] != pin && pwm_running_pins >> pwm->pins[channel] & 1)
            return DEVICE_SHARED_RATE;
    pwm_running_pins &= ~(1u << pin);
    mmio_write32(pwm->address + PWM_CONFIG, 0);
    mmio_write32(pwm->address + COUNT, 0);
    mmio_write32(pwm->address + PWM_COMPARE, rate->top);
    mmio_write32(pwm->address + PWM_CONFIG, config);
    return DEVICE_OK;
}

static void connect(unsigned owner, unsigned pin)
{
    pins_set_owner(owner, pin);
    pwm_running_pins |= 1u << pin;
    if (BOARD_SHARES_PINS) {
        gpio_set(GPIO_INVERT, 1u << pin, false);
        gpio_set(GPIO_DEVICE_IS_PWM, 1u << pin, true);
        gpio_set(GPIO_DEVICE_ENABLE, 1u << pin, true);
    }
}

enum device_result pwm_write_as(unsigned owner, unsigned pin, uint64_t *period, uint32_t duty)
{
    unsigned channel;
    struct rate rate;
    enum device_result result = pin_check(owner, pin);
    if (result != DEVICE_OK)
        return result;
    const struct pwm *pwm = pwm_find(pin, &channel);
    if (pwm == NULL)
        return DEVICE_NO_PWM;
    if (!find_rate(pwm, *period, &rate) || duty > PWM_FULL_DUTY)
        return duty > PWM_FULL_DUTY ? DEVICE_BAD_SETTING : DEVICE_BAD_RATE;
    if (BOARD_SHARES_PINS && is_on_qemu())
        return DEVICE_NOT_EMULATED;
    *period = (rate.top << rate.scale) + 1;
    uint32_t low =
        (uint32_t)((*period * (PWM_FULL_DUTY - duty) + PWM_FULL_DUTY / 2) / PWM_FULL_DUTY);

    lock_devices();
    if ((result = pin_check(owner, pin)) == DEVICE_OK &&
        (result = set_rate(pwm, pin, &rate)) == DEVICE_OK) {
        mmio_write32(pwm->address + PWM_COMPARE + 4 * channel,
                     duty == 0 ? rate.top + 1 : in_steps(low, rate.scale));
        if (duty == 0 || !(pwm_running_pins >> pin & 1))
            pwm_drop_pulse(pwm, channel);
        connect(owner, pin);
    }
    unlock_devices();
    return result;
}
