// Collects a unit's instructions in a draft, since its length is not known until it ends.
#include "compiler.h"

void mx_unit_begin(struct compiler *c, enum code_kind kind, struct function *function)
{
    c->unit = (struct unit){.draft = c->mathex->draft_end,
                            .function = function,
                            .kind = kind,
                            .unsaved = NO_REGISTER,
                            .held = NO_REGISTER};
}

// A full draft is reported when its unit is finished.
static void *extend(struct compiler *c, size_t size)
{
    struct mathex *mathex = c->mathex;
    char *room = mathex->draft_end;
    if (UNLIKELY((size_t)(mathex->draft_limit - room) < size)) {
        c->is_full = true;
        return &c->nowhere;
    }
    mathex->draft_end = room + size;
    return room;
}

struct draft *mx_emit(struct compiler *c, enum opcode opcode, int a, int b, unsigned place)
{
    struct draft *draft = extend(c, sizeof *draft);
    *draft = (struct draft){{HANDLER(opcode), (uint16_t)a, (int16_t)b}, (uint16_t)place};
    c->unit.count++;
    c->unit.held_before = c->unit.held;
    c->unit.held = NO_REGISTER;
    return c->unit.last = draft;
}

union cell *mx_emit_cell(struct compiler *c, enum opcode opcode, int b, unsigned place)
{
    mx_emit(c, opcode, 0, b, place);
    c->unit.cells++;
    return extend(c, sizeof(union cell));
}

void mx_land(struct compiler *c, struct draft *jump)
{
    int distance = (int)c->unit.count - jump->instruction.b;
    jump->instruction.b = (int16_t)(distance * (int)sizeof(struct instruction));
    c->unit.last = NULL;
    c->unit.held = NO_REGISTER;
}
