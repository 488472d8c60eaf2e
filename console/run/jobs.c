// Background jobs, numbered from 1 to CAPACITY_JOBS.
#include "console/run/jobs.h"

#include "console/parts.h"
#include "console/run/calculation.h"
#include "console/run/calculator.h"
#include "console/run/result.h"
#include "console/script.h"
#include "console/words.h"
#include "kernel/borrowed.h"
#include "kernel/own_frame.h"
#include "kernel/tty.h"
#include "kernel/watchdog.h"

#include <string.h>

_Static_assert(CAPACITY_JOBS <= 250, "a job's number fits a byte, beside those of a pin's owners");

typedef TASK_STACK(CAPACITY_JOB_STACK) job_stack;

struct job {
    struct calculation calculation;
    fxp result;
    uint8_t state, origin;
    bool is_quiet, is_end_seen;
};

// One for each job number. It is all that a number costs while no job has it.
static struct slot {
    job_stack *stack; // NULL while the number is free
    void *borrowed;   // the memory that the stack and the job are in, if that is the pool's
} slots[CAPACITY_JOBS];

#ifdef CORO_ONE_HART

// The job lies above its stack, where an overflow cannot reach it.
static struct job *job_in(const struct slot *slot)
{
    return (struct job *)(slot->stack + 1);
}

enum {
    SPARE = TASK_STACK_ALIGNMENT - _Alignof(fxp),
    BORROWED_BYTES = SPARE + sizeof(job_stack) + sizeof(struct job),
};

static bool take_memory(struct slot *slot)
{
    if (!mathex_borrow(calculator, &slot->borrowed, BORROWED_BYTES, MATHEX_FOR_JOBS))
        return false;
    slot->stack = (void *)(((uintptr_t)slot->borrowed + SPARE) & -(uintptr_t)TASK_STACK_ALIGNMENT);
    memset(job_in(slot), 0, sizeof(struct job));
    return true;
}

static void give_back_memory(struct slot *slot)
{
    task_forget(&job_in(slot)->calculation.task);
    slot->stack = NULL;
    mathex_borrow(calculator, &slot->borrowed, 0, MATHEX_FOR_JOBS);
}

#else

enum { BORROWED_BYTES = 0 };

static struct job *job_in(const struct slot *slot)
{
    static struct job jobs[CAPACITY_JOBS];
    return &jobs[slot - slots];
}

// A guard page is out of the address space for good, so a stack that has one cannot be pooled.
// Nor can a record that another hart may be reading.
static bool take_memory(struct slot *slot)
{
    static job_stack job_stacks[CAPACITY_JOBS];
    slot->stack = &job_stacks[slot - slots];
    return true;
}

static void give_back_memory(struct slot *slot)
{
    slot->stack = NULL;
}

#endif

static struct job *job_of(unsigned number)
{
    return job_in(&slots[number - 1]);
}

enum job_state jobs_state(unsigned number)
{
    bool is_taken = number >= 1 && number <= CAPACITY_JOBS && slots[number - 1].stack != NULL;
    return is_taken ? job_of(number)->state : JOB_FREE;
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
    calculation_finish(calculation, mathex_evaluate(calculation->evaluation, calculation->formula,
                                                    NULL, calculation->context));
}

// False after an error, which it has printed.
static bool start(unsigned number, struct mathex_formula *formula, enum job_origin origin,
                  bool is_quiet)
{
    struct slot *slot = &slots[number - 1];
    if (!take_memory(slot)) {
        memory_refuse("a job");
        return false;
    }
    struct job *job = job_in(slot);
    job->calculation.formula = formula;
    job->calculation.context = &job->result;
    job->calculation.job = (uint16_t)number;
    job->calculation.reports = REPORT_WARNING_AND_ERROR;
    job->state = JOB_RUNNING;
    job->origin = (uint8_t)origin;
    job->is_quiet = is_quiet;
    job->is_end_seen = false;
    if (!calculation_start(&job->calculation, job_main, slot->stack, sizeof *slot->stack)) {
        give_back_memory(slot);
        return false;
    }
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
        console_error("expected a formula before &\n");
    else if (outline.defines)
        console_error("a job cannot define a function\n");
    else
        return formula;
    mathex_free(calculator, formula);
    return NULL;
}

