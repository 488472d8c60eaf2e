// Runs a native patch's code so that a trap or Ctrl-C ends only that call.
#include "console/patch/call.h"

#include "console/run/foreground.h"
#include "console/terminal/out.h"
#include "kernel/protect.h"

#include <stdio.h>

struct guarded_call {
    const struct mathex_call *call;
    fxp result;
};

static void call_function(void *context)
{
    struct guarded_call *guarded = context;
    const struct mathex_function *function = guarded->call->context;
    struct mathex_call call = *guarded->call;
    call.context = function->context;
    guarded->result =
        function->call != NULL ? function->call(&call) : function->unary(call.arguments[0]);
}

fxp patch_call_function(const struct mathex_call *call)
{
    struct guarded_call guarded = {.call = call};
    struct trap_record fault;
    // After an abort, the interrupted evaluation reports that itself.
    if (protect_call(call_function, &guarded, &fault) || fault.cause == TRAP_ABORTED)
        return guarded.result;
    char message[sizeof((struct mathex_diagnostic *)0)->message];
    snprintf(message, sizeof message, "the patch trapped: %s at pc 0x%lx, address 0x%lx",
             cause_name(fault.cause), (unsigned long)fault.pc, (unsigned long)fault.address);
    return mathex_fail(call, message);
}

struct hook {
    void (*run)(void *hook);
    const struct rvcalc_patch *patch;
    bool accepted, trapped;
    struct trap_record fault;
};

static void run_enable(void *context)
{
    struct hook *hook = context;
    hook->accepted = hook->patch->enable == NULL || hook->patch->enable();
}

static void run_cleanup(void *context)
{
    struct hook *hook = context;
    if (hook->patch->cleanup != NULL)
        hook->patch->cleanup();
}

static bool try_hook(struct mathex_evaluation *evaluation, void *context)
{
    (void)evaluation;
    struct hook *hook = context;
    hook->trapped = !protect_call(hook->run, hook, &hook->fault);
    return true;
}

// Returns whether the hook accepted.
static bool run_hook(void (*run)(void *), const struct rvcalc_patch *patch, const char *name)
{
    struct hook hook = {.run = run, .patch = patch};
    foreground_run(try_hook, &hook, REPORT_ERROR);
    if (hook.trapped && hook.fault.cause != TRAP_ABORTED)
        out_format("error: the patch's %s hook trapped: %s\n", name, cause_name(hook.fault.cause));
    return hook.accepted;
}

bool patch_call_enable(const struct rvcalc_patch *patch)
{
    return run_hook(run_enable, patch, "enable");
}

void patch_call_cleanup(const struct rvcalc_patch *patch)
{
    run_hook(run_cleanup, patch, "clean-up");
}
