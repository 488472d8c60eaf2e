// The FE310's clock generator and pin multiplexer. fe310.c also has the calls of drivers/reset.h.
#ifndef DRIVERS_FE310_H
#define DRIVERS_FE310_H

#include <stdint.h>

// From any state, runs the core and the UARTs at 256 MHz, made from a 16 MHz crystal. If the
// crystal or the PLL does not come up within a second, they are left on the ring oscillator.
void fe310_start_clock(uintptr_t clint, uint32_t timer_hz);

// Gives the GPIO pins in the mask to their first hardware function.
void fe310_select_iof0(uint32_t pins);

#endif
