// Counts energy, and bills each watt-hour at the price that the installer's tariff gives it.
#ifndef METER_H
#define METER_H

#include "mathex.h"

struct reading {
    uint32_t used_wh;
    uint32_t billed_wh; // it stays behind for as long as the tariff fails
    fxp cost;
    bool is_live; // or else in test mode, where the meter makes ten pulses a second itself
};

// For main(), once the console is open.
bool meter_start(void);

// These are for any task.

struct reading meter_read(void);

// A new meter is in test mode. The mode is saved with the reading.
void meter_set_live(bool is_live);

// True once each time that the tariff begins to fail.
bool meter_take_fault(struct mathex_diagnostic *fault);

// False while the reading, which is saved every ten seconds, cannot be.
bool meter_is_saving(void);

static inline fxp meter_kwh(uint32_t wh)
{
    return fxp_from_scaled(wh, 3);
}

#endif
