// Gathers the lines of a block: a text that goes on for as long as a {, a [ or a comment in it is
// open, or the head of a statement lacks its body.
#ifndef CONSOLE_BLOCK_H
#define CONSOLE_BLOCK_H

#include "console/editor/line.h"

// While a block is open, what it lacks, as mathex_awaited() gives that. Else NULL.
const char *block_awaited(void);

bool block_is_in_comment(void);

// Takes a line. Returns what is to be carried out now: the line itself if it is no part of a block,
// the whole block if it was the last, or else NULL.
char *block_take(char *line);

// Takes the place of a line that was refused.
void block_spoil(const struct line *line);

// After each line that is not empty. One that has failed may have been a head that nothing here
// knows, such as `void setup()` or `switch (x)`. A lone { after it is then refused with its block.
void block_note_outcome(bool is_failed_head);

// For a trimmed formula that is about to be compiled, and is not needed after that. If it is the
// block, and a long list, it is moved so that its memory can go to the list. Returns where it is.
const char *block_make_way(const char *text);
// After any text has compiled.
void block_note_compiled(void);

// Forgets a block that has been carried out. The second is for Ctrl-C, which also forgets what the
// lines before it mean for the next.
void block_end(void);
void block_abandon(void);

#endif
