// Drives the RP2350's pins, and their interrupt.
//
// Erratum RP2350-E9 shapes this file. On revision A2, a pad whose input buffer is on, and that is
// neither high nor low, sources some 120 uA. That holds it near 2.2 V against the pull-down, or any
// resistor above 8.2 kilohms: enough to keep a relay on after its pin has been let go. So an
// input's buffer is on only while it is read, unless the pin is pulled up or is watched for edges.
#include "drivers/devices/port.h"
#include "drivers/rp2350/chip.h"

enum { LEVELS = 0x04, SET_HIGH = 0x18, SET_LOW = 0x20 };
enum { OUTPUTS = 0x30, SET_OUTPUT = 0x38, SET_INPUT = 0x40 };

// Arrays of words, with four bits for each pin. The last two are core 0's, which runs the handler.
enum { LATCHED = RP2350_IO + 0x230, WATCHED = RP2350_IO + 0x248, PENDING = RP2350_IO + 0x278 };
enum { PINS_A_WORD = 8, FALL_BIT = 4, RISE_BIT = 8 };

enum { FUNCTION_BITS = 0x1f, PULLS = RP2350_PAD_PULL_UP | RP2350_PAD_PULL_DOWN };

const uintptr_t gpio_levels_register = RP2350_SIO + LEVELS;

static uintptr_t word_of(uintptr_t array, unsigned pin)
{
    return array + 4 * (pin / PINS_A_WORD);
}

static uint32_t bit_of(enum edge_kind kind, unsigned pin)
{
    return (uint32_t)(kind == RISES ? RISE_BIT : FALL_BIT) << 4 * (pin % PINS_A_WORD);
}

static bool is_watched(unsigned pin)
{
    return mmio_read32(word_of(WATCHED, pin)) & (bit_of(RISES, pin) | bit_of(FALLS, pin));
}

static enum rp2350_function function_of(unsigned pin)
{
    return mmio_read32(rp2350_control_of(pin)) & FUNCTION_BITS;
}

static bool has_erratum_e9(void)
{
    enum { CHIP_ID = 0x40000000, BLOCK_OF_ID = 1 << 21, REVISION_SHIFT = 28, A2 = 2 };
    static uint8_t revision; // 0 until it has been read
    if (revision == 0 && rp2350_reset_blocks(BLOCK_OF_ID))
        revision = (uint8_t)(mmio_read32(CHIP_ID) >> REVISION_SHIFT);
    return revision <= A2;
}

// Sets the pad of an input. That also ends the isolation in which it comes out of a reset.
static void set_input_pad(unsigned pin, uint32_t pulls, bool has_watcher)
{
    bool would_stick = pulls == RP2350_PAD_PULL_DOWN && has_erratum_e9();
    bool needs_buffer = pulls == RP2350_PAD_PULL_UP || (has_watcher && !would_stick);
    mmio_write32(rp2350_pad_of(pin), RP2350_PAD_4_MA | RP2350_PAD_SCHMITT | pulls |
                                         (needs_buffer ? RP2350_PAD_INPUT : 0));
}

// A level takes a few cycles to come through a buffer that has just been turned on.
static void await_buffer(unsigned pin)
{
    mmio_read32(rp2350_pad_of(pin));
    mmio_read32(rp2350_pad_of(pin));
}

// The level is set before the pin becomes an output, so that it shows no other in between.
void gpio_make_output(unsigned pin, bool level)
{
    mmio_write32(RP2350_SIO + (level ? SET_HIGH : SET_LOW), 1u << pin);
    mmio_write32(RP2350_SIO + SET_OUTPUT, 1u << pin);
    rp2350_connect_pin(pin, RP2350_FUNCTION_SIO, RP2350_PAD_PLAIN);
}

// The buffer goes off before the pin starts to fall.
enum device_result gpio_make_input(unsigned pin, enum pin_pull pull)
{
    set_input_pad(pin,
                  pull == PIN_PULL_UP     ? RP2350_PAD_PULL_UP
                  : pull == PIN_PULL_DOWN ? RP2350_PAD_PULL_DOWN
                                          : 0,
                  is_watched(pin));
    mmio_write32(RP2350_SIO + SET_INPUT, 1u << pin);
    mmio_write32(rp2350_control_of(pin), RP2350_FUNCTION_SIO);
    return DEVICE_OK;
}

