// :save, :saved, :erase and save().
#include "console/functions/arguments.h"
#include "console/parts.h"
#include "console/run/foreground.h"
#include "console/run/memory.h"
#include "console/store/snapshot.h"
#include "console/terminal/input.h"
#include "console/terminal/out.h"
#include "console/terminal/utf8.h"
#include "kernel/flash.h"
#include "kernel/time.h"

#include <string.h>

static void reply(const char *problem, const char *success)
{
    if (problem != NULL)
        console_error("%s\n", problem);
    else
        out_string(success);
}

static bool command_save(char *arguments)
{
    (void)arguments;
    const char *problem = snapshot_save(NULL);
    reply(problem, "saved\n");
    if (problem != NULL)
        return true;
    for (const struct calculation *job = NULL; (job = calculation_next_job(job)) != NULL;)
        calculation_note_own_count(job);
    parts_notify(CONSOLE_SAVED);
    return true;
}

static bool command_erase(char *arguments)
{
    (void)arguments;
    reply(snapshot_erase(), "erased\n");
    return true;
}

// Prints a piece of the save that ends with its line, or else with a whole character. Returns its
// size, or 0 if the flash failed.
static uint32_t print_piece(uint32_t offset)
{
    char piece[STORE_SLOT];
    uint32_t left = snapshot.store.length - offset;
    size_t size = left < sizeof piece ? left : sizeof piece;
    if (!store_read(&snapshot.store, offset, piece, size))
        return 0;
    const char *line_end = memchr(piece, '\n', size);
    if (line_end != NULL)
        size = (size_t)(line_end + 1 - piece);
    while (size > 1 && utf8_unfinished(piece, size))
        size--;
    listing_to_terminal(NULL, piece, size);
    return (uint32_t)size;
}

static void print_save(void)
{
    uint32_t offset = 0, size = 1;
    while (offset < snapshot.store.length && size > 0 && !input_interrupted_lately())
        offset += size = print_piece(offset);
    listing_end_terminal_line();
    if (size == 0)
        console_error("the flash failed, so the rest of the save cannot be read\n");
}

static bool command_saved(char *arguments)
{
    (void)arguments;
    if (snapshot.store.length > 0)
        print_save();
    else if (snapshot.opened == STORE_NEWER)
        console_error("the store was written by a later release, and cannot be read\n");
    else if (snapshot.opened == STORE_FAILED && flash_problem() == NULL)
        console_error("the store cannot be read\n");
    else
        reply(flash_problem(), "note: nothing is saved\n");
    return true;
}

struct attempt {
    const struct calculation *asker;
    enum {
        NOT_MADE,
        JOINED,
        MADE
    } state; // a job that has joined another's save shares its outcome
    const char *problem;
};

static void attempt_save(void *context);

// The attempt that a job is waiting on, or NULL. Work cannot be withdrawn, so it stays so.
static struct attempt *attempt_of(const struct calculation *job)
{
    const struct console_request *request = job->offer == OFFER_WORK ? job->request : NULL;
    return request != NULL && request->work == attempt_save ? request->context : NULL;
}

// Jobs that woke at the same moment are just behind the first, and get a moment to catch up.
static void gather_savers(void)
{
    enum { CATCH_UP_MS = 5 };
    if (calculation_count_jobs() > 1)
        coro_sleep(time_from(CATCH_UP_MS, TIME_MS));
    for (const struct calculation *job = NULL; (job = calculation_next_job(job)) != NULL;) {
        struct attempt *attempt = attempt_of(job);
        if (attempt != NULL && attempt->state == NOT_MADE && snapshot_refusal(&job->task) == NULL &&
            mathex_hand_over(job->evaluation))
            attempt->state = JOINED;
    }
}

static void save_for_all(struct attempt *first)
{
    if ((first->problem = snapshot_refusal(&first->asker->task)) != NULL)
        return;
    gather_savers();
    mathex_show_withheld(calculator, true);
    first->problem = snapshot_save(&first->asker->task);
    mathex_show_withheld(calculator, false);
    for (const struct calculation *job = NULL; (job = calculation_next_job(job)) != NULL;) {
        struct attempt *attempt = attempt_of(job);
        if (attempt != NULL && attempt->state == JOINED)
            *attempt = (struct attempt){job, MADE, first->problem};
    }
}

// In the console task. The foreground writes variables with no lock, so it must be kept still.
static void attempt_save(void *context)
{
    struct attempt *attempt = context;
    if (attempt->state == MADE || !foreground_hold())
        return;
    if (mathex_hand_over(attempt->asker->evaluation)) {
        save_for_all(attempt);
        attempt->state = MADE;
    }
    foreground_let_go();
}

static fxp save(const struct mathex_call *call)
{
    enum { RETRY_MS = 20 };
    if (!argument_has_calculation(call, "save"))
        return fxp_nan();
    struct attempt attempt = {.asker = call->user};
    calculation_publish_notices(call->user);
    while (!mathex_interrupted(call->evaluation)) {
        calculation_ask(call->user, &(struct console_request){attempt_save, &attempt, false});
        if (attempt.state == MADE)
            return attempt.problem != NULL ? mathex_fail(call, attempt.problem) : fxp_from_int64(0);
        coro_sleep(time_from(RETRY_MS, TIME_MS));
    }
    return mathex_fail(call, "interrupted before it had saved");
}

static const struct console_command commands[] = {
    {"save", command_save, "", "Keeps names, patches and settings in flash, for each boot.", ""},
    {"saved", command_saved, "", "Prints the last save as a script, also one that was skipped.",
     ""},
    {"erase", command_erase, "", "Empties the store, so that the next boot starts afresh.", ""},
    {0},
};

static const struct mathex_function functions[] = {
    {"save", 0, 0, .unary = mathex_gives_way, .call = save},
    {0},
};

static const struct mathex_help help[] = {
    {"save", "", "Saves as :save does, with a job's variables; yields 0.", "save()"},
    {0},
};

static const struct console_hooks hooks = {.start = console_restore};

const struct console_part console_store = {commands, functions, help, .hooks = &hooks};
