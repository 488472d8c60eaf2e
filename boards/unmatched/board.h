// The HiFive Unmatched, with SiFive's FU740. Assembly may include this file.
#ifndef BOARD_H
#define BOARD_H

#define BOARD_NAME "HiFive Unmatched"
// Hart 0 has no supervisor mode, though OpenSBI may claim to have started it.
#define BOARD_FIRST_HART 1
#define BOARD_HARTS 4
#define BOARD_TRAP_STACK_BYTES 2048
#define BOARD_BOOT_STACK_BYTES 4096
#define BOARD_TIMER_HZ 1000000

#define BOARD_PLIC 0x0c000000
#define BOARD_PLIC_SOURCES 69
#define BOARD_PLIC_CONTEXT(hart) (2 * (hart))

#define BOARD_UART 0x10010000
#define BOARD_UART_SOURCE 39
#define BOARD_UART_DIVISOR 0
#define BOARD_UART_HOLDS_SENDER 0

#define BOARD_FLASH_SPI 0x10040000
#define BOARD_FLASH_MIB 32
// In the last MiB: far past the boot firmware, and short of the backup GPT at the very end.
#define BOARD_STORE_START 0x1f00000
#define BOARD_STORE_SHARED 1

#define BOARD_TTY_XON_XOFF 1
#define BOARD_TTY_INPUT_BYTES 4096
#define BOARD_TTY_OUTPUT_BYTES 1024

#endif
