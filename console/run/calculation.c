// A calculation is a task that evaluates. The foreground line has one, and so has each job.
#include "console/run/calculation.h"

#include "console/console.h"
#include "console/patch/area.h"
#include "console/run/calculator.h"
#include "console/run/reply.h"
#include "kernel/borrowed.h"
#include "kernel/check.h"
#include "kernel/hart.h"
#include "kernel/protect.h"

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
    if (calculation->evaluation == NULL) {
        memory_refuse(foreground ? "a calculation" : "a job");
        return false;
    }
    calculation->succeeded = false;
    atomic_store_explicit(&calculation->request, NULL, memory_order_relaxed);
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
    console_print("error: the %s task did not start; its stack may be too small\n", config.name);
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
    task_continue(&calculation->task);
}

// Under a native patch, stopping the calculation would otherwise unwind the stack that the request
// is on, before the console has read it.
void calculation_ask(struct calculation *calculation, const struct console_request *request)
{
    struct protected_call *innermost = PATCH_AREA_BYTES > 0 ? protect_hold_off() : NULL;
    atomic_store_explicit(&calculation->request, request, memory_order_release);
    console_wake();
    while (atomic_load_explicit(&calculation->request, memory_order_acquire) != NULL)
        coro_pause();
    if (PATCH_AREA_BYTES > 0)
        protect_let_in(innermost);
}

// A task that died while it waited has left nothing on its stack to trust.
void calculation_serve(struct calculation *calculation, void (*make_room)(void))
{
    const struct console_request *request =
        atomic_load_explicit(&calculation->request, memory_order_acquire);
    if (request == NULL || task_finished(&calculation->task) ||
        (request->prints && make_room == NULL))
        return;
    if (request->prints)
        make_room();
    request->work(request->context);
    atomic_store_explicit(&calculation->request, NULL, memory_order_release);
    coro_resume(calculation->task.id);
}

bool calculation_report(const struct calculation *calculation, enum report what)
{
    const struct trap_record *fault = task_fault(&calculation->task);
    if (fault != NULL) {
        reply_job_number(calculation->job);
        reply_fault(fault, calculation->task.name);
        return false;
    }
    struct mathex_diagnostic diagnostic;
    if (what == REPORT_WARNING_AND_ERROR && mathex_warning(calculation->evaluation, &diagnostic)) {
        reply_job_number(calculation->job);
        reply_diagnostic(REPLY_WARNING, &diagnostic);
    }
    if (what == REPORT_WARNING_AND_ERROR && mathex_note(calculation->evaluation, &diagnostic)) {
        reply_job_number(calculation->job);
        reply_diagnostic(REPLY_NOTE, &diagnostic);
    }
    if (!calculation->succeeded && mathex_error(calculation->evaluation, &diagnostic) &&
        diagnostic.kind != MATHEX_INTERRUPTED) {
        mathex_suggest(calculation->evaluation, &diagnostic);
        reply_job_number(calculation->job);
        reply_diagnostic(REPLY_ERROR, &diagnostic);
    }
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
            task_continue(task);
        calculation->is_held = held && !task->suspended && !task_finished(task);
        if (calculation->is_held)
            task_suspend(task);
    }
}

unsigned calculation_count_jobs(void)
{
    unsigned count = 0;
    for (const struct task *task = NULL; (task = task_next(task)) != NULL;)
        count += !task_finished(task) && calculation_of(task) && calculation_of(task)->job != 0;
    return count;
}
