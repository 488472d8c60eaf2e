// Preemption as an injected call: the interrupted code is made to call a trampoline, which saves
// on that code's own stack the registers that a call may change. It then calls the scheduler like
// any other function. So there is one context switch, the cooperative one, and gdb's backtrace runs
// from the scheduler into the interrupted function. When the task's turn comes again, the
// trampoline leaves by a return from a trap, since a jump would need a register to spare.
//
//     high | the interrupted function |
//          +--------------------------+ <- sp when the interrupt came
//          | a0-a7, t1-t6, ra, t0     |    the trampoline's frame
//          | the interrupted pc       |
//          +--------------------------+
//          | coro_preempt()           |
//     low  +--------------------------+ <- sp, which the switch keeps in the task's record
#include "machine.h"

// The frame holds the interrupted pc, t0 and then these. The one list drives the saves, the
// restores and the unwind information.
#define CALLER_SAVED ra, t1, t2, t3, t4, t5, t6, a0, a1, a2, a3, a4, a5, a6, a7
#define PC_AT 0
#define T0_AT PORT_WORD
#define FRAME ((17 * PORT_WORD + 15) & ~15)

// DWARF's column for a return address that is in no register; ra has a live value of its own.
#define PC_COLUMN 64

    .cfi_sections .debug_frame

.macro each_caller_saved action
    .set offset, 2 * PORT_WORD
    .irp register, CALLER_SAVED
    \action \register, offset
    .set offset, offset + PORT_WORD
    .endr
    .if offset > FRAME
    .error "the frame is too small"
    .endif
.endm

.macro save register, offset
    PORT_STORE \register, \offset(sp)
    .cfi_offset \register, \offset - FRAME
.endm

.macro restore register, offset
    PORT_LOAD \register, \offset(sp)
    .cfi_restore \register
.endm

    .section .text.coro_trap_entry, "ax"

// The whole of the trap handler. It ends the trap as if the interrupted code had turned interrupts
// off, pushed t0 and run `jal t0, coro_trampoline`.
    .balign 4
    .globl coro_trap_entry
    .type coro_trap_entry, @function
coro_trap_entry:
    addi sp, sp, -FRAME
    PORT_STORE t0, T0_AT(sp)
    li t0, PORT_PIE
    csrc PORT_STATUS, t0
    lla t0, coro_trampoline
    csrrw t0, PORT_EPC, t0
    PORT_RETURN
    .size coro_trap_entry, . - coro_trap_entry

    .type coro_trampoline, @function
coro_trampoline:
    .cfi_startproc
    .cfi_signal_frame
    .cfi_return_column PC_COLUMN
    .cfi_def_cfa_offset FRAME
    .cfi_offset t0, T0_AT - FRAME
    .cfi_register PC_COLUMN, t0
    PORT_STORE t0, PC_AT(sp)
    .cfi_offset PC_COLUMN, PC_AT - FRAME
    each_caller_saved save

    call coro_board_interrupt

    // A jump back would need a spare register, and there is none; a trap return needs none, and
    // turns interrupts on in the same step. The last one cleared the previous-mode field.
    PORT_LOAD t0, PC_AT(sp)
    csrw PORT_EPC, t0
#if defined(CORO_HAS_LRSC) || (!defined(CORO_MACHINE_MODE) && defined(__riscv_atomic))
    // Another task's reservation must not let an interrupted SC succeed.
    sc.w zero, t0, (sp)
#endif
    li t0, PORT_PP | PORT_PIE
    csrs PORT_STATUS, t0
    each_caller_saved restore
    restore t0, T0_AT
    addi sp, sp, FRAME
    .cfi_def_cfa_offset 0
    PORT_RETURN
    .cfi_endproc
    .size coro_trampoline, . - coro_trampoline
