// On the HiFive1 a pulse pulls header pin 2 low, as a meter's open-collector S0 output does.
#include "drivers/mmio.h"
#include "kernel/time.h"
#include "pulse.h"

enum { GPIO = 0x10012000, PIN = 18, GPIO_FIRST_SOURCE = 8 };
enum { INPUT_ENABLE = 0x04, OUTPUT_ENABLE = 0x08, OUTPUT = 0x0c, PULL_UP = 0x10 };
enum { FALL_ENABLE = 0x20, FELL = 0x24 };

static void set_pin(unsigned offset, bool on)
{
    uint32_t others = mmio_read32(GPIO + offset) & ~(1u << PIN);
    mmio_write32(GPIO + offset, others | (uint32_t)on << PIN);
}

unsigned pulse_start(void)
{
    set_pin(OUTPUT, false);
    set_pin(PULL_UP, true);
    set_pin(INPUT_ENABLE, true);
    pulse_acknowledge();
    set_pin(FALL_ENABLE, true);
    return GPIO_FIRST_SOURCE + PIN;
}

void pulse_acknowledge(void)
{
    mmio_write32(GPIO + FELL, 1u << PIN);
}

// The pin is only ever driven low, so this cannot fight a meter that is wired to it.
void pulse_make_one(void)
{
    set_pin(OUTPUT_ENABLE, true);
    coro_sleep(time_from(1, TIME_MS));
    set_pin(OUTPUT_ENABLE, false);
}
