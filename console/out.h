// Writes text to the serial line. Only the console task does, so lines never mix.
#ifndef CONSOLE_OUT_H
#define CONSOLE_OUT_H

#include <stddef.h>

// Our own text, in which "\n" ends a line.
void out_string(const char *text);
void out_repeat(char c, size_t count);

// The result must fit a row of 80 columns. Never pass it text that the user gave.
void out_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

// The user's text. What a terminal would act on, and not show, becomes '?'.
void out_text(const char *text, size_t length);

#endif
