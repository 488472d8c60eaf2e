// Steps through UTF-8 text by whole characters, and measures them in terminal columns.
#include "console/terminal/utf8.h"

#include <stdint.h>

enum { LONGEST = 4, UNPRINTABLE = 3 };

// Sorted runs of characters of one width, each as first character << 2 | width.
static const uint32_t width_runs[] = {
#include "console/terminal/widths.inc"
};

static unsigned width_of(uint32_t code)
{
    size_t low = 0, high = sizeof width_runs / sizeof width_runs[0];
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (width_runs[middle] >> 2 <= code)
            low = middle;
        else
            high = middle;
    }
    return width_runs[low] & 3;
}

static bool is_continuation(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

// The size that a first byte announces, or 0 if no character starts so.
static size_t announced_size(char first)
{
    unsigned char byte = (unsigned char)first;
    if (byte < 0xc2)
        return byte < 0x80;
    return byte < 0xe0 ? 2 : byte < 0xf0 ? 3 : byte < 0xf5 ? 4 : 0;
}

struct utf8_char utf8_first(const char *text, size_t length)
{
    static const uint32_t least_code[LONGEST + 1] = {0, 0, 0x80, 0x800, 0x10000};
    const struct utf8_char invalid = {1, 1, false};
    size_t size = announced_size(text[0]);
    if (size == 1)
        return (struct utf8_char){1, 1, text[0] >= ' ' && text[0] != 0x7f};
    if (size == 0 || size > length)
        return invalid;

    uint32_t code = (unsigned char)text[0] & (0x7fu >> size);
    for (size_t i = 1; i < size; i++) {
        if (!is_continuation(text[i]))
            return invalid;
        code = code << 6 | ((unsigned char)text[i] & 0x3f);
    }
    if (code < least_code[size])
        return invalid;
    unsigned width = width_of(code);
    bool printable = width != UNPRINTABLE;
    return (struct utf8_char){(unsigned char)size, (unsigned char)(printable ? width : 1),
                              printable};
}

// How far from the end the last byte lies that could start a character.
static size_t tail_size(const char *text, size_t length)
{
    size_t size = 1;
    while (size < LONGEST && size < length && is_continuation(text[length - size]))
        size++;
    return size;
}

size_t utf8_last_size(const char *text, size_t length)
{
    size_t size = tail_size(text, length);
    return utf8_first(text + length - size, size).size == size ? size : 1;
}

bool utf8_unfinished(const char *text, size_t length)
{
    size_t size = tail_size(text, length);
    return length > 0 && announced_size(text[length - size]) > size;
}

size_t utf8_columns(const char *text, size_t length)
{
    size_t columns = 0;
    for (size_t at = 0; at < length;) {
        struct utf8_char next = utf8_first(text + at, length - at);
        columns += next.columns;
        at += next.size;
    }
    return columns;
}

size_t utf8_fit(const char *text, size_t length, size_t columns)
{
    size_t at = 0;
    while (at < length) {
        struct utf8_char next = utf8_first(text + at, length - at);
        if (next.columns > columns)
            break;
        columns -= next.columns;
        at += next.size;
    }
    return at;
}

size_t utf8_fit_end(const char *text, size_t length, size_t columns)
{
    size_t at = length;
    while (at > 0) {
        size_t size = utf8_last_size(text, at);
        size_t width = utf8_first(text + at - size, size).columns;
        if (width > columns)
            break;
        columns -= width;
        at -= size;
    }
    return length - at;
}
