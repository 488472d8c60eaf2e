// Tells by its exit status whether it can open a file of the host's.
#include "boot/semihost.h"
#include "kernel/task.h"

KERNEL_MAIN_STACK(2048);

enum { SHUT_OUT = 3, REACHED = 4 };

int main(void)
{
    return semihost_open("README.md") < 0 ? SHUT_OUT : REACHED;
}
