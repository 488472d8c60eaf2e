// Feeds the line editor any bytes, and checks that what it draws is only text.
#include "console/editor/editor.h"
#include "console/parts.h"
#include "console/run/calculator.h"
#include "console/terminal/input.h"
#include "console/terminal/terminal.h"
#include "kernel/tty.h"

#include <assert.h>
#include <string.h>

enum { SHOW = 0xf8, HIDE, LOSE };

struct mathex *calculator;

const struct console_command *parts_next_shown_command(struct command_walk *walk)
{
    static const struct console_command commands[] = {
        {"help", .summary = ""}, {"patch", .summary = ""}, {"patches", .summary = ""}};
    size_t index = walk->parts_begun++;
    return index < sizeof commands / sizeof commands[0] ? &commands[index] : NULL;
}

static const uint8_t *next, *end;
static bool may_escape;

int input_peek_soon(void)
{
    return next < end && *next != SHOW ? *next : TTY_EMPTY;
}

void tty_write(const char *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        bool is_control = (unsigned char)bytes[i] < ' ' || bytes[i] == 0x7f;
        assert(!is_control || strchr(may_escape ? "\r\n\b\033" : "\r\n\b", bytes[i]) != NULL);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static char arena[8192];
    static const struct mathex_function *const tables[] = {mathex_rounding, NULL};
    calculator =
        mathex_create(arena, sizeof arena, &(struct mathex_config){tables, fxp_pow, 8, 8, 8, 8});
    mathex_set(calculator, "單價", fxp_pi());
    mathex_set(calculator, "單位", fxp_pi());
    terminal = (struct terminal){.rows = 24, .columns = 80};
    editor_feed(TTY_CTRL_C);
    editor_next_line(false);

    for (next = data, end = data + size; next < end;) {
        int input = *next++;
        enum editor_event event = EDITOR_TYPING;
        may_escape = terminal.answers || input == '\f';
        if (input == SHOW)
            editor_show();
        else if (input == HIDE)
            editor_hide();
        else
            event = editor_feed(input == LOSE ? TTY_LOST : input);
        const struct line *line = editor_line();
        assert(line->start <= line->cursor && line->cursor <= line->length);
        assert(line->length <= CAPACITY_LINE);
        if (event != EDITOR_TYPING && event != EDITOR_CONTINUED)
            editor_next_line(false);
    }
    return 0;
}
