// Stands in for the devices that a board lacks. Most of these calls are never made, since the
// shared drivers refuse first; they only let those link.
#include "drivers/adc.h"
#include "drivers/devices/port.h"
#include "drivers/pwm.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

// The parameters are those of the headers.
// NOLINTBEGIN(misc-unused-parameters)

#if BOARD_ADC_CHANNELS == 0

enum device_result adc_read_as(unsigned owner, unsigned channel, uint32_t *microvolts)
{
    return DEVICE_ABSENT;
}

#endif

#if BOARD_PINS == 0

const uintptr_t gpio_levels_register = 0;
const struct serial_traits serial_traits = {0};

enum device_result pwm_write_as(unsigned owner, unsigned pin, uint64_t *period, uint32_t duty)
{
    return DEVICE_NO_PIN;
}

void gpio_make_output(unsigned pin, bool level)
{
}

enum device_result gpio_make_input(unsigned pin, enum pin_pull pull)
{
    return DEVICE_ABSENT;
}

void gpio_connect(unsigned pin, enum pin_owner bus)
{
}

enum device_result gpio_get_level(unsigned pin, bool *level)
{
    return DEVICE_ABSENT;
}

enum pin_mode gpio_get_mode(unsigned pin)
{
    return PIN_INPUT;
}

bool gpio_has_pwm(unsigned pin)
{
    return false;
}

enum device_result gpio_attach(struct irq_handler *handler, unsigned pin)
{
    return DEVICE_ABSENT;
}

void gpio_watch(enum edge_kind kind, unsigned pin)
{
}

uint32_t gpio_take_edges(const struct irq_handler *handler, enum edge_kind kind)
{
    return 0;
}

void gpio_stop_watching(enum edge_kind kind, uint32_t mask)
{
}

enum device_result buses_check(void)
{
    return DEVICE_ABSENT;
}

enum device_result i2c_port_set_rate(uint32_t *hertz)
{
    return DEVICE_ABSENT;
}

enum device_result i2c_port_address(unsigned address, enum i2c_direction direction)
{
    return DEVICE_ABSENT;
}

enum device_result i2c_port_put(uint8_t byte)
{
    return DEVICE_ABSENT;
}

enum device_result i2c_port_get(uint8_t *byte, bool is_last)
{
    return DEVICE_ABSENT;
}

enum device_result i2c_port_stop(bool is_device_sending)
{
    return DEVICE_ABSENT;
}

enum device_result spi_port_configure(uint32_t *hertz, unsigned mode)
{
    return DEVICE_ABSENT;
}

void spi_port_discard(void)
{
}

enum device_result spi_port_exchange(uint8_t *byte)
{
    return DEVICE_ABSENT;
}

bool serial_port_send(uint8_t byte)
{
    return false;
}

bool serial_port_is_sending(void)
{
    return false;
}

bool serial_port_holds_sender(void)
{
    return false;
}

void serial_port_start(uint32_t divisor, enum serial_parity parity, unsigned stop_bits)
{
}

void serial_port_set_interrupt(bool is_on)
{
}

int serial_port_receive(unsigned in_a_row)
{
    return SERIAL_EMPTY;
}

#endif

// NOLINTEND(misc-unused-parameters)
