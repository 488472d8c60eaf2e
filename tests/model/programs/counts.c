// Prints how many instructions some real work takes with interrupts off, and what it gave.
#include <stdio.h>

#include "boot/semihost.h"
#include "drivers/csr.h"
#include "fxp.h"
#include "kernel/hart.h"
#include "kernel/task.h"

KERNEL_MAIN_STACK(4096);

int main(void)
{
    static fxp (*const functions[])(fxp) = {fxp_sqrt, fxp_exp, fxp_ln, fxp_sin, fxp_atan};
    for (unsigned i = 0; i < 200; i++) {
        char number[FXP_TEXT_SIZE], line[80];
        uintptr_t before = interrupts_off();
        uint64_t start = hart_instructions();
        fxp x = fxp_div(fxp_from_int64(1 + i * i), fxp_from_int64(997));
        fxp_format(number, sizeof number, functions[i % 5](x));
        unsigned long count = (unsigned long)(hart_instructions() - start);
        interrupts_restore(before);
        snprintf(line, sizeof line, "%lu %s\n", count, number);
        semihost_write(line);
    }
    return 0;
}
