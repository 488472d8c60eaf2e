// Writes a unit's instructions into a draft, since its length is not known until it ends.
#include "internal/compiler.h"

// Cells are aligned by their address, so the draft starts where it would in a block of its own.
void mx_unit_begin(struct compiler *c, enum block_kind kind, struct function *function,
                   unsigned origin)
{
    struct mathex *mathex = c->mathex;
    char *before = mathex->draft_end;
    size_t gap = (CODE_START - (uintptr_t)before) % _Alignof(fxp);
    if (gap <= (size_t)(mathex->draft_limit - before))
        mathex->draft_end += gap;
    else
        c->is_full = true;
    c->unit = (struct unit){.draft_before = before,
                            .draft = (parcel *)mathex->draft_end,
                            .function = function,
                            .kind = kind,
                            .origin = (uint16_t)origin,
                            .unsaved = NO_REGISTER,
                            .held = NO_REGISTER};
}

enum { SPARE = 6 }; // bytes past an instruction that mx_emit() may write

// Returns room for that many parcels, and some to spare. A full draft is reported when its unit is
// finished.
static parcel *extend(struct compiler *c, size_t parcels)
{
    struct mathex *mathex = c->mathex;
    parcel *room = (parcel *)mathex->draft_end;
    if (UNLIKELY((size_t)(mathex->draft_limit - (char *)room) < parcels * sizeof *room + SPARE)) {
        c->is_full = true;
        return (parcel *)&c->nowhere;
    }
    mathex->draft_end = (char *)(room + parcels);
    c->unit.length += (unsigned)parcels;
    return room;
}

// An instruction holds only the lower bits of its place. A PAGE tells when the others change.
static void turn_page(struct compiler *c, unsigned place)
{
    if (sizeof(parcel) < sizeof(uint16_t) && place >> PARCEL_BITS != c->unit.page) {
        parcel *page = extend(c, SIZE_PAGE);
        page[0] = HANDLER(OP_PAGE);
        c->unit.page = page[1] = (parcel)(place >> PARCEL_BITS);
    }
}

// Each field is written at its longest, and what is too much is overwritten by the next.
parcel *mx_emit(struct compiler *c, enum opcode opcode, int a, int b, unsigned place)
{
    const struct layout *layout = &mx_layouts[opcode];
    struct unit *unit = &c->unit;
    place -= unit->origin;
    if (layout->placed)
        turn_page(c, place);
    if (layout->b == FIELD_JUMP)
        b = (b - (int)unit->length) * (int)sizeof(parcel);
    parcel *pc = extend(c, layout->size);
    pc[0] = HANDLER(opcode);
    put_halfword(pc + 1, (uint32_t)b);
    put_halfword(pc + layout->a_start, (uint32_t)a);
    put_halfword(pc + layout->a_start + HALFWORD, (uint32_t)a >> 16);
    pc[layout->size - layout->placed] = (parcel)place;
    unit->held_before = unit->held;
    unit->held = NO_REGISTER;
    return unit->last = pc;
}

// The cell goes in between the other fields and the place.
union cell *mx_emit_cell(struct compiler *c, enum opcode opcode, int b, unsigned place)
{
    parcel *pc = mx_emit(c, opcode, 0, b, place);
    parcel *end = (parcel *)next_of(pc);
    if (!c->is_full)
        extend(c, (size_t)(end - pc) - mx_layouts[opcode].size);
    if (c->is_full)
        return &c->nowhere;
    if (mx_layouts[opcode].placed)
        end[-1] = (parcel)(place - c->unit.origin);
    return (union cell *)cell_of(pc);
}

void mx_land(struct compiler *c, parcel *jump)
{
    put_halfword(jump + 1, (uint32_t)((uintptr_t)c->mathex->draft_end - (uintptr_t)jump));
    c->unit.last = NULL;
    c->unit.held = NO_REGISTER;
}
