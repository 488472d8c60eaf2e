// Steps through UTF-8 text by whole characters, and measures them in terminal columns.
#ifndef CONSOLE_UTF8_H
#define CONSOLE_UTF8_H

#include <stdbool.h>
#include <stddef.h>

struct utf8_char {
    unsigned char size;    // bytes; an invalid byte is a character of its own
    unsigned char columns; // an unprintable character is shown in one
    bool printable;        // false for invalid bytes, controls and marks that reorder text
};

// The first character of a text that is not empty.
struct utf8_char utf8_first(const char *text, size_t length);

// The size of the last character of a text that is not empty.
size_t utf8_last_size(const char *text, size_t length);

size_t utf8_columns(const char *text, size_t length);

// The length of the longest start of the text that fits in so many columns.
size_t utf8_fit(const char *text, size_t length, size_t columns);

// The length of the longest end of the text that fits in so many columns.
size_t utf8_fit_end(const char *text, size_t length, size_t columns);

// Whether the text stops inside a character.
bool utf8_unfinished(const char *text, size_t length);

#endif
