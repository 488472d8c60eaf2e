// Connects the driver to standard input and output.
#include "driver.h"

#include <stdio.h>

void driver_write(const char *text)
{
    fputs(text, stdout);
}

int main(void)
{
    for (int byte; (byte = getchar()) != EOF;)
        driver_take((char)byte);
    return 0;
}
