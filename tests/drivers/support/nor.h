// A strict model of an SPI NOR chip, whose power can be cut. Bits only clear, a program wraps at
// the end of its page, and a write needs its own write-enable. A command that the chip would
// ignore, or a read while it is busy, fails the running test.
#ifndef TESTS_DRIVERS_NOR_H
#define TESTS_DRIVERS_NOR_H

#include <setjmp.h>
#include <stdbool.h>
#include <stdint.h>

enum { NOR_MOST_SECTORS = 128 };

// Only `size` bytes from `start` are modelled, and to touch any other is a fault.
extern struct nor {
    uint32_t start, size, sector_size, page_size;
    uint64_t program_time, erase_time;
    uint8_t *cells;
    uint8_t *weak; // the bits that a cut has left half way; each reading of one is a toss of a coin
    bool absent, write_protected;

    // A step is one byte of a program, or one of a few moments in an erase. In step number
    // `cut_at` the power fails, and the model jumps to `power_cut`.
    unsigned long steps, cut_at;
    jmp_buf power_cut;
    unsigned long erases[NOR_MOST_SECTORS];
} nor;

// Makes a blank chip, with a real one's times unless it is to be `quick`.
void nor_make(uint32_t start, uint32_t sectors, uint32_t sector_size, bool quick);

uint32_t nor_random(uint32_t bound);

// For the controller. Sending a byte selects the chip.
uint8_t nor_exchange(uint8_t byte);
void nor_deselect(void);
uint8_t nor_read(uint32_t address);
bool nor_is_busy(void);

#endif
