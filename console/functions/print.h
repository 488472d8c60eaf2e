// print and printf, which console_system lists.
#ifndef CONSOLE_PRINT_H
#define CONSOLE_PRINT_H

#include "mathex.h"

fxp print_values(const struct mathex_call *call);
fxp print_formatted(const struct mathex_call *call);

#endif
