// What SiFive's GPIO and PWM drivers share. All of it is under the devices' lock.
#ifndef DRIVERS_SIFIVE_GPIO_H
#define DRIVERS_SIFIVE_GPIO_H

#include "drivers/devices/port.h"
#include "drivers/uart/uart.h"

enum gpio_register {
    GPIO_LEVELS = 0x00,
    GPIO_INPUT_ENABLE = 0x04,
    GPIO_OUTPUT_ENABLE = 0x08,
    GPIO_OUTPUT = 0x0c,
    GPIO_PULL_UP = 0x10,
    GPIO_RISE_ENABLE = 0x18,
    GPIO_RISEN = 0x1c,
    GPIO_FALL_ENABLE = 0x20,
    GPIO_FALLEN = 0x24,
    GPIO_DEVICE_ENABLE = 0x38, // the pin is a bus's, or a PWM's
    GPIO_DEVICE_IS_PWM = 0x3c,
    GPIO_INVERT = 0x40,
};

static inline uint32_t gpio_read(enum gpio_register which)
{
    return mmio_read32(BOARD_GPIO + which);
}

static inline __attribute__((always_inline)) void gpio_set(enum gpio_register which, uint32_t pins,
                                                           bool on)
{
    uint32_t old = gpio_read(which);
    mmio_write32(BOARD_GPIO + which, on ? old | pins : old & ~pins);
}

// Only QEMU's console has no baud rate.
static inline bool is_on_qemu(void)
{
    return !uart_has_baud_rate(BOARD_UART);
}

extern uint32_t pwm_running_pins; // a bit for each

// A counter, with the pins of its four comparators. The first of those sets the period.
struct pwm {
    uintptr_t address;
    uint8_t bits, pins[4];
};

enum { PWM_CONFIG = 0x00, PWM_COMPARE = 0x20 };

// An output that has gone high stays so until its period ends, whatever its comparator is set to.
// This makes it follow the comparator now.
static inline void pwm_drop_pulse(const struct pwm *pwm, unsigned channel)
{
    enum { OUTPUTS_SHIFT = 28 };
    uint32_t config = mmio_read32(pwm->address + PWM_CONFIG);
    uint32_t output = 1u << (OUTPUTS_SHIFT + channel);
    if (config & output)
        mmio_write32(pwm->address + PWM_CONFIG, config & ~output);
}

// NULL unless the pin has a comparator that is free to be its own.
const struct pwm *pwm_find(unsigned pin, unsigned *channel);

#endif
