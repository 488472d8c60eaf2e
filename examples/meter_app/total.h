// Keeps the meter's reading across power cuts. For one task at a time.
#ifndef TOTAL_H
#define TOTAL_H

#include "meter.h"

// For main(). The reading that was last saved, or else zero; it prints a warning if that is stale.
struct reading total_load(void);

// False if the flash failed. On a board that has none, there is nothing to fail.
bool total_save(const struct reading *reading);

#endif
