// Goes from C into machine code and back. Machine code never moves the stack pointer, so the way
// back finds C's registers where the way in left them.
#include "translation.h"

#if MATHEX_MACHINE_CODE

#if __riscv_xlen == 32
#define WORD "4"
#define LOAD "lw"
#define STORE "sw"
#else
#define WORD "8"
#define LOAD "ld"
#define STORE "sd"
#endif

#define EACH(registers, instruction) ".irp r, " registers "\n" instruction "\n.endr\n"
#define OF_C(access) EACH("0,1,2,3,4,5,6,7,8,9,10,11", access " s\\r, \\r * " WORD "(sp)")
#define OF_STAY(access)                                                            \
    EACH("5,6,7,9,10,11,12,13,14,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31", \
         access " x\\r, \\r * " WORD "(s0)")

_Static_assert(offsetof(struct stay, registers) == 0 && STAY == 8 && FLAG == 15, "as below");

// clang-format off
__asm__(".pushsection .text.mx_machine_enter, \"ax\"\n"
        ".globl mx_machine_enter, mx_machine_exit\n"
        ".type mx_machine_enter, @function\n"
        ".balign 4\n"
        "mx_machine_enter:\n"
        "addi sp, sp, -12 * " WORD "\n"
        STORE " ra, " WORD "(a0)\n"
        OF_C(STORE)
        "mv s0, a0\n"
        "mv a5, a1\n"
        OF_STAY(LOAD)
        "jalr a5\n"
        "mx_machine_exit:\n"
        OF_STAY(STORE)
        LOAD " ra, " WORD "(s0)\n"
        OF_C(LOAD)
        "addi sp, sp, 12 * " WORD "\n"
        "ret\n"
        ".size mx_machine_enter, . - mx_machine_enter\n"
        ".popsection\n");
// clang-format on

#endif
