// Prints a result as the display settings ask, and says when its digits may be wrong.
#ifndef CONSOLE_RESULT_H
#define CONSOLE_RESULT_H

#include "mathex.h"

enum { DISPLAY_KEPT_DIGITS = 19, DISPLAY_NOT_FIXED = -1 };

extern struct display {
    int8_t digits; // of a rounded result
    int8_t places; // or DISPLAY_NOT_FIXED
    int8_t base;
    bool has_prefixes;
} display;

struct result {
    fxp value, bound;
    uint8_t certain_digits;
    bool is_explained; // a warning or a note has already said why it is in doubt
};

// Fills in the rest, for the value that the evaluation has just given. Any task may call it.
void result_assess(struct result *result, const struct mathex_evaluation *evaluation);

// A line that starts with = or ~, after a note if any digit of it may be wrong. Each line starts
// with the job's number, unless that is 0.
void result_print(const struct result *result, unsigned job);

// Warns if a whole number that is to be shown in another base has lost its units digit.
void result_warn_of_lost_units(const struct result *result, unsigned job);

// The text that console_print_value() prints. Any task may call it.
void result_format(char text[FXP_BASE_TEXT_SIZE], const fxp *value);

// How good console_print_value() would be for a number with that bound, from the best down.
enum certainty { SHOWN_EXACTLY, SHOWN_ROUNDED, SHOWN_DOUBTFULLY };
enum certainty result_certainty(fxp value, fxp bound);

#endif
