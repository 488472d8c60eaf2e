// Writes text to the serial line. Only the console task does, so lines never mix.
#include "console/terminal/out.h"

#include "console/terminal/utf8.h"
#include "kernel/tty.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void out_string(const char *text)
{
    for (;;) {
        size_t length = strcspn(text, "\n");
        tty_write(text, length);
        if (text[length] == '\0')
            return;
        tty_write("\r\n", 2);
        text += length + 1;
    }
}

void out_repeat(char c, size_t count)
{
    while (count-- > 0)
        tty_write(&c, 1);
}

void out_wipe_row(size_t columns)
{
    out_string("\r");
    out_repeat(' ', columns);
    out_string("\r");
}

void out_format(const char *format, ...)
{
    char row[80 + sizeof "\n"];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(row, sizeof row, format, arguments);
    va_end(arguments);
    out_string(row);
}

void out_text(const char *text, size_t length)
{
    size_t written = 0;
    for (size_t at = 0; at < length;) {
        struct utf8_char next = utf8_first(text + at, length - at);
        if (!next.printable) {
            tty_write(text + written, at - written);
            tty_write(text[at] == '\t' ? " " : "?", 1);
            written = at + next.size;
        }
        at += next.size;
    }
    tty_write(text + written, length - written);
}

void out_name(const char *name)
{
    out_text(name, strlen(name));
}

void out_flow_word(struct out_flow *flow, const char *before, const char *name, const char *after)
{
    size_t columns = strlen(before) + utf8_columns(name, strlen(name)) + strlen(after);
    if (flow->column > flow->indent && flow->column + 1 + columns >= flow->width) {
        out_string("\n");
        flow->column = 0;
    }
    size_t gap = flow->column <= flow->indent ? flow->indent - flow->column : 1;
    out_repeat(' ', gap);
    out_string(before);
    out_name(name);
    out_string(after);
    flow->column += gap + columns;
}
