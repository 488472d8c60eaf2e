// Prints results as the display settings ask, and errors with a caret under their cause.
#ifndef CONSOLE_REPLY_H
#define CONSOLE_REPLY_H

#include "mathex.h"

// The value alone, or as a line that starts with = or ~.
void reply_value(fxp value);
void reply_result(fxp value);

// As in "defined f".
void reply_done(const char *verb, const char *name);

// Prints nothing for MATHEX_NONE.
void reply_diagnostic(const struct mathex_diagnostic *diagnostic);

// An error that quotes a word of the user's between two texts of our own.
void reply_error_about(const char *before, const char *word, const char *after);

// An error for a mistyped word, with the name that came nearest to it.
void reply_unknown(const char *what, const char *sigil, const struct mathex_nearest *nearest);

#endif
