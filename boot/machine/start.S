// Takes the first hart from the boot loader to kernel_main(), running in place from flash, and
// later each hart that platform_start_hart() starts.
#include "board.h"
#include "boot/guard.h"
#include "drivers/mode.h"

#define BOOT_STACK (GUARD_BYTES + BOARD_BOOT_STACK_BYTES)

.macro prepare_hart
    csrci mstatus, STATUS_IE
    csrw mie, zero
    .option push
    .option norelax
    la gp, __global_pointer$
    .option pop
    la t0, halt
    csrw mtvec, t0
.endm

    .section .entry, "ax"
    .globl _start
_start:
    prepare_hart
    la sp, image_ram_end
    call board_init_early

    la sp, boot_stacks + BOOT_STACK
    .irp part, code, tables, data
    la a0, image_\part\()_start
    la a1, image_\part\()_load
    la a2, image_\part\()_end
    sub a2, a2, a0
    call memcpy
    .endr
    fence.i
    la a0, image_bss_start
    li a1, 0
    la a2, image_bss_end
    sub a2, a2, a0
    call memset

    call board_init
    li s0, BOARD_FIRST_HART

    // With the hart's id in s0. Its alarm may be undefined at reset.
enter_kernel:
    call harts_init
    li a0, -1
    li a1, -1
    call timer_set_alarm
    call platform_clear_ipi
    mv a0, s0
    li ra, 0                    // ends a debugger's backtrace
    tail kernel_main

    // It comes with its sp set.
    .globl start_later_hart
start_later_hart:
#if BOARD_HARTS > 1
    prepare_hart
    csrr s0, mhartid
    j enter_kernel
#endif

    .weak board_init_early
board_init_early:
    ret

    .balign MODE_VECTOR_ALIGN
halt:
    wfi
    j halt
