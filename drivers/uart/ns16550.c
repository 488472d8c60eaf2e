// Drives a 16550 whose registers are one byte apart.
#include "drivers/mmio.h"
#include "drivers/uart/uart.h"

enum { DATA = 0, INTERRUPTS = 1, FIFO_CONTROL = 2, LINE_CONTROL = 3, LINE_STATUS = 5 };
// In place of the first two while LINE_DIVISOR_LATCH is set.
enum { DIVISOR_LOW = 0, DIVISOR_HIGH = 1 };

enum { INTERRUPT_RECEIVE = 0x01, INTERRUPT_SEND = 0x02 };
enum { FIFO_ENABLE = 0x01 };
enum { LINE_8N1 = 0x03, LINE_DIVISOR_LATCH = 0x80 };
enum { STATUS_RECEIVED = 0x01, STATUS_ROOM = 0x20, STATUS_IDLE = 0x40 };

const unsigned uart_fifo_bytes = 16;

bool uart_has_baud_rate(uintptr_t uart)
{
    uint8_t line = mmio_read8(uart + LINE_CONTROL);
    mmio_write8(uart + LINE_CONTROL, line | LINE_DIVISOR_LATCH);
    bool set = mmio_read8(uart + DIVISOR_LOW) != 0 || mmio_read8(uart + DIVISOR_HIGH) != 0;
    mmio_write8(uart + LINE_CONTROL, line);
    return set;
}

void uart_init(uintptr_t uart, unsigned divisor)
{
    if (divisor != 0) {
        mmio_write8(uart + LINE_CONTROL, LINE_8N1 | LINE_DIVISOR_LATCH);
        mmio_write8(uart + DIVISOR_LOW, (uint8_t)divisor);
        mmio_write8(uart + DIVISOR_HIGH, (uint8_t)(divisor >> 8));
    }
    mmio_write8(uart + LINE_CONTROL, LINE_8N1);
    uart_set_interrupts(uart, false, false);
    // Without the reset bits, which would drop what was typed during boot.
    mmio_write8(uart + FIFO_CONTROL, FIFO_ENABLE);
}

void uart_set_interrupts(uintptr_t uart, bool receive, bool send)
{
    mmio_write8(uart + INTERRUPTS,
                (uint8_t)((receive ? INTERRUPT_RECEIVE : 0) | (send ? INTERRUPT_SEND : 0)));
}

int uart_receive(uintptr_t uart)
{
    return mmio_read8(uart + LINE_STATUS) & STATUS_RECEIVED ? mmio_read8(uart + DATA) : UART_EMPTY;
}

bool uart_send(uintptr_t uart, uint8_t byte)
{
    if (!(mmio_read8(uart + LINE_STATUS) & STATUS_ROOM))
        return false;
    mmio_write8(uart + DATA, byte);
    return true;
}

bool uart_all_sent(uintptr_t uart)
{
    return mmio_read8(uart + LINE_STATUS) & STATUS_IDLE;
}
