// The serial line, with a ring each way, for one task that reads and writes on any hart.
// Bytes pass unchanged, but for XON and XOFF on a board that uses them.
#ifndef KERNEL_TTY_H
#define KERNEL_TTY_H

#include <stdbool.h>
#include <stddef.h>

enum {
    TTY_EMPTY = -1,
    TTY_LOST = -2, // bytes may be missing at this point of the input
    TTY_CTRL_C = 0x03,
};

// Starts the line, and attaches its interrupt. The kernel calls this before main().
void tty_init(void);

// From now on the calling task is resumed whenever input arrives. So it may call coro_pause()
// after TTY_EMPTY, and no byte is slept through.
void tty_listen(void);

// Returns the next byte, TTY_LOST or TTY_EMPTY. It never waits.
int tty_read(void);

// If a Ctrl-C is waiting, discards the input up to and including it, and returns true. It is seen
// behind as many as BOARD_TTY_INPUT_BYTES; behind more, it waits its turn if the sender does.
bool tty_take_ctrl_c(void);

// For the kernel and the console. The first three tell whether any byte is waiting to be read, a
// Ctrl-C, or that byte. The last sends XOFF, and XON once each `true` has had its `false`.
bool tty_has_input(void);
bool tty_has_ctrl_c(void);
bool tty_has_byte(int byte);
void tty_hold_sender(bool held);

// Queues the bytes, waiting for room as needed. It uses up no coro_resume() meant for the caller.
void tty_write(const char *bytes, size_t count);

// Queues what fits of the first 64 bytes, and returns how many. It never waits, so an interrupt
// handler may call it.
size_t tty_offer(const char *bytes, size_t count);

// Whether the ring has room for a line of ordinary length, which can then be written with no
// waiting. If it has not, the listening task is resumed once it has.
bool tty_has_room(void);

// Waits until all that was written has been sent.
void tty_drain(void);

// For a fatal trap: sends what is queued and then the text, with no interrupt, lock or scheduler.
void tty_write_polled(const char *text);

#endif
