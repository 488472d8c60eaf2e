// :save, :erase and save().
#include "console/parts.h"
#include "console/run/foreground.h"
#include "console/store/snapshot.h"
#include "console/terminal/out.h"
#include "kernel/time.h"
#include "mathex_pool.h"

static void reply(const char *problem, const char *success)
{
    if (problem != NULL)
        console_print("error: %s\n", problem);
    else
        out_string(success);
}

static bool command_save(char *arguments)
{
    (void)arguments;
    const char *problem = snapshot_save();
    reply(problem, "saved\n");
    if (problem == NULL)
        parts_notify(CONSOLE_SAVED);
    return true;
}

static bool command_erase(char *arguments)
{
    (void)arguments;
    reply(snapshot_erase(), "erased\n");
    return true;
}

struct attempt {
    bool was_made;
    const char *problem;
};

// In the console task. The foreground writes variables with no lock, so it must be kept still.
static void attempt_save(void *context)
{
    struct attempt *attempt = context;
    attempt->was_made = foreground_hold();
    if (!attempt->was_made)
        return;
    if (snapshot.is_unrestored)
        attempt->problem = "the store's last save was not restored, so only :save may replace it";
    else
        attempt->problem = snapshot_save();
    foreground_let_go();
}

static fxp save(const struct mathex_call *call)
{
    enum { RETRY_MS = 20 };
    if (call->user == NULL)
        return mathex_fail(call, "save works only at the console and in jobs");
    struct attempt attempt = {.was_made = false};
    mathex_share_doubt(call);
    while (!mathex_interrupted(call->evaluation)) {
        calculation_ask(call->user, &(struct console_request){attempt_save, &attempt, false});
        if (attempt.was_made)
            return attempt.problem != NULL ? mathex_fail(call, attempt.problem) : fxp_from_int64(0);
        coro_sleep(time_from(RETRY_MS, TIME_MS));
    }
    return mathex_fail(call, "interrupted before it had saved");
}

static const struct console_command commands[] = {
    {"save", command_save, "", "Keeps names, patches and settings in flash, for each boot.", ""},
    {"erase", command_erase, "", "Empties the store, so that the next boot starts afresh.", ""},
    {0},
};

static const struct mathex_function functions[] = {
    {"save", 0, 0, .unary = mathex_gives_way, .call = save},
    {0},
};

static const struct mathex_help help[] = {
    {"save", "", "Does what :save does, also from a job, and yields 0.", "save()"},
    {0},
};

static const struct console_hooks hooks = {.start = console_restore};

const struct console_part console_store = {commands, functions, help, .hooks = &hooks};
