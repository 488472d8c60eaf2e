// The interrupt controller of a Hazard3 core, which is a few CSRs. Core 0 serves all the devices.
// Core 1 cannot reach those CSRs, so it notes what it wants and writes to core 0's mailbox.
#include "drivers/intc.h"

#include <stdatomic.h>

#include "drivers/csr.h"
#include "drivers/rp2350/cores.h"

// The enables and the forced interrupts are arrays. A write names one window of 16 sources in its
// low bits, and has the window's new contents in its upper half.
#define ENABLES 0xbe0
#define FORCED 0xbe2
// Four times the number of a pending source, or negative.
#define NEXT_SOURCE 0xbe4

enum { WINDOW_BITS = 16, WINDOWS = BOARD_IRQ_SOURCES / WINDOW_BITS + 1 };

static atomic_uint wanted[WINDOWS];

static void write_enables(void)
{
    for (unsigned window = 0; window < WINDOWS; window++)
        csr_write(ENABLES, wanted[window] << WINDOW_BITS | window);
}

// A mailbox that is full will interrupt anyway.
static void apply_wanted(void)
{
    mmio_fence();
    if (csr_read(mhartid) == 0)
        write_enables();
    else if (mmio_read32(MAILBOX_STATUS) & MAILBOX_HAS_ROOM)
        mmio_write32(MAILBOX_WRITE, 0);
}

void intc_init(unsigned hart)
{
    (void)hart;
    for (unsigned window = 0; window < WINDOWS; window++)
        csr_write(FORCED, window);
    intc_enable(RP2350_SOURCE_MAILBOX);
}

void intc_enable(unsigned source)
{
    wanted[source / WINDOW_BITS] |= 1u << source % WINDOW_BITS;
    apply_wanted();
}

void intc_disable(unsigned source)
{
    wanted[source / WINDOW_BITS] &= ~(1u << source % WINDOW_BITS);
    apply_wanted();
}

unsigned intc_claim(void)
{
    intptr_t next = (intptr_t)csr_read(NEXT_SOURCE);
    if (next / 4 != RP2350_SOURCE_MAILBOX)
        return next < 0 ? 0 : (unsigned)next / 4;
    rp2350_empty_mailbox();
    mmio_write32(MAILBOX_STATUS, MAILBOX_ERRORS); // clears them, since they interrupt too
    mmio_fence();
    write_enables();
    return 0;
}

// A source is pending for just as long as its device says so.
void intc_complete(unsigned source)
{
    (void)source;
}
