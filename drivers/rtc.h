// The real-time clock of a board that defines BOARD_RTC, which links one driver of it. The caller
// does the locking.
#ifndef DRIVERS_RTC_H
#define DRIVERS_RTC_H

#include <stdint.h>

// In seconds since 1970.
uint64_t rtc_read(void);
void rtc_write(uint64_t seconds);

#endif
