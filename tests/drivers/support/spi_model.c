// Models the SPI controller that the FE310 runs from, with the NOR chip of nor.h behind it.
#include "chip.h"
#include "nor.h"

#include <string.h>

#include "tests/check.h"

enum { SELECT_MODE = 0x18, FORMAT = 0x40, SEND = 0x48, RECEIVE = 0x4c, WINDOW = 0x60 };
enum { HELD = 2, SEND_ONLY = 1 << 3, EIGHT_BITS = 8 << 16, BYTE_NANOSECONDS = 250 };

struct spi_model spi;

// The linker's bounds of the one function that the firmware runs from RAM. A test that does not
// link it has no such section.
extern const char __start_ram_routine[] __attribute__((weak));
extern const char __stop_ram_routine[] __attribute__((weak));

// As a debugger leaves it: sending only, and with a reply that nobody has read.
void spi_model_reset(void)
{
    spi = (struct spi_model){.window = 1, .format = EIGHT_BITS | SEND_ONLY, .replies = {{0x5a}, 1}};
    chip_masks = 0;
}

// With the window closed, only the routine in RAM can be running, and no interrupt may come.
void spi_model_check_fetch(const void *instruction)
{
    uintptr_t address = (uintptr_t)instruction;
    if (spi.window == 0)
        CHECK(address >= (uintptr_t)__start_ram_routine &&
              address <= (uintptr_t)__stop_ram_routine && chip_masks > 0);
}

uint8_t spi_model_read_window(uint32_t offset)
{
    CHECK(spi.window == 1);
    return nor_read(offset);
}

static void send(uint8_t byte)
{
    CHECK(spi.window == 0 && (spi.format & ~(uint32_t)SEND_ONLY) == EIGHT_BITS);
    uint8_t reply = nor_exchange(byte);
    if (spi.select_mode != HELD)
        nor_deselect();
    if (!(spi.format & SEND_ONLY) && CHECK(spi.replies.count < FIFO_BYTES))
        spi.replies.bytes[spi.replies.count++] = reply;
    spi.reply_at = chip_now + BYTE_NANOSECONDS;
}

static uint32_t receive(void)
{
    if (spi.replies.count == 0 || chip_now < spi.reply_at)
        return 1u << 31;
    uint8_t byte = spi.replies.bytes[0];
    memmove(spi.replies.bytes, spi.replies.bytes + 1, --spi.replies.count);
    return byte;
}

uint32_t spi_model_access(uint32_t offset, const uint32_t *value)
{
    if (offset == RECEIVE && value == NULL)
        return receive();
    if (offset == SEND && value != NULL) {
        send((uint8_t)*value);
        return 0;
    }
    if (offset == SELECT_MODE) {
        if (value != NULL && *value != HELD && CHECK(chip_now >= spi.reply_at))
            nor_deselect();
        return chip_access_plain(&spi.select_mode, value);
    }
    if (offset == FORMAT)
        return chip_access_plain(&spi.format, value);
    CHECK_INT(offset, WINDOW);
    if (value != NULL && *value == 1) // the very next instruction may come from the chip
        CHECK(spi.select_mode != HELD && !nor_is_busy());
    return chip_access_plain(&spi.window, value);
}
