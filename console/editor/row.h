// Draws the prompt and the line being typed, on one row of the screen.
//
// It uses only carriage return, backspace and space, so any terminal can show it. A line wider than
// the screen scrolls sideways, with < and > where it goes on.
#ifndef CONSOLE_ROW_H
#define CONSOLE_ROW_H

#include "console/editor/line.h"

// Starts zeroed, but for the prompt.
struct row {
    const char *prompt; // ends in a space
    size_t scroll;      // bytes of the line hidden to the left
    size_t width;       // columns drawn; 0 if the row is not on the screen
    size_t cursor;      // the column of the terminal's cursor
};

// Brings the screen up to date with the line.
void row_show(struct row *row, struct line *line, size_t screen_columns);

// Wipes the row, so that something else can be printed there. row_show() brings it back.
void row_hide(struct row *row);

// Leaves the whole line on the screen, however many rows it takes, with the cursor after it.
void row_finish(struct row *row, struct line *line);

#endif
