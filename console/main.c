// The console task: it reads lines, and hands each to a command, a job or the calculator.
#include "board.h"
#include "boot/platform.h"
#include "console/commands.h"
#include "console/commands/bytecode.h"
#include "console/editor/editor.h"
#include "console/patch/native.h"
#include "console/run/calculator.h"
#include "console/run/jobs.h"
#include "console/run/reply.h"
#include "console/terminal/input.h"
#include "console/terminal/out.h"
#include "console/terminal/terminal.h"
#include "console/words.h"
#include "kernel/hart.h"
#include "kernel/tty.h"

#include <ctype.h>
#include <string.h>

KERNEL_MAIN_STACK(CAPACITY_CONSOLE_STACK);

bool command_quit(char *arguments)
{
    (void)arguments;
    if (!terminal.batch)
        terminal_leave();
    tty_drain();
    platform_power_off(0);
    if (!terminal.batch)
        terminal_greet();
    out_string("error: this board cannot power itself off\n");
    return true;
}

bool command_batch(char *arguments)
{
    if (terminal.script) {
        out_string("error: a script cannot use :batch\n");
        return true;
    }
    terminal.script = strcmp(arguments, "script") == 0;
    bool on = terminal.script || strcmp(arguments, "on") == 0;
    if (!on && strcmp(arguments, "off") != 0)
        return false;
    if (on && !terminal.batch) {
        terminal_leave();
        out_string("\n");
    } else if (!on && terminal.batch) {
        terminal_greet();
    }
    terminal.batch = on;
    return true;
}

// `help`, `help NAME`, `quit` and `exit` need no colon, unless a variable has that name.
static bool run_bare_command(char *text)
{
    fxp value;
    char *topic = strncmp(text, "help", 4) == 0 ? words_skip_blanks(text + 4) : NULL;
    if (mathex_get(calculator, text, &value))
        return false;
    if (strcmp(text, "quit") == 0 || strcmp(text, "exit") == 0)
        return command_quit(text);
    if (topic != NULL &&
        (*topic == '\0' || (topic > text + 4 && (isalpha((unsigned char)*topic) || *topic == ':'))))
        return command_help(topic);
    return false;
}

static void run_formula(char *text)
{
    size_t length = strlen(text);
    if (text[length - 1] == '&' && (length == 1 || text[length - 2] != '&')) {
        text[length - 1] = '\0';
        jobs_start(words_trim(text));
        return;
    }
    struct outcome outcome = calculator_evaluate(text);
    if (outcome.has_value)
        reply_result(outcome.value);
}

static void run_text(char *text)
{
    text = words_trim(text);
    if (text[0] == '\0')
        return;
    if (strncmp(text, ":native", strlen(":native")) != 0)
        native_break_off();
    if (text[0] == ':')
        commands_run(text + 1);
    else if (!run_bare_command(text))
        run_formula(text);
}

static bool refuse_damaged(const struct line *line)
{
    if (line->damage == LINE_TOO_LONG)
        out_format("error: line too long: the limit is %d bytes\n", CAPACITY_LINE);
    else if (line->damage == LINE_LOST_BYTES)
        out_string("error: bytes were lost on the serial line; send slower, as rvcalc does\n");
    else if (strlen(line->text) < line->length)
        out_string("error: the line holds a NUL byte; text must be UTF-8\n");
    else
        return false;
    assembly_spoil();
    native_spoil();
    return true;
}

static void run_line(struct line *line)
{
    // In batch mode jobs could not speak since the last reply, and some may have ended.
    jobs_serve(editor_hide);
    if (refuse_damaged(line))
        return;
    if (assembly_is_open())
        assembly_add(line->text);
    else
        run_text(line->text);
}

// Ctrl-C takes the type-ahead with it, so nothing that was half entered can be finished.
// It also ends a script, which gives :batch back to the program that was sending it.
static void abandon_blocks(void)
{
    terminal.script = false;
    assembly_abandon();
    native_break_off();
}

// Returns whether it may have used up a wake-up.
static bool serve_background(void)
{
    jobs_serve(editor_hide);
    return native_settle(editor_hide);
}

static void report_interrupt(void)
{
    if (!input_end_line())
        return;
    out_string("error: interrupted\n");
    editor_forget_keys();
    abandon_blocks();
}

// In a script the dot is followed by what is still needed to finish the text so far.
static void end_reply(bool continued)
{
    out_string(".");
    if (terminal.script && continued)
        out_string("\\");
    else if (terminal.script && assembly_is_open())
        out_string(":end");
    else if (terminal.script && native_is_open())
        out_string(":native end");
    out_string("\n");
}

static void take_input(int input)
{
    enum editor_event event = editor_feed(input);
    if (event == EDITOR_TYPING)
        return;
    if (event == EDITOR_LINE)
        run_line(editor_line());
    else if (event == EDITOR_ABANDONED || (event == EDITOR_QUIT && assembly_is_open()))
        abandon_blocks();
    else if (event == EDITOR_QUIT)
        command_quit(NULL);
    report_interrupt();
    serve_background();
    report_interrupt();
    if (event != EDITOR_CONTINUED)
        editor_next_line(assembly_is_open());
    // Ctrl-C between lines is no line, and gets no reply.
    if (terminal.batch && event != EDITOR_ABANDONED)
        end_reply(event == EDITOR_CONTINUED);
}

int main(void)
{
    coro_set_urgent(coro_self(), true);
    tty_listen();
    calculator_init();
    terminal_greet();
    out_string("rvcalc: a calculator in exact decimals, with no floating point\n");
    out_format("%s, %u hart%s\n", BOARD_NAME, hart_count(), hart_count() == 1 ? "" : "s");
    out_string("Type :help for help, and :quit or Ctrl-D to leave.\n");

    for (;;) {
        int input = input_read();
        if (input != TTY_EMPTY) {
            take_input(input);
        } else if (!terminal.batch && serve_background()) {
            report_interrupt();
        } else {
            editor_show();
            coro_pause();
        }
    }
}
