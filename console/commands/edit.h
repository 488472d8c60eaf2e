// :edit, which is a command of console_names.
#ifndef CONSOLE_EDIT_H
#define CONSOLE_EDIT_H

// Begins on the definition of that name, or prints why it cannot be edited.
void edit_begin(const char *name);

// For each new prompt: puts the definition's next line on it, if one is being edited.
void edit_offer_line(void);

#endif
