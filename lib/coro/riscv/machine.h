// What differs between RISC-V machines: the extensions, the register width and the privilege mode.
// Assembly may include it.
#ifndef CORO_RISCV_MACHINE_H
#define CORO_RISCV_MACHINE_H

#if !defined(__riscv)
#error "lib/coro has a port for RISC-V only; see Porting in its README.md"
#elif defined(__riscv_32e) || defined(__riscv_64e)
#error "lib/coro needs 32 registers, and an E core such as rv32e has 16"
#endif

// Harts cannot share a lock without atomic instructions.
#if !defined(__riscv_atomic) && !defined(CORO_ONE_HART)
#define CORO_ONE_HART
#endif

#if __riscv_xlen == 64
#define PORT_WORD 8
#define PORT_LOAD ld
#define PORT_STORE sd
#else
#define PORT_WORD 4
#define PORT_LOAD lw
#define PORT_STORE sw
#endif

#ifdef CORO_MACHINE_MODE
#define PORT_STATUS mstatus
#define PORT_EPC mepc
#define PORT_RETURN mret
#define PORT_IE 0x8
#define PORT_PIE 0x80
#define PORT_PP 0x1800
#else
#define PORT_STATUS sstatus
#define PORT_EPC sepc
#define PORT_RETURN sret
#define PORT_IE 0x2
#define PORT_PIE 0x20
#define PORT_PP 0x100
#endif

// The C and the assembly must be given the same options. Otherwise they disagree on this name, and
// do not link.
#if defined(CORO_MACHINE_MODE) && defined(CORO_ONE_HART)
#define PORT_BEGIN coro_assembly_for_machine_mode_and_one_hart
#elif defined(CORO_MACHINE_MODE)
#define PORT_BEGIN coro_assembly_for_machine_mode_and_many_harts
#elif defined(CORO_ONE_HART)
#define PORT_BEGIN coro_assembly_for_supervisor_mode_and_one_hart
#else
#define PORT_BEGIN coro_assembly_for_supervisor_mode_and_many_harts
#endif

// A task's record starts with these registers, in this order, and then two bytes.
#define PORT_CALLEE_SAVED ra, sp, s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11
#define PORT_SLOT_RA 0
#define PORT_SLOT_SP 1
#define PORT_SLOT_S0 2
#define PORT_SLOT_S1 3
#define PORT_TASK_INTERRUPTS (14 * PORT_WORD)
#define PORT_TASK_OUTCOME (14 * PORT_WORD + 1)

// Offsets from tp, which points to the hart's record.
#define PORT_HART_CURRENT 0
#define PORT_HART_LOCK PORT_WORD

#endif
