// Ends QEMU by whichever way the board's model has.
#include "boot/emulator.h"

#include "board.h"
#include "boot/semihost.h"
#include "drivers/csr.h"
#include "drivers/mmio.h"
#include "drivers/tty_line.h"

#ifdef BOARD_QEMU_EXIT_DEVICE

// QEMU's test device ends it. A newer QEMU lets the firmware run on for a moment, in which SBI's
// shutdown would replace the status.
static void exit_by_board(int status)
{
    enum { EXIT_WITH_STATUS = 0x3333, PATIENCE = 1 << 24 };
    for (int i = 0; i < PATIENCE; i++)
        mmio_write32(BOARD_QEMU_EXIT_DEVICE, (uint32_t)status << 16 | EXIT_WITH_STATUS);
}

#else

static void send(int byte)
{
    while (!tty_line_send((uint8_t)byte))
        continue;
}

// No device of this model can end QEMU, so the launcher is asked to, on the console. The request
// is an application program command (APC), which terminals ignore. No text of a user's can pass
// for it, since the console never prints an escape character for the user.
static void exit_by_board(int status)
{
    if (!tty_line_is_emulated())
        return;
    // Or another task could print in the middle of the request.
    uintptr_t before = interrupts_off();
    for (const char *next = "\033_rvcalc;exit="; *next != '\0'; next++)
        send(*next);
    for (int place = 100; place > 0; place /= 10)
        send('0' + (uint8_t)status / place % 10);
    send('\033');
    send('\\');
    while (!tty_line_all_sent())
        continue;
    interrupts_restore(before);
}

#endif

void emulator_exit(int status)
{
    semihost_exit(status);
    exit_by_board(status);
}
