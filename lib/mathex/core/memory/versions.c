// Replaces definitions under running evaluations, and frees code once none of them has it pinned.
#include "memory.h"

// The variable or function that an instruction mentions, or NULL.
static struct symbol *name_in(const struct mathex *mathex, const parcel *pc)
{
    if (layout_of(pc)->a == FIELD_CALLEE)
        return function_at(mathex, callee_of(pc))->name;
    int offset = variable_in(pc);
    return offset < 0 ? NULL : variable_at(mathex, (unsigned)offset);
}

void mx_code_retain_names(struct mathex *mathex, struct code *code)
{
    const parcel *end = end_of_instructions(code);
    for (const parcel *pc = instructions_of(code), *next; pc < end; pc = next) {
        next = next_inline(pc); // every compilation comes through here
        struct symbol *symbol = layout_of(pc)->a < FIELD_NEAR_VARIABLE ? NULL : name_in(mathex, pc);
        if (!symbol)
            continue;
        mx_symbol_retain(symbol);
        if (MATHEX_STATEMENTS && opcode_of(pc) == OP_GLOBAL)
            symbol->global_in &= ~global_bit_of(code->kind) & 3;
        if (symbol->kind == SYMBOL_VARIABLE && code->variables_end <= symbol->offset)
            code->variables_end = (uint16_t)(symbol->offset + VALUE_SIZE);
    }
    if (code->kind != CODE_FORMULA)
        mx_symbol_retain(function_at(mathex, code->function)->name);
}

void mx_code_free(struct mathex *mathex, struct code *code)
{
    mx_forget_code(mathex, code);
    EACH_INSTRUCTION(pc, code) {
        struct symbol *symbol = name_in(mathex, pc);
        if (symbol)
            mx_symbol_release(mathex, symbol);
        else if (MATHEX_DEFINITIONS && opcode_of(pc) == OP_DEFINE)
            mx_code_release(mathex, code_defined_by(mathex, pc));
    }
    const struct native *native = (const struct native *)code;
    if (kind_of(code) == CODE_NATIVE && native->cleanup)
        native->cleanup(native->function.context);
    if (code->kind != CODE_FORMULA)
        mx_symbol_release(mathex, function_at(mathex, code->function)->name);
    mx_arena_give(mathex, code, size_of_code(code));
}

// Lets go of a definition. After the last holder it is retired: no new call can find it, but an
// evaluation may still be inside, so mathex_collect() frees it later.
void mx_code_release(struct mathex *mathex, struct code *code)
{
    MX_CHECK(code->holders > 0);
    if (--code->holders > 0)
        return;
    if (code->kind != CODE_NATIVE && --function_at(mathex, code->function)->claims == 0)
        mathex->function_count--;
    code->next = mathex->retired;
    mathex->retired = code;
}

// The definition lies below any patches.
SHARED(struct code *) *
    mx_link_to_version(const struct mathex *mathex, unsigned function, const struct code *version)
{
    SHARED(struct code *) *link = &function_at(mathex, function)->versions;
    for (struct code *code; (code = LOAD_RELAXED(*link)) && code != version && is_of_patch(code);)
        link = &cover_of(code)->below;
    return link;
}

struct code *mx_definition_of(const struct mathex *mathex, unsigned function)
{
    return LOAD_RELAXED(*mx_link_to_version(mathex, function, NULL));
}

void mx_function_define(struct mathex *mathex, unsigned function, struct code *code)
{
    SHARED(struct code *) *link = mx_link_to_version(mathex, function, NULL);
    struct code *old = LOAD_RELAXED(*link);
    mx_forget_code(mathex, NULL);
    if (code)
        code->holders++;
    STORE_RELEASE(*link, code);
    mx_publish(mathex);
    if (old)
        mx_code_release(mathex, old);
}

void mathex_collect(struct mathex *mathex)
{
    for (struct code **link = &mathex->retired, *code; (code = *link);) {
        if (mx_is_pinned(mathex, code, false)) {
            link = &code->next;
        } else {
            *link = code->next;
            mx_code_free(mathex, code);
        }
    }
    if (mathex->patches)
        mathex->features.patches->collect(mathex);
    if (HAS_FEATURE(mathex, lists))
        mathex->features.lists->collect(mathex);
    if (mathex->rows_used.first_free < LOAD_RELAXED(mathex->function_rows))
        mx_trim_functions(mathex);
    if (is_pool(mathex))
        mathex->features.pool->trim_slots(mathex);
    mx_check_arena(mathex);
}

void mathex_free(struct mathex *mathex, struct mathex_formula *formula)
{
    if (formula)
        mx_code_free(mathex, &formula->code);
    mathex_collect(mathex);
}
