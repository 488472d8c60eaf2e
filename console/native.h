// Patches written in C: their place in memory, their hooks, and the guard around each call.
#ifndef CONSOLE_NATIVE_H
#define CONSOLE_NATIVE_H

#include "capacities.h"

#include <stdbool.h>
#include <stddef.h>

#ifdef CONSOLE_LOCKED
#define NATIVE_AREA_BYTES 0
#else
#define NATIVE_AREA_BYTES CAPACITY_PATCH_AREA
#endif

// Something other than the next line of a patch has come: refuses any patch that was being loaded.
void native_break_off(void);

// A line was refused. It may have belonged to a patch, whose other lines are then passed over.
void native_spoil(void);

// Runs the clean-up hooks that are due, and frees their patches. Returns whether there were any.
bool native_settle(void (*make_room)(void));

size_t native_bytes_used(void);

#endif
