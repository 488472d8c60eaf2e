// The main task's stack, for the benchmarks that do not bring their own.
#include "boot/xlen.h"
#include "kernel/task.h"

KERNEL_MAIN_STACK(XLEN == 32 ? 4096 : 65536);
