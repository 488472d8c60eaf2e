// What the drivers of pins and buses share, with each other and with a chip's own.
#ifndef DRIVERS_DEVICES_PRIVATE_H
#define DRIVERS_DEVICES_PRIVATE_H

#include "drivers/mmio.h"
#include "drivers/pins.h"

#if BOARD_PINS == 0
#define BOARD_FREE_PINS 0
#define BOARD_PIN_LABELS NULL
#define BOARD_PIN_HOLDERS NULL
#define BOARD_GPIO_SOURCE 0
#define BOARD_SERIAL_SOURCE 0
#endif

// A microcontroller's buses share the GPIO's pins. Those of larger chips have their own.
#ifndef BOARD_SDA
#define BOARD_SHARES_PINS 0
#define BOARD_SDA 0
#define BOARD_SCL 0
#define BOARD_SPI_PINS 0
#define BOARD_SERIAL_PINS 0
#else
#define BOARD_SHARES_PINS 1
#endif

// ---- device.c ----

// The one lock of these drivers. It covers the GPIO's registers, the PWMs' and the state below.
extern struct coro_spinlock device_lock;

// The fences keep one hart's accesses to the registers from passing another's.
static inline __attribute__((always_inline)) void lock_devices(void)
{
    coro_spin_lock(&device_lock);
    mmio_fence();
}

static inline __attribute__((always_inline)) void unlock_devices(void)
{
    mmio_fence();
    coro_spin_unlock(&device_lock);
}

// Waits while those bits of a register read as `busy`, and leaves its last reading in *value. It
// sleeps after a few bytes' time, and gives up after 0.2 s.
enum device_result device_poll(uintptr_t address, uint32_t bits, uint32_t busy, uint32_t *value);

// Starts the transfer, and takes the mutex unless `problem` is one already. True if it has that.
// Only a reader of the UART has a deadline.
bool device_begin(struct device_transfer *transfer, enum device_result problem,
                  struct coro_mutex *bus, coro_time deadline);
enum device_result device_end(struct device_transfer *transfer, struct coro_mutex *bus);

// ---- pins.c ----

// Under the lock. Makes a pin that pin_check() has allowed that owner's.
void pins_set_owner(unsigned owner, unsigned pin);

// The rest take the lock. This one leaves the pin as it is, for anybody to set.
void pins_disown(unsigned owner, unsigned pin);

// Drives an SPI select high, whoever has it.
void pins_deselect(unsigned pin);

// Gives the pins to a bus, or refuses if any is in use. With PIN_NOBODY they become inputs again.
enum device_result pins_give_to_bus(uint32_t mask, unsigned owner);

#endif
