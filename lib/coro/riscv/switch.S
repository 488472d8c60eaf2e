// The one context switch, which is cooperative: it saves only what a call must preserve.
// port.h gives each function's contract.
#include "machine.h"

    .cfi_sections .debug_frame

.macro each_callee_saved operation, task
    .set slot, 0
    .irp register, PORT_CALLEE_SAVED
    \operation \register, slot * PORT_WORD(\task)
    .set slot, slot + 1
    .endr
.endm

    .section .text.coro_port_switch, "ax"
    .globl coro_port_switch, coro_port_switch_unlock, coro_port_leave_unlock
    .globl coro_port_abandon, coro_port_begin, PORT_BEGIN

    .type coro_port_switch, @function
coro_port_switch:
    .cfi_startproc
    each_callee_saved PORT_STORE, a0
.Lenter:
    PORT_STORE a1, PORT_HART_CURRENT(tp)
.Lresume:
    each_callee_saved PORT_LOAD, a1
    lbu a0, PORT_TASK_OUTCOME(a1)
    lbu a1, PORT_TASK_INTERRUPTS(a1)
    csrs PORT_STATUS, a1
    ret
    .cfi_endproc
    .size coro_port_switch, . - coro_port_switch

#if defined(CORO_ONE_HART) && !defined(RVCALC_CHECKS)
    // There is no lock to drop.
    .set coro_port_switch_unlock, coro_port_switch
    .set coro_port_leave_unlock, .Lenter
#else
    .type coro_port_switch_unlock, @function
coro_port_switch_unlock:
    .cfi_startproc
    each_callee_saved PORT_STORE, a0
coro_port_leave_unlock:
    PORT_STORE a1, PORT_HART_CURRENT(tp)
    PORT_LOAD a0, PORT_HART_LOCK(tp)
#ifdef CORO_ONE_HART
    sw zero, (a0)
#else
    amoswap.w.rl zero, zero, (a0)
#endif
    j .Lresume
    .cfi_endproc
    .size coro_port_switch_unlock, . - coro_port_switch_unlock
#endif

    .type coro_port_abandon, @function
coro_port_abandon:
    .cfi_startproc
    .cfi_undefined ra
    PORT_LOAD sp, PORT_SLOT_SP * PORT_WORD(a1)
    jalr a2
    mv a1, a0
    j .Lenter
    .cfi_endproc
    .size coro_port_abandon, . - coro_port_abandon

    // A debugger looks up the address before a return address, and here its backtrace ends.
    .cfi_startproc
    .cfi_undefined ra
    nop
    .type coro_port_begin, @function
coro_port_begin:
PORT_BEGIN:
    mv a0, s0
    jalr s1
    tail coro_exit
    .cfi_endproc
    .size coro_port_begin, . - coro_port_begin
