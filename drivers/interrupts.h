// Interrupts from devices, by the chip's numbers for their sources. The kernel supplies these.
#ifndef DRIVERS_INTERRUPTS_H
#define DRIVERS_INTERRUPTS_H

#include <stdbool.h>
#include <stdint.h>

// A handler runs on the boot hart's trap stack, with interrupts off, so it must be short and must
// not wait. It has to quiet its device, or it is called again at once. It may take a spinlock, and
// resume or wake tasks. A trap in it stops the machine.
struct irq_handler {
    unsigned source; // from 1 to BOARD_IRQ_SOURCES
    void (*handle)(void *context);
    void *context;

    // The kernel's.
    struct irq_handler *next;
    uint32_t sources; // a bit for each that it serves, from `source` on
};

// Lets the source interrupt from now on. The record is not copied, and is in use for good.
// False if it has no function, or the board has no such source, or that has a handler already.
bool irq_attach(struct irq_handler *handler);

// For a device that has up to 32 sources in a row: the same for just the one that is `index` past
// `source`. Call it for each that is wanted, with one record. True also if it serves that already.
bool irq_attach_one_of(struct irq_handler *handler, unsigned index);

#endif
