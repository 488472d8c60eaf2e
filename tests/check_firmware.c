// Starts a test program inside the firmware. A second word on the command line names one test, and
// a third gives it a number.
#include "tests/check.h"

#include "boot/semihost.h"
#include "boot/xlen.h"
#include "kernel/task.h"

#include <string.h>

KERNEL_MAIN_STACK(XLEN == 32 ? 4096 : 65536);

void check_write(const char *text)
{
    semihost_write(text);
}

unsigned check_number;

int main(void)
{
    char line[96];
    const char *space = semihost_command_line(line, sizeof line) ? strchr(line, ' ') : NULL;
    char *number = space != NULL ? strchr(space + 1, ' ') : NULL;
    if (number != NULL)
        for (*number++ = '\0'; *number != '\0'; number++)
            check_number = 10 * check_number + (unsigned)(*number - '0');
    return check_run(space != NULL ? space + 1 : "");
}
