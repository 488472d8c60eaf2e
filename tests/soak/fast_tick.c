// Runs the console with a very fast tick. The linker's --wrap puts this before its main().
#include "kernel/hart.h"

int __real_main(void);

int __wrap_main(void)
{
    hart_set_tick(100);
    return __real_main();
}
