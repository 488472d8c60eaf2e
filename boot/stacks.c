// The stacks on which the harts enter kernel_main().
#include "boot/boot.h"

_Static_assert(BOARD_BOOT_STACK_BYTES % GUARD_BYTES == 0, "sp and each guard must be aligned");

// Apart from .bss, which is cleared while one of them is in use.
_Alignas(GUARD_BYTES) char boot_stacks[BOARD_HARTS][BOOT_STACK_SLOT]
    __attribute__((section(".boot_stacks")));
