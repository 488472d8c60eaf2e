// QEMU's virt machine. docs/boards.md explains each setting; assembly may include this file.
#ifndef BOARD_H
#define BOARD_H

#define BOARD_NAME "QEMU virt"
#define BOARD_FIRST_HART 0
#define BOARD_HARTS 8
#define BOARD_TRAP_STACK_BYTES 2048
#define BOARD_BOOT_STACK_BYTES 4096
#define BOARD_TIMER_HZ 10000000

#define BOARD_PLIC 0x0c000000
#define BOARD_PLIC_SOURCES 95
#define BOARD_PLIC_CONTEXT(hart) (2 * (hart) + 1)

#define BOARD_UART 0x10000000
#define BOARD_UART_SOURCE 10
#define BOARD_UART_DIVISOR 0
#define BOARD_UART_HOLDS_SENDER 1

#define BOARD_FLASH_VIRTIO 0x10001000
#define BOARD_STORE_START 0
#define BOARD_STORE_SHARED 1

#define BOARD_RTC 0x101000

#define BOARD_QEMU_EXIT_DEVICE 0x100000

#define BOARD_TTY_XON_XOFF 0
#define BOARD_TTY_INPUT_BYTES 4096
#define BOARD_TTY_OUTPUT_BYTES 1024

#endif
