// Brings the last save back at boot, by feeding its text to the console as a script would.
#include "console/block.h"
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

// An item is what brings one thing back: a line, a block, or all the lines of a list or an
// assembly.
struct progress {
    unsigned long line, first_failed_line, failed_items;
    enum { NOTHING, LIST, ASSEMBLY } skipping; // the rest of an item that has failed
};

// Only the first error is shown, since a pool that is too small may refuse a thousand lines.
static void note_failure(struct progress *progress)
{
    if (progress->first_failed_line == 0)
        progress->first_failed_line = progress->line;
    out_set_filter(OUT_NOTHING);
}

static bool skips(struct progress *progress, enum listing_line kind)
{
    if (progress->skipping == ASSEMBLY) {
        progress->skipping = kind == LISTING_ASSEMBLY_END ? NOTHING : ASSEMBLY;
        return true;
    }
    if (kind != LISTING_LIST_REST)
        progress->skipping = NOTHING;
    return progress->skipping == LIST;
}

// A list's line may need more of the pool than a full one has left, so it is evaluated on the
// stack.
static bool carry_out(struct line *line, bool is_of_list)
{
    return is_of_list && line->damage == LINE_WHOLE ? console_define(line->text)
                                                    : dispatch_line(line);
}

// The lines that belong with a failed one must not run on their own, and half a list must not pass
// for the whole. A build that lacks a command cannot tell what belongs with it, so that is done
// here.
static void run_line(struct progress *progress, struct line *line)
{
    bool starts_item = !dispatch_is_in_block();
    enum listing_line kind = starts_item ? listing_classify(line->text) : LISTING_OTHER;
    bool is_of_list = kind == LISTING_LIST_START || kind == LISTING_LIST_REST;
    if (skips(progress, kind) || carry_out(line, is_of_list))
        return;
    note_failure(progress);
    if (kind == LISTING_LIST_REST)
        listing_clear_list(line->text);
    if (is_of_list)
        progress->skipping = LIST;
    else if (kind == LISTING_ASSEMBLY_START)
        progress->skipping = ASSEMBLY;
    else if (starts_item && !dispatch_is_in_block())
        block_spoil(line);
    progress->failed_items += !dispatch_is_in_block(); // a block fails again at its last line
}

// False if the text breaks off, or cannot be read to its end.
static bool run_lines(struct progress *progress)
{
    uint8_t piece[16], byte = '\n';
    for (uint32_t at = 0, length = snapshot.store.length; at < length; at++) {
        size_t size = length - at < sizeof piece ? length - at : sizeof piece;
        if (at % sizeof piece == 0 && !store_read(&snapshot.store, at, piece, size))
            return false;
        byte = piece[at % sizeof piece];
        enum editor_event event = editor_feed(byte);
        if (event == EDITOR_ABANDONED)
            return false;
        if (event == EDITOR_LINE) {
            run_line(progress, editor_line());
            editor_next_line(dispatch_is_in_block());
        }
        progress->line += byte == '\n';
    }
    return byte == '\n' && parts_awaiting() == NULL;
}

// In batch mode the editor takes every byte as text, and echoes none.
static void run_lines_quietly(struct progress *progress)
{
    terminal.batch = terminal.script = terminal.restoring = true;
    out_set_filter(OUT_ERRORS);
    editor_next_line(false);
    // These lines are longer than those that were typed, and in another order. So a pool that was
    // full when it was saved may need a little of its reserve to come back.
    mathex_keep_reserve(calculator, false);
    if (!run_lines(progress)) {
        note_failure(progress);
        progress->failed_items++;
        editor_feed(TTY_CTRL_C);
        parts_notify(CONSOLE_ABANDONED);
    }
    mathex_keep_reserve(calculator, true);
    out_set_filter(OUT_ALL);
    terminal.batch = terminal.script = terminal.restoring = false;
    editor_next_line(false);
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
        out_string("warning: the store was skipped for Ctrl-X\n");
        return false;
    }
    struct progress progress = {.line = 1};
    run_lines_quietly(&progress);
    if (progress.failed_items > 0)
        console_print("warning: the store's last save does not fit this build: left out %lu item%s "
                      "from line %lu on, and started no job\n",
                      progress.failed_items, progress.failed_items == 1 ? "" : "s",
                      progress.first_failed_line);
    return progress.failed_items == 0;
}

static void open_and_restore(void)
{
    snapshot.opened = (uint8_t)store_open(&snapshot.store, &flash_for_console);
    warn_of(snapshot.opened);
    if (snapshot.store.length == 0)
        return;
    snapshot.is_unrestored = true; // also while its lines run, in case one of them saves
    if (restore()) {
        snapshot.is_unrestored = false;
        out_string("Restored the last save.\n");
        parts_see_store_change();
        parts_notify(CONSOLE_RESTORED);
    } else {
        out_string("note: :saved prints that save, and no other can replace it until :erase\n");
    }
}

bool console_restore(void)
{
    if (snapshot.store.flash == NULL)
        open_and_restore();
    return !snapshot.is_unrestored && snapshot.opened != STORE_NEWER;
}
