// Brings up the HiFive1's clock and the console's pins.
#include "boot/boot.h"
#include "drivers/fe310.h"

enum { UART0_PINS = 1 << 16 | 1 << 17 };

void board_init(void)
{
    // There is nobody to tell of a failure: without this clock the UART has no known baud rate.
    fe310_start_clock(BOARD_CLINT, BOARD_TIMER_HZ);
    fe310_select_iof0(UART0_PINS);
}
