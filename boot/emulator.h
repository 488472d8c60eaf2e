// Ends QEMU with an exit status, with or without semihosting, or readies it for a restart.
#ifndef BOOT_EMULATOR_H
#define BOOT_EMULATOR_H

// On silicon it does nothing. It may return on QEMU too, whose end can take a moment.
void emulator_exit(int status);

// The kernel knows QEMU by the console's UART having no baud rate at boot, and then gives it one.
// Call this before the image starts over with no reset, or QEMU would be taken for silicon.
void emulator_clear_baud_rate(void);

#endif
