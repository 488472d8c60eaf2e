// Applies patches, takes them off, and frees them once every evaluation has left.
//
// A patch has one version of each function that it covers, and goes through four stages:
//
//   PREPARED  Its versions are being linked to their functions, one by one. Calls pass over them.
//   ON        Set by one store, so that all its functions switch at the same instant.
//   OFF       New calls pass over it. It stays linked, since an evaluation that is inside one of
//             its functions must go on finding the others, and itself if it recurses.
//   UNLINKED  Nobody is inside. It is freed once nobody is looking at it or quoting it either.
//
// call.c decides which version an evaluation sees, and reclaim.c whether one is in use.
#include <string.h>

#include "internal/compiler.h"
#include "internal/evaluation.h"

static void set_stage(struct mathex *mathex, struct patch *patch, enum patch_stage stage)
{
    MX_CHECK(stage == LOAD_RELAXED(patch->stage) + 1);
    STORE_RELEASE(patch->stage, stage);
    mx_publish(mathex);
}

static void unlink_versions(struct mathex *mathex, struct patch *patch)
{
    for (struct code *code = patch->versions; code; code = code->next) {
        SHARED(struct code *) *link = &code->function->versions;
        while (LOAD_RELAXED(*link) != code)
            link = &cover_of(LOAD_RELAXED(*link))->below;
        STORE_RELEASE(*link, LOAD_RELAXED(cover_of(code)->below));
    }
    set_stage(mathex, patch, PATCH_UNLINKED);
}

static void free_patch(struct mathex *mathex, struct patch *patch)
{
    for (struct code *code = patch->versions, *next; code; code = next) {
        next = code->next;
        mx_code_free(mathex, code);
    }
    mx_arena_give(mathex, patch, sizeof *patch);
}

// Unlinking waits only for evaluations that are inside the patch. Every call to a covered function
// pins the patch briefly just to pass over it, so under a busy caller it might never be seen with
// no pin at all. Once it is unlinked those pins stop, and freeing can wait for the last of them.
static void collect_patches(struct mathex *mathex)
{
    for (struct patch **link = &mathex->patches, *patch; (patch = *link);) {
        if (LOAD_RELAXED(patch->stage) == PATCH_OFF &&
            !mx_code_in_use(mathex, patch->versions, true))
            unlink_versions(mathex, patch);
        if (LOAD_RELAXED(patch->stage) != PATCH_UNLINKED ||
            mx_code_in_use(mathex, patch->versions, false)) {
            link = &patch->next;
            continue;
        }
        *link = patch->next;
        if (patch->cleanup)
            patch->cleanup(patch->context);
        free_patch(mathex, patch);
    }
}

static void apply(struct mathex *mathex, struct patch *patch)
{
    struct patch **link = &mathex->patches;
    while (*link)
        link = &(*link)->next;
    *link = patch;
    mathex->collect_patches = collect_patches;
    patch->number = ++mathex->patches_applied;
    for (struct code *code = patch->versions; code; code = code->next) {
        cover_of(code)->patch = patch;
        STORE_RELAXED(cover_of(code)->below, LOAD_RELAXED(code->function->versions));
        STORE_RELEASE(code->function->versions, code);
        mx_publish(mathex);
    }
    set_stage(mathex, patch, PATCH_ON);
}

static struct patch *begin_patch(struct compiler *c)
{
    struct patch *patch = mx_arena_take(c->mathex, sizeof *patch);
    if (patch)
        *patch = (struct patch){.kind = BLOCK_PATCH, .stage = PATCH_PREPARED};
    else
        mx_refuse_memory(c);
    c->is_patch = true;
    return patch;
}

static bool end_patch(struct compiler *c, struct patch *patch)
{
    mx_admit(c);
    if (!c->failed)
        apply(c->mathex, patch);
    else if (patch)
        free_patch(c->mathex, patch);
    return mx_compiler_end(c);
}

const struct code *mx_current_version(const struct mathex *mathex, const char *string)
{
    struct span name;
    const struct function *function =
        mx_name_parse(string, &name) ? (struct function *)mx_symbol_find(mathex, name, true) : NULL;
    if (!function)
        return NULL;
    const struct code *code = LOAD_RELAXED(function->versions);
    while (code && is_of_patch(code) && LOAD_RELAXED(patch_of(code)->stage) != PATCH_ON)
        code = LOAD_RELAXED(cover_of(code)->below);
    return code;
}

// A formula patch needs something to replace: more likely than not, a new name is a typing error.
static void check_formula_patch(struct compiler *c, const struct code *code, unsigned place)
{
    if (!code || c->lexer.token != TOKEN_END) {
        mx_refuse_token(c, "expected one definition, such as f(x) = orig(x) + 1");
        return;
    }
    const char *name = name_of(&code->function->symbol);
    if (!code->function->built_in && !mx_current_version(c->mathex, name))
        mx_refuse_with(c, MATHEX_UNKNOWN_FUNCTION, place, "unknown function '%s'",
                       (struct span){name, strlen(name)}, 0);
}

