// On the Pico 2 a pulse pulls GP20 low, as a meter's open-collector S0 output does.
#include "drivers/pins.h"
#include "drivers/rp2350/chip.h"
#include "kernel/time.h"
#include "pulse.h"

enum { PIN = 20 };

// pin_pulses() could count them, but the meter shows how to take an interrupt of one's own. Each
// of these registers has four bits for each of eight pins.
enum { LATCHED = RP2350_IO + 0x230 + PIN / 8 * 4, ENABLED = RP2350_IO + 0x248 + PIN / 8 * 4 };
enum { FELL = 4 << PIN % 8 * 4 };

// The driver may leave the input buffer off between readings, and an edge needs it on.
static void listen(void)
{
    pin_input(PIN, PIN_PULL_UP);
    rp2350_set_bits(rp2350_pad_of(PIN), RP2350_PAD_INPUT);
}

unsigned pulse_start(void)
{
    listen();
    pulse_acknowledge();
    rp2350_set_bits(ENABLED, FELL);
    return RP2350_SOURCE_IO;
}

void pulse_acknowledge(void)
{
    mmio_write32(LATCHED, FELL);
}

// The pin is only ever driven low, so this cannot fight a meter that is wired to it.
void pulse_make_one(void)
{
    pin_write(PIN, false);
    coro_sleep(time_from(1, TIME_MS));
    listen();
}
