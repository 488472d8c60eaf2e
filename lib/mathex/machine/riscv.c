// Encodes RISC-V instructions.
#include "riscv.h"

#if MATHEX_MACHINE_CODE

#ifdef __riscv_compressed
enum { COMPRESSES = true };
#else
enum { COMPRESSES = false };
#endif

enum { SHORT_JUMP_BITS = 12, SHORT_BRANCH_BITS = 9, BRANCH_BITS = 13, IMMEDIATE_BITS = 12 };

static void put_half(struct assembler *a, uint32_t bits)
{
    if (a->size + 2 <= a->room)
        *(uint16_t *)(void *)(a->start + a->size) = (uint16_t)bits;
    a->size += 2;
}

void mx_rv(struct assembler *a, uint32_t instruction)
{
    put_half(a, instruction);
    put_half(a, instruction >> 16);
}

// Most 2-byte instructions can name only s0, s1 and a0 to a5.
static bool is_popular(unsigned r)
{
    return COMPRESSES && r - 8 < 8;
}

void mx_rv_registers(struct assembler *a, enum operation operation, unsigned to, unsigned left,
                     unsigned right)
{
    if (COMPRESSES && operation == RV_ADD && right != ZERO && (left == to || left == ZERO))
        put_half(a, (left == ZERO ? C_MV : C_ADD) | to << 7 | right << 2);
    else
        mx_rv(a, operation | to << 7 | left << 15 | right << 20);
}

static void put_small(struct assembler *a, unsigned instruction, unsigned to, unsigned n)
{
    put_half(a, instruction | to << 7 | (n & 31) << 2 | (n & 32) << 7);
}

void mx_rv_immediate(struct assembler *a, enum operation operation, unsigned to, unsigned from,
                     int immediate)
{
    if (operation == RV_ADD && immediate == 0 && from == to)
        return;
    if (COMPRESSES && operation == RV_ADD && fits_signed(immediate, 6) &&
        (from == to || from == ZERO))
        put_small(a, from == ZERO ? C_LI : C_ADDI, to, (unsigned)immediate);
    else
        mx_rv(a, (operation & ~(unsigned)RV_REGISTER_FORM) | to << 7 | from << 15 |
                     (uint32_t)immediate << 20);
}

void mx_rv_move(struct assembler *a, unsigned to, unsigned from)
{
    if (from == ZERO)
        mx_rv_immediate(a, RV_ADD, to, ZERO, 0);
    else if (from != to)
        mx_rv_registers(a, RV_ADD, to, ZERO, from);
}

// The lowest bits, as an immediate gives them: with a sign, which the bits above must make up for.
static int immediate_in(uintptr_t n)
{
    return (int32_t)((uint32_t)n << (32 - IMMEDIATE_BITS)) >> (32 - IMMEDIATE_BITS);
}

static void put_constant_word(struct assembler *a, unsigned to, int32_t n)
{
    int low = immediate_in((uintptr_t)n);
    uint32_t high = (uint32_t)n - (uint32_t)low;
    if (COMPRESSES && high != 0 && fits_signed((int32_t)high >> IMMEDIATE_BITS, 6))
        put_small(a, C_LUI, to, high >> IMMEDIATE_BITS);
    else if (high != 0)
        mx_rv(a, RV_LUI | to << 7 | high);
    if (high == 0 || low != 0)
        mx_rv_immediate(a, HAS_PAIRS || high == 0 ? RV_ADD : RV_ADDIW, to, high ? to : ZERO, low);
}

// Past 32 bits, it takes 11 more at a time.
void mx_rv_constant(struct assembler *a, unsigned to, intptr_t n)
{
    enum { PIECE = IMMEDIATE_BITS - 1 };
    int shift = 0;
    while (!HAS_PAIRS && n >> shift != (int32_t)(n >> shift))
        shift += PIECE;
    put_constant_word(a, to, (int32_t)(n >> shift));
    while (shift > 0) {
        shift -= PIECE;
        mx_rv_immediate(a, RV_SLL, to, to, PIECE);
        mx_rv_immediate(a, RV_ADD, to, to, (int)(n >> shift & ((1 << PIECE) - 1)));
    }
}

