// :native, which takes a patch written in C from its first line to its clean-up.
#include "console/patch/native.h"

#include "boot/boot.h"
#include "console/commands.h"
#include "console/patch/area.h"
#include "console/patch/call.h"
#include "console/patch/loader.h"
#include "console/run/calculator.h"
#include "console/run/reply.h"
#include "console/terminal/out.h"
#include "console/words.h"
#include "kernel/hart.h"

#include <string.h>

#define QUOTE(text) #text
#define TEXT_OF(number) QUOTE(number)

// Without an area every test of this is constant, and the linker drops what lies behind them.
enum { HAS_AREA = PATCH_AREA_BYTES > 0 };

static struct loader loader;
static enum { IDLE, LOADING, SKIPPING } state;

static void retire(void *patch)
{
    ((struct patch_slot *)patch)->retired = true;
}

bool native_settle(void (*make_room)(void))
{
    bool any = false;
    if (!HAS_AREA || patch_area_used() == 0)
        return false;
    mathex_collect(calculator);
    for (struct patch_slot *patch = patch_slots; patch < patch_slots + PATCH_AREA_SLOTS; patch++) {
        if (patch->retired) {
            make_room();
            patch_call_cleanup((const void *)patch->place);
            *patch = (struct patch_slot){0};
            any = true;
        }
    }
    return any;
}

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
        guards[i] =
            (struct mathex_function){function->name, function->least, function->most,
                                     .call = patch_call_function, .context = (void *)function};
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
    if (!patch_call_enable((const void *)loader.place))
        return "its enable hook did not accept it";

    struct patch_slot *patch = patch_area_take(loader.place, loader.size);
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
    if (patch_area_find_slot() == NULL)
        return "too many native patches: the limit is " TEXT_OF(PATCH_AREA_SLOTS);
    loader.place = patch_area_find_gap(loader.size);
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

bool native_is_open(void)
{
    return state == LOADING;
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
