// A calculation is a task that evaluates. The foreground line has one, and so has each job.
#include "console/run/calculation.h"

#include "console/parts.h"
#include "console/patch/area.h"
#include "console/run/calculator.h"
#include "console/run/reply.h"
#include "console/terminal/out.h"
#include "kernel/borrowed.h"
#include "kernel/check.h"
#include "kernel/hart.h"
#include "kernel/own_frame.h"
#include "kernel/protect.h"
#include "kernel/tty.h"

// A task is known for a calculation's by having one of these very strings for its name.
static const char foreground_name[] = "foreground", job_name[] = "job";

static void announce_end(void *data)
{
    (void)data;
    console_wake();
}

// The foreground starts urgent and beside the console, so that a short line is answered at once
// however many jobs there are.
bool calculation_start(struct calculation *calculation, void (*entry)(void *calculation),
                       void *stack, size_t stack_size)
{
    KERNEL_CHECK(task_self() == task_main() && calculation->evaluation == NULL);
    bool foreground = calculation->job == 0;
    struct mathex_options options = {.mode = foreground ? MATHEX_DEFINING : MATHEX_PRIVATE,
                                     .user = calculation};
    calculation->evaluation = mathex_open_in_pool(calculator, &options, CAPACITY_CALL_DEPTH,
                                                  foreground ? MATHEX_FOR_LINE : MATHEX_FOR_JOBS);
    if (!foreground && calculation->evaluation != NULL &&
        !mathex_prepare_job(calculation->evaluation, calculation->formula))
        calculation_release(calculation);
    if (calculation->evaluation == NULL) {
        memory_refuse(foreground ? "a calculation" : "a job");
        return false;
    }
    calculation->succeeded = calculation->has_noted_digits = calculation->ends_in_print = false;
    atomic_store_explicit(&calculation->has_notices, false, memory_order_relaxed);
    atomic_store_explicit(&calculation->request, NULL, memory_order_relaxed);
    calculation->offer = calculation->lost_lines = 0;
    calculation->is_kept_still = calculation->is_in_transfer = false;
    calculation->prints_by = 0;
    calculation->recorded_digits = RECORDED_CERTAIN;
    atomic_store_explicit(&calculation->missed_pulses, PULSES_ALL_COUNTED, memory_order_relaxed);
    calculation->task.number = (unsigned char)calculation->job;
    struct task_config config = {
        .name = foreground ? foreground_name : job_name,
        .entry = entry,
        .data = calculation,
        .cleanup = announce_end,
        .stack = stack,
        .stack_size = stack_size,
        .hart = foreground ? hart_self() : TASK_ANY_HART,
        .urgent = foreground,
    };
    if ((foreground ? task_start(&calculation->task, &config)
                    : task_start_borrowed(&calculation->task, &config)) == CORO_OK)
        return true;
    calculation_release(calculation);
    console_error("the %s task did not start; its stack may be too small\n", config.name);
    return false;
}

void calculation_release(struct calculation *calculation)
{
    KERNEL_CHECK(task_finished(&calculation->task));
    mathex_close(calculation->evaluation);
    calculation->evaluation = NULL;
}

void calculation_stop(struct calculation *calculation)
{
    mathex_interrupt(calculation->evaluation); // for a loop in bytecode
    coro_cancel(calculation->task.id);         // for sleep()
    // Only a native patch needs the injected call, which would cost the HiFive1 stack.
    if (PATCH_AREA_BYTES > 0)
        protect_abort(&calculation->task);
    coro_set_urgent(calculation->task.id, true);
    calculation_keep_still(calculation, false);
}

void calculation_finish(struct calculation *calculation, bool succeeded)
{
    calculation->succeeded = succeeded;
    parts_end(calculation, succeeded                                     ? ENDED_WELL
                           : mathex_interrupted(calculation->evaluation) ? ENDED_BY_USER
                                                                         : ENDED_IN_FAILURE);
}

// ---- Asking the console ----

// Under a native patch, stopping the calculation would otherwise unwind the stack that the request
// is on, before the console has read it.
void calculation_offer(struct calculation *calculation, const struct console_request *request)
{
    if (PATCH_AREA_BYTES > 0)
        calculation->held_off = protect_hold_off();
    atomic_store_explicit(&calculation->request, request, memory_order_release);
    calculation->offer = request->prints ? OFFER_LINE : OFFER_WORK;
    console_wake();
}

