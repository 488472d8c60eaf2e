// The size of the guard below a stack in machine mode, to which the stack is also aligned. It is
// the least that the board's PMP can protect. Assembly may include this file.
#ifndef BOOT_GUARD_H
#define BOOT_GUARD_H

#include "board.h"

#ifdef BOARD_PMP_GRAIN
#define GUARD_BYTES BOARD_PMP_GRAIN
#else
#define GUARD_BYTES 16
#endif

#endif
