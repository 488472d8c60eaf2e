// Makes a semihosting call. With no host the ebreak traps, so the call brings its own trap vector.
#include "drivers/mode.h"

    .section .text.semihost_call, "ax"
    .globl semihost_call
    .type semihost_call, @function
semihost_call:
    csrrci t0, CSR_STATUS, STATUS_IE
    csrr t1, CSR_EPC
    la t2, no_host
    csrrw t2, CSR_TVEC, t2

    // The host looks for these three, uncompressed and within one page.
    .balign 16
    .option push
    .option norvc
    slli zero, zero, 0x1f
    ebreak
    srai zero, zero, 7
    .option pop
    j 1f

    .balign MODE_VECTOR_ALIGN
no_host:
    li a0, -1
1:  csrw CSR_TVEC, t2
    csrw CSR_EPC, t1
    csrw CSR_STATUS, t0
    ret
    .size semihost_call, . - semihost_call
