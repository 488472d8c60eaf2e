// Applies patches, takes them off, and frees them once every evaluation has left.
//
// A patch has one version of each function that it covers, and goes through four stages:
//
//   PREPARED  Its versions are being linked to their functions, one by one. Calls pass over them.
//   ON        Set by one store, so that all its functions switch at the same instant.
//   OFF       New calls pass over it. It stays linked, since an evaluation that is inside one of
//             its functions must go on finding the others, and itself if it recurses.
//   UNLINKED  Nobody is inside. It is freed once nobody is looking at it or quoting it either.
#include "owner.h"

// ---- In an evaluation's task ----

// The patch's version of the function, or NULL if it does not cover that.
static const struct code *version_in(const struct patch *patch, unsigned function)
{
    const struct code *version = patch->versions;
    while (version && version->function != function)
        version = version->next;
    return version;
}

// Whether a new call should run this patch's version of a function. An evaluation must not mix old
// and new. Say a patch replaces fib while an evaluation is deep inside the old fib: its further
// calls to fib must stay old. And if the patch is removed while it is inside the new fib, they must
// stay new. So the innermost running call to any of the patch's functions decides, unless a later
// patch supplied it. With no such call, it is whether the patch is switched on.
static bool sees_patch(const struct mathex_evaluation *e, const struct patch *patch)
{
    for (const struct frame *frame = e->frame; frame > e->frames; frame--) {
        const struct code *code = code_in(frame - 1);
        if (patch_number_of(code) <= patch->number && version_in(patch, code->function))
            return patch_of(code) == patch;
    }
    return LOAD_ACQUIRE(patch->stage) == PATCH_ON;
}

// `code` is pinned as `examining`. If a later pin fails, the caller finds that out and starts
// again.
static const struct code *choose(struct mathex_evaluation *e, const struct code *code,
                                 uint32_t ceiling)
{
    while (patch_number_of(code) >= ceiling || !sees_patch(e, patch_of(code))) {
        code = LOAD_RELAXED(cover_of(code)->below);
        if (!code || !try_pin(e->mathex, e->generation, &e->examining, code) || !is_of_patch(code))
            break;
    }
    return code;
}

// ---- For the owner ----

static void set_stage(struct mathex *mathex, struct patch *patch, enum patch_stage stage)
{
    MX_CHECK(stage == LOAD_RELAXED(patch->stage) + 1);
    mx_forget_code(mathex, NULL);
    STORE_RELEASE(patch->stage, stage);
    mx_publish(mathex);
}

static void unlink_versions(struct mathex *mathex, struct patch *patch)
{
    for (struct code *code = patch->versions; code; code = code->next)
        STORE_RELEASE(*mx_link_to_version(mathex, code->function, code),
                      LOAD_RELAXED(cover_of(code)->below));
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
        if (LOAD_RELAXED(patch->stage) == PATCH_OFF && !mx_is_pinned(mathex, patch->versions, true))
            unlink_versions(mathex, patch);
        if (LOAD_RELAXED(patch->stage) != PATCH_UNLINKED ||
            mx_is_pinned(mathex, patch->versions, false)) {
            link = &patch->next;
            continue;
        }
        *link = patch->next;
        if (patch->cleanup)
            patch->cleanup(patch->context);
        free_patch(mathex, patch);
    }
}

static void apply_patch(struct mathex *mathex, struct patch *patch)
{
    static const struct patch_hooks hooks = {choose, collect_patches};
    struct patch **link = &mathex->patches;
    while (*link)
        link = &(*link)->next;
    *link = patch;
    if (!mathex->features.patches) // evaluations read it once a patch is linked
        mathex->features.patches = &hooks;
    patch->number = ++mathex->patches_applied;
    for (struct code *code = patch->versions; code; code = code->next) {
        struct function *function = function_at(mathex, code->function);
        cover_of(code)->patch = patch;
        STORE_RELAXED(cover_of(code)->below, LOAD_RELAXED(function->versions));
        STORE_RELEASE(function->versions, code);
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
        apply_patch(c->mathex, patch);
    else if (patch)
        free_patch(c->mathex, patch);
    return mx_compiler_end(c);
}

const struct code *mx_current_version(const struct mathex *mathex, const char *string)
{
    const struct symbol *name = mx_symbol_named(mathex, string, true);
    const struct code *code =
        name ? LOAD_RELAXED(function_at(mathex, name->number)->versions) : NULL;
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
    const struct function *function = function_at(c->mathex, code->function);
    const char *name = name_of(function->name);
    if (!LOAD_RELAXED(function->built_in) && !mx_current_version(c->mathex, name))
        mx_refuse_with(c, MATHEX_UNKNOWN_FUNCTION, place, "unknown function '%s'", mx_span_of(name),
                       0);
}

bool mathex_patch(struct mathex *mathex, const char *text, size_t length,
                  struct mathex_diagnostic *diagnostic)
{
    struct compiler compiler, *c = &compiler;
    mx_compiler_begin(c, mathex, text, length, diagnostic);
    struct patch *patch = begin_patch(c);
    if (!MATHEX_DEFINITIONS) {
        mx_refuse_left_out(c, 0, "MATHEX_DEFINITIONS");
    } else if (patch) {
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
    struct symbol *function = mx_name_parse(name, &span) ? mx_function_intern(mathex, span) : NULL;
    if (!function)
        return false;
    if (!function->is_sealed)
        mx_symbol_retain(function);
    function->is_sealed = true;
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
// The top frame may pin rubbish, in the moment before its call finds that out and starts again. If
// that lies in the arena, at worst the patch shows as in transition for that moment.
static bool is_behind(const struct mathex_evaluation *e, const struct patch *patch)
{
    for (const struct frame *frame = e->frames; frame < e->frames_end; frame++) {
        const struct code *code = LOAD_ACQUIRE(frame->code);
        uintptr_t offset = (uintptr_t)code - (uintptr_t)e->mathex;
        if (offset > e->mathex->capacity - sizeof *code || offset % GRAIN != 0)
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
            entry.name = name_of(function_at(mathex, code->function)->name);
            entry.source = kind_of(code) == CODE_NATIVE ? NULL : source_of(code);
            entry.length = code->source_length;
            visit(context, &entry);
        }
    }
}
