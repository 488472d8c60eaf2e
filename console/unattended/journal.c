// record(), :records and :events, and the events that the console notes by itself.
//
// The console task does all the writing, so no job is paused or killed while it has the flash.
#include "console/commands/limits.h"
#include "console/functions/arguments.h"
#include "console/functions/print.h"
#include "console/functions/raw.h"
#include "console/parts.h"
#include "console/run/calculation.h"
#include "console/run/reply.h"
#include "console/store/snapshot.h"
#include "console/terminal/input.h"
#include "console/terminal/out.h"
#include "console/unattended/calendar.h"
#include "console/words.h"
#include "kernel/logbook.h"
#include "kernel/own_frame.h"
#include "kernel/tty.h"

#include <limits.h>
#include <string.h>

// ---- Writing ----

static bool has_noted_boot;

// Somebody who is only trying the firmware has neither, and then nothing is written.
static bool has_save_or_record(void)
{
    struct logbook_extent records;
    return snapshot.store.length > 0 ||
           (logbook_measure(LOGBOOK_RECORDS, &records) == NULL && records.first != records.next);
}

// With NULL, the event is this boot. Nobody may be there to tell if it cannot be written.
OWN_FRAME static bool note_event(const struct calculation *failed_job)
{
    char text[OUT_DIVERTED_BYTES] = "";
    out_divert(text);
    if (failed_job != NULL) {
        console_print("job %u failed: ", failed_job->job);
        calculation_print_failure(failed_job);
    } else {
        out_string("boot after ");
        reply_restart();
    }
    out_divert(NULL);
    return logbook_event(text) == NULL;
}

static void note_boot(void)
{
    if (!has_noted_boot && has_save_or_record())
        has_noted_boot = note_event(NULL);
}

static void note_failure(const struct calculation *job)
{
    note_boot();
    if (job == NULL)
        logbook_event("an :autostart job could not be started");
    else if (has_save_or_record())
        note_event(job);
}

struct recording {
    const struct mathex_call *call;
    const char *problem;
};

static void append_record(void *context)
{
    struct recording *recording = context;
    const struct mathex_call *call = recording->call;
    struct calculation *calculation = call->user;
    if ((recording->problem = logbook_record(call->arguments, call->count)) != NULL)
        return;
    note_boot();
    if (calculation->recorded_digits == RECORDED_CERTAIN && !print_is_certain(call)) {
        calculation->recorded_digits = RECORDED_DOUBTFUL;
        calculation->has_notices = true;
        console_wake();
    }
}

static fxp record(const struct mathex_call *call)
{
    struct recording recording = {call, NULL};
    if (!argument_has_calculation(call, "record"))
        return fxp_nan();
    calculation_publish_notices(call->user);
    calculation_ask(call->user, &(struct console_request){append_record, &recording, false});
    return recording.problem != NULL ? mathex_fail(call, recording.problem) : raw_exactly(call, 0);
}

// ---- Reading ----

// The display settings play no part, since a spreadsheet must read it.
OWN_FRAME static void print_number(fxp number)
{
    enum { ROUNDED_DIGITS = 16 };
    char text[FXP_TEXT_SIZE];
    if (fxp_is_marked(number))
        fxp_format_digits(text, sizeof text, number, ROUNDED_DIGITS, NULL);
    else
        fxp_format(text, sizeof text, number);
    console_print(",%s", text);
}

static void print_quoted(const char *text)
{
    out_string(",\"");
    for (const char *quote; (quote = strchr(text, '"')) != NULL; text = quote + 1) {
        out_text(text, (size_t)(quote - text));
        out_string("\"\"");
    }
    console_print("%s\"", text);
}

