// Interrupts from devices. drivers/interrupts.h says how to attach a handler.
#ifndef KERNEL_IRQ_H
#define KERNEL_IRQ_H

#include <stdbool.h>

#include "board.h"
#include "drivers/interrupts.h"

// An application whose interrupt handlers need more defines this in its settings.h.
#ifndef CAPACITY_TRAP_STACK
#define CAPACITY_TRAP_STACK BOARD_TRAP_STACK_BYTES
#endif

// A stray is an interrupt with no handler, because something else enabled its source.
// The kernel masks that source, and calls the hook of kernel_on_fault(). This returns each such
// source once, and 0 when there is no other.
unsigned irq_take_stray(void);

// For the kernel itself. The first routes all sources to the caller's hart, turned off; that hart
// then unmasks IRQ_EXTERNAL, and calls the second on each such trap. That is false for a stray.
void irq_init(unsigned hart);
bool irq_serve(void);

#endif
