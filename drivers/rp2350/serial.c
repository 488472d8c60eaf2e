// Drives the RP2350's second UART.
#include "drivers/devices/port.h"
#include "drivers/rp2350/pl011.h"

enum { UART = PL011_UART1, WATERMARKS = 0x34, AT_FOUR_BYTES = 0 };
enum { EVENTS = 0x3c, CLEAR_EVENTS = 0x44, OVERRUN = 0x400 };
enum { PARITY = 0x02, EVEN = 0x04, TWO_STOP_BITS = 0x08 };

// A bit lasts 16 periods of the divided clock, and the divisor is in 64ths.
const struct serial_traits serial_traits = {
    .clock_hz = RP2350_SYSTEM_HZ / 16 * 64,
    .least_divisor = 64,
    .most_divisor = UINT16_MAX * 64,
    .has_parity = true,
    .sees_last_bit = true,
    .interrupts_late = true,
};

bool serial_port_send(uint8_t byte)
{
    if (mmio_read32(UART + PL011_FLAGS) & PL011_SEND_FULL)
        return false;
    mmio_write32(UART + PL011_DATA, byte);
    return true;
}

bool serial_port_is_sending(void)
{
    return mmio_read32(UART + PL011_FLAGS) & PL011_BUSY;
}

bool serial_port_holds_sender(void)
{
    return false;
}

// The format may not change while the UART runs, so it is reset. Writing that latches the divisor.
void serial_port_start(uint32_t divisor, enum serial_parity parity, unsigned stop_bits)
{
    rp2350_reset_blocks(RP2350_BLOCK_UART1);
    mmio_write32(UART + PL011_DIVISOR, divisor / 64);
    mmio_write32(UART + PL011_DIVISOR_64THS, divisor % 64);
    mmio_write32(UART + PL011_FORMAT, PL011_8_BITS | PL011_FIFOS |
                                          (parity != SERIAL_NO_PARITY ? PARITY : 0) |
                                          (parity == SERIAL_EVEN_PARITY ? EVEN : 0) |
                                          (stop_bits == 2 ? TWO_STOP_BITS : 0));
    mmio_write32(UART + WATERMARKS, AT_FOUR_BYTES);
    mmio_write32(UART + PL011_CONTROL, PL011_ENABLE);
}

void serial_port_set_interrupt(bool is_on)
{
    mmio_write32(UART + PL011_INTERRUPTS, is_on ? PL011_INTERRUPT_RECEIVE : 0);
}

// The FIFO's own mark of an overrun comes only with the next byte, and there may be none.
int serial_port_receive(unsigned in_a_row)
{
    (void)in_a_row;
    if (mmio_read32(UART + EVENTS) & OVERRUN) {
        mmio_write32(UART + CLEAR_EVENTS, OVERRUN);
        return SERIAL_OVERRUN;
    }
    if (mmio_read32(UART + PL011_FLAGS) & PL011_NOTHING_RECEIVED)
        return SERIAL_EMPTY;
    uint32_t data = mmio_read32(UART + PL011_DATA);
    return data & PL011_DAMAGED ? SERIAL_DAMAGED : (uint8_t)data;
}
