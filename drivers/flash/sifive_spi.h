// Sends one command to a NOR flash chip, through the SPI controller of SiFive's chips.
#ifndef DRIVERS_SIFIVE_SPI_H
#define DRIVERS_SIFIVE_SPI_H

#include <stdbool.h>
#include <stdint.h>

#include "flash_store.h"

struct spi_command {
    uint8_t size;
    // It programs or erases: the chip is first told to allow that, and afterwards waited for.
    bool writes;
    // An opcode, an address and data. Each is replaced by the byte that came back in its place.
    uint8_t bytes[1 + sizeof(uint32_t) + STORE_SLOT];
};

// False if the controller or the chip stays busy for seconds. Meanwhile the controller's window
// onto the chip is closed, so nothing may be fetched from there.
bool sifive_spi_run(uintptr_t spi, struct spi_command *command);

// The same for a program that runs from that window. It masks interrupts until the chip is done.
bool sifive_spi_run_from_ram(uintptr_t spi, struct spi_command *command);

#endif