bool calculation_await(struct calculation *calculation, coro_time deadline)
{
    while (atomic_load_explicit(&calculation->request, memory_order_acquire) != NULL)
        if (coro_pause_until(deadline) == CORO_TIMEOUT)
            return false;
    if (PATCH_AREA_BYTES > 0)
        protect_let_in(calculation->held_off);
    return true;
}

bool calculation_withdraw(struct calculation *calculation)
{
    bool is_ours = atomic_exchange(&calculation->offer, OFFER_NONE) != OFFER_NONE;
    if (is_ours)
        atomic_store_explicit(&calculation->request, NULL, memory_order_relaxed);
    return is_ours;
}

void calculation_ask(struct calculation *calculation, const struct console_request *request)
{
    calculation_offer(calculation, request);
    calculation_await(calculation, CORO_FOREVER);
}

// ---- Standing still ----

void calculation_keep_still(struct calculation *calculation, bool still)
{
    calculation->is_kept_still = still;
    if (still && !calculation->is_in_transfer) {
        task_suspend(&calculation->task);
    } else if (!still) {
        task_continue(&calculation->task);
        coro_resume(calculation->task.id);
    }
}

static void leave_transfer(struct calculation *calculation)
{
    calculation->is_in_transfer = false;
    while (calculation->is_kept_still)
        coro_pause();
}

// Nor may a native patch be unwound in between.
void calculation_begin_transfer(struct calculation *calculation)
{
    if (PATCH_AREA_BYTES > 0)
        calculation->held_off = protect_hold_off();
    for (calculation->is_in_transfer = true; calculation->is_kept_still;) {
        leave_transfer(calculation);
        calculation->is_in_transfer = true;
    }
}

void calculation_end_transfer(struct calculation *calculation)
{
    leave_transfer(calculation);
    if (PATCH_AREA_BYTES > 0)
        protect_let_in(calculation->held_off);
}

// ---- Messages ----

void calculation_publish_notices(struct calculation *calculation)
{
    if (mathex_publish_notices(calculation->evaluation)) {
        atomic_store_explicit(&calculation->has_notices, true, memory_order_release);
        console_wake();
    }
}

void calculation_warn_of_pulses(struct calculation *calculation)
{
    if (calculation->missed_pulses != PULSES_ALL_COUNTED)
        return;
    calculation->missed_pulses = PULSES_MISSED;
    calculation->has_notices = true;
    console_wake();
}

// A job's lines are numbered within its own text, though a block may be running in the foreground.
static void show(const struct calculation *calculation, enum reply_severity severity,
                 const struct mathex_diagnostic *diagnostic)
{
    struct reply_block outer = reply_block;
    if (calculation->job != 0)
        reply_block.text = mathex_source(calculation->formula, &reply_block.length);
    reply_job_number(calculation->job);
    reply_diagnostic(severity, diagnostic);
    reply_block = outer;
}

static void show_own_notices(struct calculation *calculation)
{
    unsigned lost = atomic_exchange(&calculation->lost_lines, 0);
    if (lost > 0)
        console_print("[%u] warning: %u line%s could not be sent in time\n", calculation->job, lost,
                      lost == 1 ? "" : "s");
    if (calculation->missed_pulses == PULSES_MISSED) {
        calculation->missed_pulses = PULSES_MISSED_AND_SAID;
        reply_job_number(calculation->job);
        out_string("warning: some pulses may have been missed while the flash was written\n");
    }
    if (calculation->recorded_digits == RECORDED_DOUBTFUL) {
        calculation->recorded_digits = RECORDED_AND_NOTED;
        reply_job_number(calculation->job);
        console_print("note: not every recorded digit is certain; see :help certainty\n");
    }
}

OWN_FRAME void calculation_show_notices(struct calculation *calculation)
{
    struct mathex_diagnostic notice;
    atomic_store(&calculation->has_notices, false);
    show_own_notices(calculation);
    while (calculation->reports != REPORT_ERROR &&
           mathex_take_notice(calculation->evaluation, &notice)) {
        bool is_note = notice.kind == MATHEX_TOO_CLOSE || notice.kind == MATHEX_IN_DOUBT;
        show(calculation, is_note ? REPLY_NOTE : REPLY_WARNING, &notice);
    }
}

OWN_FRAME static void show_error(const struct calculation *calculation)
{
    struct mathex_diagnostic error;
    if (mathex_error(calculation->evaluation, &error) && error.kind != MATHEX_INTERRUPTED) {
        mathex_suggest(calculation->evaluation, &error);
        show(calculation, REPLY_ERROR, &error);
    }
}

