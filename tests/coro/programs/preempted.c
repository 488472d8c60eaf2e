// Spins two calls deep, with a mark in t6, for a debugger to find from inside the tick.
#include "kernel/task.h"

KERNEL_MAIN_STACK(2048);

static volatile bool stop;

static __attribute__((noinline)) int inner(void)
{
    __asm__ volatile("li t6, 0x7357\n .globl marked\n marked:" ::: "t6");
    while (!stop)
        continue;
    return stop;
}

static __attribute__((noinline)) int outer(void)
{
    return inner() + 1;
}

int main(void)
{
    return outer() + 1;
}
