// The line that the console is on. No call waits, and kernel/tty.c does the locking.
//
// A board whose console is one UART defines BOARD_UART, and links a driver of uart/uart.h. Any
// other board supplies these calls itself.
#ifndef DRIVERS_TTY_LINE_H
#define DRIVERS_TTY_LINE_H

#include "board.h"
#include "drivers/interrupts.h"

enum { TTY_LINE_EMPTY = -1, TTY_LINE_LOST_BEFORE = 0x100 };

// Starts the line with its interrupts off, and attaches the handler to their sources. Returns
// whether there is a sender that an XOFF from before the reset may still be holding.
bool tty_line_init(struct irq_handler *handler);

#ifdef BOARD_UART
#include "drivers/uart/line.h"
#else

// Returns TTY_LINE_EMPTY or the next byte, which has TTY_LINE_LOST_BEFORE added if it follows a
// gap. Unless the caller has room, bytes whose sender can be made to wait are left where they are.
int tty_line_receive(bool has_room);

// For a line that cannot report a gap: whether one may follow so many bytes received in a row.
bool tty_line_may_have_overrun(unsigned in_a_row);

// Returns false, having sent nothing, if there is no room.
bool tty_line_send(uint8_t byte);

// Ends each run of calls. From then on it interrupts while tty_line_receive() would give a byte,
// and if `wants_to_send` while tty_line_send() would take one.
void tty_line_set_interrupts(bool has_room, bool wants_to_send);

// Whether all has been sent, but for one byte at most. Polling it needs no interrupts.
bool tty_line_all_sent(void);

// Whether it is known to be an emulator's, with the launcher at its other end.
bool tty_line_is_emulated(void);

#endif

#endif
