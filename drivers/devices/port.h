// What a chip supplies, so that it has the devices of docs/devices.md.
//
// The other files in this folder do all that is the same on every chip: they know who has each pin
// and bus, count edges, keep received bytes and free a stuck I2C bus. So the calls below only work
// the registers, and are made only with a pin that the board has. A chip also supplies pwm.h's one
// call, and adc.h's if its board.h defines BOARD_ADC_CHANNELS.
#ifndef DRIVERS_DEVICES_PORT_H
#define DRIVERS_DEVICES_PORT_H

#include "drivers/devices/private.h"
#include "drivers/i2c.h"
#include "drivers/serial.h"

// ---- Pins. The caller holds the lock, unless the machine is stopping. ----

// The address of a register that has each pin's level as a bit. It is read only for I2C's lines.
extern const uintptr_t gpio_levels_register;

// These two take the pin from a PWM or a bus. The second changes nothing if it fails.
void gpio_make_output(unsigned pin, bool level);
enum device_result gpio_make_input(unsigned pin, enum pin_pull pull);

// Sets the level, with no lock, if the pin is a plain output already. Only a board with one hart
// needs this.
bool gpio_try_set_level(unsigned pin, bool level);

// Hands an input to the bus that is that owner.
void gpio_connect(unsigned pin, enum pin_owner bus);

enum device_result gpio_get_level(unsigned pin, bool *level);

// These two need no lock.
enum pin_mode gpio_get_mode(unsigned pin);
bool gpio_has_pwm(unsigned pin);

// ---- Edges ----

enum edge_kind { FALLS, RISES };

// Makes ready to watch the pin, and attaches the handler to its interrupt. It is called without the
// lock.
enum device_result gpio_attach(struct irq_handler *handler, unsigned pin);

// The rest is under the lock. From now on such an edge interrupts; an earlier one does not.
void gpio_watch(enum edge_kind kind, unsigned pin);

// Returns a bit for each watched pin that has had such an edge, and forgets those edges.
uint32_t gpio_take_edges(const struct irq_handler *handler, enum edge_kind kind);
void gpio_stop_watching(enum edge_kind kind, uint32_t mask);

// ---- I2C and SPI. The caller holds the bus's mutex, and the calls wait by device_poll(). ----

// DEVICE_OK, or why neither bus can be used. It is asked before the mutex is taken.
enum device_result buses_check(void);

// *hertz is not 0, and becomes the true rate.
enum device_result i2c_port_set_rate(uint32_t *hertz);

// A controller may put off sending an address or a byte. A later call then reports its failure.
enum device_result i2c_port_address(unsigned address, enum i2c_direction direction);
enum device_result i2c_port_put(uint8_t byte);
enum device_result i2c_port_get(uint8_t *byte, bool is_last);

// Ends the transfer with a stop, if there is one. Its last step may have been cancelled.
enum device_result i2c_port_stop(bool is_device_sending);

enum device_result spi_port_configure(uint32_t *hertz, unsigned mode);

// Drops any replies that a failed transfer has left.
void spi_port_discard(void);

// Sends the byte, and replaces it with the reply.
enum device_result spi_port_exchange(uint8_t *byte);

// ---- The second UART. No call waits for the line. ----

extern const struct serial_traits {
    uint32_t clock_hz, least_divisor, most_divisor; // the baud rate is the first over a divisor
    bool has_parity;
    bool sees_last_bit;   // or else serial_port_is_sending() overlooks the byte that is leaving
    bool interrupts_late; // a few bytes may wait in the FIFO, with no interrupt yet
} serial_traits;

// Returns false, having sent nothing, if there is no room.
bool serial_port_send(uint8_t byte);
bool serial_port_is_sending(void);

// Whether the sender waits while the FIFO is full, as only an emulator's does.
bool serial_port_holds_sender(void);

// The rest is under the lock.
void serial_port_start(uint32_t divisor, enum serial_parity parity, unsigned stop_bits);
void serial_port_set_interrupt(bool is_on);

// Returns the next byte, or one of these. `in_a_row` counts the calls since the FIFO was empty.
enum { SERIAL_EMPTY = -1, SERIAL_OVERRUN = -2, SERIAL_DAMAGED = -3 };
int serial_port_receive(unsigned in_a_row);

#endif
