// The commands that patch functions from formulas, take patches off and list them.
#include "console/commands.h"
#include "console/run/calculator.h"
#include "console/run/reply.h"
#include "console/terminal/input.h"
#include "console/terminal/out.h"

#include <string.h>

static void note_name(void *name, const struct mathex_patch_entry *entry)
{
    *(const char **)name = entry->name;
}

bool command_patch(char *arguments)
{
    struct mathex_diagnostic diagnostic;
    bool patched = mathex_patch(calculator, arguments, strlen(arguments), &diagnostic);
    reply_diagnostic(&diagnostic);
    if (patched) {
        const char *newest = "";
        mathex_walk_patches(calculator, note_name, &newest);
        reply_done("patched", newest);
    }
    return true;
}

bool command_unpatch(char *arguments)
{
    if (mathex_unpatch(calculator, arguments))
        reply_done("unpatched", arguments);
    else
        reply_error_about("'", arguments, "' has no patch; see :patches");
    return true;
}

static void list_patch(void *context, const struct mathex_patch_entry *entry)
{
    static const char *const states[] = {
        [MATHEX_ACTIVE] = "active",
        [MATHEX_ENTERING] = "in transition (going on)",
        [MATHEX_LEAVING] = "in transition (coming off)",
    };
    (void)context;
    if (input_interrupted_lately())
        return;
    out_format("%lu %s: ", (unsigned long)entry->number, states[entry->state]);
    if (entry->source != NULL) {
        out_text(entry->source, entry->length);
    } else {
        out_name(entry->name);
        out_string(", native");
    }
    out_string("\n");
}

bool command_patches(char *arguments)
{
    (void)arguments;
    mathex_walk_patches(calculator, list_patch, NULL);
    return true;
}
