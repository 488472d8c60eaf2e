// Replaces definitions under running evaluations, and frees code once none of them is inside it.
//
// This is the hazard pointer scheme, which needs only loads, stores and fences. An evaluation pins
// a version, fences, and checks that nothing has changed before it looks inside. The owner unlinks
// a version, fences, and reads every pin. So the evaluation sees the change or the owner sees the
// pin. Each frame of the VM's stack is a pin, so a paused evaluation holds only what it is inside.
//
// Code passes from `examining` to `entering`, to a frame and to a fault, each pin being set before
// the last is released. The owner reads them in that same order, and so cannot miss it in passing.
#include "evaluation.h"

static struct symbol *name_in(const struct mathex *mathex, const struct instruction *instruction)
{
    enum opcode opcode = opcode_of(instruction);
    if (mx_field_a[opcode] == FIELD_VARIABLE)
        return mathex->owners[instruction->a / VALUE_SIZE];
    if (opcode >= OP_CALL && opcode <= OP_CALL_ORIGINAL)
        return &cell_of(instruction)->call.function->symbol;
    return NULL;
}

void mx_code_retain_names(struct mathex *mathex, const struct code *code)
{
    for (unsigned i = 0; i < code->count; i++) {
        struct symbol *symbol = name_in(mathex, &instructions_of(code)[i]);
        if (symbol)
            symbol->references++;
    }
    if (code->function)
        code->function->symbol.references++;
}

static void release_name(struct mathex *mathex, struct symbol *symbol)
{
    if (--symbol->references == 0)
        mx_symbol_prune(mathex, symbol);
}

void mx_code_free(struct mathex *mathex, struct code *code)
{
    for (unsigned i = 0; i < code->count; i++) {
        const struct instruction *instruction = &instructions_of(code)[i];
        struct symbol *symbol = name_in(mathex, instruction);
        if (symbol)
            release_name(mathex, symbol);
        else if (opcode_of(instruction) == OP_DEFINE)
            mx_code_release(mathex, cell_of(instruction)->definition);
    }
    if (code->kind == CODE_NATIVE) {
        const struct native *native = (const struct native *)code;
        if (native->cleanup)
            native->cleanup(native->function.context);
    }
    if (code->function)
        release_name(mathex, &code->function->symbol);
    mx_arena_give(mathex, code, code->size);
}

void mx_code_release(struct mathex *mathex, struct code *code)
{
    if (--code->holders > 0)
        return;
    if (code->kind != CODE_NATIVE && --code->function->claims == 0)
        mathex->function_count--;
    code->next = mathex->retired;
    mathex->retired = code;
}

void mx_function_publish(struct mathex *mathex, struct function *function)
{
    struct code *code = LOAD_RELAXED(function->definition);
    bool direct = code && code->kind == CODE_FUNCTION && !LOAD_RELAXED(function->patches);
    STORE_RELEASE(function->direct, direct ? code : NULL);
    STORE_RELEASE(mathex->generation, LOAD_RELAXED(mathex->generation) + 1);
}

void mx_function_define(struct mathex *mathex, struct function *function, struct code *code)
{
    struct code *old = LOAD_RELAXED(function->definition);
    if (code)
        code->holders++;
    STORE_RELEASE(function->definition, code);
    mx_function_publish(mathex, function);
    if (old)
        mx_code_release(mathex, old);
}

// A tail call may go from one function of a patch to another, so each pin is read once and compared
// with them all.
static bool is_part_of(const struct code *pinned, const struct code *code)
{
    if (!code->patch)
        return pinned == code;
    for (code = code->patch->versions; code; code = code->next)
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
}

void mathex_free(struct mathex *mathex, struct mathex_formula *formula)
{
    if (formula)
        mx_code_free(mathex, &formula->code);
    mathex_collect(mathex);
}