// A formula keeps its text, and its code is about as long again.
size_t jobs_bytes_for(const char *text)
{
    return BORROWED_BYTES + MATHEX_EVALUATION_SIZE(0) + MATHEX_BOUNDS_SIZE +
           MATHEX_COPY_SIZE(mathex_measure(calculator).variables) + 2 * strlen(text);
}

bool jobs_start(const char *text, enum job_origin origin)
{
    unsigned number = 1;
    while (jobs_state(number) != JOB_FREE)
        number++;
    if (number > CAPACITY_JOBS) {
        console_error("too many jobs: the limit is %d\n", CAPACITY_JOBS);
        return false;
    }
    bool is_quiet = words_end_quietly(text); // now, since compiling may move a borrowed text
    struct mathex_formula *formula = jobs_compile(text);
    bool has_started = formula != NULL && start(number, formula, origin, is_quiet);
    if (formula != NULL && !has_started)
        mathex_free(calculator, formula);
    return has_started;
}

void jobs_kill(unsigned number)
{
    job_of(number)->state = JOB_KILLED;
    calculation_stop(&job_of(number)->calculation);
}

void jobs_set_paused(unsigned number, bool paused)
{
    job_of(number)->state = paused ? JOB_PAUSED : JOB_RUNNING;
    watchdog_hold(jobs_task(number), paused);
    calculation_keep_still(&job_of(number)->calculation, paused);
}

OWN_FRAME static void report_result(const struct job *job)
{
    struct result result = {.value = job->result};
    result_assess(&result, job->calculation.evaluation);
    result_print(&result, job->calculation.job);
}

static void report(struct job *job)
{
    if (job->state == JOB_KILLED) {
        mathex_publish_notices(job->calculation.evaluation);
        calculation_show_notices(&job->calculation);
        console_print("[%u] killed\n", job->calculation.job);
    } else if (!calculation_report(&job->calculation)) {
        script_note_failed_job(&job->calculation.task);
    } else if (!job->is_quiet) {
        report_result(job);
    }
}

// Returns whether the job has ended.
static bool serve(struct job *job, void (*make_room)(void))
{
    bool has_ended = task_finished(&job->calculation.task);
    calculation_serve(&job->calculation, make_room);
    if (has_ended && !job->is_end_seen && job->state != JOB_KILLED && !job->calculation.succeeded)
        parts_see_failure(&job->calculation);
    return job->is_end_seen = has_ended;
}

void jobs_serve_quietly(void)
{
    for (struct slot *slot = slots; slot < slots + CAPACITY_JOBS; slot++)
        if (slot->stack != NULL)
            serve(job_in(slot), NULL);
}

static void conclude(struct slot *slot)
{
    struct job *job = job_in(slot);
    console_make_room();
    if (task_fault(&job->calculation.task) == NULL)
        calculation_note_own_count(&job->calculation);
    report(job);
    calculation_release(&job->calculation);
    mathex_free(calculator, job->calculation.formula);
    give_back_memory(slot);
}

// The next line may need such a job's number or memory, or be a :save that its failure forbids.
void jobs_conclude_ended(void)
{
    for (struct slot *slot = slots; slot < slots + CAPACITY_JOBS; slot++)
        if (slot->stack != NULL && serve(job_in(slot), NULL))
            conclude(slot);
}

// When a job's line has used up the room on a slow serial line, the next job goes first next time.
void jobs_serve(void)
{
    static uint8_t next_first;
    bool had_room = tty_has_room();
    for (unsigned i = 0, first = next_first; i < CAPACITY_JOBS; i++) {
        struct slot *slot = &slots[(first + i) % CAPACITY_JOBS];
        if (slot->stack == NULL)
            continue;
        struct job *job = job_in(slot);
        bool has_ended = serve(job, console_make_room);
        if (had_room)
            next_first =
                (had_room = tty_has_room()) ? 0 : (uint8_t)((first + i + 1) % CAPACITY_JOBS);
        if (has_ended && had_room)
            conclude(slot);
    }
}
