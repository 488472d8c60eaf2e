// Keeps track of who has each pin, and of its safe level.
#include "drivers/devices/port.h"

#include <stdatomic.h>

// Under the lock.
static struct {
    uint8_t owners[BOARD_PINS + !BOARD_PINS];
    uint32_t has_safe_level, safe_levels; // a bit for each pin
} pins;

// While the machine is about to stop or restart, other harts are refused every pin.
static atomic_bool is_stopping;

static const char *const labels[] = {BOARD_PIN_LABELS};

static inline __attribute__((always_inline)) bool may_use(unsigned owner, unsigned pin)
{
    return pin < 32 && (BOARD_FREE_PINS >> pin & 1) && !(BOARD_HARTS > 1 && is_stopping) &&
           (pins.owners[pin] == owner || pins.owners[pin] < PIN_OF_APPLICATION);
}

enum device_result pin_check(unsigned owner, unsigned pin)
{
    if (may_use(owner, pin))
        return DEVICE_OK;
    bool exists = pin < sizeof labels / sizeof *labels && labels[pin] != NULL;
    return exists ? DEVICE_PIN_TAKEN : DEVICE_NO_PIN;
}

void pins_set_owner(unsigned owner, unsigned pin)
{
    pins.owners[pin] = (uint8_t)owner;
}

enum device_result pin_write_as(unsigned owner, unsigned pin, bool level, bool is_safe)
{
    lock_devices();
    bool is_allowed = may_use(owner, pin);
    if (is_allowed) {
        if (pins.owners[pin] != owner) // seldom, in a loop that sets one pin
            pins.owners[pin] = (uint8_t)owner;
        gpio_make_output(pin, level);
    }
    if (is_allowed && is_safe) {
        pins.has_safe_level |= 1u << pin;
        pins.safe_levels = (pins.safe_levels & ~(1u << pin)) | (uint32_t)level << pin;
    }
    unlock_devices();
    return is_allowed                                    ? DEVICE_OK
           : pin_check(PIN_NOBODY, pin) == DEVICE_NO_PIN ? DEVICE_NO_PIN
                                                         : DEVICE_PIN_TAKEN;
}

// With more harts, only the lock keeps this from undoing a safe level.
int pin_write_unpreempted(unsigned owner, unsigned pin, bool level)
{
    bool is_own =
        BOARD_HARTS == 1 && BOARD_PINS > 0 && pin < sizeof pins.owners && pins.owners[pin] == owner;
    bool is_set = (is_own && gpio_try_set_level(pin, level)) ||
                  pin_write_as(owner, pin, level, false) == DEVICE_OK;
    return is_set ? level : -1;
}

enum device_result pin_input_as(unsigned owner, unsigned pin, enum pin_pull pull)
{
    lock_devices();
    enum device_result result = pin_check(owner, pin);
    if (result == DEVICE_OK && (result = gpio_make_input(pin, pull)) == DEVICE_OK)
        pins.owners[pin] = (uint8_t)(owner < PIN_OF_APPLICATION ? PIN_NOBODY : owner);
    unlock_devices();
    return result;
}

enum device_result pin_read(unsigned pin, bool *level)
{
    if (pin_check(PIN_NOBODY, pin) == DEVICE_NO_PIN)
        return DEVICE_NO_PIN;
    lock_devices();
    enum device_result result = gpio_get_level(pin, level);
    unlock_devices();
    return result;
}

void pins_disown(unsigned owner, unsigned pin)
{
    lock_devices();
    if (may_use(owner, pin) && pins.owners[pin] == owner)
        pins.owners[pin] = PIN_NOBODY;
    unlock_devices();
}

void pin_release(unsigned pin)
{
    pins_disown(PIN_OF_APPLICATION, pin);
}

void pins_deselect(unsigned pin)
{
    lock_devices();
    gpio_make_output(pin, true);
    unlock_devices();
}