static void print_entry(const struct logbook_reader *entry, enum logbook_kind kind)
{
    console_print("%lu,%lu,%lu.%03u,", (unsigned long)entry->serial, (unsigned long)entry->boot,
                  (unsigned long)(entry->uptime_ms / 1000), (unsigned)(entry->uptime_ms % 1000));
    if (entry->date != 0)
        calendar_print(entry->date);
    for (unsigned i = 0; kind == LOGBOOK_RECORDS && i < entry->count; i++)
        print_number(logbook_value(entry, i));
    if (kind == LOGBOOK_EVENTS)
        print_quoted(logbook_text(entry));
    out_string("\n");
}

// Ten days of records take more than a minute to send, and a logger must go on meanwhile.
static bool await_room(void)
{
    for (parts_serve_silently(); !input_interrupted_lately(); parts_serve_silently()) {
        if (tty_has_room())
            return true;
        coro_pause();
    }
    return false;
}

// It ends with the entry that was the last when it began.
OWN_FRAME static const char *print_entries(enum logbook_kind kind, uint32_t first, uint32_t next)
{
    struct logbook_reader reader = {.problem = NULL};
    logbook_seek(&reader, kind, first);
    while (await_room() && logbook_next(&reader) && reader.serial < next)
        print_entry(&reader, kind);
    console_wake(); // for the jobs whose lines have had to wait
    return reader.problem;
}

static bool print_journal(enum logbook_kind kind, char *arguments)
{
    const char *word = words_next(&arguments);
    bool is_from = strcmp(word, "from") == 0;
    unsigned number = UINT_MAX;
    if (is_from ? !words_number(arguments, 0, UINT_MAX, &number)
                : arguments[0] != '\0' ||
                      (word[0] != '\0' && !words_number(word, 0, UINT_MAX, &number)))
        return false;
    struct logbook_extent extent;
    const char *problem = logbook_measure(kind, &extent);
    uint32_t first = is_from ? number : number < extent.next ? extent.next - number : 0;
    if (problem == NULL)
        problem = print_entries(kind, first, extent.next);
    if (problem != NULL)
        console_error("%s\n", problem);
    return true;
}

static bool command_records(char *arguments)
{
    if (strcmp(arguments, "erase") != 0)
        return print_journal(LOGBOOK_RECORDS, arguments);
    const char *problem = snapshot_why_not_write(NULL);
    if (problem != NULL || (problem = logbook_erase(LOGBOOK_RECORDS)) != NULL)
        console_error("%s\n", problem);
    else
        out_string("erased\n");
    return true;
}

static bool command_events(char *arguments)
{
    return print_journal(LOGBOOK_EVENTS, arguments);
}

static void print_use(void)
{
    struct logbook_extent extent;
    logbook_measure(LOGBOOK_RECORDS, &extent);
    limits_print_use("record bytes", extent.capacity, extent.bytes);
    logbook_measure(LOGBOOK_EVENTS, &extent);
    limits_print_use("event bytes", extent.capacity, extent.bytes);
}

static const char *find_missing_store(void)
{
    return parts_include(&console_store) ? NULL : "console_journal needs console_store";
}

static const struct console_command commands[] = {
    {"records", command_records, "[N|from N|erase]",
     "Prints the records as CSV: all, the last N, or from a serial number on.", "10"},
    {"events", command_events, "[N|from N]", "Prints the boots and the jobs' failures likewise.",
     "10"},
    {0},
};

static const struct mathex_function functions[] = {
    {"record", 1, LOGBOOK_MOST_VALUES, mathex_gives_way, .call = record},
    {0},
};

static const struct mathex_help help[] = {
    {"record", "x, ...", "Appends up to 8 numbers to the journal in flash.", "record(21.5, 48)"},
    {0},
};

static const struct console_hooks hooks = {
    .on = {[CONSOLE_STARTED] = note_boot, [CONSOLE_LIMITS] = print_use},
    // So a boot is noted before its :autostart jobs can crash the board.
    .see_store_change = note_boot,
    .see_failure = note_failure,
    .objection = find_missing_store,
};

const struct console_part console_journal = {commands, functions, help, .hooks = &hooks};
