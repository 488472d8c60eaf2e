// What the compiler calls to change an atomic word on a chip without the A extension. Such a chip
// has one hart, so it is enough to hold interrupts off.
#include "board.h"
#include "drivers/csr.h"

#ifndef __riscv_atomic

_Static_assert(BOARD_HARTS == 1, "several harts need the A extension in MARCH");

#define DEFINE_CHANGE(name, new_value)                                                \
    unsigned __atomic_##name##_4(volatile void *address, unsigned operand, int order) \
    {                                                                                 \
        (void)order;                                                                  \
        volatile unsigned *word = address;                                            \
        uintptr_t before = interrupts_off();                                          \
        unsigned old = *word;                                                         \
        *word = new_value;                                                            \
        interrupts_restore(before);                                                   \
        return old;                                                                   \
    }

DEFINE_CHANGE(exchange, operand)
DEFINE_CHANGE(fetch_add, old + operand)
DEFINE_CHANGE(fetch_sub, old - operand)

#endif
