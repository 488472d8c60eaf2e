// Starts a console on the UART at BOARD_UART.
#include "drivers/tty_line.h"

#ifdef BOARD_UART

bool uart_holds_sender;

bool tty_line_init(struct irq_handler *handler)
{
    uart_holds_sender = BOARD_UART_HOLDS_SENDER || tty_line_is_emulated();
    uart_init(BOARD_UART, BOARD_UART_DIVISOR);
    handler->source = BOARD_UART_SOURCE;
    irq_attach(handler);
    return !uart_holds_sender;
}

#endif
