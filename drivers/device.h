// What the drivers of pins, PWM, the ADC and the buses have in common. docs/devices.md has the
// wiring.
//
// Pins go by the chip's GPIO numbers, and times are counts of the board's timer, as in coro.h.
// Every call exists on every board, and gives DEVICE_ABSENT where the chip lacks the device.
#ifndef DRIVERS_DEVICE_H
#define DRIVERS_DEVICE_H

#include "board.h"
#include "coro.h"

#ifndef BOARD_PINS
#define BOARD_PINS 0
#endif

#define DEVICE_RESULTS(X)                                                              \
    X(OK, "it worked")                                                                 \
    X(ABSENT, "this board has no such device")                                         \
    X(NOT_EMULATED, "QEMU does not emulate it; try the model of the HiFive1")          \
    X(NO_MEMORY, "it has not been given its memory")                                   \
    X(CANCELLED, "interrupted")                                                        \
    X(NO_PIN, "this board has no such pin; see :pins")                                 \
    X(PIN_TAKEN, "something else has that pin; see :pins")                             \
    X(PINS_IN_USE, "one of its pins is in use; see :pins")                             \
    X(NO_INPUT, "it is only an output")                                                \
    X(NO_PULL_DOWN, "this chip cannot pull down")                                      \
    X(LEAKY_INPUT, "this chip sees no edges while it pulls down (erratum E9)")         \
    X(TOO_FAST, "the pulses came too fast to count, so the count starts again")        \
    X(MAY_HAVE_MISSED, "some pulses may have been missed while the flash was written") \
    X(NO_PWM, "it has no PWM; see :pins")                                              \
    X(BAD_RATE, "the chip cannot make that rate")                                      \
    X(SHARED_RATE, "it shares its counter with a pin that is running at another rate") \
    X(SHARED_OUTPUT, "it shares its PWM output with a pin that is running")            \
    X(NO_CHANNEL, "this board has no such channel")                                    \
    X(IS_DRIVEN, "its pin is an output; see :pins")                                    \
    X(BAD_READING, "the conversion failed")                                            \
    X(NO_PARITY, "this chip has no parity; Modbus then takes two stop bits")           \
    X(BAD_SETTING, "the chip has no such setting")                                     \
    X(FORBIDDEN, "that is the board's power controller")                               \
    X(NO_ANSWER, "no acknowledge of its address; check the wiring, or scan with :i2c") \
    X(REFUSED, "no acknowledge of a byte")                                             \
    X(SDA_STUCK, "SDA is stuck low; check the wiring and the pull-ups")                \
    X(SCL_STUCK, "SCL is stuck low; check the wiring and the pull-ups")                \
    X(ARBITRATION, "arbitration was lost to another master, or to noise")              \
    X(TIMEOUT, "timed out")                                                            \
    X(OTHER_READER, "something else is reading it; see :jobs")                         \
    X(DAMAGED_BYTE, "a byte had the wrong parity or no stop bit; check the settings")  \
    X(LOST_BYTES, "bytes were lost, since they came faster than they were read")

enum device_result {
#define X(name, text) DEVICE_##name,
    DEVICE_RESULTS(X)
#undef X
};

// In words for the user.
const char *device_explain(enum device_result result);

// One transaction on a bus, which no other can interleave with. Once a step has failed the later
// ones do nothing, so it is enough to test what the closing call returns. That call must be made.
// These are for tasks, and coro_cancel() ends any wait.
struct device_transfer {
    enum device_result result; // so far

    // The rest is the driver's.
    bool has_bus, has_priority, has_byte;
    bool is_device_sending; // on I2C
    uint8_t select;         // on SPI
};

#endif
