// What the files of console_devices share. The functions are thin: drivers/ does the work.
#ifndef CONSOLE_DEVICES_H
#define CONSOLE_DEVICES_H

#include "console/functions/arguments.h"
#include "console/functions/raw.h"
#include "console/run/calculation.h"
#include "drivers/pins.h"

// As the drivers know a calculation.
enum { OWNER_FOREGROUND = PIN_NOBODY + 1 };

static inline unsigned devices_owner(const struct calculation *calculation)
{
    return OWNER_FOREGROUND + (unsigned)calculation->job;
}

enum { HIGHEST_PIN = 250 }; // on any chip

// ---- common.c ----

// Reads the number of a pin that the console may use.
bool devices_take_pin(const struct mathex_call *call, unsigned index, unsigned *pin);

// These fail the evaluation. The first names the device, and the second the pin and who has it.
fxp devices_fail(const struct mathex_call *call, const char *device, enum device_result result);
fxp devices_fail_at_pin(const struct mathex_call *call, unsigned pin, enum device_result result);

// Where the bytes of a call's arguments go.
struct byte_sink {
    void (*put)(struct device_transfer *transfer, uint8_t byte); // NULL only checks them
    struct device_transfer transfer;
    uint32_t count;
};

// Sends the arguments from `first` on, which are bytes, lists of bytes and text. False if the
// evaluation has failed.
bool devices_put_arguments(const struct mathex_call *call, unsigned first, struct byte_sink *sink);

// Whether to go on with a transfer. If the calculation has been stopped, the transfer learns that.
bool devices_go_on(const struct mathex_call *call, struct device_transfer *transfer);

// Two drivers need memory, which they get from the pool for good. This is for the console task, and
// gives false if there is no room.
enum device_memory { MEMORY_FOR_EDGES, MEMORY_FOR_SERIAL, DEVICE_MEMORIES };
bool devices_give_memory(enum device_memory which);

// The same for a function. It needs a calculation, and fails that if there is no room.
bool devices_ask_for_memory(const struct mathex_call *call, enum device_memory which);

// ---- pins.c, buses.c and uart.c ----

typedef fxp device_function(const struct mathex_call *call);

device_function devices_pin, devices_pin_safe, devices_input, devices_edge, devices_pulses,
    devices_pwm, devices_adc;
device_function devices_i2c_read, devices_i2c_write, devices_i2c_setup, devices_spi,
    devices_spi_setup;
device_function devices_uart_write, devices_uart_read, devices_uart_setup;

// As `on_words` of struct mathex_shortcut.
int32_t devices_pin_on_words(void *calculation, unsigned count, uint32_t pin, uint32_t level);

bool devices_list_pins(char *arguments);
bool devices_scan_i2c(char *arguments);

#endif
