// :autostart, and the jobs that it starts at boot.
#include "console/parts.h"
#include "console/run/calculator.h"
#include "console/run/jobs.h"
#include "console/store/snapshot.h"
#include "console/terminal/terminal.h"
#include "console/words.h"
#include "kernel/restart.h"
#include "kernel/time.h"
#include "mathex_pool.h"

#include <string.h>

// Borrowed from the pool, so it may move: each formula with a NUL after it, and then one more NUL.
static void *formulas;

static const char *formula_at(size_t offset)
{
    return formulas != NULL ? (const char *)formulas + offset : "";
}

static size_t after(size_t offset)
{
    return offset + strlen(formula_at(offset)) + 1;
}

static void list_formulas(listing_writer *write, void *context)
{
    for (size_t offset = 0; *formula_at(offset) != '\0'; offset = after(offset)) {
        write(context, ":autostart ", strlen(":autostart "));
        write(context, formula_at(offset), strlen(formula_at(offset)));
        write(context, "\n", 1);
    }
}

// It is compiled now so that a mistake shows now, and not at a boot that nobody watches.
static void add(const char *text)
{
    size_t used = 0, count = 0, size = strlen(text) + 1;
    for (; *formula_at(used) != '\0'; used = after(used), count++)
        if (strcmp(formula_at(used), text) == 0)
            return; // a script that sets a board up may be run twice
    if (count == CAPACITY_JOBS) {
        console_error("too many jobs: the limit is %d; see :autostart\n", CAPACITY_JOBS);
        return;
    }
    struct mathex_formula *formula = jobs_compile(text);
    if (formula == NULL)
        return;
    mathex_free(calculator, formula);
    if (!mathex_borrow(calculator, &formulas, used + size + 1, MATHEX_FOR_SETTINGS)) {
        memory_refuse(":autostart");
        return;
    }
    memcpy((char *)formulas + used, text, size);
    ((char *)formulas)[used + size] = '\0';
}

#define NO_ROOM "out of memory for the :autostart jobs at boot; free %lu bytes"

static unsigned long bytes_lacking(void)
{
    struct mathex_holdings pool;
    size_t needed = 0;
    for (size_t offset = 0; *formula_at(offset) != '\0'; offset = after(offset))
        needed += jobs_bytes_for(formula_at(offset));
    mathex_count_holdings(calculator, &pool);
    size_t room = pool.free + pool.used[MATHEX_FOR_JOBS];
    needed += needed > 0 ? pool.reserve_for_job : 0;
    return needed > room ? needed - room : 0;
}

// A pool that is too full to compile the formula has a note of its own.
static void note_unknown_call(const char *text)
{
    struct mathex_diagnostic unread;
    struct mathex_formula *formula = mathex_compile(calculator, text, strlen(text), &unread);
    if (formula == NULL)
        return;
    const char *name = mathex_find_unknown_call(calculator, formula);
    if (name != NULL)
        console_print("note: an :autostart job needs the unknown function '%s'\n", name);
    mathex_free(calculator, formula);
}

// `rvcalc --install` looks for the notes, so as not to save a program that could not start.
static void show_formulas(void)
{
    list_formulas(listing_to_terminal, NULL);
    for (size_t offset = 0; *formula_at(offset) != '\0'; offset = after(offset))
        note_unknown_call(formula_at(offset));
    unsigned long lacking = bytes_lacking();
    if (lacking > 0)
        console_print("note: " NO_ROOM "\n", lacking);
}

static bool command_autostart(char *arguments)
{
    if (arguments[0] == '\0') {
        show_formulas();
    } else if (strcmp(arguments, "off") == 0) {
        mathex_borrow(calculator, &formulas, 0, MATHEX_FOR_SETTINGS);
    } else {
        const char *text = words_cut_ampersand(arguments) ? words_trim(arguments) : arguments;
        if (strcmp(text, "off") == 0)
            return false; // its saved line would remove the jobs before it
        add(text);
    }
    return true;
}

// A lack of room must show now, and not at a boot that nobody watches.
static void check_room(void)
{
    unsigned long lacking = bytes_lacking();
    if (lacking > 0)
        console_error(NO_ROOM " and save again\n", lacking);
}

// bytes_lacking() goes by an estimate, and the reserve covers what that may be short by.
static void start_formulas(void)
{
    mathex_keep_reserve(calculator, false);
    for (size_t offset = 0; *formula_at(offset) != '\0'; offset = after(offset))
        if (!jobs_start(formula_at(offset), JOB_AUTOSTARTED))
            parts_see_failure(NULL);
    mathex_keep_reserve(calculator, true);
}

static void end_pause(void)
{
    if (formulas != NULL && !terminal.is_silent)
        console_make_room();
    start_formulas();
}

// With jobs to start, the board is meant to run by itself, and a fatal trap must not leave it dead.
static void choose_end_of_fatal_trap(void)
{
    restart_at_fatal_trap(formulas != NULL && snapshot.store.length > 0);
}

// Jobs that keep restarting the board would otherwise leave no time to type, and fill the journal.
static void start_soon(void)
{
    unsigned pause = restart_pause_seconds();
    if (pause == 0 || formulas == NULL) {
        start_formulas();
        return;
    }
    console_print(
        "note: after %u failures in a row, the jobs wait %u s; :autostart off drops them\n",
        restart_note.failures, pause);
    parts_set_alarm((unsigned)time_to(time_now(), TIME_SECONDS) + 1 + pause);
}

static const char *find_missing_parts(void)
{
    return parts_include(&console_jobs) && parts_include(&console_store)
               ? NULL
               : "console_autostart needs console_jobs and console_store";
}

static const struct console_command commands[] = {
    {"autostart", command_autostart, "[EXPR|off]",
     "Adds a job for each boot after :save, or lists or removes them.", "off"},
    {0},
};

static const struct console_hooks hooks = {
    .on = {[CONSOLE_SAVED] = check_room,
           [CONSOLE_RESTORED] = start_soon,
           [CONSOLE_ALARM] = end_pause},
    .see_store_change = choose_end_of_fatal_trap,
    // Each line is compiled again, which takes memory and names that the rest may have used up.
    .save[CONSOLE_BEFORE_NAMES] = list_formulas,
    .objection = find_missing_parts,
};

const struct console_part console_autostart = {commands, .hooks = &hooks};
