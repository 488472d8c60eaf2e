// Drives the PLIC, whose priorities, enables and thresholds are undefined at reset.
#include "drivers/plic.h"

#include "drivers/mmio.h"

enum { THRESHOLD = 0, CLAIM = 4 };

static uintptr_t priority_of(uintptr_t plic, uintptr_t source)
{
    return plic + 4 * source;
}

static uintptr_t enables_of(uintptr_t plic, uintptr_t context, uintptr_t source)
{
    return plic + 0x2000 + 0x80 * context + 4 * (source / 32);
}

static uintptr_t control_of(uintptr_t plic, uintptr_t context)
{
    return plic + 0x200000 + 0x1000 * context;
}

void plic_init(uintptr_t plic, unsigned context, unsigned sources)
{
    for (unsigned source = 1; source <= sources; source++)
        mmio_write32(priority_of(plic, source), 0);
    for (unsigned source = 0; source <= sources; source += 32)
        mmio_write32(enables_of(plic, context, source), 0);
    mmio_write32(control_of(plic, context) + THRESHOLD, 0);
}

void plic_enable(uintptr_t plic, unsigned context, unsigned source)
{
    uintptr_t enables = enables_of(plic, context, source);
    mmio_write32(priority_of(plic, source), 1);
    mmio_write32(enables, mmio_read32(enables) | 1u << source % 32);
    // A claim that the boot loader never completed would silence the source for good.
    plic_complete(plic, context, source);
}

void plic_disable(uintptr_t plic, unsigned context, unsigned source)
{
    uintptr_t enables = enables_of(plic, context, source);
    mmio_write32(enables, mmio_read32(enables) & ~(1u << source % 32));
}

unsigned plic_claim(uintptr_t plic, unsigned context)
{
    return mmio_read32(control_of(plic, context) + CLAIM);
}

void plic_complete(uintptr_t plic, unsigned context, unsigned source)
{
    mmio_write32(control_of(plic, context) + CLAIM, source);
}
