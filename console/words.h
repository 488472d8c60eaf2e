// Takes a command's arguments apart, in place.
#ifndef CONSOLE_WORDS_H
#define CONSOLE_WORDS_H

#include <stdbool.h>

// Skips spaces, tabs, no-break spaces and byte-order marks.
char *words_skip_blanks(char *text);

// Skips those, and whole /* */ comments.
char *words_skip_comments(char *text);

// Cuts off final comments and blanks, and skips leading ones.
char *words_trim(char *text);

// Ends the first word with a NUL, returns it, and moves *text to the next. "" if there is none.
char *words_next(char **text);

// The same, where commas separate words too.
char *words_next_item(char **text);

// Ends the first formula with a NUL and returns it. *rest becomes NULL if no comma follows.
char *words_next_argument(char **rest);

// Reads a whole number that fills the word and lies in the range.
bool words_number(const char *word, unsigned least, unsigned most, unsigned *number);

// Whether a formula ends in a ;, which asks for no result.
bool words_end_quietly(const char *text);

// Takes the final &, which asks for a job, off a trimmed formula that is not empty. False if it
// has none.
bool words_cut_ampersand(char *text);

#endif
