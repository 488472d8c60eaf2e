// Background jobs, numbered from 1 to CAPACITY_JOBS.
#include "console/run/jobs.h"

#include "console/console.h"
#include "console/run/calculation.h"
#include "console/run/calculator.h"
#include "console/run/reply.h"
#include "console/terminal/out.h"
#include "console/terminal/utf8.h"
#include "console/words.h"

#include <string.h>

enum { LABEL_BYTES = CAPACITY_LINE / 16 + 13 };

static struct job {
    struct calculation calculation;
    fxp result;
    struct mathex_formula *formula;
    uint8_t state, origin;
    bool is_quiet;
    char label[LABEL_BYTES + sizeof "..."];
} jobs[CAPACITY_JOBS];

// A guard page is out of the address space for good, so a stack that has one cannot be pooled.
#ifdef CORO_MACHINE_MODE
#define STACK_OF_JOB(number) NULL
#else
static calculation_stack job_stacks[CAPACITY_JOBS];
#define STACK_OF_JOB(number) (&job_stacks[(number) - 1])
#endif

static struct job *job_of(unsigned number)
{
    return &jobs[number - 1];
}

enum job_state jobs_state(unsigned number)
{
    return number >= 1 && number <= CAPACITY_JOBS ? job_of(number)->state : JOB_FREE;
}

bool jobs_is_live(unsigned number)
{
    return jobs_state(number) != JOB_FREE;
}

enum job_origin jobs_origin(unsigned number)
{
    return job_of(number)->origin;
}

struct task *jobs_task(unsigned number)
{
    return &job_of(number)->calculation.task;
}

static bool evaluate(struct mathex_evaluation *evaluation, void *context)
{
    struct job *job = context;
    return mathex_evaluate(evaluation, job->formula, NULL, &job->result);
}

static void set_label(struct job *job, const char *text)
{
    size_t length = strlen(text) < LABEL_BYTES ? strlen(text) : LABEL_BYTES;
    while (utf8_unfinished(text, length))
        length--;
    memcpy(job->label, text, length);
    memcpy(job->label + length, "...", sizeof "...");
    if (text[length] == '\0')
        job->label[length] = '\0';
}

static bool start(unsigned number, struct mathex_formula *formula)
{
    struct job *job = job_of(number);
    job->formula = formula;
    job->calculation.work = evaluate;
    job->calculation.context = job;
    job->calculation.label = job->label;
    job->calculation.job = (uint16_t)number;
    if (!calculation_start(&job->calculation, STACK_OF_JOB(number)))
        return false;
    job->state = JOB_RUNNING;
    console_print("[%u] started\n", number);
    return true;
}

struct mathex_formula *jobs_compile(const char *text)
{
    struct mathex_formula *formula = calculator_compile(NULL, text);
    if (formula == NULL)
        return NULL;
    struct mathex_outline outline = mathex_inspect(formula);
    if (outline.empty)
        out_string("error: expected a formula before &\n");
    else if (outline.defines)
        out_string("error: a job cannot define a function\n");
    else
        return formula;
    mathex_free(calculator, formula);
    return NULL;
}

void jobs_start(const char *text, enum job_origin origin)
{
    unsigned number = 1;
    while (jobs_state(number) != JOB_FREE)
        number++;
    if (number > CAPACITY_JOBS) {
        console_print("error: too many jobs: the limit is %d\n", CAPACITY_JOBS);
        return;
    }
    job_of(number)->origin = origin;
    job_of(number)->is_quiet = words_end_quietly(text);
    set_label(job_of(number), text); // now, since compiling may move a borrowed text
    struct mathex_formula *formula = jobs_compile(text);
    if (formula != NULL && !start(number, formula))
        mathex_free(calculator, formula);
}

bool jobs_cut_ampersand(char *text)
{
    size_t length = strlen(text);
    if (text[0] == ':' || text[length - 1] != '&' || (length > 1 && text[length - 2] == '&'))
        return false;
    text[length - 1] = '\0';
    return true;
}

bool jobs_take(char *text)
{
    if (!jobs_cut_ampersand(text))
        return false;
    jobs_start(words_trim(text), JOB_TYPED);
    return true;
}

void jobs_kill(unsigned number)
{
    job_of(number)->state = JOB_KILLED;
    calculation_stop(&job_of(number)->calculation);
}

void jobs_set_paused(unsigned number, bool paused)
{
    job_of(number)->state = paused ? JOB_PAUSED : JOB_RUNNING;
    if (paused)
        task_suspend(jobs_task(number));
    else
        task_continue(jobs_task(number));
}

static __attribute__((noinline)) void report_result(const struct job *job)
{
    struct result result = {.value = job->result};
    reply_assess(&result, job->calculation.evaluation);
    reply_result(&result, job->calculation.job);
}

// A block may be running in the foreground meanwhile.
static void report(struct job *job)
{
    struct numbered outer = numbered;
    numbered.text = mathex_source(job->formula, &numbered.length);
    if (job->state == JOB_KILLED) {
        console_print("[%u] killed\n", job->calculation.job);
    } else if (calculation_report(&job->calculation, REPORT_WARNING_AND_ERROR) && !job->is_quiet) {
        report_result(job);
    }
    numbered = outer;
}

void jobs_serve_quietly(void)
{
    for (struct job *job = jobs; job < jobs + CAPACITY_JOBS; job++)
        calculation_serve(&job->calculation, NULL);
}

void jobs_serve(void)
{
    for (struct job *job = jobs; job < jobs + CAPACITY_JOBS; job++) {
        if (job->state == JOB_FREE)
            continue;
        calculation_serve(&job->calculation, console_make_room);
        if (task_finished(&job->calculation.task)) {
            console_make_room();
            report(job);
            calculation_release(&job->calculation);
            mathex_free(calculator, job->formula);
            job->state = JOB_FREE;
        }
    }
}
