// Starts a test program on QEMU's microbit, a Cortex-M0. The log and the verdict leave by
// semihosting.
#include "tests/check.h"

enum { WRITE_STRING = 0x04, GET_COMMAND_LINE = 0x15, EXIT = 0x18 };
enum { EXIT_PASSED = 0x20026, EXIT_FAILED = 0x20023 };

extern char stack_top[];

static void semihost(uintptr_t operation, uintptr_t argument)
{
    register uintptr_t r0 __asm__("r0") = operation, r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

void check_write(const char *text)
{
    semihost(WRITE_STRING, (uintptr_t)text);
}

// QEMU loads the data and clears the rest. The command line names one test, or is empty.
static void reset(void)
{
    char only[96] = "";
    uintptr_t buffer[] = {(uintptr_t)only, sizeof only};
    semihost(GET_COMMAND_LINE, (uintptr_t)buffer);
    semihost(EXIT, check_run(only) == 0 ? EXIT_PASSED : EXIT_FAILED);
}

// An unaligned access comes here, and so does a failed check of an invariant.
static void fault(void)
{
    check_write("hard fault\n");
    semihost(EXIT, EXIT_FAILED);
}

__attribute__((used, section(".vectors"))) static const struct {
    void *stack;
    void (*reset)(void), (*nmi)(void), (*hard_fault)(void);
} vectors = {stack_top, reset, fault, fault};
