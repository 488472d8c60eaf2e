// The flash that the RP2350 runs from, which is written by routines in its boot ROM. Nothing can be
// read from it meanwhile, so interrupts are off and the other core is parked in RAM.
#include <string.h>

#include "board.h"
#include "drivers/csr.h"
#include "drivers/flash_chip.h"
#include "drivers/rp2350/cores.h"
#include "drivers/rp2350/watchdog.h"

enum { WINDOW = 0x10000000, PAGE_BYTES = 256, SECTOR_BYTES = 4096 };
enum { BLOCK_BYTES = 65536, ERASE_BLOCK = 0xd8 }; // which the ROM asks for, and will not need

// The address of the ROM's routine for finding the others, which have names of two letters.
enum { FINDER_POINTER = 0x7dfa, FOR_RISC_V = 1 };
#define NAME(first, second) ((first) | (second) << 8)

// The ROM leaves a routine here that has the flash read as at boot. It cannot run in this place.
enum { BOOT_RAM = 0x400e0000, READ_SETUP_BYTES = 256 };

// A reset during a write would find a chip that cannot be read, and the ROM would then wait for a
// UF2 file. The slowest erase takes 0.4 s.
enum { WRITE_MICROSECONDS = 2000000, AFTER_WRITE_MICROSECONDS = 100000 };

struct rom_call {
    uintptr_t routine, arguments[4];
};

// kernel/flash.c's lock covers these. The ROM has a stack of its own, since the stack check cannot
// see how much it needs. The A2 ROM uses under a fifth of this.
static _Alignas(16) uint8_t rom_stack[1024];
static uint32_t read_setup[READ_SETUP_BYTES / 4];
static uint8_t page[PAGE_BYTES];

// Interrupts must be off.
RP2350_IN_RAM static uintptr_t call_rom(const struct rom_call *call)
{
    register uintptr_t a0 __asm__("a0") = call->arguments[0];
    register uintptr_t a1 __asm__("a1") = call->arguments[1];
    register uintptr_t a2 __asm__("a2") = call->arguments[2];
    register uintptr_t a3 __asm__("a3") = call->arguments[3];
    __asm__ volatile("mv s1, sp\n"
                     "mv sp, %[stack]\n"
                     "jalr %[routine]\n"
                     "mv sp, s1"
                     : "+r"(a0), "+r"(a1), "+r"(a2), "+r"(a3)
                     : [stack] "r"(rom_stack + sizeof rom_stack), [routine] "r"(call->routine)
                     : "s1", "ra", "a4", "a5", "a6", "a7", "t0", "t1", "t2", "t3", "t4", "t5", "t6",
                       "memory");
    return a0;
}

RP2350_IN_RAM static void call_each(const struct rom_call *calls, size_t count)
{
    for (size_t i = 0; i < count; i++)
        call_rom(&calls[i]);
}

static uintptr_t find(uintptr_t name)
{
    uintptr_t finder = mmio_read8(FINDER_POINTER) | (uintptr_t)mmio_read8(FINDER_POINTER + 1) << 8;
    return call_rom(&(struct rom_call){finder, {name, FOR_RISC_V}});
}

// Runs the routine of that name at an address in the store, which is its first argument.
static bool write(uintptr_t name, uint32_t address, uintptr_t second, uintptr_t third,
                  uintptr_t fourth)
{
    enum { CALLS = 5 };
    if (address < BOARD_STORE_START || address >= BOARD_FLASH_MIB << 20)
        return false;
    for (size_t i = 0; i < READ_SETUP_BYTES / 4; i++)
        read_setup[i] = mmio_read32(BOOT_RAM + 4 * i);
    uintptr_t before = interrupts_off();
    mmio_fence_instructions();
    const struct rom_call calls[CALLS] = {
        {.routine = find(NAME('I', 'F'))}, // connects the flash's pins
        {.routine = find(NAME('E', 'X'))}, // takes it out of its reading mode
        {find(name), {address, second, third, fourth}},
        {.routine = find(NAME('F', 'C'))}, // empties the cache
        {.routine = (uintptr_t)read_setup},
    };
    bool is_alone = rp2350_park_other_core();
    if (is_alone) {
        rp2350_put_off_watchdog(WRITE_MICROSECONDS);
        call_each(calls, CALLS);
        rp2350_put_off_watchdog(AFTER_WRITE_MICROSECONDS);
    }
    rp2350_release_other_core();
    interrupts_restore(before);
    return is_alone;
}

// The program came out of this chip, so it is there.
const char *flash_chip_problem(void)
{
    return NULL;
}

bool flash_chip_read(uint32_t address, void *data, size_t size)
{
    memcpy(data, (const void *)(uintptr_t)(WINDOW + address), size);
    return true;
}

// The ROM takes only whole pages. Programming a byte of ones leaves it as it was.
bool flash_chip_program(uint32_t address, const void *data, size_t size)
{
    uint32_t offset = address % PAGE_BYTES;
    if (size > PAGE_BYTES - offset)
        return false;
    memset(page, 0xff, sizeof page);
    memcpy(page + offset, data, size);
    return write(NAME('R', 'P'), address - offset, (uintptr_t)page, sizeof page, 0);
}

bool flash_chip_erase(uint32_t address)
{
    return write(NAME('R', 'E'), address, SECTOR_BYTES, BLOCK_BYTES, ERASE_BLOCK);
}

bool flash_chip_sync(void)
{
    return true;
}
