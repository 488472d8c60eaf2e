// Machine mode's names for the trap registers and their bits. Assembly may include it.
#ifndef BOOT_MODE_H
#define BOOT_MODE_H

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

// An interrupt's number in CSR_CAUSE, which is also the place of its bit in CSR_IE and CSR_IP.
#define IRQ_SOFTWARE 3
#define IRQ_TIMER 7
#define IRQ_EXTERNAL 11

#endif
