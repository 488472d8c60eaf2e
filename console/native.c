// Patches written in C: their place in memory, their hooks, and the guard around each call.
#include "console/native.h"

#include "boot/boot.h"
#include "console/calculator.h"
#include "console/commands.h"
#include "console/foreground.h"
#include "console/loader.h"
#include "console/out.h"
#include "console/reply.h"
#include "console/rvcalc_patch.h"
#include "console/words.h"
#include "kernel/hart.h"

#include <stdio.h>
#include <string.h>

// Without an area every test of it is constant, and the linker drops the rest of this file.
enum { HAS_AREA = NATIVE_AREA_BYTES > 0, MOST_PATCHES = 16, ALIGNMENT = 16 };

__attribute__((section(".patch_area"),
               aligned(ALIGNMENT))) static uint8_t native_area[NATIVE_AREA_BYTES + 1];

struct patch {
    uint8_t *place;
    size_t size;  // 0 if the record is free
    bool retired; // set by the calculator's owner, which may be the foreground task
};

static struct patch patches[MOST_PATCHES];
static struct loader loader;
static enum { IDLE, LOADING, SKIPPING } state;

// ---- The area ----

static bool is_free(const uint8_t *place, size_t size)
{
    if (size > (size_t)(native_area + NATIVE_AREA_BYTES - place))
        return false;
    for (const struct patch *patch = patches; patch < patches + MOST_PATCHES; patch++)
        if (patch->size > 0 && patch->place < place + size && place < patch->place + patch->size)
            return false;
    return true;
}

// A gap starts at the start of the area, or at the end of a patch.
static uint8_t *find_gap(size_t size)
{
    if (is_free(native_area, size))
        return native_area;
    for (const struct patch *patch = patches; patch < patches + MOST_PATCHES; patch++)
        if (patch->size > 0 && is_free(patch->place + patch->size, size))
            return patch->place + patch->size;
    return NULL;
}

static struct patch *free_record(void)
{
    for (struct patch *patch = patches; patch < patches + MOST_PATCHES; patch++)
        if (patch->size == 0)
            return patch;
    return NULL;
}

size_t native_bytes_used(void)
{
    size_t used = 0;
    for (size_t i = 0; HAS_AREA && i < MOST_PATCHES; i++)
        used += patches[i].size;
    return used;
}

// ---- Running a patch's code ----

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

// Stands in for each of a patch's functions, which is its context.
static fxp guard(const struct mathex_call *call)
{
    struct guarded_call guarded = {.call = call};
    struct trap_record fault;
    // After an abort, the interrupted evaluation reports that itself.
    if (trap_try(call_function, &guarded, &fault) || fault.cause == TRAP_ABORTED)
        return guarded.result;
    char message[sizeof((struct mathex_diagnostic *)0)->message];
    snprintf(message, sizeof message, "the patch trapped: %s at pc 0x%lx, address 0x%lx",
             trap_name(fault.cause), (unsigned long)fault.pc, (unsigned long)fault.address);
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
    hook->trapped = !trap_try(hook->run, hook, &hook->fault);
    return true;
}

// In the foreground task, so that Ctrl-C can stop it. Returns whether the hook accepted.
static bool run_hook(void (*run)(void *), const uint8_t *place, const char *name)
{
    struct hook hook = {.run = run, .patch = (const void *)place};
    foreground_run(try_hook, &hook, REPORT_ERROR);
    if (hook.trapped && hook.fault.cause != TRAP_ABORTED)
        out_format("error: the patch's %s hook trapped: %s\n", name, trap_name(hook.fault.cause));
    return hook.accepted;
}

static void retire(void *patch)
{
    ((struct patch *)patch)->retired = true;
}

bool native_settle(void (*make_room)(void))
{
    bool any = false;
    if (native_bytes_used() == 0)
        return false;
    mathex_collect(calculator);
    for (struct patch *patch = patches; patch < patches + MOST_PATCHES; patch++) {
        if (patch->retired) {
            make_room();
            run_hook(run_cleanup, patch->place, "clean-up");
            *patch = (struct patch){0};
            any = true;
        }
    }
    return any;
}

