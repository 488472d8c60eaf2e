// The RP2350's USB controller as a full-speed device, a packet at a time. No call waits, and the
// caller does the locking.
#ifndef DRIVERS_RP2350_USB_H
#define DRIVERS_RP2350_USB_H

#include <stddef.h>

#include "drivers/rp2350/chip.h"

enum { USB_PACKET_BYTES = 64 };

// A pipe is one direction of an endpoint. IN is towards the host.
#define USB_IN(endpoint) (2 * (endpoint))
#define USB_OUT(endpoint) (2 * (endpoint) + 1)
enum { USB_PIPES = 6 };

enum usb_transfer { USB_BULK = 2, USB_INTERRUPT = 3 };

// What begins a control transfer, as in chapter 9 of the USB 2.0 specification.
struct usb_setup {
    uint8_t type, request;
    uint16_t value, index, length;
};

struct usb_events {
    uint32_t finished; // a bit for each pipe whose packet has been sent or received
    bool has_setup, was_reset;
};

// Starts the controller, and shows the host that a device is there.
void usb_start(void);

// What has happened since the last call. The controller interrupts until it has been asked.
struct usb_events usb_take_events(void);

// Makes it interrupt even so, or stops that.
void usb_force_interrupt(bool forced);

// Returns the request that has come, and readies endpoint 0 for the rest of its transfer.
struct usb_setup usb_take_setup(void);

void usb_set_address(uint8_t address);

// Either drops what the pipe was doing. An open pipe starts again at DATA0.
void usb_open(unsigned pipe, enum usb_transfer transfer);
void usb_close(unsigned pipe);

// Has the pipe refuse the host: until the next request on endpoint 0, and elsewhere until reopened.
void usb_stall(unsigned pipe);
bool usb_is_stalled(unsigned pipe);

// Each readies an idle pipe for one packet. Until then the host is told to try again.
void usb_send(unsigned pipe, const uint8_t *bytes, size_t count);
void usb_expect(unsigned pipe);

// Copies the packet that an OUT pipe has finished, or as much as fits, and returns that many.
size_t usb_read(unsigned pipe, uint8_t *bytes, size_t room);

#endif
