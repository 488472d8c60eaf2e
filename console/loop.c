// The console's loop: it gathers lines, has each carried out, and serves the parts in between.
#include "board.h"
#include "console/dispatch.h"
#include "console/editor/editor.h"
#include "console/parts.h"
#include "console/script.h"
#include "console/terminal/input.h"
#include "console/terminal/out.h"
#include "console/terminal/terminal.h"
#include "kernel/date.h"
#include "kernel/hart.h"
#include "kernel/tty.h"

// Ctrl-C also ends a script, which gives :batch back to the program that was sending it.
static void abandon(void)
{
    terminal.script = false;
    parts_notify(CONSOLE_ABANDONED);
}

// Returns whether there was a Ctrl-C to answer.
static bool answer_interrupt(void)
{
    if (!input_end_line())
        return false;
    editor_hide();
    console_error("interrupted\n");
    editor_forget_keys();
    abandon();
    return true;
}

// A program greets the console with Ctrl-C, and throws away all that comes before the answer. If it
// did so during the boot, the first words of the jobs that were started then must wait for that.
static bool is_being_greeted;

static void serve_news(void)
{
    terminal.is_prompting = !terminal.batch;
    if (!is_being_greeted)
        parts_serve(editor_hide);
    terminal.is_prompting = false;
}

// A part that finds a Ctrl-C waiting puts its work off, and so is called again after the answer.
static void serve_parts(void)
{
    do {
        serve_news();
        parts_notify(CONSOLE_IDLE);
    } while (answer_interrupt());
}

// In a script the dot is followed by what is still needed to finish the text so far.
static void end_reply(bool continued)
{
    const struct console_hooks *hooks = parts_awaiting();
    const char *needed = continued ? "\\" : hooks != NULL ? hooks->awaited() : "";
    console_print(".%s\n", terminal.script ? needed : "");
}

static void take_input(int input)
{
    enum editor_event event = editor_feed(input);
    if (event == EDITOR_DATE && date_now() == 0)
        date_set(editor_date());
    if (event == EDITOR_TYPING || event == EDITOR_DATE)
        return;
    if (event == EDITOR_LINE) {
        if (!is_being_greeted)
            parts_notify(CONSOLE_LINE_COMING);
        serve_news(); // in batch mode they could not speak since the last reply
        bool succeeded = dispatch_line(editor_line());
        script_note_line(editor_line()->text, succeeded);
    } else if (event == EDITOR_ABANDONED || (event == EDITOR_QUIT && dispatch_is_in_block())) {
        abandon();
    } else if (event == EDITOR_QUIT) {
        dispatch_command("quit", (char[]){""});
    }
    answer_interrupt();
    parts_serve_alarm(false);
    serve_parts();
    if (event != EDITOR_CONTINUED) {
        editor_next_line(dispatch_is_in_block());
        parts_notify(CONSOLE_PROMPTING);
    }
    // Ctrl-C between lines is no line, and gets no reply.
    if (terminal.batch && event != EDITOR_ABANDONED)
        end_reply(event == EDITOR_CONTINUED);
}

// Between two lines, a program in plain batch mode gets nothing. One that runs a script keeps
// reading. Returns when the console must next wake by itself.
static coro_time idle(void)
{
    bool is_silent = (terminal.batch && !terminal.script) || !tty_has_room();
    coro_time alarm = parts_serve_alarm(is_silent);
    if (is_silent) {
        parts_serve_silently();
        return alarm;
    }
    editor_show(); // so that no part's work holds up a key's echo
    if (terminal.batch)
        serve_news();
    else
        serve_parts();
    editor_show();
    return alarm;
}

void console_run(const char *title)
{
    coro_set_urgent(coro_self(), true);
    tty_listen();
    terminal_greet();
    console_print("%s\n%s, %u hart%s\n", title, BOARD_NAME, hart_count(),
                  hart_count() == 1 ? "" : "s");
    parts_start();
    is_being_greeted = tty_has_ctrl_c();
    out_string("Type :help for help, and :quit or Ctrl-D to leave.\n");

    for (;;) {
        int input = input_read();
        if (input != TTY_EMPTY) {
            take_input(input);
            continue;
        }
        is_being_greeted = false;
        coro_pause_until(idle());
    }
}
