// Moves a finished draft into a block of just its size.
#include <string.h>

#include "internal/compiler.h"

enum { MOST_CODE_BYTES = INT16_MAX }; // a jump's distance is a signed 16-bit number

// Whether a RETURN is next, but for jumps, which all lead forward.
static bool leads_to_return(const parcel *pc)
{
    while (opcode_of(pc) == OP_JUMP)
        pc = target_of(pc);
    return opcode_of(pc) == OP_RETURN;
}

// A jump to a return is a return, and a call before a return is a tail call.
static void shorten_returns(struct code *code)
{
    EACH_INSTRUCTION(pc, code) {
        if (opcode_of(pc) == OP_JUMP && leads_to_return(pc))
            *(parcel *)pc = HANDLER(OP_RETURN_NOW);
        else if (opcode_of(pc) == OP_CALL && leads_to_return(pc + SIZE_CALL))
            *(parcel *)pc = HANDLER(OP_TAIL_CALL);
    }
}

// The draft is given up first, so that the block can take its place if nothing else is free.
struct code *mx_unit_finish(struct compiler *c, size_t end)
{
    const struct unit *unit = &c->unit;
    unsigned kind = unit->kind + (c->is_patch ? CODE_OF_PATCH : 0u);
    size_t length = unit->length * sizeof(parcel), source_length = end - unit->origin;
    if (length > MOST_CODE_BYTES)
        mx_refuse_limit(c, "too much code: the limit is %u bytes", MOST_CODE_BYTES);
    struct code *code = NULL;
    if (!c->failed && !c->is_full) {
        c->mathex->draft_end = unit->draft_before;
        code = mx_arena_take(c->mathex, code_size(kind, length, source_length));
    }
    if (!code) {
        mx_refuse_memory(c);
        return NULL;
    }
    memmove((char *)code + CODE_START, unit->draft, length);
    memset(code, 0, CODE_START);
    code->kind = (uint8_t)kind;
    code->length = (uint16_t)length;
    code->function = unit->function;
    code->source_length = (uint16_t)source_length;
    code->frame_size = (uint16_t)unit->frame_size;
    code->parameters = (uint8_t)unit->parameters;
    memcpy((char *)source_of(code), c->text + unit->origin, source_length);
    if (unit->function)
        shorten_returns(code);
    mx_code_retain_names(c->mathex, code);
    return code;
}
