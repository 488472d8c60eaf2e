// The commands that show and forget variables and definitions.
#ifndef CONSOLE_NAMES_H
#define CONSOLE_NAMES_H

#include <stdbool.h>

// Prints the lines that restore one name, or with NULL every name. False if the one has none.
bool names_list(const char *name);

// Whether the name is that of a function which has no source.
bool names_is_built_in(const char *name);

// Whether the user has defined a function of that name.
bool names_is_defined(const char *name);

#endif
