// The trap registers and their bits, in the board's privilege mode. Assembly may include it.
#ifndef DRIVERS_MODE_H
#define DRIVERS_MODE_H

// Each IRQ_ is an interrupt's number in CSR_CAUSE, and the place of its bit in CSR_IE and CSR_IP.
#ifdef CORO_MACHINE_MODE

#define MODE_SUPERVISOR 0
#define MODE_RETURN mret
// Some chips ask for more than the privileged specification's 4.
#define MODE_VECTOR_ALIGN 64

#define CSR_STATUS mstatus
#define CSR_IE mie
#define CSR_IP mip
#define CSR_TVEC mtvec
#define CSR_SCRATCH mscratch
#define CSR_EPC mepc
#define CSR_CAUSE mcause
#define CSR_TVAL mtval

#define STATUS_IE 0x8
#define STATUS_PIE 0x80

#define IRQ_SOFTWARE 3
#define IRQ_TIMER 7
#define IRQ_EXTERNAL 11

#else

#define MODE_SUPERVISOR 1
#define MODE_RETURN sret
#define MODE_VECTOR_ALIGN 4

#define CSR_STATUS sstatus
#define CSR_IE sie
#define CSR_IP sip
#define CSR_TVEC stvec
#define CSR_SCRATCH sscratch
#define CSR_EPC sepc
#define CSR_CAUSE scause
#define CSR_TVAL stval

#define STATUS_IE 0x2
#define STATUS_PIE 0x20

#define IRQ_SOFTWARE 1
#define IRQ_TIMER 5
#define IRQ_EXTERNAL 9

#endif

#endif
