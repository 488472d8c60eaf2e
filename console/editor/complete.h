// Completes the name of a command, function or variable that ends at the cursor.
#ifndef CONSOLE_COMPLETE_H
#define CONSOLE_COMPLETE_H

#include "console/editor/line.h"

bool complete_at_command(const struct line *line);

// Types what all the names that fit have in common. False if they are several, and that is nothing.
bool complete_extend(struct line *line);

// Prints the names that fit.
void complete_list(const struct line *line);

#endif
