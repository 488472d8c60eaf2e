// Supervisor mode's names for the trap registers and their bits. Assembly may include it.
#ifndef BOOT_MODE_H
#define BOOT_MODE_H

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

// An interrupt's number in CSR_CAUSE, which is also the place of its bit in CSR_IE and CSR_IP.
#define IRQ_SOFTWARE 1
#define IRQ_TIMER 5
#define IRQ_EXTERNAL 9

#endif
