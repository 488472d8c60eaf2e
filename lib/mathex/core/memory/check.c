// Checks that the arena is whole: its blocks, free memory, names and versions of functions.
#include "memory.h"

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
static void check_versions(const struct mathex *mathex, const struct symbol *name)
{
    const struct function *function = function_at(mathex, name->number);
    MX_CHECK(name->number < mathex->rows_used.end && function->name == name);
    uint32_t versions = 0, newer = UINT32_MAX;
    for (const struct code *code = LOAD_RELAXED(function->versions); code;
         code = LOAD_RELAXED(cover_of(code)->below)) {
        MX_CHECK(is_in_arena(mathex, code, size_of_code(code)) && code->function == name->number);
        MX_CHECK(name->references > versions++);
        if (!is_of_patch(code)) {
            MX_CHECK(code->holders > 0);
            break;
        }
        const struct patch *patch = patch_of(code);
        MX_CHECK(patch->number < newer && LOAD_RELAXED(patch->stage) != PATCH_UNLINKED);
        newer = patch->number;
    }
}

static void check_names(const struct mathex *mathex)
{
    unsigned variables = 0, functions = 0;
    for (unsigned i = 0; i <= mathex->bucket_mask; i++) {
        for (const struct symbol *symbol = mathex->buckets[i]; symbol; symbol = symbol->next) {
            MX_CHECK(is_in_arena(mathex, symbol, sizeof *symbol) && symbol->kind != SYMBOL_LOCAL);
            if (symbol->kind == SYMBOL_VARIABLE) {
                unsigned second = linked_offset(value_at(mathex->variables, symbol->offset));
                MX_CHECK(variable_at(mathex, symbol->offset) == symbol && !symbol->global_in);
                MX_CHECK(!second || variable_at(mathex, second) == symbol);
                MX_CHECK(!is_pool(mathex) || symbol->offset < mathex->named_slots * VALUE_SIZE);
                variables++;
            } else {
                check_versions(mathex, symbol);
                functions += function_at(mathex, symbol->number)->claims > 0;
            }
        }
    }
    MX_CHECK(variables + mathex->second_slots == FIRST_FREE_SLOT + mathex->variable_count);
    MX_CHECK(functions == mathex->function_count);
}

static bool is_retired(const struct mathex *mathex, const struct code *code)
{
    const struct code *retired = mathex->retired;
    while (retired && retired != code)
        retired = retired->next;
    return retired != NULL;
}

// Blocks and holes tile the arena, and something leads to each block.
static void check_blocks(const struct mathex *mathex)
{
    EACH_BLOCK(block, mathex) {
        const struct code *code = (const struct code *)block;
        const struct symbol *symbol = (const struct symbol *)block;
        const struct borrowed *borrowed = (const struct borrowed *)block;
        if (*block < CODE_FORMULA) {
            MX_CHECK(function_at(mathex, code->function)->name);
            MX_CHECK(code->holders > 0 || is_retired(mathex, code));
        } else if (*block == SYMBOL_VARIABLE || *block == SYMBOL_FUNCTION) {
            struct span name = mx_span_of(name_of(symbol));
            MX_CHECK(mx_symbol_find(mathex, name, *block == SYMBOL_FUNCTION) == symbol);
        } else if (*block == BLOCK_BORROWED) {
            MX_CHECK(!borrowed->holder || *borrowed->holder == block + GRAIN);
        }
    }
}

// In a pool it lies within one hole, behind that one's record.
static void check_machine_code(const struct mathex *mathex)
{
#if MATHEX_MACHINE_CODE
    const struct placement *code = (const void *)LOAD_RELAXED(mathex->machine.newest);
    bool is_in_hole = !is_pool(mathex) || !code;
    for (const struct hole *hole = mathex->holes; hole && !is_in_hole; hole = hole->next)
        is_in_hole = (const uint8_t *)(hole + 1) <= code->start &&
                     code->end <= (const uint8_t *)hole + hole->size;
    MX_CHECK(is_in_hole);
#endif
    (void)mathex;
}

void mx_check_arena(const struct mathex *mathex)
{
    check_machine_code(mathex);
    check_holes(mathex);
    check_names(mathex);
    check_blocks(mathex);
    for (const struct code *code = mathex->retired; code; code = code->next)
        MX_CHECK(is_in_arena(mathex, code, size_of_code(code)) && code->holders == 0);
}

#endif
