// The width of a register, for code that serves both rv32 and rv64. Assembly may include it.
#ifndef BOOT_XLEN_H
#define BOOT_XLEN_H

#define XLEN __riscv_xlen
#define XLEN_BYTES (XLEN / 8)

#if XLEN == 64
#define XLEN_LOAD ld
#define XLEN_STORE sd
#else
#define XLEN_LOAD lw
#define XLEN_STORE sw
#endif

#endif
