// The rows of :limits, for the parts that add some on CONSOLE_LIMITS.
#ifndef CONSOLE_LIMITS_H
#define CONSOLE_LIMITS_H

#include <stddef.h>

void limits_print(const char *what, size_t limit);
void limits_print_use(const char *what, size_t limit, size_t used);

#endif