void mx_rv_access(struct assembler *a, enum operation operation, unsigned width, unsigned value,
                  unsigned base, unsigned offset)
{
    if (width == WORD_WIDTH && is_popular(value) && is_popular(base) && offset < 32u << width)
        put_half(a, (operation == RV_LOAD ? C_LOAD : C_STORE) | value % 8 << 2 | base % 8 << 7 |
                        (offset & 0x38) << 7 | (offset & 4) << 4 | (offset & 0xc0) >> 1);
    else if (operation == RV_LOAD)
        mx_rv(a, RV_LOAD | value << 7 | width << 12 | base << 15 | offset << 20);
    else
        mx_rv(a, RV_STORE | offset % 32 << 7 | width << 12 | base << 15 | value << 20 |
                     offset / 32 << 25);
}

static unsigned scatter(unsigned offset, const char *places)
{
    unsigned bits = 0;
    for (unsigned i = 0; i < sizeof C_J_OFFSET - 1; i++)
        bits |= (offset >> places[i] & 1) << (i + 2);
    return bits;
}

void mx_rv_jump(struct assembler *a, unsigned link, unsigned address)
{
    unsigned offset = address - a->size;
    if (COMPRESSES && link == ZERO && fits_signed((int)offset, SHORT_JUMP_BITS))
        put_half(a, C_J | scatter(offset, C_J_OFFSET));
    else
        mx_rv(a, RV_JAL | link << 7 | (offset & 0x800ff000) | (offset & 0x800) << 9 |
                     (offset & 0x7fe) << 20);
}

void mx_rv_return(struct assembler *a)
{
    if (COMPRESSES)
        put_half(a, C_MV | RETURN_ADDRESS << 7);
    else
        mx_rv(a, RV_JALR | RETURN_ADDRESS << 15);
}

void mx_rv_jump_far(struct assembler *a, unsigned link, unsigned through, uintptr_t function)
{
    uintptr_t distance = function - (uintptr_t)(a->start + a->size);
    uint32_t low = (uint32_t)immediate_in(distance);
    mx_rv(a, RV_AUIPC | through << 7 | ((uint32_t)distance - low));
    mx_rv(a, RV_JALR | link << 7 | through << 15 | low << 20);
}

static uint32_t branch_offset(unsigned offset)
{
    return (offset & 0x800) >> 4 | (offset & 0x1e) << 7 | (offset & 0x7e0) << 20 |
           (offset & 0x1000) << 19;
}

unsigned mx_rv_skip(struct assembler *a, struct condition condition)
{
    mx_rv(a, RV_BRANCH | (unsigned)(condition.relation << 12 | condition.left << 15 |
                                    condition.right << 20));
    return a->size;
}

static void aim(struct assembler *a, unsigned skip, unsigned address)
{
    uint16_t *halves = (void *)(a->start + skip - 4);
    uint32_t bits = branch_offset(address - (skip - 4));
    if (skip <= a->room) {
        halves[0] |= (uint16_t)bits;
        halves[1] |= (uint16_t)(bits >> 16);
    }
}

void mx_rv_land(struct assembler *a, unsigned skip)
{
    aim(a, skip, a->size);
}

unsigned mx_rv_branch_size(const struct assembler *a, struct condition condition, unsigned address)
{
    int offset = (int)(address - a->size);
    if (condition.relation <= IS_UNEQUAL && condition.right == ZERO && is_popular(condition.left) &&
        fits_signed(offset, SHORT_BRANCH_BITS))
        return 2;
    return fits_signed(offset, BRANCH_BITS) ? 4 : 8;
}

void mx_rv_branch(struct assembler *a, struct condition condition, unsigned address)
{
    unsigned size = mx_rv_branch_size(a, condition, address);
    if (size == 2) {
        put_half(a, (condition.relation == IS_EQUAL ? C_BEQZ : C_BNEZ) | condition.left % 8u << 7 |
                        scatter(address - a->size, C_BRANCH_OFFSET));
    } else if (size == 4) {
        aim(a, mx_rv_skip(a, condition), address);
    } else {
        unsigned skip = mx_rv_skip(a, opposite(condition));
        mx_rv_jump(a, ZERO, address);
        mx_rv_land(a, skip);
    }
}

#endif
