// The flash that holds the store, on a board that defines BOARD_STORE_START. It behaves as NOR
// flash with 4 KiB sectors. Only tasks call these, and kernel/flash.c does the locking.
//
// BOARD_FLASH_SPI and BOARD_FLASH_VIRTIO each choose a driver in flash/. Any other board supplies
// these calls itself.
#ifndef DRIVERS_FLASH_CHIP_H
#define DRIVERS_FLASH_CHIP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FLASH_CHIP_NO_FILE "there is no store; run rvcalc with --store FILE"

// Why it cannot be used, in words for the user; or NULL.
const char *flash_chip_problem(void);

// Only with BOARD_STORE_SHARED: whether no partition table gives those bytes to somebody else.
bool flash_chip_leaves_free(uint32_t start, uint32_t size);

// These are as lib/store asks: at most STORE_SLOT bytes, which lie within one page of 256. What is
// written may wait in memory until the next sync.
bool flash_chip_read(uint32_t address, void *data, size_t size);
bool flash_chip_program(uint32_t address, const void *data, size_t size);
bool flash_chip_erase(uint32_t address);
bool flash_chip_sync(void);

#endif
