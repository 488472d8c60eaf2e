// Finds out whether a hart has the Sstc extension, and so can set its alarm without a call to SBI.
#include "drivers/mode.h"

#if MODE_SUPERVISOR
// Without Sstc the write traps, past the instruction that says yes.
    .section .text.sstc_probe, "ax"
    .globl sstc_probe
    .type sstc_probe, @function
sstc_probe:
    li a0, 0
    li t1, -1
    lla t0, 1f
    csrrw t0, stvec, t0
    csrw stimecmp, t1
    li a0, 1
    .balign 4
1:  csrw stvec, t0
    ret
    .size sstc_probe, . - sstc_probe
#endif