void gpio_connect(unsigned pin, enum pin_owner bus)
{
    rp2350_connect_pin(pin,
                       bus == PIN_OF_I2C   ? RP2350_FUNCTION_I2C
                       : bus == PIN_OF_SPI ? RP2350_FUNCTION_SPI
                                           : RP2350_FUNCTION_UART,
                       RP2350_PAD_PLAIN | RP2350_PAD_PULL_UP);
}

enum device_result gpio_get_level(unsigned pin, bool *level)
{
    uint32_t pad = mmio_read32(rp2350_pad_of(pin)) & ~(uint32_t)RP2350_PAD_ISOLATED;
    mmio_write32(rp2350_pad_of(pin), pad | RP2350_PAD_INPUT);
    await_buffer(pin);
    *level = mmio_read32(gpio_levels_register) >> pin & 1;
    mmio_write32(rp2350_pad_of(pin), pad);
    return DEVICE_OK;
}

enum pin_mode gpio_get_mode(unsigned pin)
{
    switch (function_of(pin)) {
    case RP2350_FUNCTION_NONE:
        return PIN_INPUT;
    case RP2350_FUNCTION_SIO:
        return mmio_read32(RP2350_SIO + OUTPUTS) >> pin & 1 ? PIN_OUTPUT : PIN_INPUT;
    case RP2350_FUNCTION_PWM:
        return PIN_PWM;
    default:
        return PIN_OF_DEVICE;
    }
}

bool gpio_has_pwm(unsigned pin)
{
    return BOARD_FREE_PINS >> pin & 1;
}

// ---- Edges ----

static uint32_t pulls_of(unsigned pin)
{
    return mmio_read32(rp2350_pad_of(pin)) & PULLS;
}

// A pin that has never been set still has the pull-down that a reset gives it. Nobody has asked for
// that, so it is dropped. All pins share one source.
enum device_result gpio_attach(struct irq_handler *handler, unsigned pin)
{
    lock_devices();
    if (function_of(pin) == RP2350_FUNCTION_NONE)
        gpio_make_input(pin, PIN_NO_PULL);
    bool would_stick = pulls_of(pin) == RP2350_PAD_PULL_DOWN && has_erratum_e9();
    unlock_devices();
    if (would_stick)
        return DEVICE_LEAKY_INPUT;
    return irq_attach_one_of(handler, 0) ? DEVICE_OK : DEVICE_PIN_TAKEN;
}

// An edge is latched even while its interrupt is off, so an old one is dropped. So is the rise that
// a high pin seems to make when its buffer comes on.
void gpio_watch(enum edge_kind kind, unsigned pin)
{
    if (mmio_read32(word_of(WATCHED, pin)) & bit_of(kind, pin))
        return;
    if (gpio_get_mode(pin) == PIN_INPUT)
        set_input_pad(pin, pulls_of(pin), true);
    await_buffer(pin);
    mmio_write32(word_of(LATCHED, pin), bit_of(kind, pin));
    rp2350_set_bits(word_of(WATCHED, pin), bit_of(kind, pin));
}

uint32_t gpio_take_edges(const struct irq_handler *handler, enum edge_kind kind)
{
    (void)handler;
    uint32_t fired = 0;
    for (unsigned first = 0; first < BOARD_PINS; first += PINS_A_WORD) {
        uint32_t bits = mmio_read32(word_of(PENDING, first)) & bit_of(kind, 0) * 0x11111111;
        if (bits != 0)
            mmio_write32(word_of(LATCHED, first), bits);
        for (unsigned pin = first; bits != 0; pin++, bits >>= 4)
            fired |= (uint32_t)((bits & 0xf) != 0) << pin;
    }
    return fired;
}

void gpio_stop_watching(enum edge_kind kind, uint32_t mask)
{
    for (unsigned pin = 0; mask >> pin != 0; pin++) {
        if (!(mask >> pin & 1))
            continue;
        rp2350_clear_bits(word_of(WATCHED, pin), bit_of(kind, pin));
        if (gpio_get_mode(pin) == PIN_INPUT)
            set_input_pad(pin, pulls_of(pin), is_watched(pin));
    }
}

// ---- The buses ----

enum device_result buses_check(void)
{
    return DEVICE_OK;
}
