// The NOR chip: its commands, and what a power cut leaves of one.
#include "nor.h"

#include <stdlib.h>
#include <string.h>

#include "chip.h"
#include "tests/check.h"

enum { PROGRAM = 0x02, READ = 0x03, STATUS = 0x05, ENABLE = 0x06, ERASE = 0x20, ID = 0x9f };
enum { ADDRESS_END = 4, LONGEST_PAGE = 256, ISSI = 0x9d };

// How far an erase had come. A chip first programs every bit, and then raises them all together.
enum moment { JUST_BEGUN, ZEROING, RISING, NEARLY_DONE, MOMENTS };

struct nor nor;

static struct {
    uint8_t bytes[ADDRESS_END + LONGEST_PAGE];
    size_t count;
    bool enabled;
    uint64_t busy_until;
} chip;

void nor_make(uint32_t start, uint32_t sectors, uint32_t sector_size, bool quick)
{
    uint32_t size = sectors * sector_size;
    nor = (struct nor){start,
                       size,
                       sector_size,
                       .page_size = sector_size < 4096 ? 64 : LONGEST_PAGE,
                       .program_time = quick ? MICROSECOND : 200 * MICROSECOND,
                       .erase_time = quick ? 3 * MICROSECOND : 300 * MILLISECOND,
                       .cells = memset(realloc(nor.cells, size), 0xff, size),
                       .weak = memset(realloc(nor.weak, size), 0, size)};
    memset(&chip, 0, sizeof chip);
}

// Marsaglia's xorshift, so that every run is the same.
uint32_t nor_random(uint32_t bound)
{
    static uint32_t state = 2463534242u;
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    return state % bound;
}

bool nor_is_busy(void)
{
    return chip_now < chip.busy_until;
}

static uint32_t cell_at(uint32_t address)
{
    return CHECK(address - nor.start < nor.size) ? address - nor.start : 0;
}

uint8_t nor_read(uint32_t address)
{
    CHECK(!nor_is_busy());
    uint32_t at = cell_at(address);
    return nor.weak[at] == 0 ? nor.cells[at]
                             : (uint8_t)(nor.cells[at] ^ (nor.weak[at] & nor_random(256)));
}

static uint32_t command_address(void)
{
    return (uint32_t)(chip.bytes[1] << 16 | chip.bytes[2] << 8 | chip.bytes[3]);
}

uint8_t nor_exchange(uint8_t byte)
{
    if (nor.absent || !CHECK(chip.count < sizeof chip.bytes))
        return 0xff;
    chip.bytes[chip.count++] = byte;
    if (chip.bytes[0] == STATUS)
        return (uint8_t)(chip.count > 1 ? nor_is_busy() | chip.enabled << 1 : 0xff);
    CHECK(!nor_is_busy());
    if (chip.bytes[0] == READ && chip.count > ADDRESS_END)
        return nor_read(command_address() + (uint32_t)chip.count - ADDRESS_END - 1);
    return chip.bytes[0] == ID && chip.count == 2 ? ISSI : 0xff;
}

static _Noreturn void cut_power(void)
{
    memset(&chip, 0, sizeof chip);
    spi_model_reset();
    nor.cut_at = 0;
    longjmp(nor.power_cut, 1);
}

static void clear_bits(uint32_t at, uint8_t bits)
{
    nor.cells[at] &= (uint8_t)~bits;
    nor.weak[at] &= (uint8_t)~bits;
}

// Of the bits that were to be cleared, some are, some are not, and some are left weak.
static void tear_byte(uint32_t at, uint8_t bits)
{
    nor.weak[at] |= bits & nor.cells[at] & (uint8_t)nor_random(256);
    if (nor_random(2))
        clear_bits(at, bits & (uint8_t)nor_random(256));
}

// A chip may program its bytes in turn or all at once, so half of the cuts tear the later ones too.
static void program(void)
{
    uint32_t address = command_address(), page = address - address % nor.page_size;
    bool is_cut = false;
    for (uint32_t i = 0; i < chip.count - ADDRESS_END; i++) {
        uint32_t at = cell_at(page + (address + i) % nor.page_size);
        uint8_t bits = (uint8_t)~chip.bytes[ADDRESS_END + i];
        if (is_cut) {
            tear_byte(at, bits);
        } else if (++nor.steps == nor.cut_at) {
            tear_byte(at, bits);
            is_cut = true;
            if (nor_random(2))
                break;
        } else {
            clear_bits(at, bits);
        }
    }
    if (is_cut)
        cut_power();
    chip.busy_until = chip_now + nor.program_time;
}

static void tear_sector(uint8_t *cells, uint8_t *weak, enum moment moment)
{
    if (moment == ZEROING)
        memset(cells, 0, 1 + nor_random(nor.sector_size));
    for (uint32_t i = 0; moment == RISING && i < nor.sector_size; i++) {
        cells[i] = (uint8_t)nor_random(256);
        weak[i] = (uint8_t)nor_random(256);
    }
    if (moment == NEARLY_DONE) {
        memset(cells, 0xff, nor.sector_size);
        memset(weak, 0, nor.sector_size);
    }
    for (uint32_t count = nor_random(4); count > 0; count--)
        weak[nor_random(nor.sector_size)] |= (uint8_t)(1u << nor_random(8));
}

static void erase(void)
{
    uint32_t sector = cell_at(command_address()) / nor.sector_size, at = sector * nor.sector_size;
    nor.erases[sector]++;
    for (enum moment moment = JUST_BEGUN; moment < MOMENTS; moment++) {
        if (++nor.steps == nor.cut_at) {
            tear_sector(nor.cells + at, nor.weak + at, moment);
            cut_power();
        }
    }
    memset(nor.cells + at, 0xff, nor.sector_size);
    memset(nor.weak + at, 0, nor.sector_size);
    chip.busy_until = chip_now + nor.erase_time;
}

void nor_deselect(void)
{
    uint8_t opcode = chip.count > 0 ? chip.bytes[0] : STATUS;
    if (opcode == ENABLE) {
        chip.enabled = CHECK_INT(chip.count, 1);
    } else if (opcode == PROGRAM || opcode == ERASE) {
        bool complete = opcode == ERASE ? chip.count == ADDRESS_END : chip.count > ADDRESS_END;
        if (!CHECK(chip.enabled && complete) || nor.write_protected)
            opcode = STATUS;
        chip.enabled = false;
        if (opcode == PROGRAM)
            program();
        if (opcode == ERASE)
            erase();
    } else {
        CHECK(opcode == STATUS || opcode == READ || opcode == ID);
    }
    chip.count = 0;
}
