// Writes variables and definitions as the lines that bring them back, for :list and for :save.
#ifndef CONSOLE_LISTING_H
#define CONSOLE_LISTING_H

#include <stdbool.h>
#include <stddef.h>

// Takes text in pieces of any size.
typedef void listing_writer(void *context, const char *text, size_t length);

// The writer for the terminal, which needs no context.
void listing_to_terminal(void *context, const char *text, size_t length);

// Writes the lines of one name, or with NULL of every name. False if the one has none.
bool listing_write(const char *name, listing_writer *write, void *context);

// The same, to the terminal.
bool listing_print(const char *name);

#endif
