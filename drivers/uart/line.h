// The calls of drivers/tty_line.h for a console on the UART at BOARD_UART. They are inline, since
// each byte passes through them.
#ifndef DRIVERS_UART_LINE_H
#define DRIVERS_UART_LINE_H

#include "drivers/uart/uart.h"

#define UART_LINE_INLINE static inline __attribute__((always_inline))

// Whether bytes left in the UART are safe, because the sender then waits. Fixed at start-up.
extern bool uart_holds_sender;

UART_LINE_INLINE int tty_line_receive(bool has_room)
{
    int byte = has_room || !uart_holds_sender ? uart_receive(BOARD_UART) : UART_EMPTY;
    return byte == UART_EMPTY ? TTY_LINE_EMPTY : (uint8_t)byte;
}

// SiFive's UART has no overrun flag. But it drops a byte only when its FIFO is full, and then that
// many bytes come out in a row. So from there on each byte may be the last before a gap.
UART_LINE_INLINE bool tty_line_may_have_overrun(unsigned in_a_row)
{
    return !uart_holds_sender && in_a_row >= uart_fifo_bytes;
}

UART_LINE_INLINE bool tty_line_send(uint8_t byte)
{
    return uart_send(BOARD_UART, byte);
}

UART_LINE_INLINE void tty_line_set_interrupts(bool has_room, bool wants_to_send)
{
    uart_set_interrupts(BOARD_UART, has_room || !uart_holds_sender, wants_to_send);
}

UART_LINE_INLINE bool tty_line_all_sent(void)
{
    return uart_all_sent(BOARD_UART);
}

UART_LINE_INLINE bool tty_line_is_emulated(void)
{
    return !uart_has_baud_rate(BOARD_UART);
}

#endif
