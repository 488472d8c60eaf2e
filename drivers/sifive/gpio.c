// Drives SiFive's GPIO.
//
// The FU540's and FU740's PWM outputs are no GPIO pins. They are numbered after those, and are held
// at a level by a comparator that is always met, or never.
#include "drivers/sifive/gpio.h"

const uintptr_t gpio_levels_register = BOARD_GPIO + GPIO_LEVELS;

uint32_t pwm_running_pins;

const struct pwm *pwm_find(unsigned pin, unsigned *channel)
{
    static const struct pwm pwms[] = {BOARD_PWMS};
    for (const struct pwm *pwm = pwms; pwm < pwms + sizeof pwms / sizeof *pwms; pwm++)
        for (*channel = 1; *channel < sizeof pwm->pins; ++*channel)
            if (pwm->pins[*channel] == pin)
                return pwm;
    return NULL;
}

static bool is_gpio(unsigned pin)
{
    return BOARD_GPIO_PINS == BOARD_PINS || (int)pin < BOARD_GPIO_PINS;
}

// The level is set before the pin becomes an output, so that it shows no other in between.
void gpio_make_output(unsigned pin, bool level)
{
    uint32_t mask = 1u << pin;
    unsigned channel;
    if (is_gpio(pin)) {
        mmio_write32(BOARD_GPIO + GPIO_OUTPUT,
                     (gpio_read(GPIO_OUTPUT) & ~mask) | (uint32_t)level << pin);
        gpio_set(GPIO_INVERT, mask, false);
        gpio_set(GPIO_OUTPUT_ENABLE, mask, true);
        if (BOARD_SHARES_PINS && gpio_read(GPIO_DEVICE_ENABLE) & mask) {
            gpio_set(GPIO_DEVICE_ENABLE, mask, false);
            pwm_running_pins &= ~mask;
        }
        return;
    }
    const struct pwm *pwm = pwm_find(pin, &channel);
    pwm_running_pins &= ~mask;
    mmio_write32(pwm->address + PWM_COMPARE + 4 * channel, level ? 0 : UINT16_MAX);
    if (!level)
        pwm_drop_pulse(pwm, channel);
}

// These registers take atomic instructions.
bool gpio_try_set_level(unsigned pin, bool level)
{
    uint32_t mask = 1u << pin;
    if (!is_gpio(pin) || !(gpio_read(GPIO_OUTPUT_ENABLE) & ~gpio_read(GPIO_INVERT) &
                           ~(BOARD_SHARES_PINS ? gpio_read(GPIO_DEVICE_ENABLE) : 0) & mask))
        return false;
    volatile uint32_t *output = (volatile uint32_t *)(BOARD_GPIO + GPIO_OUTPUT);
    mmio_fence();
    if (level)
        __atomic_fetch_or(output, mask, __ATOMIC_RELAXED);
    else
        __atomic_fetch_and(output, ~mask, __ATOMIC_RELAXED);
    return true;
}

enum device_result gpio_make_input(unsigned pin, enum pin_pull pull)
{
    uint32_t mask = 1u << pin;
    if (!is_gpio(pin) || pull == PIN_PULL_DOWN)
        return is_gpio(pin) ? DEVICE_NO_PULL_DOWN : DEVICE_NO_INPUT;
    pwm_running_pins &= ~mask;
    gpio_set(GPIO_PULL_UP, mask, pull == PIN_PULL_UP);
    gpio_set(GPIO_INPUT_ENABLE, mask, true);
    gpio_set(GPIO_OUTPUT_ENABLE, mask, false);
    if (BOARD_SHARES_PINS)
        gpio_set(GPIO_DEVICE_ENABLE, mask, false);
    return DEVICE_OK;
}

// A pin can serve just one of the buses.
void gpio_connect(unsigned pin, enum pin_owner bus)
{
    (void)bus;
    gpio_set(GPIO_INVERT, 1u << pin, false);
    gpio_set(GPIO_DEVICE_IS_PWM, 1u << pin, false);
    gpio_set(GPIO_DEVICE_ENABLE, 1u << pin, true);
}

// A level takes a few cycles to come through once the input is on, and the first read waits them
// out.
enum device_result gpio_get_level(unsigned pin, bool *level)
{
    if (!is_gpio(pin))
        return DEVICE_NO_INPUT;
    gpio_set(GPIO_INPUT_ENABLE, 1u << pin, true);
    gpio_read(GPIO_LEVELS);
    *level = gpio_read(GPIO_LEVELS) >> pin & 1;
    return DEVICE_OK;
}

enum pin_mode gpio_get_mode(unsigned pin)
{
    if (pwm_running_pins >> pin & 1)
        return PIN_PWM;
    if (!is_gpio(pin))
        return PIN_OUTPUT;
    if (BOARD_SHARES_PINS && gpio_read(GPIO_DEVICE_ENABLE) >> pin & 1)
        return gpio_read(GPIO_DEVICE_IS_PWM) >> pin & 1 ? PIN_PWM : PIN_OF_DEVICE;
    return gpio_read(GPIO_OUTPUT_ENABLE) >> pin & 1 ? PIN_OUTPUT : PIN_INPUT;
}

bool gpio_has_pwm(unsigned pin)
{
    unsigned channel;
    return pwm_find(pin, &channel) != NULL;
}

// ---- Edges ----

static enum gpio_register enable_of(enum edge_kind kind)
{
    return kind == RISES ? GPIO_RISE_ENABLE : GPIO_FALL_ENABLE;
}

static enum gpio_register latch_of(enum edge_kind kind)
{
    return kind == RISES ? GPIO_RISEN : GPIO_FALLEN;
}

// Each pin is a source of its own, so an application may have handlers for others.
enum device_result gpio_attach(struct irq_handler *handler, unsigned pin)
{
    return irq_attach_one_of(handler, pin) ? DEVICE_OK : DEVICE_PIN_TAKEN;
}

// An edge is latched even while its interrupt is off, so an old one is dropped.
void gpio_watch(enum edge_kind kind, unsigned pin)
{
    if (!(gpio_read(enable_of(kind)) >> pin & 1))
        mmio_write32(BOARD_GPIO + latch_of(kind), 1u << pin);
    gpio_set(enable_of(kind), 1u << pin, true);
}

uint32_t gpio_take_edges(const struct irq_handler *handler, enum edge_kind kind)
{
    uint32_t fired = gpio_read(latch_of(kind)) & gpio_read(enable_of(kind)) & handler->sources;
    if (fired != 0)
        mmio_write32(BOARD_GPIO + latch_of(kind), fired);
    return fired;
}

void gpio_stop_watching(enum edge_kind kind, uint32_t mask)
{
    gpio_set(enable_of(kind), mask, false);
}

// ---- The buses ----

enum device_result buses_check(void)
{
    return is_on_qemu() ? DEVICE_NOT_EMULATED : DEVICE_OK;
}
