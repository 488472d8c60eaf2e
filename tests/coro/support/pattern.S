// The functions of pattern.h. The register lists are written out afresh: one that is missing from
// the port's must not be missing here.
#include "boot/xlen.h"
#include "drivers/mode.h"

#define KEPT 8,9,18,19,20,21,22,23,24,25,26,27
#define OTHERS_BUT_T0 1,6,7,10,11,12,13,14,15,16,17,28,29,30,31

// The frame holds the pattern and the caller's registers, both by number, and two spare words.
#define PATTERN(n) (n * XLEN_BYTES)(sp)
#define CALLERS(n) ((32 + n) * XLEN_BYTES)(sp)
#define ARGUMENT PATTERN(0)
#define SPILL PATTERN(2)
#define FRAME (60 * XLEN_BYTES)

.macro enter
    addi sp, sp, -FRAME
    .irp n, 1, KEPT
    XLEN_STORE x\n, CALLERS(\n)
    .endr
    XLEN_STORE a1, ARGUMENT
    li t0, 0x9e3779b97f4a7c15 >> (64 - XLEN)
    .irp n, 5, KEPT, OTHERS_BUT_T0
    addi a0, a0, 1
    mul a0, a0, t0
    XLEN_STORE a0, PATTERN(\n)
    .endr
    .irp n, 5, KEPT, OTHERS_BUT_T0
    XLEN_LOAD x\n, PATTERN(\n)
    .endr
.endm

.macro compare registers:vararg
    .irp n, \registers
    XLEN_LOAD t0, PATTERN(\n)
    bne t0, x\n, changed
    .endr
.endm

    .section .text.pattern, "ax"
    .globl pattern_hold, pattern_call, pattern_nops, pattern_delay

// No register is free, so t0 and t1 take turns on the stack.
pattern_hold:
    enter
    csrsi CSR_STATUS, STATUS_IE
1:  XLEN_STORE t0, SPILL
    compare KEPT, OTHERS_BUT_T0
    XLEN_LOAD t0, SPILL
    XLEN_LOAD t1, PATTERN(5)
    bne t0, t1, changed
    XLEN_LOAD t1, ARGUMENT
    addi t1, t1, -1
    XLEN_STORE t1, ARGUMENT
    beqz t1, same
    XLEN_LOAD t1, PATTERN(6)
    j 1b

pattern_call:
    enter
    XLEN_LOAD t0, ARGUMENT
    jalr t0
    compare KEPT
same:
    li a0, 1
    j 1f
changed:
    li a0, 0
1:  .irp n, 1, KEPT
    XLEN_LOAD x\n, CALLERS(\n)
    .endr
    addi sp, sp, FRAME
    ret

pattern_nops:
    .rept 32
    c.nop
    .endr
    ret

pattern_delay:
    andi t0, a0, 1
    beqz t0, 1f
    nop
1:  srli a0, a0, 1
2:  addi a0, a0, -1
    bgez a0, 2b
    ret
