// Writes a unit's instructions into a draft, and at its end moves them to a block of just their
// size.
#include <string.h>

#include "compiler.h"

enum { MOST_CODE_BYTES = INT16_MAX }; // a jump's distance is a signed 16-bit number

enum { SPARE = 6 }; // bytes past an instruction that mx_emit() may write
enum { MOST_INSTRUCTION_BYTES = 4 * sizeof(fxp) }; // with its PAGE, its cell and those

static NOT_INLINE parcel *drop_machine_code(struct mathex *mathex, parcel *result)
{
    mx_forget_code(mathex, NULL);
    return result;
}

// The room for each instruction is claimed at the end of the one before. There that is a tail call,
// and so mx_emit() needs no frame.
FXP_INLINE parcel *claim_ahead(struct mathex *mathex, parcel *result)
{
    return mx_has_machine_code_in(mathex, mathex->draft_end, MOST_INSTRUCTION_BYTES)
               ? drop_machine_code(mathex, result)
               : result;
}

// Cells are aligned by their address, so the draft starts where it would in a block of its own.
void mx_unit_begin(struct compiler *c, enum block_kind kind, unsigned function, unsigned origin)
{
    struct mathex *mathex = c->mathex;
    char *before = mathex->draft_end;
    size_t gap = (CODE_START - (uintptr_t)before) % _Alignof(fxp);
    if (gap <= (size_t)(mathex->draft_limit - before))
        mathex->draft_end += gap;
    else
        c->draft_is_full = true;
    c->unit = (struct unit){.draft_before = before,
                            .draft = (parcel *)mathex->draft_end,
                            .function = (uint16_t)function,
                            .kind = (uint8_t)kind,
                            .origin = (uint16_t)origin,
                            .unsaved = NO_REGISTER,
                            .mirror = NO_REGISTER};
    claim_ahead(mathex, NULL);
}

// Returns room for that many parcels, and some to spare. A full draft is reported when its unit is
// finished.
FXP_INLINE parcel *extend(struct compiler *c, size_t parcels)
{
    struct mathex *mathex = c->mathex;
    parcel *room = (parcel *)mathex->draft_end;
    if (UNLIKELY((size_t)(mathex->draft_limit - (char *)room) < parcels * sizeof *room + SPARE)) {
        c->draft_is_full = true;
        return (parcel *)&c->nowhere;
    }
    MX_CHECK(!mx_has_machine_code_in(mathex, room, parcels * sizeof *room + SPARE));
    mathex->draft_end = (char *)(room + parcels);
    c->unit.length += (unsigned)parcels;
    return room;
}

// Each field is written at its longest, and what is too much is overwritten by the next. An
// instruction holds only the lower bits of its place, so a PAGE goes first if the others change.
parcel *mx_emit(struct compiler *c, enum opcode opcode, int a, int b, unsigned place)
{
    const struct layout *layout = &mx_layouts[opcode];
    size_t size = layout->size, a_start = layout->a_start, placed = layout->placed;
    bool jumps = layout->b == FIELD_JUMP;
    struct unit *unit = &c->unit;
    place -= unit->origin;
    bool turns_page =
        sizeof(parcel) < sizeof(uint16_t) && placed && place >> PARCEL_BITS != unit->page;
    parcel *pc = extend(c, size + (turns_page ? SIZE_PAGE : 0u));
    if (turns_page) {
        *pc++ = HANDLER(OP_PAGE);
        unit->page = *pc++ = (parcel)(place >> PARCEL_BITS);
    }
    if (jumps)
        b = (b - (int)(unit->length - size)) * (int)sizeof(parcel);
    pc[0] = HANDLER(opcode);
    put_halfword(pc + 1, (uint32_t)b);
    put_halfword(pc + a_start, (uint32_t)a);
    put_halfword(pc + a_start + HALFWORD, (uint32_t)a >> 16);
    pc[size - placed] = (parcel)place;
    unit->mirror_before = unit->mirror;
    unit->mirror = NO_REGISTER;
    return claim_ahead(c->mathex, unit->last = pc);
}

// The cell goes in between the other fields and the place.
union cell *mx_emit_cell(struct compiler *c, enum opcode opcode, int b, unsigned place)
{
    parcel *pc = mx_emit(c, opcode, 0, b, place);
    parcel *end = (parcel *)mx_next(pc);
    if (c->draft_is_full ||
        extend(c, (size_t)(end - pc) - mx_layouts[opcode].size) == (void *)&c->nowhere)
        return &c->nowhere;
    if (mx_layouts[opcode].placed)
        end[-1] = (parcel)(place - c->unit.origin);
    return (union cell *)cell_of(claim_ahead(c->mathex, pc));
}

