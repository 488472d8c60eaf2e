// The commands that list and control background jobs.
#include "console/run/jobs.h"

#include "console/commands/limits.h"
#include "console/commands/task_state.h"
#include "console/parts.h"
#include "console/run/foreground.h"
#include "console/terminal/out.h"
#include "console/words.h"
#include "kernel/hart.h"
#include "kernel/time.h"

#include <limits.h>
#include <string.h>

enum { LABEL_COLUMNS = 42 };

static bool command_jobs(char *arguments)
{
    (void)arguments;
    for (unsigned number = 1; number <= CAPACITY_JOBS; number++) {
        struct task_info info;
        if (!jobs_is_live(number) || task_inspect(jobs_task(number), &info) != CORO_OK)
            continue;
        uint64_t tenths = time_to(info.coro.cpu_time, 10);
        console_print("[%u] %-8s  hart %u  cpu %lu.%u s  ", number, task_state_name(&info),
                      info.hart, (unsigned long)(tenths / 10), (unsigned)(tenths % 10));
        out_within(calculation_of(jobs_task(number))->label, LABEL_COLUMNS);
        out_string("\n");
    }
    return true;
}

// Whether no job is in the state that `context` points at.
static bool none_in_state(void *context)
{
    for (unsigned number = 1; number <= CAPACITY_JOBS; number++)
        if (jobs_state(number) == *(enum job_state *)context)
            return false;
    return true;
}

static bool command_wait(char *arguments)
{
    (void)arguments;
    foreground_wait(none_in_state, &(enum job_state){JOB_RUNNING});
    for (unsigned number = 1; number <= CAPACITY_JOBS; number++)
        if (jobs_state(number) == JOB_PAUSED)
            console_print("note: job %u is paused\n", number);
    return true;
}

// False if the word is no number. If no such job is live, says so and gives 0.
static bool read_job(const char *word, unsigned *number)
{
    if (!words_number(word + (word[0] == '%'), 0, UINT_MAX, number))
        return false;
    if (!jobs_is_live(*number)) {
        console_print("error: there is no job %u; see :jobs\n", *number);
        *number = 0;
    }
    return true;
}

static bool command_kill(char *arguments)
{
    bool all = strcmp(arguments, "all") == 0;
    unsigned chosen = 0;
    if (!all && !read_job(arguments, &chosen))
        return false;
    for (unsigned number = 1; number <= CAPACITY_JOBS; number++)
        if (jobs_is_live(number) && (all || number == chosen))
            jobs_kill(number);
    foreground_wait(none_in_state, &(enum job_state){JOB_KILLED});
    return true;
}

static bool set_paused(const char *arguments, bool paused)
{
    unsigned number;
    if (!read_job(arguments, &number))
        return false;
    if (number == 0 || jobs_state(number) == JOB_KILLED)
        return true;
    jobs_set_paused(number, paused);
    console_print("[%u] %s\n", number, paused ? "paused" : "resumed");
    return true;
}

static bool command_pause(char *arguments)
{
    return set_paused(arguments, true);
}

static bool command_resume(char *arguments)
{
    return set_paused(arguments, false);
}

static bool command_move(char *arguments)
{
    const char *job = words_next(&arguments);
    unsigned number, hart;
    if (!words_number(arguments, 0, UINT_MAX, &hart) || !read_job(job, &number))
        return false;
    if (number == 0)
        return true;
    if (!hart_online(hart)) {
        console_print("error: there is no hart %u; this board has", hart);
        for (unsigned id = 0; id < HART_LIMIT; id++)
            if (hart_online(id))
                console_print(" %u", id);
        out_string("\n");
        return true;
    }
    task_move(jobs_task(number), hart);
    console_print("[%u] moved to hart %u\n", number, hart);
    return true;
}

static void print_limits(void)
{
    unsigned live = 0;
    for (unsigned number = 1; number <= CAPACITY_JOBS; number++)
        live += jobs_is_live(number);
    limits_print_use("jobs", CAPACITY_JOBS, live);
}

static const struct console_command commands[] = {
    {"jobs", command_jobs, "", "Lists the background jobs. End a formula with & to start one.", ""},
    {"wait", command_wait, "", "Waits until every job has ended or is paused.", ""},
    {"kill", command_kill, "JOB|all", "Ends a job.", "all"},
    {"pause", command_pause, "JOB", "Holds a job until :resume.", "1"},
    {"resume", command_resume, "JOB", "Lets a paused job go on.", "1"},
    {"move", command_move, "JOB HART", "Moves a job to a hart, and keeps it there.", "1 0"},
    {0},
};

static const struct console_hooks hooks = {
    .on = {[CONSOLE_SILENT] = jobs_serve_quietly, [CONSOLE_LIMITS] = print_limits},
    .take_text = jobs_take,
};

const struct console_part console_jobs = {commands, .news = jobs_serve, .hooks = &hooks};
