// Replaces definitions under running evaluations, and frees code once none of them is inside it.
//
// Neither side takes a lock. Instead an evaluation announces each block of code that it is using,
// by storing its address in a pin (a hazard pointer), and the owner frees only what nobody pins:
//
//     evaluation, to call f                    owner, to redefine f
//     1. read `generation` and f's version     1. unlink the old version, and count `generation` up
//     2. store that version in a pin           2. fence
//     3. fence                                 3. read every evaluation's pins
//     4. start again if `generation` moved     4. free the version unless one holds it
//
// Each side writes before its fence and reads after it, so at least one sees the other's write:
// the evaluation starts again, or the owner keeps the version among the retired and tries later.
//
// An evaluation has several pins, and code passes through them in this order: `examining` while a
// call chooses among patches, `entering` until its frame is pushed, that frame while it runs, and
// a fault's if a diagnostic will quote it. The next pin is always set before the last is cleared,
// and the owner reads them in the same order, so code cannot slip from one to another unseen.
#include "internal/evaluation.h"
#include "internal/list_hooks.h"

// The variable or function that an instruction mentions, or NULL.
FXP_INLINE struct symbol *name_in(const struct mathex *mathex, const parcel *pc)
{
    if (layout_of(pc)->a == FIELD_CALLEE)
        return &callee_of(mathex, pc)->symbol;
    int offset = variable_in(pc);
    return offset < 0 ? NULL : mathex->owners[offset / VALUE_SIZE];
}

void mx_code_retain_names(struct mathex *mathex, struct code *code)
{
    EACH_INSTRUCTION(pc, code) {
        struct symbol *symbol = name_in(mathex, pc);
        if (!symbol)
            continue;
        mx_symbol_retain(symbol);
        if (symbol->kind == SYMBOL_VARIABLE && code->reach <= offset_of(symbol))
            code->reach = (uint16_t)(offset_of(symbol) + VALUE_SIZE);
    }
    if (code->function)
        mx_symbol_retain(&code->function->symbol);
}

void mx_symbol_release(struct mathex *mathex, struct symbol *symbol)
{
    MX_CHECK(symbol->references > 0);
    if (symbol->references < MOST_REFERENCES && --symbol->references == 0)
        mx_symbol_prune(mathex, symbol);
}

void mx_code_free(struct mathex *mathex, struct code *code)
{
    EACH_INSTRUCTION(pc, code) {
        struct symbol *symbol = name_in(mathex, pc);
        if (symbol)
            mx_symbol_release(mathex, symbol);
        else if (opcode_of(pc) == OP_DEFINE)
            mx_code_release(mathex, block_at(mathex, pc + 1));
    }
    if (kind_of(code) == CODE_NATIVE) {
        const struct native *native = (const struct native *)code;
        if (native->cleanup)
            native->cleanup(native->function.context);
    }
    if (code->function)
        mx_symbol_release(mathex, &code->function->symbol);
    mx_arena_give(mathex, code, size_of_code(code));
}

// Lets go of a definition. After the last holder it is retired: no new call can find it, but an
// evaluation may still be inside, so mathex_collect() frees it later.
void mx_code_release(struct mathex *mathex, struct code *code)
{
    MX_CHECK(code->holders > 0);
    if (--code->holders > 0)
        return;
    if (code->kind != CODE_NATIVE && --*claims_of(code->function) == 0)
        mathex->function_count--;
    code->next = mathex->retired;
    mathex->retired = code;
}

void mx_publish(struct mathex *mathex)
{
    STORE_RELEASE(mathex->generation, LOAD_RELAXED(mathex->generation) + 2);
}

// The definition lies below any patches.
static SHARED(struct code *) * link_to_definition(const struct function *function)
{
    SHARED(struct code *) *link = &((struct function *)function)->versions;
    for (struct code *code; (code = LOAD_RELAXED(*link)) && is_of_patch(code);)
        link = &cover_of(code)->below;
    return link;
}

struct code *mx_definition_of(const struct function *function)
{
    return LOAD_RELAXED(*link_to_definition(function));
}

void mx_function_define(struct mathex *mathex, struct function *function, struct code *code)
{
    SHARED(struct code *) *link = link_to_definition(function);
    struct code *old = LOAD_RELAXED(*link);
    if (code)
        code->holders++;
    STORE_RELEASE(*link, code);
    mx_publish(mathex);
    if (old)
        mx_code_release(mathex, old);
}

// Whether `pinned` is `code`, or another function of its patch. A patch is judged whole on one
// reading of each pin: were the pins read again for each of its functions, a tail call from g to f
// could come after f was asked about and before g was, and both would seem free.
static bool is_part_of(const struct code *pinned, const struct code *code)
{
    if (!is_of_patch(code))
        return pinned == code;
    for (code = patch_of(code)->versions; code; code = code->next)
        if (pinned == code)
            return true;
    return false;
}

static bool is_inside(const struct mathex_evaluation *e, const struct code *code)
{
    if (is_part_of(LOAD_ACQUIRE(e->entering), code))
        return true;
    for (const struct frame *frame = e->frames; frame < e->frames_end; frame++) {
        const struct code *pinned = LOAD_ACQUIRE(frame->code);
        if (!pinned)
            break;
        if (is_part_of(pinned, code))
            return true;
    }
    return false;
}

static bool may_read(const struct mathex_evaluation *e, const struct code *code)
{
    return is_part_of(LOAD_ACQUIRE(e->examining), code) || is_inside(e, code) ||
           is_part_of(LOAD_ACQUIRE(e->warning.code), code) ||
           is_part_of(LOAD_ACQUIRE(e->error.code), code);
}

bool mx_code_in_use(const struct mathex *mathex, const struct code *code, bool inside_only)
{
    FULL_FENCE();
    for (const struct mathex_evaluation *e = mathex->evaluations; e; e = e->next)
        if (inside_only ? is_inside(e, code) : may_read(e, code))
            return true;
    return false;
}

void mathex_collect(struct mathex *mathex)
{
    for (struct code **link = &mathex->retired, *code; (code = *link);) {
        if (mx_code_in_use(mathex, code, false)) {
            link = &code->next;
        } else {
            *link = code->next;
            mx_code_free(mathex, code);
        }
    }
    if (mathex->patches)
        mathex->collect_patches(mathex);
    if (mathex->list_hooks)
        mathex->list_hooks->collect(mathex);
    if (mathex->pool)
        mathex->pool->trim_slots(mathex);
    mx_check_arena(mathex);
}

void mathex_free(struct mathex *mathex, struct mathex_formula *formula)
{
    if (formula)
        mx_code_free(mathex, &formula->code);
    mathex_collect(mathex);
}