OWN_FRAME void calculation_print_failure(const struct calculation *calculation)
{
    struct mathex_diagnostic error;
    if (task_fault(&calculation->task) != NULL)
        reply_trap(task_fault(&calculation->task), calculation->task.name);
    else if (mathex_error(calculation->evaluation, &error))
        console_print("%s", error.message);
}

// A task that died while it waited has left nothing on its stack to trust. A line is taken only
// once all that goes before it has been written, since until then its job can still give it up.
void calculation_serve(struct calculation *calculation, void (*make_room)(void))
{
    if (task_fault(&calculation->task) != NULL)
        parts_end(calculation, ENDED_IN_FAILURE);
    unsigned offer = calculation->offer;
    bool has_notices = calculation->has_notices || calculation->lost_lines > 0;
    bool prints = (offer == OFFER_LINE || has_notices) && make_room != NULL && tty_has_room();
    if (prints) {
        make_room();
        calculation_show_notices(calculation);
        prints = !has_notices || tty_has_room();
    }
    if (offer == OFFER_NONE || (offer == OFFER_LINE && !prints) ||
        task_finished(&calculation->task) ||
        atomic_exchange(&calculation->offer, OFFER_NONE) == OFFER_NONE)
        return;
    const struct console_request *request = calculation->request;
    request->work(request->context);
    atomic_store_explicit(&calculation->request, NULL, memory_order_release);
    coro_resume(calculation->task.id);
}

void calculation_print_label(const struct calculation *job, size_t columns)
{
    size_t length;
    const char *text = mathex_source(job->formula, &length);
    out_text_within(text, length, columns);
}

bool calculation_report(struct calculation *calculation)
{
    const struct trap_record *fault = task_fault(&calculation->task);
    if (fault != NULL) {
        reply_job_number(calculation->job);
        reply_fault(fault, calculation->task.name);
        return false;
    }
    mathex_publish_notices(calculation->evaluation);
    calculation_show_notices(calculation);
    if (!calculation->succeeded)
        show_error(calculation);
    return calculation->succeeded;
}

const struct calculation *calculation_of(const struct task *task)
{
    return task->name == foreground_name || task->name == job_name ? task->data : NULL;
}

void calculation_hold_jobs(bool held)
{
    for (struct task *task = NULL; (task = task_next(task)) != NULL;) {
        struct calculation *calculation = task->data;
        if (calculation_of(task) == NULL || calculation->job == 0)
            continue;
        if (calculation->is_held)
            calculation_keep_still(calculation, false);
        calculation->is_held = held && !calculation->is_kept_still && !task_finished(task);
        if (calculation->is_held)
            calculation_keep_still(calculation, true);
    }
}

const struct calculation *calculation_next_job(const struct calculation *job)
{
    const struct task *task = job != NULL ? &job->task : NULL;
    while ((task = task_next(task)) != NULL)
        if ((job = calculation_of(task)) != NULL && job->job != 0 && !task_finished(task))
            return job;
    return NULL;
}

unsigned calculation_count_jobs(void)
{
    unsigned count = 0;
    for (const struct calculation *job = NULL; (job = calculation_next_job(job)) != NULL;)
        count++;
    return count;
}

static void note_unshared_change(const struct calculation *job, const struct mathex_formula *reader)
{
    const char *name = mathex_find_unshared_change(job->evaluation, reader);
    if (name != NULL)
        console_print("[%u] note: it changed only its own copy of %s; to share it, use global %s\n",
                      job->job, name, name);
}

void calculation_note_own_count(const struct calculation *job)
{
    note_unshared_change(job, job->formula);
}

void calculation_note_stale_copies(const struct mathex_formula *line)
{
    for (const struct calculation *job = NULL; (job = calculation_next_job(job)) != NULL;) {
        const char *name = mathex_find_stale_copy(job->evaluation, line);
        if (name != NULL)
            console_print(
                "note: job %u reads its own copy of %s; to share it, the job needs global %s\n",
                job->job, name, name);
        else
            note_unshared_change(job, line);
    }
}

void calculation_note_comebacks(const char *name)
{
    for (const struct calculation *job = NULL; (job = calculation_next_job(job)) != NULL;) {
        const char *found = mathex_find_comeback(job->evaluation, name, "save");
        if (found != NULL)
            console_print("note: job %u is still running, and can bring %s back\n", job->job,
                          found);
    }
}