bool mathex_patch(struct mathex *mathex, const char *text, size_t length,
                  struct mathex_diagnostic *diagnostic)
{
    struct compiler compiler, *c = &compiler;
    mx_compiler_begin(c, mathex, text, length, diagnostic);
    mx_unit_begin(c, CODE_FORMULA, NULL, 0);
    struct patch *patch = begin_patch(c);
    if (patch) {
        unsigned place = token_place(c);
        patch->versions = mx_compile_definition(c);
        check_formula_patch(c, patch->versions, place);
    }
    return end_patch(c, patch);
}

static struct code *make_version(struct compiler *c, const struct patch *patch,
                                 const struct mathex_function *function)
{
    struct span name;
    if (!mx_name_parse(function->name, &name)) {
        mx_refuse_with(c, MATHEX_REFUSED, 0, "a function of the patch has no valid name", NO_NAME,
                       0);
        return NULL;
    }
    if (version_in(patch, mx_function_to_define(c, name, 0)))
        mx_refuse_with(c, MATHEX_REFUSED, 0, "the patch names %s twice", name, 0);
    if (!function->call && !function->unary)
        mx_refuse_with(c, MATHEX_REFUSED, 0, "the patch has no code for %s", name, 0);
    struct code *code = c->failed ? NULL : mx_native_create(c->mathex, function, true);
    if (!code)
        mx_refuse_memory(c);
    return code;
}

bool mathex_patch_table(struct mathex *mathex, const struct mathex_function *table,
                        void (*cleanup)(void *context), void *context,
                        struct mathex_diagnostic *diagnostic)
{
    struct compiler compiler, *c = &compiler;
    mx_compiler_begin(c, mathex, "", 0, diagnostic);
    if (!table->name)
        mx_refuse_with(c, MATHEX_REFUSED, 0, "the patch has no functions", NO_NAME, 0);
    struct patch *patch = begin_patch(c);
    if (patch) {
        patch->cleanup = cleanup;
        patch->context = context;
        for (struct code **last = &patch->versions;
             table->name && (*last = make_version(c, patch, table)); table++)
            last = &(*last)->next;
    }
    return end_patch(c, patch);
}

// The reference is never given up, so the name keeps its seal.
bool mathex_seal(struct mathex *mathex, const char *name)
{
    struct span span;
    struct function *function =
        mx_name_parse(name, &span) ? mx_function_intern(mathex, span) : NULL;
    if (!function)
        return false;
    if (!function->symbol.sealed)
        mx_symbol_retain(&function->symbol);
    function->symbol.sealed = true;
    return true;
}

bool mathex_unpatch(struct mathex *mathex, const char *name)
{
    const struct code *code = mx_current_version(mathex, name);
    if (!code || !is_of_patch(code))
        return false;
    set_stage(mathex, patch_of(code), PATCH_OFF);
    mathex_collect(mathex);
    return true;
}

static bool is_from_later_patch(const struct code *code, const struct patch *patch)
{
    while ((patch = patch->next))
        for (const struct code *version = patch->versions; version; version = version->next)
            if (version == code)
                return true;
    return false;
}

// Whether the evaluation is still running what the patch replaces. Only its outermost call to a
// covered function tells: further in, the old version may be running as the patch's own orig().
//
// The top frame may pin a block that was just freed, in the moment before the call finds that out
// and starts again. Reading its header is safe, since only the owner reuses the arena, and at worst
// the patch shows as in transition for that moment. No pointer in it may be followed.
static bool is_behind(const struct mathex_evaluation *e, const struct patch *patch)
{
    for (const struct frame *frame = e->frames; frame < e->frames_end; frame++) {
        const struct code *code = LOAD_ACQUIRE(frame->code);
        if (!code)
            break;
        const struct code *version = version_in(patch, code->function);
        if (version && !is_from_later_patch(code, patch))
            return code != version;
    }
    return false;
}

static enum mathex_patch_state state_of(const struct mathex *mathex, const struct patch *patch)
{
    if (LOAD_RELAXED(patch->stage) != PATCH_ON)
        return MATHEX_LEAVING;
    FULL_FENCE();
    for (const struct mathex_evaluation *e = mathex->evaluations; e; e = e->next)
        if (is_behind(e, patch))
            return MATHEX_ENTERING;
    return MATHEX_ACTIVE;
}

void mathex_walk_patches(struct mathex *mathex,
                         void (*visit)(void *context, const struct mathex_patch_entry *entry),
                         void *context)
{
    mathex_collect(mathex);
    for (const struct patch *patch = mathex->patches; patch; patch = patch->next) {
        struct mathex_patch_entry entry = {
            .number = patch->number, .state = state_of(mathex, patch), .context = patch->context};
        for (const struct code *code = patch->versions; code; code = code->next) {
            entry.name = name_of(&code->function->symbol);
            entry.source = kind_of(code) == CODE_NATIVE ? NULL : source_of(code);
            entry.length = code->source_length;
            visit(context, &entry);
        }
    }
}
