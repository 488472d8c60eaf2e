// The second UART, with eight bits to a byte. One task may write while another reads.
//
// During a transfer an ordinary task has strict priority 1, so that busy tasks cannot put a gap in
// a frame, or keep an RS-485 line from turning round. It sleeps for most of that time.
#ifndef DRIVERS_SERIAL_H
#define DRIVERS_SERIAL_H

#include "drivers/device.h"
#include "drivers/interrupts.h"

enum { SERIAL_RING_BYTES = 256, SERIAL_NO_PIN = 255 };

// The driver's memory. Its fields are the driver's.
struct serial_port {
    struct irq_handler handler;
    struct coro_mutex writer, reader;
    struct coro_queue waiters;
    uint32_t byte_time; // 0 while the port is not set up
    uint8_t direction;
    // The drivers' lock covers the rest.
    uint8_t problem; // an enum device_result, for the next reader
    uint16_t first, count;
    coro_time last_byte_at;
    uint8_t ring[SERIAL_RING_BYTES];
};

// Gives the driver that memory for good, unless it has some. Returns what it has; NULL only asks.
struct serial_port *serial_open(struct serial_port *memory);

enum serial_parity { SERIAL_NO_PARITY, SERIAL_ODD_PARITY, SERIAL_EVEN_PARITY };

// Optional: it is otherwise 115200 baud with no parity and one stop bit. *baud becomes the true
// rate, which is within 2%. The pin `direction` is high just while bytes are sent, as an RS-485
// transceiver wants. A rate of 0 gives the pins back. Receiving starts with this call, or with the
// first transfer.
enum device_result serial_setup(uint32_t *baud, enum serial_parity parity, unsigned stop_bits,
                                unsigned direction);

// The last of these returns once the last bit has left.
void serial_begin_writing(struct device_transfer *transfer);
void serial_put(struct device_transfer *transfer, uint8_t byte);
enum device_result serial_end_writing(struct device_transfer *transfer);

// serial_get() fails with DEVICE_TIMEOUT at the deadline or, after a first byte, once the line has
// been quiet for `gap`. Either may be CORO_FOREVER. After DEVICE_LOST_BYTES or DEVICE_DAMAGED_BYTE,
// nothing is waiting. One task reads at a time, and DEVICE_OTHER_READER means that the deadline
// came before its turn.
void serial_begin_reading(struct device_transfer *transfer, coro_time deadline);
uint8_t serial_get(struct device_transfer *transfer, coro_time deadline, coro_time gap);
void serial_discard(struct device_transfer *transfer);
enum device_result serial_end_reading(struct device_transfer *transfer);

#endif
