// The commands that SPI NOR chips have in common.
#include "drivers/flash/spi_nor.h"

#include <string.h>

#include "drivers/flash/sifive_spi.h"
#include "drivers/mmio.h"

enum { READ_ID = 0x9f };

// The long forms take four bytes of address, whichever mode a boot loader has left the chip in.
enum { READ = 0x03, PROGRAM = 0x02, ERASE = 0x20 };
enum { READ_LONG = 0x13, PROGRAM_LONG = 0x12, ERASE_LONG = 0x21 };

static bool run(const struct spi_nor *chip, struct spi_command *command)
{
    if (chip->window != 0)
        return sifive_spi_run_from_ram(chip->spi, command);
    return sifive_spi_run(chip->spi, command);
}

// Fills in the opcode and the address, and returns where so many bytes of data belong.
static uint8_t *prepare(const struct spi_nor *chip, struct spi_command *command, uint8_t opcode,
                        uint32_t address, size_t size)
{
    uint8_t *next = command->bytes;
    *next++ = opcode;
    for (int shift = chip->long_addresses ? 24 : 16; shift >= 0; shift -= 8)
        *next++ = (uint8_t)(address >> shift);
    command->size = (uint8_t)(next + size - command->bytes);
    return next;
}

bool spi_nor_answers(const struct spi_nor *chip)
{
    struct spi_command command = {.size = 2, .bytes = {READ_ID}};
    return run(chip, &command) && command.bytes[1] != 0 && command.bytes[1] != 0xff;
}

bool spi_nor_read(const struct spi_nor *chip, uint32_t address, void *data, size_t size)
{
    if (chip->window != 0) {
        for (size_t i = 0; i < size; i++)
            ((uint8_t *)data)[i] = mmio_read8(chip->window + address + i);
        return true;
    }
    struct spi_command command = {.writes = false};
    uint8_t *reply =
        prepare(chip, &command, chip->long_addresses ? READ_LONG : READ, address, size);
    bool finished = sifive_spi_run(chip->spi, &command);
    memcpy(data, reply, size);
    return finished;
}

bool spi_nor_program(const struct spi_nor *chip, uint32_t address, const void *data, size_t size)
{
    struct spi_command command = {.writes = true};
    uint8_t opcode = chip->long_addresses ? PROGRAM_LONG : PROGRAM;
    memcpy(prepare(chip, &command, opcode, address, size), data, size);
    return run(chip, &command);
}

bool spi_nor_erase(const struct spi_nor *chip, uint32_t address)
{
    struct spi_command command = {.writes = true};
    prepare(chip, &command, chip->long_addresses ? ERASE_LONG : ERASE, address, 0);
    return run(chip, &command);
}
