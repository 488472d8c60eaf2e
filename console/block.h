// Gathers the lines of a block: a text that goes on for as long as a { or a [ in it is open.
#ifndef CONSOLE_BLOCK_H
#define CONSOLE_BLOCK_H

#include <stddef.h>

// While a block is open, the bracket that will close it. Else NULL.
const char *block_awaited(void);

// Takes a line. Returns what is to be carried out now: the line itself if it is no part of a block,
// the whole block if it was the last, or else NULL.
char *block_take(char *line);

// Takes the place of a line that was refused, and that opens `depth` more brackets than it closes.
void block_spoil(ptrdiff_t depth);

// Forgets a block that has been carried out, or that Ctrl-C has abandoned.
void block_end(void);

#endif
