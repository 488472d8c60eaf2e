// The trap vector. The scheduler takes its own two interrupts; every other trap goes to
// trap_handle(), on the hart's trap stack, which ends where tp points.
#include "boot/xlen.h"
#include "drivers/mode.h"

#define FRAME (32 * XLEN_BYTES)

// Every register but zero and sp.
.macro each_register operation
    .irp n, 1,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
    \operation x\n, \n * XLEN_BYTES(sp)
    .endr
.endm

// Vectored mode would be shorter, but when OpenSBI 1.1 passes an exception on, it takes the mode
// bit for part of the address.
    .section .text.trap_vector, "ax"
    .balign MODE_VECTOR_ALIGN
    .globl trap_vector
    .type trap_vector, @function
trap_vector:
    csrw CSR_SCRATCH, t0
    csrr t0, CSR_CAUSE
    bgez t0, 1f                 // an exception
    andi t0, t0, 8              // set in IRQ_EXTERNAL, and in neither of the other two
    bnez t0, 1f                 // an external interrupt
    csrr t0, CSR_SCRATCH
    j coro_trap_entry

    // Interrupts stay off throughout, so only a fault in a handler nests, and that is fatal.
1:  csrrw t0, CSR_SCRATCH, sp
    addi sp, tp, -FRAME
    each_register XLEN_STORE
    csrr t0, CSR_SCRATCH
    XLEN_STORE t0, 2 * XLEN_BYTES(sp)
    csrr t0, CSR_EPC
    XLEN_STORE t0, 0(sp)

    mv a0, sp
    call trap_handle

    XLEN_LOAD t0, 0(sp)
    csrw CSR_EPC, t0
    each_register XLEN_LOAD
    XLEN_LOAD sp, 2 * XLEN_BYTES(sp)
    MODE_RETURN
    .size trap_vector, . - trap_vector
