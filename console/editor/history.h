// Remembers the latest lines, for Up and Down to bring back.
#ifndef CONSOLE_HISTORY_H
#define CONSOLE_HISTORY_H

#include "console/editor/line.h"

// Starts zeroed.
struct history {
    size_t used;
    size_t shown;   // how far from the end the entry being shown starts; 0 when none is
    bool has_draft; // the last entry is the row that browsing took the place of
    char text[CAPACITY_HISTORY]; // oldest first, each ended by a newline
};

// Ends browsing, and adds the text unless it is empty or repeats the last entry.
void history_add(struct history *history, const char *text, size_t length);

// Replace the row being typed with the entry before or after the one shown.
void history_older(struct history *history, struct line *line);
void history_newer(struct history *history, struct line *line);

#endif
