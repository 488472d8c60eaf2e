// The text being typed, and the edits that keys make to it.
#include "console/editor/line.h"

#include "console/editor/keys.h"
#include "console/terminal/utf8.h"

#include <ctype.h>
#include <string.h>

void line_clear(struct line *line)
{
    line->start = line->cursor = line->length = line->unchanged = 0;
    line->damage = line->earlier_damage = LINE_WHOLE;
    line->typed_depth = 0;
}

void line_continue(struct line *line, size_t length)
{
    line->cursor = line->length = length;
    line_insert(line, " ", 1);
    line->start = line->unchanged = line->length;
    line->earlier_damage = line->damage;
}

static void note_change(struct line *line, size_t position)
{
    if (position < line->unchanged)
        line->unchanged = position;
}

void line_insert(struct line *line, const char *text, size_t length)
{
    if (length > CAPACITY_LINE - line->length) {
        if (line->damage == LINE_WHOLE)
            line->damage = LINE_TOO_LONG;
        return;
    }
    char *place = line->text + line->cursor;
    memmove(place + length, place, line->length - line->cursor);
    memcpy(place, text, length);
    note_change(line, line->cursor);
    line->cursor += length;
    line->length += length;
}

static void erase(struct line *line, size_t from, size_t to)
{
    memmove(line->text + from, line->text + to, line->length - to);
    note_change(line, from);
    line->cursor = from;
    line->length -= to - from;
    // Only erasing all of the row is sure to take the place where bytes went missing.
    if (from < to && line->length == line->start)
        line->damage = line->earlier_damage;
}

void line_erase_row(struct line *line)
{
    erase(line, line->start, line->length);
}

static bool is_mark_at(const struct line *line, size_t at)
{
    return at < line->length && utf8_first(line->text + at, line->length - at).columns == 0;
}

// A character and the accents on it move as one.
static size_t char_left(const struct line *line, size_t at)
{
    while (at > line->start) {
        at -= utf8_last_size(line->text + line->start, at - line->start);
        if (!is_mark_at(line, at))
            break;
    }
    return at;
}

static size_t char_right(const struct line *line, size_t at)
{
    while (at < line->length) {
        at += utf8_first(line->text + at, line->length - at).size;
        if (!is_mark_at(line, at))
            break;
    }
    return at;
}

static bool in_word(char c)
{
    return (unsigned char)c >= 0x80 || isalnum((unsigned char)c) || c == '_';
}

static size_t skip_left(const struct line *line, size_t at, bool word)
{
    while (at > line->start && in_word(line->text[at - 1]) == word)
        at--;
    return at;
}

static size_t skip_right(const struct line *line, size_t at, bool word)
{
    while (at < line->length && in_word(line->text[at]) == word)
        at++;
    return at;
}

size_t line_word_start(const struct line *line)
{
    return skip_left(line, line->cursor, true);
}

// Where a key that moves takes the cursor, or how far from it a key that erases reaches.
static size_t reach(const struct line *line, int key)
{
    switch (key) {
    case KEY_LEFT:
    case KEY_BACKSPACE:
        return char_left(line, line->cursor);
    case KEY_RIGHT:
    case KEY_DELETE:
    case KEY_DELETE_OR_QUIT:
        return char_right(line, line->cursor);
    case KEY_WORD_LEFT:
    case KEY_ERASE_WORD_LEFT:
        return skip_left(line, skip_left(line, line->cursor, false), true);
    case KEY_WORD_RIGHT:
    case KEY_ERASE_WORD_RIGHT:
        return skip_right(line, skip_right(line, line->cursor, false), true);
    case KEY_HOME:
    case KEY_ERASE_TO_HOME:
        return line->start;
    case KEY_END:
    case KEY_ERASE_TO_END:
        return line->length;
    default:
        return line->cursor;
    }
}

// Swaps the characters on either side of the cursor, or at the end the last two.
static void transpose(struct line *line)
{
    size_t end = char_right(line, line->cursor);
    size_t middle = char_left(line, end);
    size_t first = char_left(line, middle);
    for (size_t moved = first; moved < middle; moved++) {
        char byte = line->text[first];
        memmove(line->text + first, line->text + first + 1, end - first - 1);
        line->text[end - 1] = byte;
    }
    note_change(line, first);
    line->cursor = end;
}

static bool erases(int key)
{
    return key == KEY_BACKSPACE || key == KEY_DELETE || key == KEY_DELETE_OR_QUIT ||
           key == KEY_ERASE_WORD_LEFT || key == KEY_ERASE_WORD_RIGHT || key == KEY_ERASE_TO_HOME ||
           key == KEY_ERASE_TO_END;
}

void line_edit(struct line *line, int key)
{
    size_t to = reach(line, key);
    if (key < KEY_NONE)
        line_insert(line, &(char){(char)key}, 1);
    else if (key == KEY_TRANSPOSE)
        transpose(line);
    else if (!erases(key))
        line->cursor = to;
    else if (to < line->cursor)
        erase(line, to, line->cursor);
    else
        erase(line, line->cursor, to);
}
