// Works out which address a trap was about, from the instruction and the registers.
#include "kernel/private.h"

enum { FETCH_FAULT = 1, FIRST_ACCESS_TRAP = 4, LAST_ACCESS_TRAP = 7 };
enum { LOAD = 0x03, STORE = 0x23 };

static uint32_t field(uint32_t instruction, unsigned high, unsigned low)
{
    return instruction >> low & ((2u << (high - low)) - 1);
}

// rv32's c.lw and c.sw, or c.lwsp and c.swsp.
static uintptr_t compressed_address(const struct trap_frame *frame, uint32_t bits)
{
    if (field(bits, 1, 0) == 0)
        return frame->x[8 + field(bits, 9, 7)] +
               (field(bits, 5, 5) << 6 | field(bits, 12, 10) << 3 | field(bits, 6, 6) << 2);
    bool is_store = field(bits, 15, 15);
    return frame->x[FRAME_SP] +
           (is_store ? field(bits, 8, 7) << 6 | field(bits, 12, 9) << 2
                     : field(bits, 3, 2) << 6 | field(bits, 12, 12) << 5 | field(bits, 6, 4) << 2);
}

uintptr_t trap_address(const struct trap_frame *frame, unsigned cause)
{
    if (cause < FIRST_ACCESS_TRAP || cause > LAST_ACCESS_TRAP)
        return cause == FETCH_FAULT ? frame->x[FRAME_PC] : 0;
    const uint16_t *halves = (const uint16_t *)frame->x[FRAME_PC];
    if (field(halves[0], 1, 0) != 3)
        return compressed_address(frame, halves[0]);
    uint32_t bits = halves[0] | (uint32_t)halves[1] << 16;
    uint32_t opcode = field(bits, 6, 0), base = field(bits, 19, 15);
    uint32_t offset = opcode == LOAD    ? field(bits, 31, 20)
                      : opcode == STORE ? field(bits, 31, 25) << 5 | field(bits, 11, 7)
                                        : 0; // an atomic instruction has none
    return (base != 0 ? frame->x[base] : 0) + (offset ^ 0x800) - 0x800;
}
