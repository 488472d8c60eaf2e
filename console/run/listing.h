// Writes variables and definitions as the lines that bring them back, for :list and for :save.
#ifndef CONSOLE_LISTING_H
#define CONSOLE_LISTING_H

#include <stdbool.h>
#include <stddef.h>

// Takes text in pieces of any size.
typedef void listing_writer(void *context, const char *text, size_t length);

// The writer for the terminal, which needs no context.
void listing_to_terminal(void *context, const char *text, size_t length);
// Ends the line that it has left open, if any.
void listing_end_terminal_line(void);

// Writes the lines of one name, or with NULL of every name. False if the one has none.
bool listing_write(const char *name, listing_writer *write, void *context);

// The same, to the terminal.
bool listing_print(const char *name);

// The error for a list that was replaced, sorted or shortened before all of it had been printed.
void listing_refuse_changed(const char *name);

// False if a definition has a line end outside any block, where the console would cut it in two.
// Only an application can make such a one.
bool listing_has_whole_definitions(void);

// For reading a listing back. A list and an assembly take several lines, and are not blocks.
enum listing_line {
    LISTING_OTHER,
    LISTING_LIST_START,
    LISTING_LIST_REST,
    LISTING_ASSEMBLY_START,
    LISTING_ASSEMBLY_END,
};
enum listing_line listing_classify(const char *line);

// Forgets the list that a LISTING_LIST_REST line adds to. It spoils the line.
void listing_clear_list(char *line);

#endif
