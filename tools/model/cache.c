// The instruction cache: 16 KiB in two ways. On the chip, code that is written without a fence.i
// may or may not run as it was before. Here that is always found out.
#include <string.h>

#include "core.h"
#include "costs.h"
#include "devices/chip.h"
#include "profile.h"

enum { WAY_BYTES = 8 << 10, WAYS = 2, SHORTEST_LINE = 32, LONGEST_LINE = 64 };

struct line {
    uint8_t bytes[LONGEST_LINE];
    struct instruction decoded[LONGEST_LINE / 2]; // each of size 0 until it is first needed
};

static struct line lines[WAY_BYTES / SHORTEST_LINE][WAYS];
// The address of each line's last byte, or 0 while it is empty.
static uint32_t tags[WAY_BYTES / SHORTEST_LINE][WAYS];

// The line of the last fetch, which most fetches want again.
static struct line *recent;
static uint32_t recent_tag;

// For each halfword of RAM: whether it has been written since the last fence.i.
static bool is_unfenced[RAM_BYTES / 2];

void cache_note_store(uint32_t address, unsigned size)
{
    is_unfenced[(address - RAM_START) / 2] = is_unfenced[(address - RAM_START + size - 1) / 2] =
        true;
}

void cache_empty(void)
{
    memset(is_unfenced, 0, sizeof is_unfenced);
    memset(tags, 0, sizeof tags);
    recent_tag = 0;
}

static unsigned choose_way(const uint32_t set[WAYS])
{
    static uint16_t random = 1; // a shift register, as in the hardware
    random = (uint16_t)(random >> 1 ^ (random & 1 ? 0xb400 : 0));
    if (!costs.evicts_blindly && (set[0] == 0 || set[1] == 0))
        return set[0] != 0;
    return random & 1;
}

static struct line *line_of(uint32_t address)
{
    uint32_t tag = address | (costs.line_bytes - 1);
    if (tag == recent_tag)
        return recent;
    // Whether a line is still there is a matter of luck, which no program may count on.
    chip_expect(spi.window == 1 || address >= RAM_START,
                "code ran from the flash while its window was closed");
    unsigned set = address % WAY_BYTES >> __builtin_ctz(costs.line_bytes);
    unsigned way = tags[set][1] == tag;
    if (tags[set][way] != tag) {
        way = choose_way(tags[set]);
        if (!memory_fetch_line(address, lines[set][way].bytes))
            return NULL;
        memset(lines[set][way].decoded, 0, costs.line_bytes / 2 * sizeof(struct instruction));
        tags[set][way] = tag;
        profile_add(core.pc, PROFILE_MISSES, 1);
    }
    recent_tag = tag;
    return recent = &lines[set][way];
}

static uint32_t half_at(const struct line *line, uint32_t offset)
{
    return (uint32_t)(line->bytes[offset] | line->bytes[offset + 1] << 8);
}

const struct instruction *cache_fetch(uint32_t address)
{
    static struct instruction straddling;
    if (!pmp_allows(address, ACCESS_EXECUTE)) {
        trap_enter(FETCH_FAULT, address);
        return NULL;
    }
    if (address - RAM_START < RAM_BYTES)
        chip_expect(!is_unfenced[(address - RAM_START) / 2],
                    "the code at 0x%08x ran with no fence.i since it was written", address);
    struct line *line = line_of(address);
    if (line == NULL)
        return NULL;
    uint32_t offset = address & (costs.line_bytes - 1);
    struct instruction *instruction = &line->decoded[offset / 2];
    if (instruction->size != 0)
        return instruction;

    uint32_t bits = half_at(line, offset);
    if ((bits & 3) == 3 && offset + 2 == costs.line_bytes) {
        if ((line = line_of(address + 2)) == NULL)
            return NULL;
        bits |= half_at(line, 0) << 16;
        instruction = &straddling; // not kept, since either line may be evicted without the other
    } else if ((bits & 3) == 3) {
        bits |= half_at(line, offset + 2) << 16;
    }
    *instruction = decode(bits);
    return instruction;
}
