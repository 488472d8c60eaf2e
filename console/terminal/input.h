// Reads the serial line, and watches it for Ctrl-C while a line is being carried out.
#ifndef CONSOLE_INPUT_H
#define CONSOLE_INPUT_H

#include <stdbool.h>

// Returns the next byte, TTY_LOST or TTY_EMPTY. It never waits.
int input_read(void);

// Makes input_read() return what it just has once more, ahead of anything peeked at since.
void input_unread(int input);

// What input_read() will return next, if that comes sooner than a person could have typed it.
// Otherwise TTY_EMPTY.
int input_peek_soon(void);

// Whether a Ctrl-C has come, in which case the type-ahead before it is gone. It stays true until
// input_end_line(), which returns it too.
bool input_interrupted(void);
bool input_end_line(void);

// The same, but looks ahead only if type-ahead has kept the console busy for a while. So a few
// short lines are answered before the Ctrl-C behind them, and a long run of them is stopped.
bool input_interrupted_lately(void);

#endif
