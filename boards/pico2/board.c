// Brings up the Pico 2's clocks, and the blocks that its pins need.
#include "boot/boot.h"
#include "drivers/rp2350/chip.h"

void board_init_early(void)
{
    // There is nobody to tell of a failure: without these clocks neither USB nor the UART works.
    rp2350_start_clocks();
}

void board_init(void)
{
    rp2350_reset_blocks(RP2350_BLOCK_IO | RP2350_BLOCK_PADS);
}
