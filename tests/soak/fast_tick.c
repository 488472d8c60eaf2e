// Runs the console with a tick of as many microseconds as the command line's second word says,
// and beside the tasks of realtime.c.
// The linker's --wrap puts this before its main().
#include "boot/semihost.h"
#include "kernel/hart.h"
#include "tests/soak/realtime.h"

#include <stdlib.h>
#include <string.h>

int __real_main(void);

int __wrap_main(void)
{
    char line[32];
    if (!semihost_command_line(line, sizeof line) || strchr(line, ' ') == NULL)
        return 1;
    hart_set_tick((uint32_t)strtoul(strchr(line, ' '), NULL, 10));
    realtime_start();
    return __real_main();
}
