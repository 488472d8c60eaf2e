// The text being typed, and the edits that keys make to it.
#ifndef CONSOLE_LINE_H
#define CONSOLE_LINE_H

#include "capacities.h"

#include <stdbool.h>
#include <stddef.h>

// Why a line must not be evaluated.
enum line_damage { LINE_WHOLE, LINE_TOO_LONG, LINE_LOST_BYTES };

// Positions are in bytes. Starts zeroed.
struct line {
    size_t start; // the text before this came on earlier rows, and is no longer edited
    size_t cursor;
    size_t length;
    size_t unchanged; // the text before this is as the screen last showed it
    enum line_damage damage;
    enum line_damage earlier_damage; // that of the earlier rows, which erasing cannot mend
    // The next three tell of all that was typed, for when the text is damaged.
    short typed_depth;        // as mathex_depth()
    bool ends_in_bracket : 1; // a round one, as a statement's head does
    bool in_comment : 1;      // a /* is open after the rows so far, perhaps from an earlier line
    char text[CAPACITY_LINE + 1]; // with room for a NUL, once it is finished
};

void line_clear(struct line *line);

// Keeps the first `length` bytes and a space, and lets the next row be typed after them.
void line_continue(struct line *line, size_t length);

// Text that does not fit damages the line.
void line_insert(struct line *line, const char *text, size_t length);

// Empties the row being typed.
void line_erase_row(struct line *line);

// Applies a key of keys.h that inserts, moves or erases. Any other does nothing.
void line_edit(struct line *line, int key);

// Where the name or number that ends at the cursor starts.
size_t line_word_start(const struct line *line);

#endif
