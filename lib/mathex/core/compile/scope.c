// Keeps what is in scope at a point of the text: registers, the names of locals and globals, and
// the stack of pending records.
#include "compiler.h"

enum { MOST_FRAME_BYTES = 32000 }; // an instruction reaches a register by a signed 16-bit offset

struct local *mx_local_declare(struct compiler *c, struct span name, int offset)
{
    struct local *local = mx_arena_take(c->mathex, sizeof *local);
    if (!local) {
        mx_refuse_memory(c);
        return NULL;
    }
    *local = (struct local){
        .symbol = {.kind = SYMBOL_LOCAL, .is_assigned = true, .offset = (uint16_t)offset},
        .length = (uint16_t)name.length,
        .name = name.text,
        .outer = c->locals};
    c->locals = local;
    mx_symbol_link(c->mathex, &local->symbol);
    return local;
}

// setrate(r) = rate = r sets a local, which was surely not meant if there is a variable `rate`.
static void warn_if_shadowing(struct compiler *c, const struct local *unread)
{
    struct span name = {unread->name, unread->length};
    const struct symbol *variable = mx_symbol_find(c->mathex, name, false);
    if (variable && mx_has_value(c->mathex, variable->offset))
        mx_warn(c, MATHEX_SHADOWED, unread->place,
                "%s is local here, and is never read; to set the variable, declare it global",
                name);
}

void mx_local_forget(struct compiler *c)
{
    struct local *local = c->locals;
    c->locals = local->outer;
    *mx_link_to_symbol(c->mathex, &local->symbol) = local->symbol.next;
    if (MATHEX_DEFINITIONS && local->symbol.is_unread)
        warn_if_shadowing(c, local);
    mx_arena_give(c->mathex, local, sizeof *local);
}

static NOT_INLINE int refuse_registers(struct compiler *c)
{
    mx_refuse_limit(c, "too many values at once: the limit is %u", MOST_FRAME_BYTES / VALUE_SIZE);
    return c->unit.top;
}

int mx_reserve(struct compiler *c, unsigned count)
{
    struct unit *unit = &c->unit;
    int first = unit->top, end = first + (int)count * VALUE_SIZE;
    if (end > MOST_FRAME_BYTES)
        return refuse_registers(c);
    unit->top = end;
    if (unit->frame_size < end)
        unit->frame_size = end;
    return first;
}

// With every slot taken, a name that a formula only reads can have no value, and is left to be
// reported as unknown.
struct symbol *mx_find_variable(struct compiler *c, struct span name, bool is_assigned)
{
    struct mathex *mathex = c->mathex;
    struct symbol *symbol = mx_symbol_find(mathex, name, false);
    if (symbol || (symbol = mx_variable_add(mathex, name)))
        return symbol;
    if (mathex->variable_count < mathex->config.variables)
        mx_refuse_memory(c);
    else if (is_assigned || c->unit.kind != CODE_FORMULA)
        mx_refuse_limit(c, "too many variables: the limit is %u", mathex->config.variables);
    return variable_at(mathex, SLOT_NOWHERE);
}

uint16_t mx_find_function(struct compiler *c, struct span name)
{
    const struct symbol *function = mx_function_intern(c->mathex, name);
    if (!function)
        mx_refuse_memory(c);
    return function ? function->number : 0;
}

bool mx_is_known_function(const struct mathex *mathex, struct span name)
{
    const struct symbol *symbol = mx_symbol_find(mathex, name, true);
    const struct function *function = symbol ? function_at(mathex, symbol->number) : NULL;
    return mx_find_built_in(mathex, name) ||
           (function && (function->claims > 0 || LOAD_RELAXED(function->versions)));
}

static void declare_global(struct compiler *c, const struct lexer *name)
{
    unsigned place = (unsigned)(name->start - c->text);
    struct symbol *variable = mx_find_variable(c, name->name, true);
    if (variable->kind == SYMBOL_LOCAL)
        mx_refuse_with(c, MATHEX_SYNTAX, place, "%s is already local", name->name, 0);
    if (c->failed || is_declared_global(c, variable))
        return;
    variable->is_global = true;
    variable->global_in |= global_bit_of(c->unit.kind) & 3;
    mx_emit(c, OP_GLOBAL, variable->offset, 0, place);
}

bool mx_parse_globals(struct compiler *c, struct lexer *lexer)
{
    if (!MATHEX_STATEMENTS || lexer->token != TOKEN_NAME || !mx_span_is(lexer->name, "global"))
        return false;
    struct lexer ahead;
    mx_lexer_peek(&ahead, lexer);
    if (ahead.token != TOKEN_NAME || ahead.after_newline)
        return false;
    do {
        mx_lexer_next(lexer);
        declare_global(c, lexer);
        mx_lexer_next(lexer);
        mx_lexer_peek(&ahead, lexer);
    } while (is_separator(lexer, ',') && ahead.token == TOKEN_NAME);
    return true;
}

static NOT_INLINE struct pending *push_record(struct compiler *c, enum pending_kind kind,
                                              enum priority priority, unsigned place,
                                              struct pending *pending)
{
    pending->outer = c->pending;
    pending->kind = (uint8_t)kind;
    pending->priority = (uint8_t)priority;
    pending->place = (uint16_t)place;
    pending->first = (int16_t)c->unit.top;
    pending->count = 0;
    return c->pending = pending;
}

static NOT_INLINE struct pending *push_new(struct compiler *c, enum pending_kind kind,
                                           enum priority priority, unsigned place)
{
    struct pending *pending = mx_arena_take(c->mathex, sizeof *pending);
    if (!pending)
        mx_refuse_memory(c);
    return pending ? push_record(c, kind, priority, place, pending) : NULL;
}

// Records that have been popped are used again, which takes no call and so no frame.
struct pending *mx_pending_push(struct compiler *c, enum pending_kind kind, enum priority priority,
                                unsigned place)
{
    struct pending *spare = c->spare;
    if (!spare)
        return push_new(c, kind, priority, place);
    c->spare = spare->outer;
    return push_record(c, kind, priority, place, spare);
}

void mx_pending_pop(struct compiler *c)
{
    struct pending *pending = c->pending;
    c->pending = pending->outer;
    pending->outer = c->spare;
    c->spare = pending;
}
