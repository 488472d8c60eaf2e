// Ends QEMU by whichever way the board's model has.
#include "boot/emulator.h"

#include "board.h"
#include "boot/semihost.h"
#include "drivers/mmio.h"
#include "drivers/uart/uart.h"

#if defined(BOARD_QEMU_EXIT_DEVICE)

// SiFive's test device ends QEMU at once.
static void exit_by_board(int status)
{
    enum { EXIT_WITH_STATUS = 0x3333 };
    mmio_write32(BOARD_QEMU_EXIT_DEVICE, (uint32_t)status << 16 | EXIT_WITH_STATUS);
}

#elif defined(BOARD_QEMU_EXIT_UART)

// No device of this model can end QEMU, so the launcher is asked to. It listens to a spare UART
// for two bytes that no text holds, and then the status. Only QEMU's UART has no baud rate.
static void exit_by_board(int status)
{
    const uint8_t request[] = {0xff, 0xfe, (uint8_t)status};
    if (uart_has_baud_rate(BOARD_QEMU_EXIT_UART))
        return;
    uart_init(BOARD_QEMU_EXIT_UART, 0);
    for (unsigned i = 0; i < sizeof request; i++)
        uart_send(BOARD_QEMU_EXIT_UART, request[i]);
    while (!uart_all_sent(BOARD_QEMU_EXIT_UART))
        continue;
}

#else

static void exit_by_board(int status)
{
    (void)status;
}

#endif

void emulator_exit(int status)
{
    semihost_exit(status);
    exit_by_board(status);
}

// The spare UART has never been given a baud rate, so it still tells QEMU from silicon.
void emulator_clear_baud_rate(void)
{
#ifdef BOARD_QEMU_EXIT_UART
    enum { SIFIVE_DIVISOR = 0x18 };
    if (!uart_has_baud_rate(BOARD_QEMU_EXIT_UART))
        mmio_write32(BOARD_UART + SIFIVE_DIVISOR, 0);
#endif
}
