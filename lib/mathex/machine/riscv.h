// The RISC-V instructions that machine code is made of, and the jobs of the registers.
#ifndef MATHEX_RISCV_H
#define MATHEX_RISCV_H

#include "../core/base/common.h"

enum { WORD_BITS = 8 * sizeof(uintptr_t), HAS_PAIRS = WORD_BITS == 32 };

// a0 to a5, s0 and s1 have the shortest instructions, so they get the busiest jobs.
enum {
    ZERO = 0,
    RETURN_ADDRESS = 1,
    STAY = 8,           // s0: the struct stay of this run
    FRAME = 9,          // s1: the VM's registers of the running function
    ARGUMENTS = 10,     // a0 on: those of a helper. At a label, a0 and a1 hold the accumulator
    FLAG = 15,          // a5: not 0 if a check has failed
    DEPTH = 18,         // s2: how many more calls may nest
    CHECKPOINT = 19,    // s3: the number of the checkpoint from which the VM would go on
    STEPS = 20,         // s4: how many are left of this slice
    FIRST_HOME = 21,    // s5 to s11 and t3 to t6 hold variables and the VM's registers
    FIRST_UNSAVED = 28, // from t3 on, a helper may change them
    REGISTERS = 32,
};

// t0 to t2, a0 to a4, a6 and a7, which hold partial results.
enum { TEMPORARIES = 7 << 5 | 31 << ARGUMENTS | 3 << 16 };

// Each is the instruction with 0 for all its operands: its mnemonic and its bits.
#define OPERATIONS(X)           \
    X(ADD, add, 0x00000033)     \
    X(SUB, sub, 0x40000033)     \
    X(SLL, sll, 0x00001033)     \
    X(SLT, slt, 0x00002033)     \
    X(SLTU, sltu, 0x00003033)   \
    X(XOR, xor, 0x00004033)     \
    X(SRL, srl, 0x00005033)     \
    X(SRA, sra, 0x40005033)     \
    X(OR, or, 0x00006033)       \
    X(AND, and, 0x00007033)     \
    X(MUL, mul, 0x02000033)     \
    X(MULH, mulh, 0x02001033)   \
    X(MULHU, mulhu, 0x02003033) \
    X(DIV, div, 0x02004033)     \
    X(DIVU, divu, 0x02005033)   \
    X(REM, rem, 0x02006033)     \
    X(REMU, remu, 0x02007033)

enum operation {
#define X(name, mnemonic, bits) RV_##name = (bits),
    OPERATIONS(X)
#undef X
        RV_REGISTER_FORM = 0x20, // without this bit, the first ten take an immediate
    RV_LOAD = 0x03,
    RV_FENCE = 0x0ff0000f,
    RV_AUIPC = 0x17,
    RV_ADDIW = 0x1b,
    RV_STORE = 0x23,
    RV_LUI = 0x37,
    RV_BRANCH = 0x63,
    RV_JALR = 0x67,
    RV_JAL = 0x6f,
};

// The 2-byte instructions, likewise.
enum {
    C_ADDI = 0x0001,
    C_LOAD = HAS_PAIRS ? 0x4000 : 0x6000,
    C_LI = 0x4001,
    C_LUI = 0x6001,
    C_MV = 0x8002, // with no source it is c.jr
    C_ADD = 0x9002,
    C_J = 0xa001,
    C_STORE = HAS_PAIRS ? 0xc000 : 0xe000,
    C_BEQZ = 0xc001,
    C_BNEZ = 0xe001,
};

// The offset of a jump is scattered over its instruction. For each bit of the instruction from the
// 2nd on, or for a long one the 7th, these name the bit of the offset that is there; 0 for none.
#define C_J_OFFSET "\5\1\2\3\7\6\12\10\11\4\13"
#define C_BRANCH_OFFSET "\5\1\2\6\7\0\0\0\3\4\10"

// The width of a load or a store is the logarithm of its bytes. This flag makes a load unsigned.
enum { WORD_WIDTH = HAS_PAIRS ? 2 : 3, WITHOUT_SIGN = 4 };

// What a branch tests. The lowest bit turns it into its opposite.
enum relation { IS_EQUAL, IS_UNEQUAL, IS_LESS = 4, IS_NOT_LESS, IS_BELOW, IS_NOT_BELOW };

struct condition {
    _Alignas(uint32_t) uint8_t relation;
    uint8_t left, right;
};

static inline struct condition when(unsigned left, enum relation relation, unsigned right)
{
    return (struct condition){(uint8_t)relation, (uint8_t)left, (uint8_t)right};
}

static inline struct condition opposite(struct condition condition)
{
    condition.relation ^= 1;
    return condition;
}

static inline bool fits_signed(intptr_t n, int bits)
{
    return (uintptr_t)n + ((uintptr_t)1 << (bits - 1)) < (uintptr_t)1 << bits;
}

// Code is counted to its end, though only what fits the room is written. An address is an offset
// from the start.
struct assembler {
    uint8_t *start;
    unsigned size, room;
};

// These use a 2-byte form where there is one.
void mx_rv(struct assembler *a, uint32_t instruction);
void mx_rv_registers(struct assembler *a, enum operation operation, unsigned to, unsigned left,
                     unsigned right);
void mx_rv_immediate(struct assembler *a, enum operation operation, unsigned to, unsigned from,
                     int immediate);
void mx_rv_move(struct assembler *a, unsigned to, unsigned from);
void mx_rv_constant(struct assembler *a, unsigned to, intptr_t n);
// RV_LOAD or RV_STORE.
void mx_rv_access(struct assembler *a, enum operation operation, unsigned width, unsigned value,
                  unsigned base, unsigned offset);
void mx_rv_jump(struct assembler *a, unsigned link, unsigned address);
void mx_rv_return(struct assembler *a);
// To C, wherever that is. `through` is changed.
void mx_rv_jump_far(struct assembler *a, unsigned link, unsigned through, uintptr_t function);

// The bytes of a branch from here to there: 2, 4, or 8 if it must go round a jump.
unsigned mx_rv_branch_size(const struct assembler *a, struct condition condition, unsigned address);
void mx_rv_branch(struct assembler *a, struct condition condition, unsigned address);

// A branch over what follows, up to mx_rv_land(), which gets what this returns.
unsigned mx_rv_skip(struct assembler *a, struct condition condition);
void mx_rv_land(struct assembler *a, unsigned skip);

#endif