static bool is_driven(unsigned pin)
{
    enum pin_mode mode = gpio_get_mode(pin);
    return mode == PIN_OUTPUT || mode == PIN_PWM;
}

void pin_inspect(unsigned pin, struct pin_info *info)
{
    static const char *const holders[] = {"the application", "I2C", "SPI", "the UART"};
    static const char *const board_holders[sizeof labels / sizeof *labels] = {BOARD_PIN_HOLDERS};
    *info = (struct pin_info){.label = NULL};
    if (pin_check(PIN_NOBODY, pin) == DEVICE_NO_PIN)
        return;
    unsigned owner = pins.owners[pin];
    *info = (struct pin_info){
        .label = labels[pin],
        .holder =
            owner >= PIN_OF_APPLICATION ? holders[owner - PIN_OF_APPLICATION] : board_holders[pin],
        .owner = owner,
        .mode = gpio_get_mode(pin),
        .has_pwm = gpio_has_pwm(pin),
        .has_safe_level = pins.has_safe_level >> pin & 1,
        .safe_level = pins.safe_levels >> pin & 1,
    };
}

// An output that cannot be an input goes low. A frame of its own would add to every stack, since a
// watchdog bites on any of them.
static inline __attribute__((always_inline)) void make_safe(unsigned pin)
{
    if (pins.has_safe_level >> pin & 1 || gpio_make_input(pin, PIN_NO_PULL) != DEVICE_OK)
        gpio_make_output(pin, pins.safe_levels >> pin & 1);
}

void pins_leave(unsigned owner, bool succeeded)
{
    for (int pin = 0; pin < BOARD_PINS; pin++) {
        if (pins.owners[pin] != owner) // no other task can make it this owner's
            continue;
        lock_devices();
        if (pins.owners[pin] == owner) {
            pins.owners[pin] = PIN_NOBODY;
            if (!succeeded)
                make_safe((unsigned)pin);
        }
        unlock_devices();
    }
}

// Another hart may have just been allowed a pin, so it is given time to leave the lock. That wait
// has a bound, since this hart may be the one that holds it.
void pins_make_all_safe(void)
{
    enum { MOST_LOOKS = 10000 };
    if (BOARD_HARTS > 1) {
        is_stopping = true;
        mmio_fence();
        for (int looks = 0; looks < MOST_LOOKS && coro_spin_is_held(&device_lock); looks++)
            continue;
        mmio_fence();
    }
    for (int pin = 0; pin < BOARD_PINS; pin++)
        if (BOARD_FREE_PINS >> pin & 1 && is_driven((unsigned)pin))
            make_safe((unsigned)pin);
}

void pins_carry_on(void)
{
    if (BOARD_HARTS > 1)
        is_stopping = false;
}

// A safe level is for an output, so a bus's pin forgets its own. It is pulled up, so that a line
// with nothing on it reads as idle.
static void give_to_bus(unsigned pin, unsigned owner)
{
    pins.owners[pin] = (uint8_t)owner;
    pins.has_safe_level &= ~(1u << pin);
    gpio_make_input(pin, owner != PIN_NOBODY ? PIN_PULL_UP : PIN_NO_PULL);
    if (owner != PIN_NOBODY)
        gpio_connect(pin, owner);
}

enum device_result pins_give_to_bus(uint32_t mask, unsigned owner)
{
    if (mask == 0)
        return DEVICE_OK;
    lock_devices();
    bool is_free = true;
    for (int pin = 0; owner != PIN_NOBODY && pin < BOARD_PINS; pin++)
        if (mask >> pin & 1 && (!may_use(owner, (unsigned)pin) || is_driven((unsigned)pin)))
            is_free = false;
    for (int pin = 0; is_free && pin < BOARD_PINS; pin++)
        if (mask >> pin & 1)
            give_to_bus((unsigned)pin, owner);
    unlock_devices();
    return is_free ? DEVICE_OK : DEVICE_PINS_IN_USE;
}
