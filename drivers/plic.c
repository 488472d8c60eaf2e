// Drives the platform-level interrupt controller at BOARD_PLIC, whose priorities, enables and
// thresholds are undefined at reset.
#include "drivers/intc.h"
#include "drivers/mmio.h"

enum { THRESHOLD = 0, CLAIM = 4 };

// One privilege mode of one hart. Fixed by intc_init().
static unsigned context;

static uintptr_t priority_of(uintptr_t source)
{
    return BOARD_PLIC + 4 * source;
}

static uintptr_t enables_of(uintptr_t source)
{
    return BOARD_PLIC + 0x2000 + 0x80 * (uintptr_t)context + 4 * (source / 32);
}

static uintptr_t control(void)
{
    return BOARD_PLIC + 0x200000 + 0x1000 * (uintptr_t)context;
}

void intc_init(unsigned hart)
{
    context = BOARD_PLIC_CONTEXT(hart);
    for (unsigned source = 1; source <= BOARD_PLIC_SOURCES; source++)
        mmio_write32(priority_of(source), 0);
    for (unsigned source = 0; source <= BOARD_PLIC_SOURCES; source += 32)
        mmio_write32(enables_of(source), 0);
    mmio_write32(control() + THRESHOLD, 0);
}

void intc_enable(unsigned source)
{
    uintptr_t enables = enables_of(source);
    mmio_write32(priority_of(source), 1);
    mmio_write32(enables, mmio_read32(enables) | 1u << source % 32);
    // A claim that the boot loader never completed would silence the source for good.
    intc_complete(source);
}

void intc_disable(unsigned source)
{
    uintptr_t enables = enables_of(source);
    mmio_write32(enables, mmio_read32(enables) & ~(1u << source % 32));
}

// The source stays silent until it is completed.
unsigned intc_claim(void)
{
    return mmio_read32(control() + CLAIM);
}

void intc_complete(unsigned source)
{
    mmio_write32(control() + CLAIM, source);
}
