// Prints results as the display settings ask, and errors with a caret under their cause.
#ifndef CONSOLE_REPLY_H
#define CONSOLE_REPLY_H

#include "kernel/cause.h"
#include "mathex.h"

enum { DISPLAY_KEPT_DIGITS = 19, DISPLAY_NOT_FIXED = -1 };

extern struct display {
    int8_t digits; // of a rounded result
    int8_t places; // or DISPLAY_NOT_FIXED
    int8_t base;
} display;

struct result {
    fxp value, bound;
    uint8_t certain_digits;
    bool is_explained; // a warning or a note has already said why it is in doubt
};

// Fills in the rest, for the value that the evaluation has just given. Any task may call it.
void reply_assess(struct result *result, const struct mathex_evaluation *evaluation);

// A line that starts with = or ~, after a note if any digit of it may be wrong. Each line starts
// with the job's number, unless that is 0.
void reply_result(const struct result *result, unsigned job);

// Warns if a whole number that is to be shown in another base has lost its units digit.
void reply_word_doubt(const struct result *result, unsigned job);

// Starts a line of that job's.
void reply_job_number(unsigned job);

// How good console_print_value() would be for a number with that bound, from the best down.
enum certainty { SHOWN_EXACTLY, SHOWN_ROUNDED, SHOWN_DOUBTFULLY };
enum certainty reply_certainty(fxp value, fxp bound);

// Which of these a diagnostic is, is told by the call that gave it.
enum reply_severity { REPLY_ERROR, REPLY_WARNING, REPLY_NOTE };

// Prints nothing for MATHEX_NONE.
void reply_diagnostic(enum reply_severity severity, const struct mathex_diagnostic *diagnostic);

// A diagnostic about a part of this text also tells the number of its line. It may be NULL.
extern struct numbered {
    const char *text;
    size_t length;
} numbered;

// To be called with the start of a line of the user's text, before it is printed. In batch mode it
// prints a backslash if a program could take the line for a reply.
enum { REPLY_HEAD_BYTES = 10 }; // of the start, that are enough
void reply_guard(const char *text, size_t length);

// Prints the user's source, which may have many lines. Only a script's are guarded.
void reply_lines(const char *text, size_t length);

// An error for the trap that ended a task.
void reply_fault(const struct trap_record *fault, const char *task_name);

// An error for a mistyped word, which ends in a NUL, with the name that came nearest to it.
void reply_unknown(const char *what, const char *sigil, const struct mathex_nearest *nearest);

#endif
