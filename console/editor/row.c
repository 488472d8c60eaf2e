// Draws the prompt and the line being typed, on one row of the screen.
#include "console/editor/row.h"

#include "console/terminal/out.h"
#include "console/terminal/utf8.h"

#include <string.h>

static size_t columns_between(const struct line *line, size_t from, size_t to)
{
    return utf8_columns(line->text + from, to - from);
}

static void move_back(struct row *row, size_t column)
{
    out_repeat('\b', row->cursor - column);
    row->cursor = column;
}

static void put(struct row *row, const char *text, size_t length)
{
    out_text(text, length);
    row->cursor += utf8_columns(text, length);
}

// Blanks what is left of the old row, to the right of the cursor.
static void wipe_rest(struct row *row)
{
    size_t width = row->cursor;
    if (row->width > width) {
        out_repeat(' ', row->width - width);
        row->cursor = row->width;
    }
    row->width = width;
}

// Puts the terminal's cursor on a place up to which the screen is right, and returns that place.
// Typing at the end of the line thus costs just the echo.
static size_t rewind_to_change(struct row *row, const struct line *line, size_t scroll)
{
    size_t first = line->start + scroll;
    if (row->width > 0 && scroll == row->scroll && line->unchanged >= first) {
        size_t change = line->unchanged < line->cursor ? line->unchanged : line->cursor;
        size_t column = strlen(row->prompt) + columns_between(line, first, change);
        bool splits_character = change < line->length && (line->text[change] & 0xc0) == 0x80;
        if (column <= row->cursor && !splits_character) {
            move_back(row, column);
            return change;
        }
    }
    if (row->width > 0)
        out_string("\r");
    row->cursor = 0;
    row->scroll = scroll;
    put(row, row->prompt, strlen(row->prompt) - 1);
    put(row, scroll > 0 ? "<" : " ", 1);
    return first;
}

// Scrolls by half a screen, and only when the cursor would leave it.
static size_t choose_scroll(const struct row *row, const struct line *line, size_t room)
{
    const char *text = line->text + line->start;
    size_t length = line->length - line->start, cursor = line->cursor - line->start;
    if (utf8_fit(text, length, room) == length)
        return 0;
    bool intact = row->scroll == 0 || line->unchanged >= line->start + row->scroll;
    if (intact && (cursor > row->scroll || row->scroll == 0) &&
        utf8_columns(text + row->scroll, cursor - row->scroll) < room)
        return row->scroll;
    return cursor - utf8_fit_end(text, cursor, room / 2);
}

void row_show(struct row *row, struct line *line, size_t screen_columns)
{
    // One column is for the > mark, and the last stays empty since terminals differ on wrapping.
    size_t room = screen_columns - strlen(row->prompt) - 2;
    size_t scroll = choose_scroll(row, line, room);
    size_t first = line->start + scroll;
    size_t end = first + utf8_fit(line->text + first, line->length - first, room);

    size_t from = rewind_to_change(row, line, scroll);
    put(row, line->text + from, line->cursor - from);
    size_t cursor = row->cursor;
    if (end > line->cursor)
        put(row, line->text + line->cursor, end - line->cursor);
    if (end < line->length)
        put(row, ">", 1);
    wipe_rest(row);
    move_back(row, cursor);
    line->unchanged = line->length;
}

void row_hide(struct row *row)
{
    if (row->width > 0)
        out_wipe_row(row->width);
    row->width = 0;
}

void row_finish(struct row *row, struct line *line)
{
    line->cursor = line->length;
    size_t from = rewind_to_change(row, line, 0);
    put(row, line->text + from, line->length - from);
    wipe_rest(row);
    move_back(row, row->width);
    row->width = 0;
}
