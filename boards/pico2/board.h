// The Raspberry Pi Pico 2, with the RP2350's two Hazard3 cores. Assembly may include this file.
#ifndef BOARD_H
#define BOARD_H

#define BOARD_NAME "Raspberry Pi Pico 2"
#define BOARD_FIRST_HART 0
#define BOARD_HARTS 2
#define BOARD_TRAP_STACK_BYTES 1024
#ifndef BOARD_BOOT_STACK_BYTES
#define BOARD_BOOT_STACK_BYTES 1024
#endif
#define BOARD_TIMER_HZ 1000000
#define BOARD_IRQ_SOURCES 51
#define BOARD_LACKS_MTVAL 1

#define BOARD_PMP_ENTRIES 8
#define BOARD_PMP_GRAIN 32
// Erratum RP2350-E6: the bits for reading and executing have changed places.
#define BOARD_PMP_READ 0x04

// The console's UART0, which is on these two pins as well as on USB.
#define BOARD_CONSOLE_TX_PIN 0
#define BOARD_CONSOLE_RX_PIN 1
#define BOARD_CONSOLE_BAUD 115200

// Raspberry Pi's identifiers for a plain serial port on its chips. A product may want its own.
#ifndef BOARD_USB_VENDOR
#define BOARD_USB_VENDOR 0x2e8a
#define BOARD_USB_PRODUCT 0x0009
#endif

#define BOARD_WATCHDOG 0x400d8000

#define BOARD_FLASH_MIB 4
// In the last MiB, which memory.ld keeps the image out of.
#define BOARD_STORE_START 0x300000
#define BOARD_STORE_SHARED 0

#include "devices.h"

#define BOARD_TTY_XON_XOFF 1
#define BOARD_TTY_INPUT_BYTES 4096
#define BOARD_TTY_OUTPUT_BYTES 1024

#endif
