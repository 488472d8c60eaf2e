// Runs one atomic instruction whatever -march is, to show whether the processor has them.
#include "kernel/task.h"

KERNEL_MAIN_STACK(1024);

int main(void)
{
    static uint32_t word;
    __asm__ volatile(".insn r 0x2f, 2, 0, zero, %0, %1 # amoadd.w zero, %1, (%0)"
                     :
                     : "r"(&word), "r"(42)
                     : "memory");
    return (int)word;
}
