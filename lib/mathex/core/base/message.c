// Compares words, and puts messages together with no help from stdio.
#include "message.h"

#include <string.h>

enum { MOST_QUOTED_BYTES = 30 }; // so that two names and their sentence fit a message

// The strings are short, and newlib's strlen() is five times the size of this.
struct span mx_span_of(const char *string)
{
    const char *end = string;
    while (*end)
        end++;
    return (struct span){string, (size_t)(end - string)};
}

// A span may hold a NUL, which must not match the one that ends the word.
bool mx_span_is(struct span span, const char *word)
{
    size_t i = 0;
    while (i < span.length && span.text[i] == word[i] && word[i] != '\0')
        i++;
    return i == span.length && word[i] == '\0';
}

bool mx_span_is_like(struct span span, const char *word)
{
    for (size_t i = 0; i < span.length; i++) {
        char letter = span.text[i];
        if ((letter >= 'A' && letter <= 'Z' ? letter | 0x20 : letter) != word[i] || !letter)
            return false;
    }
    return word[span.length] == '\0';
}

void mx_append_text(char *line, struct span text, size_t most)
{
    size_t used = mx_span_of(line).length, length = text.length;
    if (most > LINE_SIZE - 1 - used)
        most = LINE_SIZE - 1 - used;
    if (length > most) {
        // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): most < text.length
        for (length = most; length > 0 && (text.text[length] & 0xC0) == 0x80;)
            length--;
    }
    memcpy(line + used, text.text, length);
    line[used + length] = '\0';
}

static void append_number(char *line, unsigned number, unsigned base, size_t least_digits)
{
    char digits[3 * sizeof number];
    size_t count = 0;
    for (; number > 0 || count < least_digits; number /= base)
        digits[sizeof digits - ++count] = "0123456789ABCDEF"[number % base];
    mx_append_text(line, (struct span){digits + sizeof digits - count, count}, count);
}

void mx_append(char *line, const char *pattern, struct span name, unsigned number)
{
    for (const char *mark = pattern;; pattern = mark += 2) {
        // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Branch): no pattern ends in a %
        while (*mark && *mark != '%')
            mark++;
        mx_append_text(line, (struct span){pattern, (size_t)(mark - pattern)}, LINE_SIZE);
        if (!*mark)
            return;
        if (mark[1] == 's') {
            mx_append_text(line, name, MOST_QUOTED_BYTES);
            if (name.length > MOST_QUOTED_BYTES)
                mx_append_text(line, (struct span){"...", 3}, LINE_SIZE);
        } else {
            append_number(line, number, mark[1] == 'x' ? 16 : 10, mark[1] == 'x' ? 4 : 1);
        }
    }
}
