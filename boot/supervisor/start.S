// Takes each hart from OpenSBI or U-Boot, with its id in a0, to kernel_main().
#include "board.h"
#include "boot/supervisor/sbi.h"
#include "drivers/mode.h"

#define STATUS_FS 0x6000

    .section .entry, "ax"
    .globl _start
_start:
    // The RISC-V Image header, by which U-Boot's booti knows where the image belongs.
    .option push
    .option norvc
    .option norelax
    j enter
    .word 0
    .dword 0x200000             // offset from the start of RAM
    .dword image_bytes          // size in memory, with .bss
    .dword 0                    // flags: little-endian
    .word 2                     // header version 0.2
    .word 0
    .dword 0
    .ascii "RISCV\0\0\0"
    .ascii "RSC\x05"
    .word 0
enter:
    la gp, __global_pointer$
    .option pop

    // The FPU goes off too, so that a stray floating-point instruction traps.
    li t0, STATUS_FS | STATUS_IE
    csrc sstatus, t0
    csrw sie, zero
    la t0, halt
    csrw stvec, t0

    addi t0, a0, -BOARD_FIRST_HART
    li t1, BOARD_HARTS
    bgeu t0, t1, hand_over
    addi t0, t0, 1
    li t1, BOARD_BOOT_STACK_BYTES
    mul t0, t0, t1
    la sp, boot_stacks
    add sp, sp, t0
    mv s0, a0

    // Later harts come in by the same door: older OpenSBI can release a hart before it has
    // stored the address that was asked for, and then sends it here anyway.
    la t0, first_arrival
    amoswap.w.aq t0, zero, (t0)
    beqz t0, 1f
    la a0, image_bss_start
    li a1, 0
    la a2, image_bss_end
    sub a2, a2, a0
    call memset
1:  mv a0, s0
    li s0, 0
    li ra, 0                    // ends a debugger's backtrace
    tail kernel_main

// The machine has more harts than the board's range, and chose one of those to boot on.
hand_over:
    li a0, BOARD_FIRST_HART
    la a1, _start
    li a6, SBI_HSM_START
    li a7, SBI_HSM
    ecall
    li a6, SBI_HSM_STOP
    ecall

    .balign 4
halt:
    wfi
    j halt

    .data
    .balign 4
first_arrival:
    .word 1
