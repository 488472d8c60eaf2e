// The console's line on the RP2350, which is UART0 and USB at once. Output goes to both, at the
// UART's pace, and input comes from either. Only the UART has XON and XOFF.
#include "drivers/tty_line.h"

#include "drivers/rp2350/cores.h"
#include "drivers/rp2350/pl011.h"
#include "drivers/rp2350/usb.h"
#include "drivers/rp2350/usb_serial.h"

enum { XON = 0x11, XOFF = 0x13 };

// What came on the UART while the flash was being written, with each byte's flags. That is 89 ms of
// it, and erasing a sector usually takes 45.
enum { SAVED_SLOTS = 1024 };
static struct {
    uint16_t words[SAVED_SLOTS];
    unsigned count, taken;
} saved;

static inline __attribute__((always_inline)) bool uart_is(uint32_t flag)
{
    return mmio_read32(PL011_UART0 + PL011_FLAGS) & flag;
}

// The pull-up keeps a pin with no wire from making up bytes.
bool tty_line_init(struct irq_handler *handler)
{
    rp2350_reset_blocks(RP2350_BLOCK_UART0);
    rp2350_connect_pin(BOARD_CONSOLE_RX_PIN, RP2350_FUNCTION_UART,
                       RP2350_PAD_PLAIN | RP2350_PAD_PULL_UP);
    pl011_start(PL011_UART0, BOARD_CONSOLE_BAUD, PL011_8_BITS);
    rp2350_connect_pin(BOARD_CONSOLE_TX_PIN, RP2350_FUNCTION_UART, RP2350_PAD_PLAIN);
    usb_start();
    handler->source = RP2350_SOURCE_USB;
    irq_attach(handler);
    irq_attach_one_of(handler, RP2350_SOURCE_UART0 - RP2350_SOURCE_USB);
    return true;
}

// Neither core holds the tty's lock meanwhile, nor takes an interrupt.
RP2350_IN_RAM void rp2350_while_parked(void)
{
    if (saved.count < SAVED_SLOTS && !uart_is(PL011_NOTHING_RECEIVED))
        saved.words[saved.count++] = (uint16_t)mmio_read32(PL011_UART0 + PL011_DATA);
}

void rp2350_after_parking(void)
{
    if (saved.count > 0)
        usb_force_interrupt(true);
}

static int take_uart_word(void)
{
    if (saved.taken < saved.count)
        return saved.words[saved.taken++];
    saved.taken = saved.count = 0;
    if (uart_is(PL011_NOTHING_RECEIVED))
        return TTY_LINE_EMPTY;
    return (uint16_t)mmio_read32(PL011_UART0 + PL011_DATA);
}

// A damaged byte is passed on as a gap and then an XON, which the tty ignores.
int tty_line_receive(bool has_room)
{
    int word = take_uart_word();
    if (word != TTY_LINE_EMPTY)
        return word & PL011_DAMAGED
                   ? TTY_LINE_LOST_BEFORE | XON
                   : (word & PL011_OVERRUN ? TTY_LINE_LOST_BEFORE : 0) | (uint8_t)word;
    if (!usb_serial_has_byte())
        usb_serial_serve();
    return has_room && usb_serial_has_byte() ? usb_serial_take() : TTY_LINE_EMPTY;
}

bool tty_line_may_have_overrun(unsigned in_a_row)
{
    (void)in_a_row;
    return false;
}

bool tty_line_send(uint8_t byte)
{
    if (uart_is(PL011_SEND_FULL))
        return false;
    mmio_write32(PL011_UART0 + PL011_DATA, byte);
    if (byte != XON && byte != XOFF)
        usb_serial_put(byte);
    return true;
}

// Neither device interrupts for work that was there already, so then USB's interrupt is forced.
void tty_line_set_interrupts(bool has_room, bool wants_to_send)
{
    usb_serial_serve();
    mmio_write32(PL011_UART0 + PL011_INTERRUPTS,
                 PL011_INTERRUPT_RECEIVE | (wants_to_send ? PL011_INTERRUPT_SEND : 0));
    usb_force_interrupt(saved.count > 0 || (has_room && usb_serial_has_byte()) ||
                        (wants_to_send && !uart_is(PL011_SEND_FULL)));
}

// Serving may take in a packet, whose interrupt must then not be forgotten.
bool tty_line_all_sent(void)
{
    usb_serial_serve();
    if (usb_serial_has_byte())
        usb_force_interrupt(true);
    return !uart_is(PL011_BUSY) && usb_serial_is_drained();
}

bool tty_line_is_emulated(void)
{
    return false;
}
