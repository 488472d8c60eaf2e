// Gathers input into lines, with editing, history and completion unless the console is in batch
// mode.
#ifndef CONSOLE_EDITOR_H
#define CONSOLE_EDITOR_H

#include <stdint.h>

#include "console/editor/line.h"

enum editor_event {
    EDITOR_TYPING,
    EDITOR_DATE,      // no key was typed, but the launcher has told the date
    EDITOR_LINE,      // the line is finished, and ends in a NUL
    EDITOR_CONTINUED, // the row ended in a backslash
    EDITOR_ABANDONED,
    EDITOR_QUIT,
};

// Takes a byte, or TTY_LOST.
enum editor_event editor_feed(int input);

// Takes a byte that is no part of a line, and returns the key that it ends, or KEY_NONE.
int editor_swallow(int input);

// Input was discarded, and with it perhaps the end of a paste or of an escape sequence.
void editor_forget_keys(void);

// The caller may change a finished line's text, until editor_next_line().
struct line *editor_line(void);

// `inside_block` chooses the prompt.
void editor_next_line(bool inside_block);

// Puts text on the empty line, as if it had been typed.
void editor_offer(const char *text, size_t length);

// Draws the prompt and the line, or wipes them so that something else can be printed there.
void editor_show(void);
void editor_hide(void);

// After EDITOR_DATE: in seconds since 1970.
uint64_t editor_date(void);

#endif
