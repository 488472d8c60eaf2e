// What start-up code calls on its way from reset, and what linker.ld tells C about the image.
#ifndef BOOT_BOOT_H
#define BOOT_BOOT_H

#include <stdint.h>

#include "board.h"
#include "boot/guard.h"

// Entered on the boot hart, which may be any of the board's, and later on each hart that
// platform_start_hart() starts. Memory is initialised, and all interrupts are off and masked.
// The stack is boot_stacks[hart - BOARD_FIRST_HART].
_Noreturn void kernel_main(unsigned hart);

// Sets up clocks and pins before kernel_main(). Only machine-mode boards have it: the others
// inherit theirs from a boot loader.
void board_init(void);

// Optional, and before even that. Its stack is all of RAM, so it has room for a routine that must
// run from there, but may use no variable that is not its own.
void board_init_early(void);

// In machine mode each begins with its guard.
#ifdef CORO_MACHINE_MODE
#define BOOT_STACK_SLOT (GUARD_BYTES + BOARD_BOOT_STACK_BYTES)
#else
#define BOOT_STACK_SLOT BOARD_BOOT_STACK_BYTES
#endif
extern char boot_stacks[BOARD_HARTS][BOOT_STACK_SLOT];

// The linker's hash of the image.
extern const uint8_t image_id_start[], image_id_end[];

// The image's first instruction.
extern const char image_start[];

#endif
