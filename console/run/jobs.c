// Background jobs, numbered from 1 to CAPACITY_JOBS.
#include "console/run/jobs.h"

#include "console/console.h"
#include "console/run/calculation.h"
#include "console/run/calculator.h"
#include "console/run/reply.h"
#include "console/run/result.h"
#include "console/terminal/out.h"
#include "console/terminal/utf8.h"
#include "console/words.h"
#include "kernel/own_frame.h"

#include <string.h>

enum { LABEL_BYTES = CAPACITY_LINE / 16 + 13 };

typedef TASK_STACK(CAPACITY_JOB_STACK) job_stack;

static struct job {
    struct calculation calculation;
    fxp result;
    job_stack *stack;
    void *borrowed; // the memory that the stack is in, if that is the pool's
    uint8_t state, origin;
    bool is_quiet;
    char label[LABEL_BYTES + sizeof "..."];
} jobs[CAPACITY_JOBS];

#ifdef CORO_MACHINE_MODE

static bool take_stack(struct job *job)
{
    size_t spare = TASK_STACK_ALIGNMENT - _Alignof(fxp);
    if (!mathex_borrow(calculator, &job->borrowed, sizeof(job_stack) + spare, MATHEX_FOR_JOBS))
        return false;
    job->stack = (void *)(((uintptr_t)job->borrowed + spare) & -(uintptr_t)TASK_STACK_ALIGNMENT);
    return true;
}

#else

// A guard page is out of the address space for good, so a stack that has one cannot be pooled.
static bool take_stack(struct job *job)
{
    static job_stack job_stacks[CAPACITY_JOBS];
    job->stack = &job_stacks[job - jobs];
    return true;
}

#endif

static void give_back(struct job *job)
{
    mathex_borrow(calculator, &job->borrowed, 0, MATHEX_FOR_JOBS);
    mathex_free(calculator, job->calculation.formula);
}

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

// A job only evaluates, and so needs less stack than the foreground, which may plot.
static void job_main(void *data)
{
    struct calculation *calculation = data;
    calculation->succeeded =
        mathex_evaluate(calculation->evaluation, calculation->formula, NULL, calculation->context);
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

static void start(unsigned number, struct mathex_formula *formula)
{
    struct job *job = job_of(number);
    job->calculation.formula = formula;
    job->calculation.context = &job->result;
    job->calculation.label = job->label;
    job->calculation.job = (uint16_t)number;
    if (!take_stack(job)) {
        memory_refuse("a job");
    } else if (calculation_start(&job->calculation, job_main, job->stack, sizeof *job->stack)) {
        job->state = JOB_RUNNING;
        console_print("[%u] started\n", number);
        return;
    }
    give_back(job);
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
    job_of(number)->origin = (uint8_t)origin;
    job_of(number)->is_quiet = words_end_quietly(text);
    set_label(job_of(number), text); // now, since compiling may move a borrowed text
    struct mathex_formula *formula = jobs_compile(text);
    if (formula != NULL)
        start(number, formula);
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

OWN_FRAME static void report_result(const struct job *job)
{
    struct result result = {.value = job->result};
    result_assess(&result, job->calculation.evaluation);
    result_print(&result, job->calculation.job);
}

// Lines are numbered within the job's own text, though a block may be running in the foreground.
static void report(struct job *job)
{
    struct reply_block outer = reply_block;
    reply_block.text = mathex_source(job->calculation.formula, &reply_block.length);
    if (job->state == JOB_KILLED) {
        console_print("[%u] killed\n", job->calculation.job);
    } else if (calculation_report(&job->calculation, REPORT_WARNING_AND_ERROR) && !job->is_quiet) {
        report_result(job);
    }
    reply_block = outer;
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
            give_back(job);
            job->state = JOB_FREE;
        }
    }
}
