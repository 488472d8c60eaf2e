// Tells a live view, such as :top, that a key has ended it.
#include "console/commands/keypress.h"

#include "console/editor/editor.h"
#include "console/editor/keys.h"
#include "console/terminal/input.h"
#include "kernel/tty.h"

// The key is used up, unless it starts pasted text: without it, that would mean something else.
// A q, the usual way out of a view, is exempt unless it was typed ahead.
bool keypress_seen(bool typed_ahead)
{
    for (int input; (input = input_read()) != TTY_EMPTY;) {
        int key = input == TTY_LOST ? input : editor_swallow(input);
        if (key == KEY_NONE)
            continue;
        bool starts_text =
            key == input && (typed_ahead || key != 'q') && input_peek_soon() != TTY_EMPTY;
        if (input == TTY_LOST || starts_text)
            input_unread(input);
        return true;
    }
    return false;
}
