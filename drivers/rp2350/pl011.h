// The registers of the RP2350's two UARTs, which are Arm's PL011.
#ifndef DRIVERS_RP2350_PL011_H
#define DRIVERS_RP2350_PL011_H

#include "drivers/rp2350/chip.h"

enum { PL011_UART0 = 0x40070000, PL011_UART1 = 0x40078000, PL011_FIFO_BYTES = 32 };

enum {
    PL011_DATA = 0x00,
    PL011_FLAGS = 0x18,
    PL011_DIVISOR = 0x24,
    PL011_DIVISOR_64THS = 0x28,
    PL011_FORMAT = 0x2c,
    PL011_CONTROL = 0x30,
    PL011_INTERRUPTS = 0x38,
};

// Above a byte that is read: it has a wrong frame or parity or is a break; bytes were lost before.
enum { PL011_DAMAGED = 0x700, PL011_OVERRUN = 0x800 };
enum { PL011_BUSY = 0x08, PL011_NOTHING_RECEIVED = 0x10, PL011_SEND_FULL = 0x20 };
enum { PL011_FIFOS = 0x10, PL011_8_BITS = 0x60 };
enum { PL011_ENABLE = 0x301 }; // the UART, its sender and its receiver

// Receiving interrupts at half a FIFO, or when fewer bytes have waited a while. Sending interrupts
// only once its FIFO has fallen to half full from above.
enum { PL011_INTERRUPT_RECEIVE = 0x50, PL011_INTERRUPT_SEND = 0x20 };

// Starts a UART that has just been reset. The write of the format also latches the divisor.
static inline void pl011_start(uintptr_t uart, uint32_t baud, uint32_t format)
{
    uint32_t sixty_fourths = (4u * RP2350_SYSTEM_HZ + baud / 2) / baud;
    mmio_write32(uart + PL011_DIVISOR, sixty_fourths / 64);
    mmio_write32(uart + PL011_DIVISOR_64THS, sixty_fourths % 64);
    mmio_write32(uart + PL011_FORMAT, format | PL011_FIFOS);
    mmio_write32(uart + PL011_CONTROL, PL011_ENABLE);
}

#endif
