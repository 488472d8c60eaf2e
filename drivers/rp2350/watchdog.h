// What the RP2350's watchdog offers beyond drivers/reset.h.
#ifndef DRIVERS_RP2350_WATCHDOG_H
#define DRIVERS_RP2350_WATCHDOG_H

#include <stdint.h>

// Has it reset the chip when it was asked to, but no sooner than so many microseconds from now.
void rp2350_put_off_watchdog(uint32_t microseconds);

#endif
