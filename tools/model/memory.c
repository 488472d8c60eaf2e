// The address space: RAM, which never waits; the flash, which no data cache hides; and the devices.
#include <string.h>

#include "core.h"
#include "costs.h"
#include "devices/chip.h"
#include "devices/nor.h"
#include "profile.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words are copied as they lie");

enum { WINDOW_BYTES = 512 << 20 }; // the flash repeats throughout

uint8_t ram[RAM_BYTES];

static bool is_ram(uint32_t address)
{
    return address - RAM_START < RAM_BYTES;
}

static bool is_flash(uint32_t address)
{
    return address - FLASH_WINDOW < WINDOW_BYTES;
}

static bool trap(enum cause cause, uint32_t address)
{
    trap_enter(cause, address);
    return false;
}

static void read_flash(uint32_t address, uint8_t *bytes, unsigned count)
{
    time_update();
    core.cycles += spi_model_read_window(address % FLASH_BYTES, bytes, count);
}

static uint32_t access_device(uint32_t address, const uint32_t *value)
{
    core.cycles += costs.device;
    time_update();
    uint32_t result = chip_access(address, value);
    if (value != NULL)
        time_follow_clock();
    core.stop_at = 0;
    return result;
}

bool memory_load(uint32_t address, unsigned size, uint32_t *value)
{
    *value = 0;
    if (address % size != 0)
        return trap(LOAD_MISALIGNED, address);
    if (!pmp_allows(address, ACCESS_READ))
        return trap(LOAD_FAULT, address);
    if (is_ram(address)) {
        memcpy(value, ram + (address - RAM_START), size);
    } else if (is_flash(address)) {
        read_flash(address, (uint8_t *)value, size);
        profile_add(core.pc, PROFILE_FLASH_LOADS, 1);
        profile_add(address, PROFILE_TIMES_READ, 1);
    } else if (chip_has_device(address)) {
        uint32_t word = access_device(address & ~3u, NULL) >> address % 4 * 8;
        memcpy(value, &word, size);
    } else {
        return trap(LOAD_FAULT, address);
    }
    return true;
}

bool memory_store(uint32_t address, unsigned size, uint32_t value)
{
    if (address % size != 0)
        return trap(STORE_MISALIGNED, address);
    if (!pmp_allows(address, ACCESS_WRITE) || !(is_ram(address) || chip_has_device(address)))
        return trap(STORE_FAULT, address);
    if (is_ram(address)) {
        memcpy(ram + (address - RAM_START), &value, size);
        cache_note_store(address, size);
    } else if (chip_expect(size == 4, "a store to part of the register 0x%08x is not modelled",
                           address)) {
        access_device(address, &value);
    }
    return true;
}

// LR and SC need a data cache, so on this chip they always fault.
bool memory_atomic(uint32_t bits, uint32_t address, uint32_t operand, uint32_t *result)
{
    enum { ADD, SWAP, RESERVE, CONDITIONAL, XOR, OR = 8, AND = 12 };
    enum { MIN = 16, MAX = 20, MINU = 24, MAXU = 28 };
    uint32_t kind = bits >> 27;
    if (kind > XOR && kind % 4 != 0)
        return trap(ILLEGAL_INSTRUCTION, 0);
    if (address % 4 != 0)
        return trap(kind == RESERVE ? LOAD_MISALIGNED : STORE_MISALIGNED, address);
    if (kind == RESERVE || kind == CONDITIONAL || !(is_ram(address) || chip_has_device(address)))
        return trap(kind == RESERVE ? LOAD_FAULT : STORE_FAULT, address);
    if (!memory_load(address, 4, result))
        return false;
    uint32_t old = *result;
    bool is_less = kind < MINU ? (int32_t)old < (int32_t)operand : old < operand;
    bool stays = kind != SWAP && is_less == (kind == MIN || kind == MINU);
    return memory_store(address, 4,
                        kind == ADD   ? old + operand
                        : kind == XOR ? old ^ operand
                        : kind == OR  ? old | operand
                        : kind == AND ? old & operand
                        : stays       ? old
                                      : operand);
}

bool memory_fetch_line(uint32_t address, uint8_t *bytes)
{
    uint32_t start = address - address % costs.line_bytes;
    if (is_ram(address)) {
        memcpy(bytes, ram + (start - RAM_START), costs.line_bytes);
        core.cycles += costs.ram_line;
    } else if (is_flash(address)) {
        read_flash(start, bytes, costs.line_bytes);
    } else {
        return trap(FETCH_FAULT, address);
    }
    return true;
}

uint8_t *memory_inspect(uint32_t address, uint32_t size)
{
    if ((uint64_t)(address - RAM_START) + size <= RAM_BYTES)
        return ram + (address - RAM_START);
    if ((uint64_t)(address - FLASH_WINDOW) + size <= FLASH_BYTES)
        return nor.cells + (address - FLASH_WINDOW);
    return NULL;
}
