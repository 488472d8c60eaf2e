// A serial port on the USB socket. No call waits, and the caller does the locking.
//
// Input is never lost, since the host is made to wait. Output is never waited for: it is dropped
// while no program has the port open, and once the host has fallen USB_SERIAL_BACKLOG bytes behind.
#ifndef DRIVERS_RP2350_USB_SERIAL_H
#define DRIVERS_RP2350_USB_SERIAL_H

#include <stdbool.h>
#include <stdint.h>

enum { USB_SERIAL_BACKLOG = 4096 };

// Answers the host, and moves packets both ways. Call it after usb_start(), on every interrupt of
// the controller, and after a run of usb_serial_put().
void usb_serial_serve(void);

// The second needs the first to be true.
bool usb_serial_has_byte(void);
uint8_t usb_serial_take(void);

void usb_serial_put(uint8_t byte);

// Whether the host has all the output, or has taken none of it for a tenth of a second.
bool usb_serial_is_drained(void);

#endif
