// The commands that show and forget variables and definitions.
#ifndef CONSOLE_NAMES_H
#define CONSOLE_NAMES_H

#include <stdbool.h>
#include <stddef.h>

// Prints the lines that restore one name, or with NULL every name. False if the one has none.
bool names_list(const char *name);

// The same, but hands the text to `write`, in pieces of any size. With NULL it returns whether
// ans has a value.
typedef void names_writer(void *context, const char *text, size_t length);
bool names_write(const char *name, names_writer *write, void *context);

// The writer for the terminal, which needs no context.
void names_show(void *context, const char *text, size_t length);

// Whether the name is that of a function which has no source.
bool names_is_built_in(const char *name);

// Whether the user has defined a function of that name.
bool names_is_defined(const char *name);

#endif
