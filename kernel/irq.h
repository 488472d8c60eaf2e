// Interrupts from devices, by their source numbers at the PLIC.
#ifndef KERNEL_IRQ_H
#define KERNEL_IRQ_H

#include <stdbool.h>

#include "board.h"

// An application whose interrupt handlers need more defines this in its settings.h.
#ifndef CAPACITY_TRAP_STACK
#define CAPACITY_TRAP_STACK BOARD_TRAP_STACK_BYTES
#endif

// A handler runs on the boot hart's trap stack, with interrupts off, so it must be short and must
// not wait. It has to quiet its device, or it is called again at once. It may take a spinlock, and
// resume or wake tasks. A trap in it stops the machine.
struct irq_handler {
    unsigned source; // from 1 to BOARD_PLIC_SOURCES
    void (*handle)(void *context);
    void *context;

    struct irq_handler *next; // the kernel's
};

// Lets the source interrupt from now on. The record is not copied, and is in use for good.
// False if it has no function, or the board has no such source, or that has a handler already.
bool irq_attach(struct irq_handler *handler);

// A stray is an interrupt with no handler, because something else enabled its source at the PLIC.
// The kernel masks that source, and calls the hook of kernel_on_fault(). This returns each such
// source once, and 0 when there is no other.
unsigned irq_take_stray(void);

// For the kernel itself. The first routes all sources to the caller's hart, turned off; that hart
// then unmasks IRQ_EXTERNAL, and calls the second on each such trap. That is false for a stray.
void irq_init(unsigned hart);
bool irq_serve(void);

#endif
