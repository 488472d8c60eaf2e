// The calls of drivers/flash_chip.h for a NOR chip on the SiFive SPI controller at BOARD_FLASH_SPI.
#include "board.h"
#include "drivers/clint.h"
#include "drivers/flash/gpt.h"
#include "drivers/flash_chip.h"
#include "drivers/tty_line.h"

#ifdef BOARD_FLASH_SPI

#ifdef BOARD_FLASH_WINDOW

static const struct spi_nor chip = {BOARD_FLASH_SPI, BOARD_FLASH_WINDOW, BOARD_FLASH_MIB > 16,
                                    BOARD_CLINT + CLINT_TIME, BOARD_TIMER_HZ};

const char *flash_chip_problem(void)
{
    return spi_nor_answers(&chip) ? NULL
                                  : "the flash chip does not answer; QEMU's cannot be written";
}

#else

static const struct spi_nor chip = {BOARD_FLASH_SPI, .long_addresses = BOARD_FLASH_MIB > 16};

// QEMU always has a chip. Given no file, the launcher fills it with zeros.
const char *flash_chip_problem(void)
{
    if (!spi_nor_answers(&chip))
        return "the flash chip does not answer";
    uint32_t first = 1;
    if (tty_line_is_emulated())
        spi_nor_read(&chip, BOARD_STORE_START, &first, sizeof first);
    return first == 0 && flash_chip_leaves_free(BOARD_STORE_START, sizeof first)
               ? FLASH_CHIP_NO_FILE
               : NULL;
}

#endif

bool flash_chip_leaves_free(uint32_t start, uint32_t size)
{
    return gpt_leaves_free(&chip, BOARD_FLASH_MIB << 20, start, size);
}

bool flash_chip_read(uint32_t address, void *data, size_t size)
{
    return spi_nor_read(&chip, address, data, size);
}

bool flash_chip_program(uint32_t address, const void *data, size_t size)
{
    return spi_nor_program(&chip, address, data, size);
}

bool flash_chip_erase(uint32_t address)
{
    return spi_nor_erase(&chip, address);
}

bool flash_chip_sync(void)
{
    return true;
}

#endif
