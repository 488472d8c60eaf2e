// The interrupt controller, of which a board links one driver. It passes the interrupts of devices
// to one hart. Sources are numbered from 1 to BOARD_IRQ_SOURCES.
#ifndef DRIVERS_INTC_H
#define DRIVERS_INTC_H

#include "board.h"

#ifndef BOARD_IRQ_SOURCES
#define BOARD_IRQ_SOURCES BOARD_PLIC_SOURCES
#endif

// From any state, turns every source off, and routes them to this hart, which is the caller's.
void intc_init(unsigned hart);

// Any hart may call these, with interrupts off. Calls do not overlap.
void intc_enable(unsigned source);
void intc_disable(unsigned source);

// In the trap: the first returns a pending source, or 0 if there is none. The second follows once
// that has been served, and before it is disabled.
unsigned intc_claim(void);
void intc_complete(unsigned source);

#endif
