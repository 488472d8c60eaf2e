// :native, which takes a patch written in C from its first line to its clean-up.
#ifndef CONSOLE_NATIVE_H
#define CONSOLE_NATIVE_H

#include <stdbool.h>

// Something other than the next line of a patch has come: refuses any patch that was being loaded.
void native_break_off(void);

// A line was refused. It may have belonged to a patch, whose other lines are then passed over.
void native_spoil(void);

// Whether a patch has begun, and waits for more lines.
bool native_is_open(void);

// Runs the clean-up hooks that are due, and frees their patches. Returns whether there were any.
bool native_settle(void (*make_room)(void));

#endif