// ---- Loading ----

// The console reads the table and the names itself, where a trap would be fatal.
static bool is_inside(const void *object, size_t size)
{
    uintptr_t offset = (uintptr_t)object - (uintptr_t)loader.place;
    return offset < loader.size && size <= loader.size - offset;
}

static bool is_sound(const struct mathex_function *function)
{
    if (!is_inside(function->name, 1))
        return false;
    size_t rest = (size_t)(loader.place + loader.size - (const uint8_t *)function->name);
    return memchr(function->name, '\0', rest) != NULL &&
           (function->call != NULL || (function->unary != NULL && function->least >= 1));
}

static const char *make_guards(struct mathex_function guards[RVCALC_PATCH_FUNCTIONS + 1])
{
    const struct mathex_function *function =
        ((const struct rvcalc_patch *)(void *)loader.place)->functions;
    for (size_t i = 0; i <= RVCALC_PATCH_FUNCTIONS; i++, function++) {
        if (!is_inside(function, sizeof *function) || (uintptr_t)function % sizeof(void *) != 0)
            return "its table of functions is missing, or does not end in a null name";
        guards[i] = (struct mathex_function){function->name, function->least, function->most,
                                             .call = guard, .context = (void *)function};
        if (function->name == NULL)
            return i > 0 ? NULL : "it has no functions";
        if (!is_sound(function))
            return "a name in its table has no function to call";
    }
    return "it has too many functions";
}

static const char *apply(void)
{
    struct mathex_function guards[RVCALC_PATCH_FUNCTIONS + 1];
    const char *refusal = make_guards(guards);
    if (refusal != NULL)
        return refusal;
    hart_fence_instructions();
    if (!run_hook(run_enable, loader.place, "enable"))
        return "its enable hook did not accept it";

    struct patch *patch = free_record();
    *patch =
        (struct patch){loader.place, (loader.size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT, false};
    struct mathex_diagnostic diagnostic;
    if (!mathex_patch_table(calculator, guards, retire, patch, &diagnostic)) {
        reply_diagnostic(&diagnostic);
        retire(patch);
        return NULL;
    }
    for (const struct mathex_function *function = guards; function->name != NULL; function++)
        reply_done("patched", function->name);
    return NULL;
}

static const char *begin(char *arguments)
{
    const char *refusal =
        loader_begin(&loader, arguments, image_id_start, (size_t)(image_id_end - image_id_start));
    if (refusal != NULL)
        return refusal;
    if (free_record() == NULL)
        return "too many native patches: the limit is 16";
    loader.place = find_gap(loader.size);
    return loader.place == NULL ? "it is too large for what is free of the patch area; see :limits"
                                : NULL;
}

// One message for each patch: its remaining lines are passed over.
static void refuse(const char *reason)
{
    if (reason == NULL)
        return;
    out_string("error: patch refused: ");
    out_string(reason);
    out_string("\n");
    state = SKIPPING;
}

void native_break_off(void)
{
    if (state == LOADING)
        refuse("it is cut short");
    state = IDLE;
}

void native_spoil(void)
{
    if (state == LOADING)
        refuse("one of its lines was not received whole");
}

bool command_native(char *arguments)
{
    const char *part = words_next(&arguments);
    bool begins = strcmp(part, "begin") == 0, ends = strcmp(part, "end") == 0;
    if (!begins && !ends && strcmp(part, "data") != 0)
        return false;
    if (begins)
        native_break_off();

    if (state == SKIPPING) {
        // Refused already.
    } else if (!HAS_AREA) {
        refuse("this build takes no native patches");
    } else if (begins) {
        state = LOADING;
        refuse(begin(arguments));
    } else if (state == IDLE) {
        refuse("its first line is missing");
    } else {
        const char *refusal = ends ? loader_end(&loader) : loader_data(&loader, arguments);
        refuse(ends && refusal == NULL ? apply() : refusal);
    }
    if (ends)
        state = IDLE;
    return true;
}
