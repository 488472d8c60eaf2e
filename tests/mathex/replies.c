// Replies to each line of its input, for the tests written in Python. `:clear` starts afresh.
#include <stdio.h>
#include <string.h>

#include "support/calculator.h"

int main(void)
{
    char line[4096];
    calculator_start(NULL);
    while (fgets(line, sizeof line, stdin)) {
        line[strcspn(line, "\n")] = '\0';
        if (strcmp(line, ":clear") == 0)
            mathex_clear_all(mathex);
        puts(line[0] == ':' ? "" : calculate(line));
    }
    return 0;
}
