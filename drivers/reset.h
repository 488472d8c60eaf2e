// The watchdog of a machine-mode board that defines BOARD_WATCHDOG, which links one driver of it.
#ifndef DRIVERS_RESET_H
#define DRIVERS_RESET_H

#include <stdbool.h>
#include <stdint.h>

// Has the chip reset after about so many milliseconds, up to 65 million; or with 0 never. Calls do
// not overlap.
void reset_after(uint32_t milliseconds);

// Has it reset within a few milliseconds. It takes no lock, since a fatal trap calls it.
void reset_soon(void);

// Whether one of those two caused the last reset.
bool reset_was_by_watchdog(void);

#endif
