// Brings the last save back at boot, by feeding its text to the console as a script would.
#include "console/dispatch.h"
#include "console/editor/editor.h"
#include "console/parts.h"
#include "console/run/memory.h"
#include "console/store/snapshot.h"
#include "console/terminal/out.h"
#include "console/terminal/terminal.h"
#include "kernel/flash.h"
#include "kernel/time.h"
#include "kernel/tty.h"

// No script and no greeting of the launcher holds a Ctrl-X, and the editor ignores one.
enum { SKIP_KEY = 'X' & 0x1f, SKIP_WAIT_MS = 500, SKIP_POLL_MS = 10 };

// Whatever else is typed meanwhile stays in the tty, for the prompt.
static bool is_skip_key_held(void)
{
    coro_time deadline = time_after(SKIP_WAIT_MS, TIME_MS);
    while (!tty_has_byte(SKIP_KEY) && time_now() < deadline)
        coro_sleep(time_from(SKIP_POLL_MS, TIME_MS));
    return tty_has_byte(SKIP_KEY);
}

// Returns the number of the first line that fails, or 0.
static unsigned long run_lines(void)
{
    unsigned long number = 1;
    uint8_t piece[16], byte = '\n';
    for (uint32_t at = 0, length = snapshot.store.length; at < length; at++) {
        size_t size = length - at < sizeof piece ? length - at : sizeof piece;
        if (at % sizeof piece == 0 && !store_read(&snapshot.store, at, piece, size))
            return number;
        byte = piece[at % sizeof piece];
        enum editor_event event = editor_feed(byte);
        if (event == EDITOR_LINE) {
            dispatch_line(editor_line());
            editor_next_line(dispatch_is_in_block());
        }
        if (out_passed_error() || event == EDITOR_ABANDONED)
            return number;
        number += byte == '\n';
    }
    return byte != '\n' || parts_awaiting() != NULL ? number : 0;
}

// In batch mode the editor takes every byte as text, and echoes none.
static unsigned long run_lines_quietly(void)
{
    terminal.batch = terminal.script = terminal.restoring = true;
    out_hush(true);
    editor_next_line(false);
    // These lines are longer than those that were typed, and in another order. So a pool that was
    // full when it was saved may need a little of its reserve to come back.
    mathex_keep_reserve(calculator, false);
    unsigned long failed = run_lines();
    mathex_keep_reserve(calculator, true);
    if (failed != 0) {
        editor_feed(TTY_CTRL_C);
        parts_notify(CONSOLE_ABANDONED);
    }
    out_hush(false);
    terminal.batch = terminal.script = terminal.restoring = false;
    editor_next_line(false);
    return failed;
}

// The launcher passes on each warning that begins "the store".
static void warn_of(enum store_result opened)
{
    if (opened == STORE_DAMAGED)
        console_print("warning: the store's last save is damaged, and %s\n",
                      snapshot.store.length > 0 ? "the one before takes its place"
                                                : "there is none before it");
    else if (opened == STORE_NEWER)
        out_string("warning: the store was written by a later release, and is left as it is\n");
    else if (opened == STORE_FAILED && flash_problem() == NULL)
        out_string("warning: the store cannot be read\n");
}

static bool restore(void)
{
    out_string("Hold Ctrl-X at reset to skip the last save.\n");
    if (is_skip_key_held()) {
        out_string(
            "warning: the store was skipped for Ctrl-X; :save would replace what it holds\n");
        return false;
    }
    unsigned long failed = run_lines_quietly();
    if (failed != 0) {
        console_print("warning: the store's last save does not fit this build from line %lu on; "
                      ":save would replace it\n",
                      failed);
        return false;
    }
    out_string("Restored the last save.\n");
    return true;
}

bool console_restore(void)
{
    if (snapshot.store.flash != NULL)
        return !snapshot.is_unrestored;
    enum store_result opened = store_open(&snapshot.store, &flash_for_console);
    warn_of(opened);
    snapshot.is_unrestored = opened == STORE_NEWER;
    if (snapshot.store.length > 0) {
        snapshot.is_unrestored = true; // also while its lines run, in case one of them saves
        snapshot.is_unrestored = !restore();
        if (!snapshot.is_unrestored)
            parts_notify(CONSOLE_RESTORED);
    }
    return !snapshot.is_unrestored;
}
