// Background jobs, numbered from 1, and the commands that control them.
#include "console/run/jobs.h"

#include "console/commands.h"
#include "console/run/calculator.h"
#include "console/run/foreground.h"
#include "console/run/reply.h"
#include "console/terminal/out.h"
#include "console/terminal/utf8.h"
#include "console/words.h"
#include "kernel/hart.h"
#include "kernel/time.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

enum { LABEL_BYTES = CAPACITY_LINE / 16 + 14 };

struct job {
    enum { FREE, RUNNING, PAUSED, KILLED, REPORTED } state;
    struct mathex_formula *formula;
    fxp result;
    char label[LABEL_BYTES]; // the start of the formula
    bool label_is_cut;
};

static struct job jobs[CAPACITY_JOBS];

static struct job *job_of(unsigned number)
{
    return &jobs[number - 1];
}

bool jobs_is_live(unsigned number)
{
    return job_of(number)->state != FREE && job_of(number)->state != REPORTED;
}

unsigned jobs_count(void)
{
    unsigned count = 0;
    for (unsigned number = 1; number <= CAPACITY_JOBS; number++)
        count += jobs_is_live(number);
    return count;
}

static bool evaluate(struct mathex_evaluation *evaluation, void *context)
{
    struct job *job = context;
    return mathex_evaluate(evaluation, job->formula, NULL, &job->result);
}

static void start(unsigned number, struct mathex_formula *formula, const char *text)
{
    struct job *job = job_of(number);
    *job = (struct job){.state = RUNNING, .formula = formula};
    size_t length = strlen(text) < sizeof job->label ? strlen(text) : sizeof job->label - 1;
    while (utf8_unfinished(text, length))
        length--;
    memcpy(job->label, text, length);
    job->label_is_cut = text[length] != '\0';
    calculation_start(&calculations[number], evaluate, job);
    out_format("[%u] started\n", number);
}

void jobs_start(const char *text)
{
    unsigned number = 1;
    while (number <= CAPACITY_JOBS && job_of(number)->state != FREE)
        number++;
    if (number > CAPACITY_JOBS) {
        out_format("error: too many jobs: the limit is %d\n", CAPACITY_JOBS);
        return;
    }
    struct mathex_formula *formula = calculator_compile(NULL, text);
    if (formula == NULL)
        return;
    struct mathex_outline outline = mathex_inspect(formula);
    if (!outline.empty && !outline.defines) {
        start(number, formula, text);
        return;
    }
    out_string(outline.empty ? "error: expected a formula before &\n"
                             : "error: a job cannot define a function\n");
    mathex_free(calculator, formula);
}

static void report(unsigned number)
{
    struct job *job = job_of(number);
    char prefix[sizeof "[4294967295] "];
    snprintf(prefix, sizeof prefix, "[%u] ", number);
    if (job->state == KILLED) {
        out_format("%skilled\n", prefix);
    } else if (calculation_report(&calculations[number], prefix, REPORT_WARNING_AND_ERROR)) {
        out_string(prefix);
        reply_result(job->result);
    }
    job->state = REPORTED;
}

void jobs_serve(void (*make_room)(void))
{
    bool owns_calculator = calculations[CALCULATION_FOREGROUND].evaluation == NULL;
    for (unsigned number = 1; number <= CAPACITY_JOBS; number++) {
        struct job *job = job_of(number);
        if (jobs_is_live(number)) {
            calculation_serve(&calculations[number], make_room);
            if (task_finished(&calculations[number].task)) {
                make_room();
                report(number);
            }
        }
        if (job->state == REPORTED && owns_calculator) {
            calculation_release(&calculations[number]);
            mathex_free(calculator, job->formula);
            job->state = FREE;
        }
    }
}

const char *jobs_state_name(const struct task_info *info)
{
    static const char *const names[] = {
        [CORO_RUNNING] = "running", [CORO_READY] = "ready",   [CORO_PAUSED] = "sleeping",
        [CORO_DETACHED] = "paused", [CORO_FINISHED] = "done",
    };
    return names[info->coro.state];
}

