// The functions that only the firmware has, and their help.
#ifndef CONSOLE_SYSTEM_H
#define CONSOLE_SYSTEM_H

#include "mathex.h"

extern const struct mathex_function system_functions[];
extern const struct mathex_help system_help[];

// peek and poke. In a locked build these are empty.
extern const struct mathex_function memory_functions[];
extern const struct mathex_help memory_help[];

#endif
