// The parts that the application listed, and the ways in which the console calls on them.
#ifndef CONSOLE_PARTS_H
#define CONSOLE_PARTS_H

#include "console/console.h"
#include "console/run/listing.h"

enum console_event {
    CONSOLE_OPENED,
    CONSOLE_STARTING,    // within the banner, before the parts' `start`
    CONSOLE_STARTED,     // and after it
    CONSOLE_ALARM,       // the time of parts_set_alarm() has come, and no line is being carried out
    CONSOLE_LINE_COMING, // a part must tell what bears on that line, however slow the serial line
                         // is
    CONSOLE_LINE_REFUSED, // it was too long or damaged, and no part has seen it
    CONSOLE_LINE_DONE,
    CONSOLE_PROMPTING, // the next line is about to be typed
    CONSOLE_ABANDONED, // by Ctrl-C, so nothing that was half entered can be finished
    CONSOLE_IDLE,      // no line is being carried out, so a part may use the foreground
    CONSOLE_LIMITS,    // :limits wants the part's rows
    CONSOLE_SAVED,     // by :save, so a part may say what was left out
    CONSOLE_RESTORED,  // every line of the last save has been carried out
    CONSOLE_EVENTS
};

// Where a part's lines go in a save, around those of the variables and definitions.
enum console_save_place { CONSOLE_BEFORE_NAMES, CONSOLE_AFTER_NAMES, CONSOLE_SAVE_PLACES };

struct calculation;
struct mathex_shortcut;

enum calculation_end { ENDED_WELL, ENDED_BY_USER, ENDED_IN_FAILURE };

// Each may be left out.
struct console_hooks {
    void (*on[CONSOLE_EVENTS])(void);
    // While the part is in the middle of several lines: the one that will end them. Else NULL.
    const char *(*awaited)(void);
    // Gets every line, just as it was typed, for as long as the part awaits one.
    void (*take_line)(char *line);
    // Sees each other line that is not empty, trimmed, before it is carried out.
    void (*see_text)(const char *text);
    // Is offered that line, unless an earlier part took it. Returns true if it has carried it out.
    bool (*take_text)(char *text);
    // Runs within the banner, and may carry out lines. Its result is ignored.
    bool (*start)(void);
    // Write the lines that bring the part's state back.
    void (*save[CONSOLE_SAVE_PLACES])(listing_writer *write, void *context);
    // After a text has compiled: takes what memory its functions will need. False after an error,
    // which it has printed.
    bool (*admit)(void);
    // At once when a calculation ends: in its own task, or after a trap in the console's. So it
    // must neither print nor wait, and may be called again.
    void (*end)(struct calculation *calculation, enum calculation_end how);
    // Once for each job that has failed, and perhaps long before that can be printed. NULL stands
    // for an :autostart job that could not be started.
    void (*see_failure)(const struct calculation *job);
    // The console is awake, but must print no news; see parts_serve_silently().
    void (*serve_silently)(void);
    // After any save, after :erase, and just before CONSOLE_RESTORED. It must not print.
    void (*see_store_change)(void);
    // For those of its functions that machine code can call.
    const struct mathex_shortcut *shortcut;
    // Why the part cannot work beside those that are listed, or NULL.
    const char *(*objection)(void);
};

// `wipe_prompt` is how console_make_room() clears the screen, unless parts_serve() says otherwise.
void parts_open(const struct console_part *const *parts, void (*wipe_prompt)(void));

bool parts_include(const struct console_part *wanted);

// Goes through the commands of all parts, and gives NULL past the last. A walk starts zeroed.
struct command_walk {
    size_t parts_begun;
    const struct console_command *row;
};
const struct console_command *parts_next_command(struct command_walk *walk);

// The same, past those with no summary, which :help, completion and suggestions leave out.
const struct console_command *parts_next_shown_command(struct command_walk *walk);

const struct console_command *parts_find_command(const char *name);

// Goes through the help of the maths functions and then of all parts, as a command_walk does.
struct help_walk {
    size_t part, row;
};
const struct mathex_help *parts_next_help(struct help_walk *walk);

// Lets each part print its news. If one has any, `wipe` clears what the caller has on the screen.
void parts_serve(void (*wipe)(void));

// Does for jobs what needs no printing. It is for when a program in batch mode is between two
// lines, a command's output must stay in one piece, or the serial line is backed up. Printing would
// then make the console wait, and with it every job that wants to record, save or grow a list.
void parts_serve_silently(void);

// Sets the one alarm, in seconds of uptime. The second rings it if it is due, and returns when it
// next is. When it rings silently, what the parts print is dropped, so they must not make room.
void parts_set_alarm(unsigned seconds);
coro_time parts_serve_alarm(bool silently);

const struct mathex_shortcut *parts_find_shortcut(const struct mathex_function *row);

bool parts_admit(void);
void parts_end(struct calculation *calculation, enum calculation_end how);
void parts_see_failure(const struct calculation *job);
void parts_see_store_change(void);

void parts_notify(enum console_event event);
void parts_start(void);
void parts_save(enum console_save_place place, listing_writer *write, void *context);

// The hooks of the first part that awaits a line, or NULL. An open block counts as one.
const struct console_hooks *parts_awaiting(void);

// Returns whether any part took the text.
bool parts_offer_text(char *text);

#endif