void jobs_print_formula(unsigned number, size_t columns)
{
    const struct job *job = job_of(number);
    size_t length = strlen(job->label);
    bool is_cut = job->label_is_cut || utf8_columns(job->label, length) > columns;
    out_text(job->label, is_cut ? utf8_fit(job->label, length, columns - 3) : length);
    out_string(is_cut ? "..." : "");
}

bool command_jobs(char *arguments)
{
    (void)arguments;
    for (unsigned number = 1; number <= CAPACITY_JOBS; number++) {
        struct task_info info;
        if (!jobs_is_live(number) || task_inspect(&calculations[number].task, &info) != CORO_OK)
            continue;
        uint64_t tenths = time_to(info.coro.cpu_time, 10);
        out_format("[%u] %-8s  hart %u  cpu %lu.%u s  ", number, jobs_state_name(&info), info.hart,
                   (unsigned long)(tenths / 10), (unsigned)(tenths % 10));
        jobs_print_formula(number, 42);
        out_string("\n");
    }
    return true;
}

// Whether no job is in the state that `context` points at.
static bool none_in_state(void *context)
{
    for (unsigned number = 1; number <= CAPACITY_JOBS; number++)
        if (job_of(number)->state == *(unsigned *)context)
            return false;
    return true;
}

bool command_wait(char *arguments)
{
    (void)arguments;
    foreground_wait(none_in_state, &(unsigned){RUNNING});
    for (unsigned number = 1; number <= CAPACITY_JOBS; number++)
        if (job_of(number)->state == PAUSED)
            out_format("note: job %u is paused\n", number);
    return true;
}

// False if the word is no number. If no such job is live, says so and gives 0.
static bool read_job(const char *word, unsigned *number)
{
    if (!words_number(word + (word[0] == '%'), 0, UINT_MAX, number))
        return false;
    if (*number < 1 || *number > CAPACITY_JOBS || !jobs_is_live(*number)) {
        out_format("error: there is no job %u; see :jobs\n", *number);
        *number = 0;
    }
    return true;
}

bool command_kill(char *arguments)
{
    bool all = strcmp(arguments, "all") == 0;
    unsigned chosen = 0;
    if (!all && !read_job(arguments, &chosen))
        return false;
    for (unsigned number = 1; number <= CAPACITY_JOBS; number++) {
        if (jobs_is_live(number) && (all || number == chosen)) {
            job_of(number)->state = KILLED;
            calculation_stop(&calculations[number]);
        }
    }
    foreground_wait(none_in_state, &(unsigned){KILLED});
    return true;
}

static bool set_paused(const char *arguments, bool paused)
{
    unsigned number;
    if (!read_job(arguments, &number))
        return false;
    if (number == 0 || job_of(number)->state == KILLED)
        return true;
    job_of(number)->state = paused ? PAUSED : RUNNING;
    if (paused)
        task_suspend(&calculations[number].task);
    else
        task_continue(&calculations[number].task);
    out_format(paused ? "[%u] paused\n" : "[%u] resumed\n", number);
    return true;
}

bool command_pause(char *arguments)
{
    return set_paused(arguments, true);
}

bool command_resume(char *arguments)
{
    return set_paused(arguments, false);
}

bool command_move(char *arguments)
{
    const char *job = words_next(&arguments);
    unsigned number, hart;
    if (!words_number(arguments, 0, UINT_MAX, &hart) || !read_job(job, &number))
        return false;
    if (number == 0)
        return true;
    if (!hart_online(hart)) {
        out_format("error: there is no hart %u; this board has", hart);
        for (unsigned id = 0; id < HART_LIMIT; id++)
            if (hart_online(id))
                out_format(" %u", id);
        out_string("\n");
        return true;
    }
    task_move(&calculations[number].task, hart);
    out_format("[%u] moved to hart %u\n", number, hart);
    return true;
}
