// Gathers input into lines, with editing, history and completion unless the console is in batch
// mode.
#include "console/editor/editor.h"

#include "console/editor/complete.h"
#include "console/editor/ending.h"
#include "console/editor/history.h"
#include "console/editor/keys.h"
#include "console/editor/row.h"
#include "console/terminal/input.h"
#include "console/terminal/out.h"
#include "console/terminal/terminal.h"
#include "console/terminal/utf8.h"
#include "kernel/tty.h"
#include "mathex.h"

#include <string.h>

static const char first_prompt[] = "> ", further_prompt[] = "... ";

static struct keys keys;
static struct line line;
static struct history history;
static struct row row = {.prompt = first_prompt};
// How the row ends so far. It follows the keys, so it sees those that the line had no room for.
static struct ending ending;
static bool size_is_fresh = true;

struct line *editor_line(void)
{
    return &line;
}

void editor_next_line(bool inside_block)
{
    line_clear(&line);
    line.in_comment &= inside_block;
    row.prompt = inside_block ? further_prompt : first_prompt;
    row.scroll = 0;
    keys.plain = terminal.batch;
}

static void begin_ending(void)
{
    ending = (struct ending){.in_block_comment = line.in_comment};
}

void editor_offer(const char *text, size_t length)
{
    begin_ending();
    for (size_t i = 0; i < length; i++)
        ending_follow(&ending, (unsigned char)text[i]);
    line_insert(&line, text, length);
}

void editor_forget_keys(void)
{
    keys = (struct keys){.plain = terminal.batch};
}

void editor_hide(void)
{
    row_hide(&row);
}

void editor_show(void)
{
    // The window may have been resized, which matters only once a line gets long.
    enum { LONG_LINE = 16 };
    if (terminal.batch || utf8_unfinished(line.text, line.cursor))
        return;
    if (terminal.answers && !size_is_fresh && line.length > LONG_LINE) {
        terminal_greet();
        size_is_fresh = true;
    }
    row_show(&row, &line, terminal.columns);
}

static void end_row(const char *text)
{
    if (!terminal.batch) {
        row_finish(&row, &line);
        out_string(text);
    }
    begin_ending();
    size_is_fresh = false;
}

static enum editor_event enter(void)
{
    size_t code = mathex_trim(line.text, line.length);
    bool kept_backslash = code > line.start && line.text[code - 1] == '\\';
    // The rest of a refused line must be refused with it, not run as a line of its own. Its true
    // end may be missing from the text, unless a comment had begun there.
    bool kept_end = line.damage == LINE_WHOLE || memchr(line.text + code, '#', line.length - code);
    bool continued = kept_end ? kept_backslash : ending.backslash;
    line.typed_depth = (short)(line.typed_depth + ending.depth);
    line.ends_in_bracket = ending.bracket;
    line.in_comment = ending.in_block_comment;
    end_row("\n");

    if (continued) {
        history_add(&history, line.text, 0);
        line_continue(&line, kept_backslash ? code - 1 : code);
        row.prompt = further_prompt;
        row.scroll = 0;
        return EDITOR_CONTINUED;
    }
    bool remember = line.damage == LINE_WHOLE && !terminal.batch;
    history_add(&history, line.text, remember ? line.length : 0);
    line.text[line.length] = '\0';
    return EDITOR_LINE;
}

// In pasted text a tab is a blank, whether or not the terminal brackets the paste.
static void tab(void)
{
    bool after_word = line_word_start(&line) < line.cursor;
    if (!complete_at_command(&line) && (!after_word || input_peek_soon() != TTY_EMPTY)) {
        line_edit(&line, '\t');
    } else if (!complete_extend(&line)) {
        editor_hide();
        complete_list(&line);
    }
}

static void clear_screen(void)
{
    editor_hide();
    out_string("\033[H\033[2J");
    terminal_greet();
}

enum editor_event editor_feed(int input)
{
    if (input == TTY_LOST) {
        line.damage = LINE_LOST_BYTES;
        return EDITOR_TYPING;
    }
    int key = keys_decode(&keys, (unsigned char)input);
    if (line.length == line.start && line.damage == LINE_WHOLE)
        begin_ending(); // what was typed before has been erased
    if (key < KEY_NONE)
        ending_follow(&ending, (unsigned char)key);
    if (key == KEY_DELETE_OR_QUIT && line.length == 0) {
        end_row("\n");
        return EDITOR_QUIT;
    }

    switch (key) {
    case KEY_ENTER:
        return enter();
    case KEY_INTERRUPT:
        end_row("^C\n");
        history_add(&history, line.text, 0);
        return EDITOR_ABANDONED;
    case KEY_TAB:
        tab();
        break;
    case KEY_UP:
        history_older(&history, &line);
        break;
    case KEY_DOWN:
        history_newer(&history, &line);
        break;
    case KEY_CLEAR_SCREEN:
        clear_screen();
        break;
    case KEY_POSITION:
        terminal_take_size(keys.numbers[0], keys.numbers[1]);
        break;
    case KEY_DATE:
        return EDITOR_DATE;
    default:
        line_edit(&line, key);
    }
    return EDITOR_TYPING;
}

uint64_t editor_date(void)
{
    enum { SECONDS_A_DAY = 86400 };
    return (uint64_t)keys.numbers[0] * SECONDS_A_DAY + keys.numbers[1];
}

int editor_swallow(int input)
{
    int key = keys_decode(&keys, (unsigned char)input);
    if (key == KEY_POSITION)
        terminal_take_size(keys.numbers[0], keys.numbers[1]);
    if (input == '\033' && input_peek_soon() == TTY_EMPTY) {
        editor_forget_keys();
        return KEY_INTERRUPT;
    }
    return key == KEY_POSITION ? KEY_NONE : key;
}
