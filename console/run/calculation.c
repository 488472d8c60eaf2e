// A task that evaluates. The foreground line has one, and so has each background job.
#include "console/run/calculation.h"

#include "console/patch/area.h"
#include "console/run/calculator.h"
#include "console/run/reply.h"
#include "console/terminal/out.h"
#include "kernel/hart.h"
#include "kernel/protect.h"

#define EVALUATION_BYTES MATHEX_EVALUATION_SIZE(CAPACITY_CALL_DEPTH)

struct calculation calculations[CALCULATIONS];

static TASK_STACK(CAPACITY_JOB_STACK) calculation_stacks[CALCULATIONS];
static char foreground_memory[EVALUATION_BYTES];
static char job_memory[CAPACITY_JOBS][EVALUATION_BYTES + MATHEX_COPY_SIZE(CAPACITY_VARIABLES)];

static void calculation_main(void *data)
{
    struct calculation *calculation = data;
    calculation->succeeded = calculation->work(calculation->evaluation, calculation->context);
}

static void wake_console(void *data)
{
    (void)data;
    coro_resume(task_main()->id);
}

// The foreground starts urgent and beside the console, so that a short line is answered at once
// however many jobs there are.
void calculation_start(struct calculation *calculation, calculation_work *work, void *context)
{
    size_t number = (size_t)(calculation - calculations);
    bool foreground = number == CALCULATION_FOREGROUND;
    struct mathex_options options = {.mode = foreground ? MATHEX_DEFINING : MATHEX_PRIVATE,
                                     .user = calculation};
    calculation->evaluation =
        foreground
            ? mathex_open(calculator, foreground_memory, sizeof foreground_memory, &options)
            : mathex_open(calculator, job_memory[number - 1], sizeof job_memory[0], &options);
    calculation->work = work;
    calculation->context = context;
    calculation->succeeded = false;
    atomic_store_explicit(&calculation->printing, NULL, memory_order_relaxed);
    struct task_config config = {
        .name = foreground ? "foreground" : "job",
        .entry = calculation_main,
        .data = calculation,
        .cleanup = wake_console,
        .stack = &calculation_stacks[number],
        .stack_size = sizeof calculation_stacks[number],
        .hart = foreground ? hart_self() : TASK_ANY_HART,
        .urgent = foreground,
    };
    task_start(&calculation->task, &config);
}

void calculation_release(struct calculation *calculation)
{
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

// The console does the printing, so a line is never torn, not even by killing its job.
fxp calculation_print(const struct mathex_call *call)
{
    struct calculation *calculation = call->user;
    atomic_store_explicit(&calculation->printing, call, memory_order_release);
    wake_console(NULL);
    while (atomic_load_explicit(&calculation->printing, memory_order_acquire) != NULL)
        coro_pause();
    return call->count > 0 ? call->arguments[call->count - 1] : fxp_from_int64(0);
}

void calculation_serve(struct calculation *calculation, void (*make_room)(void))
{
    const struct mathex_call *call =
        atomic_load_explicit(&calculation->printing, memory_order_acquire);
    if (call == NULL)
        return;
    // A task that died inside print() has left nothing there to trust.
    if (!task_finished(&calculation->task)) {
        make_room();
        for (unsigned i = 0; i < call->count; i++) {
            out_string(i > 0 ? " " : "");
            reply_value(call->arguments[i]);
        }
        out_string("\n");
    }
    atomic_store_explicit(&calculation->printing, NULL, memory_order_release);
    coro_resume(calculation->task.id);
}

bool calculation_report(const struct calculation *calculation, const char *prefix, enum report what)
{
    const struct trap_record *fault = task_fault(&calculation->task);
    if (fault != NULL) {
        out_format("%serror: %s in the %s task", prefix, cause_name(fault->cause),
                   calculation->task.name);
        out_format(", at pc %#lx, address %#lx\n", (unsigned long)fault->pc,
                   (unsigned long)fault->address);
        return false;
    }
    struct mathex_diagnostic diagnostic;
    if (what == REPORT_WARNING_AND_ERROR && mathex_warning(calculation->evaluation, &diagnostic)) {
        out_string(prefix);
        reply_diagnostic(&diagnostic);
    }
    if (!calculation->succeeded && mathex_error(calculation->evaluation, &diagnostic) &&
        diagnostic.kind != MATHEX_INTERRUPTED) {
        mathex_suggest(calculation->evaluation, &diagnostic);
        out_string(prefix);
        reply_diagnostic(&diagnostic);
    }
    return calculation->succeeded;
}
