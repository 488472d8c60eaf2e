// Moves a finished draft into a block of just its size, in the layout that the VM runs.
#include <string.h>

#include "compiler.h"

enum { MOST_CODE_BYTES = INT16_MAX }; // a jump's distance is a signed 16-bit number

// A jump to a return is a return, and a call before a return is a tail call. Going backward, each
// instruction finds those after it already done.
static void shorten_returns(struct instruction *first, unsigned count)
{
    for (struct instruction *pc = first + count - 1; pc-- > first;) {
        if (opcode_of(pc) == OP_JUMP && opcode_of(target_of(pc)) == OP_RETURN)
            pc->handler = HANDLER(OP_RETURN);
        else if (opcode_of(pc) == OP_CALL && opcode_of(pc + 1) == OP_RETURN)
            pc->handler = HANDLER(OP_TAIL_CALL);
    }
}

// Sorts the draft into instructions, side table and pool.
static void copy_draft(const char *next, struct code *code, union cell *cell, size_t origin)
{
    struct instruction *pc = (struct instruction *)instructions_of(code), *end = pc + code->count;
    for (uint16_t *place = (uint16_t *)end; pc < end; pc++, place++) {
        const struct draft *draft = (const void *)next;
        next += sizeof *draft;
        *pc = draft->instruction;
        *place = (uint16_t)(draft->place - origin);
        if (mx_field_a[opcode_of(pc)] == FIELD_CELL) {
            pc->a = (uint16_t)((char *)cell - (char *)pc);
            *cell++ = *(const union cell *)next;
            next += sizeof *cell;
        }
    }
}

struct code *mx_unit_finish(struct compiler *c, size_t start, size_t end)
{
    const struct unit *unit = &c->unit;
    size_t pool = round_to_grain(sizeof(struct code) + unit->count * sizeof(struct draft));
    size_t source = pool + unit->cells * sizeof(union cell), size = source + end - start;
    if (source > MOST_CODE_BYTES)
        mx_refuse_limit(c, "too much code: the limit is %u bytes", MOST_CODE_BYTES);
    struct code *code = c->failed || c->is_full ? NULL : mx_arena_take(c->mathex, size);
    if (!code) {
        mx_refuse_memory(c);
        return NULL;
    }
    *code = (struct code){.function = unit->function,
                          .size = (uint32_t)size,
                          .count = (uint16_t)unit->count,
                          .parameters = (uint16_t)unit->parameters,
                          .frame_size = (uint16_t)unit->frame_size,
                          .source_length = (uint16_t)(end - start),
                          .kind = (uint8_t)unit->kind};
    copy_draft(unit->draft, code, (void *)((char *)code + pool), start);
    memcpy((char *)code + source, c->text + start, end - start);
    if (unit->function)
        shorten_returns((struct instruction *)instructions_of(code), unit->count);
    mx_code_retain_names(c->mathex, code);
    c->mathex->draft_end = unit->draft;
    return code;
}
