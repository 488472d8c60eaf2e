// Starts a test program on the host. Its argument names one test to run.
#include "tests/check.h"

#include <stdio.h>

void check_write(const char *text)
{
    fputs(text, stderr);
}

int main(int argc, char **argv)
{
    return check_run(argc > 1 ? argv[1] : "");
}
