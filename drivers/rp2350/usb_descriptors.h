// How the console describes itself to a USB host: as one serial port of the CDC class.
#ifndef DRIVERS_RP2350_USB_DESCRIPTORS_H
#define DRIVERS_RP2350_USB_DESCRIPTORS_H

#include <stddef.h>
#include <stdint.h>

// The class requires the first, on which we have nothing to say.
enum { USB_NOTICE_ENDPOINT = 1, USB_DATA_ENDPOINT = 2, USB_INTERFACES = 2 };

// The descriptor that GET_DESCRIPTOR's value names, or NULL. It lasts until the next call, and is
// never a whole number of packets.
const uint8_t *usb_descriptor(uint16_t value, size_t *size);

#endif
