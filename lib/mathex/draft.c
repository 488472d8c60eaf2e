// Collects instructions in a draft of unknown length, and moves the result to a block that fits.
#include <string.h>

#include "compiler.h"

// What the 16-bit fields of an instruction and of the side table can reach.
enum { MOST_TEXT_BYTES = UINT16_MAX, MOST_CODE_BYTES = INT16_MAX, MOST_FRAME_BYTES = 32000 };

void mx_refuse_with(struct compiler *c, enum mathex_kind kind, size_t place, const char *message,
                    struct span name, unsigned number)
{
    if (c->failed)
        return;
    c->failed = true;
    c->diagnostic->kind = kind;
    c->diagnostic->offset = place;
    c->diagnostic->message[0] = '\0';
    mx_append(c->diagnostic->message, message, name, number);
}

void mx_refuse_limit(struct compiler *c, const char *message, unsigned limit)
{
    mx_refuse_with(c, MATHEX_LIMIT, token_place(c), message, NO_NAME, limit);
}

void mx_refuse_memory(struct compiler *c)
{
    mx_refuse_limit(c, "out of memory: the arena's limit is %u bytes",
                    (unsigned)c->mathex->capacity);
}

void mx_refuse_token(struct compiler *c, const char *message)
{
    const struct lexer *lexer = &c->lexer;
    bool invalid = lexer->token == TOKEN_INVALID;
    mx_refuse_with(
        c, MATHEX_SYNTAX,
        (size_t)((lexer->token == TOKEN_END ? lexer->previous_end : lexer->start) - c->text),
        invalid ? lexer->invalid.message : message,
        (struct span){lexer->start, (size_t)(lexer->next - lexer->start)},
        invalid ? lexer->invalid.character : 0);
}

void mx_compiler_begin(struct compiler *c, struct mathex *mathex, const char *text, size_t length,
                       struct mathex_diagnostic *diagnostic)
{
    c->mathex = mathex;
    c->diagnostic = diagnostic;
    c->text = text;
    c->pending = c->spare = NULL;
    c->locals = NULL;
    c->definitions = NULL;
    c->brackets = c->choices = 0;
    c->failed = c->is_full = c->is_patch = c->xor_of_literals = false;
    diagnostic->kind = MATHEX_NONE;
    diagnostic->source = text;
    diagnostic->length = length;
    diagnostic->offset = 0;
    diagnostic->message[0] = '\0';
    mathex_collect(mathex);
    mx_arena_open_draft(mathex);
    mx_lexer_start(&c->lexer, text, length > MOST_TEXT_BYTES ? 0 : length);
    if (length > MOST_TEXT_BYTES)
        mx_refuse_limit(c, "the text is too long: the limit is %u bytes", MOST_TEXT_BYTES);
}

static void free_pending(struct mathex *mathex, struct pending *pending)
{
    for (struct pending *outer; pending; pending = outer) {
        outer = pending->outer;
        mx_arena_give(mathex, pending, sizeof *pending);
    }
}

bool mx_compiler_end(struct compiler *c)
{
    mx_arena_close_draft(c->mathex);
    free_pending(c->mathex, c->spare);
    while (c->locals)
        mx_local_forget(c);
    if (!c->failed)
        return true;
    free_pending(c->mathex, c->pending);
    for (struct code *code = c->definitions, *next; code; code = next) {
        next = code->next;
        mx_code_release(c->mathex, code);
    }
    mathex_collect(c->mathex);
    mx_symbols_visit(c->mathex, mx_symbol_prune);
    return false;
}

struct symbol *mx_local_declare(struct compiler *c, struct span name, int offset)
{
    struct local *local = mx_arena_take(c->mathex, sizeof *local);
    if (!local) {
        mx_refuse_memory(c);
        return NULL;
    }
    *local = (struct local){{.name = name.text,
                             .length = (uint16_t)name.length,
                             .offset = (uint16_t)offset,
                             .kind = SYMBOL_LOCAL,
                             .assigned = true},
                            c->locals};
    c->locals = local;
    mx_symbol_link(c->mathex, &local->symbol);
    return &local->symbol;
}

void mx_local_forget(struct compiler *c)
{
    struct local *local = c->locals;
    c->locals = local->outer;
    mx_symbol_unlink(c->mathex, &local->symbol);
    mx_arena_give(c->mathex, local, sizeof *local);
}

int mx_reserve(struct compiler *c, unsigned count)
{
    struct unit *unit = &c->unit;
    int first = unit->top;
    if (first + (int)count * VALUE_SIZE > MOST_FRAME_BYTES) {
        mx_refuse_limit(c, "too many values at once: the limit is %u",
                        MOST_FRAME_BYTES / VALUE_SIZE);
        return first;
    }
    unit->top += (int)count * VALUE_SIZE;
    if (unit->frame_size < unit->top)
        unit->frame_size = unit->top;
    return first;
}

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
