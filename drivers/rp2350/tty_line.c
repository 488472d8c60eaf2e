// The console's line on the RP2350: UART0.
#include "drivers/tty_line.h"

#include "drivers/rp2350/pl011.h"

static uint32_t uart_flags(void)
{
    return mmio_read32(PL011_UART0 + PL011_FLAGS);
}

bool tty_line_init(struct irq_handler *handler)
{
    rp2350_reset_blocks(RP2350_BLOCK_UART0);
    rp2350_connect_pin(BOARD_CONSOLE_RX_PIN, RP2350_FUNCTION_UART,
                       RP2350_PAD_PLAIN | RP2350_PAD_PULL_UP);
    pl011_start(PL011_UART0, BOARD_CONSOLE_BAUD, PL011_8_BITS);
    rp2350_connect_pin(BOARD_CONSOLE_TX_PIN, RP2350_FUNCTION_UART, RP2350_PAD_PLAIN);
    handler->source = RP2350_SOURCE_UART0;
    irq_attach(handler);
    return true;
}

int tty_line_receive(bool has_room)
{
    if (!has_room || uart_flags() & PL011_NOTHING_RECEIVED)
        return TTY_LINE_EMPTY;
    return (uint8_t)mmio_read32(PL011_UART0 + PL011_DATA);
}

bool tty_line_may_have_overrun(unsigned in_a_row)
{
    (void)in_a_row;
    return false;
}

bool tty_line_send(uint8_t byte)
{
    if (uart_flags() & PL011_SEND_FULL)
        return false;
    mmio_write32(PL011_UART0 + PL011_DATA, byte);
    return true;
}

void tty_line_set_interrupts(bool has_room, bool wants_to_send)
{
    mmio_write32(PL011_UART0 + PL011_INTERRUPTS, (has_room ? PL011_INTERRUPT_RECEIVE : 0) |
                                                     (wants_to_send ? PL011_INTERRUPT_SEND : 0));
}

bool tty_line_all_sent(void)
{
    return !(uart_flags() & PL011_BUSY);
}

bool tty_line_is_emulated(void)
{
    return false;
}
