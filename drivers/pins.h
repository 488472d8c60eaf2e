// The board's pins, as inputs and outputs. But for waiting, any task or handler may make these
// calls.
//
// A pin that an application sets is the application's, until pin_release(). The console and the
// buses then refuse it.
#ifndef DRIVERS_PINS_H
#define DRIVERS_PINS_H

#include "drivers/device.h"
#include "drivers/interrupts.h"

// Who has a pin. The numbers between the first two are the console's, for its calculations. Those
// only mark who drove the pin last, and keep nobody else off it.
enum pin_owner { PIN_NOBODY, PIN_OF_APPLICATION = 252, PIN_OF_I2C, PIN_OF_SPI, PIN_OF_UART };

enum pin_pull { PIN_PULL_DOWN = -1, PIN_NO_PULL, PIN_PULL_UP };

// Makes it an output at that level. With `is_safe`, that is also the pin's safe level from now on.
enum device_result pin_write_as(unsigned owner, unsigned pin, bool level, bool is_safe);
enum device_result pin_input_as(unsigned owner, unsigned pin, enum pin_pull pull);

// As pin_write_as(), but quicker, for a caller that cannot be preempted. It returns the level, or
// -1.
int pin_write_unpreempted(unsigned owner, unsigned pin, bool level);

static inline enum device_result pin_write(unsigned pin, bool level)
{
    return pin_write_as(PIN_OF_APPLICATION, pin, level, false);
}

// A fatal trap and a watchdog's bite put every output at its safe level, or else make it an input.
static inline enum device_result pin_set_safe(unsigned pin, bool level)
{
    return pin_write_as(PIN_OF_APPLICATION, pin, level, true);
}

static inline enum device_result pin_input(unsigned pin, enum pin_pull pull)
{
    return pin_input_as(PIN_OF_APPLICATION, pin, pull);
}

// An output can be read too.
enum device_result pin_read(unsigned pin, bool *level);

// Leaves a pin of the application's as it is, for anybody to set.
void pin_release(unsigned pin);

// ---- Edges ----

// The memory for the two calls below. Its fields are the driver's.
struct pin_edges {
    struct irq_handler handler;
    struct coro_queue waiters;
    uint32_t counted, overrun, awaited[2]; // a bit for each pin; the last for falls and for rises
    uint32_t doubted;                      // those that rose while the flash was written
    uint32_t burst_start;
    uint8_t burst_length;
    bool is_held_off;
    uint8_t seen[2][BOARD_PINS + !BOARD_PINS]; // counts up at each edge that was awaited
    uint64_t pulses[BOARD_PINS + !BOARD_PINS];
};

// Gives the driver that memory for good, unless it has some. Returns what it has; NULL only asks.
struct pin_edges *pin_edges_open(struct pin_edges *memory);

enum pin_edge { PIN_FALL = -1, PIN_RISE_OR_FALL, PIN_RISE };

// Task only. DEVICE_TIMEOUT if the deadline comes first.
enum device_result pin_wait(unsigned pin, enum pin_edge edge, coro_time deadline);

// The rises since the first call for that pin. Interrupts count them, up to 100,000 a second in
// all. If the pin has risen during a write to the flash since the last call, the result is
// DEVICE_MAY_HAVE_MISSED. The count is given all the same, and goes on.
enum device_result pin_pulses(unsigned pin, uint64_t *count);

// ---- For the console and the kernel ----

// Called with true before work that holds off interrupts for long, and with false after it. The
// chip remembers only one rise of each pin meanwhile, so where there was one there may have been
// more.
void pin_edges_hold_off(bool is_held_off);

// DEVICE_OK if that owner may use the pin.
enum device_result pin_check(unsigned owner, unsigned pin);

enum pin_mode { PIN_INPUT, PIN_OUTPUT, PIN_PWM, PIN_OF_DEVICE };

struct pin_info {
    const char *label;  // on the board; NULL if there is no such pin
    const char *holder; // such as "the console" or "I2C"; NULL if the pin is free
    unsigned owner;
    enum pin_mode mode;
    bool has_pwm, has_safe_level, safe_level;
};

void pin_inspect(unsigned pin, struct pin_info *info);

// Takes the owner off its pins. Unless it `succeeded`, they go to their safe levels.
void pins_leave(unsigned owner, bool succeeded);

// For a machine that is about to stop or restart. It takes no lock. Other harts cannot set a pin
// afterwards, unless the restart fails and pins_carry_on() is called.
void pins_make_all_safe(void);
void pins_carry_on(void);

#endif
