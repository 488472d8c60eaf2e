// Tells a live view, such as :top, that a key has ended it.
#include "console/commands/keypress.h"

#include "console/editor/editor.h"
#include "console/editor/keys.h"
#include "console/terminal/input.h"
#include "kernel/tty.h"

// The key is used up, unless more follows at once. It is then the start of pasted text, which would
// mean something else without it. But q is the usual way out of a view, so a q is always used up if
// it came once the view was on the screen.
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
