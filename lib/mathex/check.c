// Checks that the arena is whole: its free memory, its names, and its versions of functions.
#include "evaluation.h"

#ifdef RVCALC_CHECKS

static bool is_in_arena(const struct mathex *mathex, const void *block, size_t size)
{
    size_t offset = (size_t)((const char *)block - (const char *)mathex);
    return offset % GRAIN == 0 && offset < mathex->capacity && size <= mathex->capacity - offset;
}

// Holes are in order of address, and two that touch would have been joined.
static void check_holes(const struct mathex *mathex)
{
    bool latest_is_listed = !mathex->latest;
    for (const struct hole *hole = mathex->holes; hole; hole = hole->next) {
        MX_CHECK(hole->size > 0 && hole->size % GRAIN == 0 &&
                 is_in_arena(mathex, hole, hole->size));
        MX_CHECK(!hole->next || (const char *)hole + hole->size < (const char *)hole->next);
        latest_is_listed |= hole == mathex->latest;
    }
    MX_CHECK(latest_is_listed && mathex->draft_start == mathex->draft_limit);
}

// Each version holds a reference to its name, and patches lie newest first.
static void check_versions(const struct mathex *mathex, const struct function *function)
{
    const struct code *code = LOAD_RELAXED(function->definition);
    const struct code *direct = LOAD_RELAXED(function->direct);
    MX_CHECK(!direct || (direct == code && !LOAD_RELAXED(function->patches)));
    MX_CHECK(!code || (is_in_arena(mathex, code, code->size) && code->function == function &&
                       code->holders > 0));
    uint32_t versions = code != NULL, newer = UINT32_MAX;
    for (code = LOAD_RELAXED(function->patches); code; code = LOAD_RELAXED(code->below)) {
        MX_CHECK(is_in_arena(mathex, code, code->size) && code->function == function);
        MX_CHECK(code->serial < newer && LOAD_RELAXED(code->patch->stage) != PATCH_UNLINKED);
        newer = code->serial;
        versions++;
    }
    MX_CHECK(function->symbol.references >= versions);
}

static void check_names(const struct mathex *mathex)
{
    unsigned variables = 0, functions = 0;
    for (unsigned i = 0; i <= mathex->bucket_mask; i++) {
        for (const struct symbol *symbol = mathex->buckets[i]; symbol; symbol = symbol->next) {
            MX_CHECK(is_in_arena(mathex, symbol, sizeof *symbol) && symbol->kind != SYMBOL_LOCAL);
            if (symbol->kind == SYMBOL_VARIABLE) {
                MX_CHECK(mathex->owners[symbol->offset / VALUE_SIZE] == symbol);
                variables++;
            } else {
                check_versions(mathex, (const struct function *)symbol);
                functions += ((const struct function *)symbol)->claims > 0;
            }
        }
    }
    MX_CHECK(variables == FIRST_FREE_SLOT + mathex->variable_count);
    MX_CHECK(functions == mathex->function_count);
}

void mx_check_arena(const struct mathex *mathex)
{
    check_holes(mathex);
    check_names(mathex);
    for (const struct code *code = mathex->retired; code; code = code->next)
        MX_CHECK(is_in_arena(mathex, code, code->size) && code->holders == 0);
}

#endif
