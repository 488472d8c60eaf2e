// The core-local interruptor. clint.c is its driver for drivers/timer.h and drivers/harts.h.
#ifndef DRIVERS_CLINT_H
#define DRIVERS_CLINT_H

// Where the low word of the time is, for code that can call nothing.
enum { CLINT_TIME = 0xbff8 };

#endif