void mx_unemit(struct compiler *c)
{
    c->unit.length = (unsigned)(c->unit.last - c->unit.draft);
    c->mathex->draft_end = (char *)c->unit.last;
    c->unit.last = NULL;
}

// Until it lands, a jump leads to the earlier one that will land with it, or else to itself.
parcel *mx_emit_jump(struct compiler *c, enum opcode opcode, int a, const parcel *earlier,
                     unsigned place)
{
    parcel *jump = mx_emit(c, opcode, a, 0, place);
    put_halfword(jump + 1, earlier ? (uint32_t)((uintptr_t)earlier - (uintptr_t)jump) : 0);
    c->unit.mirror = c->unit.mirror_before;
    return jump;
}

void mx_land(struct compiler *c, parcel *jump)
{
    if (!jump)
        return;
    // If the draft is full or too long, the unit will be refused, and its jumps lead anywhere.
    bool goes_on = !c->draft_is_full && c->unit.length * sizeof(parcel) <= MOST_CODE_BYTES;
    for (parcel *earlier; goes_on; jump = earlier) {
        earlier = (parcel *)target_of(jump);
        goes_on = earlier != jump;
        put_halfword(jump + 1, (uint32_t)(c->mathex->draft_end - (char *)jump));
    }
    c->unit.last = NULL;
    c->unit.mirror = NO_REGISTER;
}

// Whether a RETURN is next, but for jumps, which all lead forward.
static bool leads_to_return(const parcel *pc)
{
    while (opcode_of(pc) == OP_JUMP)
        pc = target_of(pc);
    return opcode_of(pc) == OP_RETURN;
}

// A jump to a return is a return, and a call before a return is a tail call. But inside a try the
// caller's frame must stay, to catch the callee's error.
static void shorten_returns(struct code *code)
{
    const parcel *end_of_try = instructions_of(code);
    EACH_INSTRUCTION(pc, code) {
        bool is_tried = MATHEX_TRY && pc < end_of_try;
        if (MATHEX_TRY && opcode_of(pc) == OP_TRY && !is_tried)
            end_of_try = target_of(pc);
        else if (opcode_of(pc) == OP_JUMP && leads_to_return(pc))
            *(parcel *)pc = HANDLER(OP_RETURN_NOW);
        else if (opcode_of(pc) == OP_CALL && !is_tried && leads_to_return(pc + SIZE_CALL))
            *(parcel *)pc = HANDLER(OP_TAIL_CALL);
    }
}

// The block may overlap the draft, but then starts above it. Both have the same alignment, so this
// goes a cell's worth at a time, from the end. It may spill a few bytes over the block's record.
static void move_draft(struct code *code, const parcel *draft, size_t length)
{
    struct piece {
        _Alignas(fxp) char bytes[_Alignof(fxp)];
    };
    enum { SPILL = CODE_START % sizeof(struct piece) };
    struct piece *to = (void *)((char *)code + CODE_START - SPILL);
    const struct piece *from = (const void *)((const char *)draft - SPILL);
    for (size_t i = (SPILL + length + sizeof *to - 1) / sizeof *to; i-- > 0;)
        to[i] = from[i];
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
    if (!c->failed && !c->draft_is_full) {
        c->mathex->draft_end = unit->draft_before;
        code = mx_arena_take(c->mathex, code_size(kind, length, source_length));
    }
    if (!code) {
        mx_refuse_memory(c);
        return NULL;
    }
    move_draft(code, unit->draft, length);
    code->kind = (uint8_t)kind;
    code->holders = 0;
    code->empty = code->defines = code->xor_of_literals = false;
    code->next = NULL;
    code->variables_end = 0;
    code->length = (uint16_t)length;
    code->function = unit->function;
    code->source_length = (uint16_t)source_length;
    code->frame_size = (uint16_t)unit->frame_size;
    if (MATHEX_LIST_ARGUMENTS)
        code->number_parameters = unit->number_parameters & 0x7fu;
    if (MATHEX_TRY)
        code->has_try = unit->has_try;
    code->parameters = (uint8_t)unit->parameters;
    memcpy((char *)source_of(code), c->text + unit->origin, source_length);
    if (MATHEX_DEFINITIONS && unit->kind != CODE_FORMULA)
        shorten_returns(code);
    mx_code_retain_names(c->mathex, code);
    return code;
}
