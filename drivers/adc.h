// The analogue-to-digital converter, on a chip that has one. docs/devices.md lists the channels.
#ifndef DRIVERS_ADC_H
#define DRIVERS_ADC_H

#include "drivers/pins.h"

#ifndef BOARD_ADC_CHANNELS
#define BOARD_ADC_CHANNELS 0
#endif

// Task only. Converts once, and takes the reference to be at its nominal voltage. The channel's pin
// becomes an input with no pull, as by pin_input_as(), but one that is an output is refused.
enum device_result adc_read_as(unsigned owner, unsigned channel, uint32_t *microvolts);

static inline enum device_result adc_read(unsigned channel, uint32_t *microvolts)
{
    return adc_read_as(PIN_OF_APPLICATION, channel, microvolts);
}

#endif
