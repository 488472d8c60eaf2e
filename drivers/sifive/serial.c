// Drives the second of SiFive's UARTs, mostly by the calls that serve the console's.
#include "drivers/sifive/gpio.h"

enum { SEND_CONTROL = 0x08, TWO_STOP_BITS = 2 };

const struct serial_traits serial_traits = {
    .clock_hz = BOARD_DEVICE_HZ, .least_divisor = 16, .most_divisor = 1 << 16};

bool serial_port_send(uint8_t byte)
{
    return uart_send(BOARD_SERIAL, byte);
}

bool serial_port_is_sending(void)
{
    return !uart_all_sent(BOARD_SERIAL);
}

// QEMU has no wire, and hands over all that it has at once. But it also waits for the FIFO.
bool serial_port_holds_sender(void)
{
    return is_on_qemu();
}

void serial_port_start(uint32_t divisor, enum serial_parity parity, unsigned stop_bits)
{
    (void)parity;
    uart_init(BOARD_SERIAL, divisor);
    if (stop_bits == 2)
        mmio_write32(BOARD_SERIAL + SEND_CONTROL,
                     mmio_read32(BOARD_SERIAL + SEND_CONTROL) | TWO_STOP_BITS);
}

void serial_port_set_interrupt(bool is_on)
{
    uart_set_interrupts(BOARD_SERIAL, is_on, false);
}

// The UART has no overrun flag, so a FIFO that is found full is taken to have dropped a byte.
int serial_port_receive(unsigned in_a_row)
{
    int byte = uart_receive(BOARD_SERIAL);
    if (byte == UART_EMPTY)
        return SERIAL_EMPTY;
    return in_a_row >= uart_fifo_bytes && !is_on_qemu() ? SERIAL_OVERRUN : byte;
}
