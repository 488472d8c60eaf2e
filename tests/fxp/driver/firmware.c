// Connects the driver, through semihosting, to the file that the command line names last.
#include "driver.h"

#include "boot/semihost.h"
#include "kernel/task.h"

#include <string.h>

KERNEL_MAIN_STACK(3072);

void driver_write(const char *text)
{
    semihost_write(text);
}

int main(void)
{
    char buffer[256];
    const char *space = semihost_command_line(buffer, sizeof buffer) ? strchr(buffer, ' ') : NULL;
    long file = space != NULL ? semihost_open(space + 1) : -1;
    if (file < 0)
        return 1;
    for (size_t count; (count = semihost_read(file, buffer, sizeof buffer)) > 0;) {
        for (size_t i = 0; i < count; i++)
            driver_take(buffer[i]);
    }
    return 0;
}
