// The parts that the application listed, and the ways in which the console calls on them.
#include "console/parts.h"

#include "board.h"
#include "console/block.h"
#include "console/terminal/out.h"
#include "console/terminal/terminal.h"
#include "kernel/time.h"
#include "mathex_pool.h"

#include <string.h>

#define EACH_PART(part) \
    for (const struct console_part *const *next = listed, *(part); ((part) = *next) != NULL; next++)

static const struct console_part *const *listed;
static void (*wipe_screen)(void);
static uint16_t alarm_seconds; // 0 if it is not set

void parts_open(const struct console_part *const *parts, void (*wipe_prompt)(void))
{
    listed = parts;
    wipe_screen = wipe_prompt;
}

bool parts_include(const struct console_part *wanted)
{
    EACH_PART(part) {
        if (part == wanted)
            return true;
    }
    return false;
}

const struct console_command *parts_next_command(struct command_walk *walk)
{
    while (walk->row == NULL || walk->row->name == NULL) {
        if (listed[walk->parts_begun] == NULL)
            return NULL;
        walk->row = listed[walk->parts_begun++]->commands;
    }
    return walk->row++;
}

const struct console_command *parts_next_shown_command(struct command_walk *walk)
{
    const struct console_command *command;
    do
        command = parts_next_command(walk);
    while (command != NULL && command->summary == NULL);
    return command;
}

const struct console_command *parts_find_command(const char *name)
{
    const struct console_command *command;
    for (struct command_walk walk = {0}; (command = parts_next_command(&walk)) != NULL;)
        if (strcmp(command->name, name) == 0)
            break;
    return command;
}

static const struct mathex_function *function_in(const struct console_part *part, const char *name)
{
    for (const struct mathex_function *row = part->functions; row && row->name; row++)
        if (strcmp(row->name, name) == 0)
            return row;
    return NULL;
}

// A row with mathex_gives_way is hidden by another part's function of the same name, and then so is
// its help.
static bool is_displaced(const struct console_part *own, const char *name)
{
    const struct mathex_function *row = function_in(own, name);
    if (row == NULL || !mathex_row_gives_way(row))
        return false;
    EACH_PART(part) {
        row = function_in(part, name);
        if (row != NULL && !mathex_row_gives_way(row))
            return true;
    }
    return false;
}

const struct mathex_help *parts_next_help(struct help_walk *walk)
{
    // The functions that every console has come first, as if they were parts too.
    static const struct console_part maths[] = {
        {.help = mathex_help_table},
        {.functions = mathex_bounds, .help = mathex_bounds_help},
    };
    enum { MATHS = sizeof maths / sizeof maths[0] };
    for (;; walk->part++, walk->row = 0) {
        const struct console_part *part =
            walk->part < MATHS ? &maths[walk->part] : listed[walk->part - MATHS];
        if (part == NULL)
            return NULL;
        while (part->help != NULL && part->help[walk->row].name != NULL) {
            const struct mathex_help *help = &part->help[walk->row++];
            if (!is_displaced(part, help->name))
                return help;
        }
    }
}

void console_wake(void)
{
    coro_resume(task_main()->id);
}

void console_make_room(void)
{
    wipe_screen();
}

void parts_serve(void (*wipe)(void))
{
    void (*outer)(void) = wipe_screen;
    bool line_failed = out_line_failed; // an error in the news is not the line's
    wipe_screen = wipe;
    terminal.is_silent = false;
    EACH_PART(part) {
        if (part->news != NULL && !terminal.restoring)
            part->news();
    }
    wipe_screen = outer;
    out_line_failed = line_failed;
}

void parts_serve_silently(void)
{
    terminal.is_silent = true;
    EACH_PART(part) {
        if (part->hooks != NULL && part->hooks->serve_silently != NULL)
            part->hooks->serve_silently();
    }
}

void parts_set_alarm(unsigned seconds)
{
    alarm_seconds = (uint16_t)seconds;
}

coro_time parts_serve_alarm(bool silently)
{
    coro_time due = (coro_time)alarm_seconds * BOARD_TIMER_HZ;
    if (alarm_seconds != 0 && time_now() >= due) {
        alarm_seconds = 0;
        terminal.is_silent = silently;
        out_set_filter(silently ? OUT_NOTHING : OUT_ALL);
        parts_notify(CONSOLE_ALARM);
        out_set_filter(OUT_ALL);
    }
    return alarm_seconds != 0 ? due : CORO_FOREVER;
}

const struct mathex_shortcut *parts_find_shortcut(const struct mathex_function *row)
{
    EACH_PART(part) {
        if (part->hooks != NULL && part->hooks->shortcut != NULL &&
            part->hooks->shortcut->call == row->call)
            return part->hooks->shortcut;
    }
    return NULL;
}

bool parts_admit(void)
{
    block_note_compiled();
    EACH_PART(part) {
        if (part->hooks != NULL && part->hooks->admit != NULL && !part->hooks->admit())
            return false;
    }
    return true;
}

void parts_end(struct calculation *calculation, enum calculation_end how)
{
    EACH_PART(part) {
        if (part->hooks != NULL && part->hooks->end != NULL)
            part->hooks->end(calculation, how);
    }
}

void parts_see_failure(const struct calculation *job)
{
    EACH_PART(part) {
        if (part->hooks != NULL && part->hooks->see_failure != NULL)
            part->hooks->see_failure(job);
    }
}

void parts_see_store_change(void)
{
    EACH_PART(part) {
        if (part->hooks != NULL && part->hooks->see_store_change != NULL)
            part->hooks->see_store_change();
    }
}

void parts_notify(enum console_event event)
{
    if (event == CONSOLE_ABANDONED)
        block_abandon();
    EACH_PART(part) {
        if (part->hooks != NULL && part->hooks->on[event] != NULL)
            part->hooks->on[event]();
    }
}

void parts_start(void)
{
    parts_notify(CONSOLE_STARTING);
    EACH_PART(part) {
        if (part->hooks != NULL && part->hooks->start != NULL)
            part->hooks->start();
    }
    parts_notify(CONSOLE_STARTED);
}

void parts_save(enum console_save_place place, listing_writer *write, void *context)
{
    EACH_PART(part) {
        if (part->hooks != NULL && part->hooks->save[place] != NULL)
            part->hooks->save[place](write, context);
    }
}

const struct console_hooks *parts_awaiting(void)
{
    static const struct console_hooks of_block = {.awaited = block_awaited};
    if (block_awaited() != NULL)
        return &of_block;
    EACH_PART(part) {
        if (part->hooks != NULL && part->hooks->awaited != NULL && part->hooks->awaited() != NULL)
            return part->hooks;
    }
    return NULL;
}

bool parts_offer_text(char *text)
{
    EACH_PART(part) {
        if (part->hooks != NULL && part->hooks->see_text != NULL)
            part->hooks->see_text(text);
    }
    EACH_PART(part) {
        if (part->hooks != NULL && part->hooks->take_text != NULL && part->hooks->take_text(text))
            return true;
    }
    return false;
}
