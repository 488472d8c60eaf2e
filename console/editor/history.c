// Remembers the latest lines, for Up and Down to bring back.
#include "console/editor/history.h"

#include <string.h>

_Static_assert(CAPACITY_HISTORY > CAPACITY_LINE, "history must hold the longest line");

// The start of the entry that ends just before `end`.
static size_t entry_before(const struct history *history, size_t end)
{
    size_t start = end - 1;
    while (start > 0 && history->text[start - 1] != '\n')
        start--;
    return start;
}

// The start of the entry after the one that holds `position`.
static size_t entry_after(const struct history *history, size_t position)
{
    const char *end = memchr(history->text + position, '\n', history->used - position);
    return (size_t)(end - history->text) + 1;
}

static void append(struct history *history, const char *text, size_t length)
{
    size_t needed = history->used + length + 1;
    if (needed > sizeof history->text) {
        size_t dropped = entry_after(history, needed - sizeof history->text - 1);
        history->used -= dropped;
        memmove(history->text, history->text + dropped, history->used);
    }
    memcpy(history->text + history->used, text, length);
    history->used += length;
    history->text[history->used++] = '\n';
}

static void stop_browsing(struct history *history)
{
    if (history->has_draft)
        history->used = entry_before(history, history->used);
    history->has_draft = false;
    history->shown = 0;
}

void history_add(struct history *history, const char *text, size_t length)
{
    stop_browsing(history);
    if (history->used > 0) {
        size_t last = entry_before(history, history->used);
        if (history->used - last == length + 1 && memcmp(history->text + last, text, length) == 0)
            return;
    }
    if (length > 0)
        append(history, text, length);
}

static void show(struct history *history, size_t start, struct line *line)
{
    history->shown = history->used - start;
    line_erase_row(line);
    line_insert(line, history->text + start, entry_after(history, start) - start - 1);
}

void history_older(struct history *history, struct line *line)
{
    if (!history->has_draft) {
        // A damaged row is not kept: brought back, it would pass for whole.
        size_t length = line->damage == LINE_WHOLE ? line->length - line->start : 0;
        append(history, line->text + line->start, length);
        history->has_draft = true;
        history->shown = length + 1;
    }
    if (history->shown < history->used)
        show(history, entry_before(history, history->used - history->shown), line);
}

void history_newer(struct history *history, struct line *line)
{
    if (!history->has_draft)
        return;
    size_t next = entry_after(history, history->used - history->shown);
    if (next < history->used)
        show(history, next, line);
    if (next == history->used || entry_after(history, next) == history->used)
        stop_browsing(history);
}
