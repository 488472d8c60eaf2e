// The 16550's divisor, which virt's console leaves alone but another board may set.
// Runs on: virt
#include "board.h"
#include "drivers/mmio.h"
#include "drivers/uart/uart.h"
#include "tests/check.h"

enum { LINE_CONTROL = BOARD_UART + 3, DIVISOR_LATCH = 0x80, EIGHT_BITS = 0x03 };

TEST(the_divisor_is_set_and_then_kept)
{
    uart_init(BOARD_UART, 0x100);
    CHECK(uart_has_baud_rate(BOARD_UART));
    uart_init(BOARD_UART, 0x102);
    uart_init(BOARD_UART, 0);
    CHECK_INT(mmio_read8(LINE_CONTROL), EIGHT_BITS);

    mmio_write8(LINE_CONTROL, DIVISOR_LATCH);
    CHECK_INT(mmio_read8(BOARD_UART + 1) << 8 | mmio_read8(BOARD_UART), 0x102);
    mmio_write8(BOARD_UART, 0);
    mmio_write8(BOARD_UART + 1, 0);
    mmio_write8(LINE_CONTROL, EIGHT_BITS);
    CHECK(!uart_has_baud_rate(BOARD_UART));
}
