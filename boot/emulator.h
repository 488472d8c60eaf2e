// Ends QEMU with an exit status, whether or not it offers semihosting.
#ifndef BOOT_EMULATOR_H
#define BOOT_EMULATOR_H

// On silicon it does nothing. It may return on QEMU too, whose end can take a moment.
void emulator_exit(int status);

// Before the image starts over with no reset: puts back the sign that tells QEMU from silicon.
void emulator_restore_sign(void);

#endif
