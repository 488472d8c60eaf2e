// The stacks on which the harts enter kernel_main().
#include "boot/boot.h"

_Static_assert(BOARD_BOOT_STACK_BYTES % 16 == 0, "the calling convention aligns sp to 16");

// Apart from .bss, which is cleared while one of them is in use.
_Alignas(16) char boot_stacks[BOARD_HARTS][BOARD_BOOT_STACK_BYTES]
    __attribute__((section(".boot_stacks")));
