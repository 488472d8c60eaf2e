// Parses expressions by operator priority, and has their code generated as it goes.
//
// It takes turns at reading an operand and what follows one. An operator waits on the pending
// stack until one that binds less tightly, or the end of its bracket, shows that it is complete.
#include "internal/list_hooks.h"

struct pending *mx_pending_push(struct compiler *c, enum pending_kind kind, enum priority priority,
                                unsigned place)
{
    struct pending *pending = c->spare;
    if (pending)
        c->spare = pending->outer;
    else
        pending = mx_arena_take(c->mathex, sizeof *pending);
    if (!pending) {
        mx_refuse_memory(c);
        return NULL;
    }
    pending->outer = c->pending;
    pending->kind = (uint8_t)kind;
    pending->priority = (uint8_t)priority;
    pending->token = (uint8_t)c->lexer.token;
    pending->place = (uint16_t)place;
    return c->pending = pending;
}

void mx_pending_pop(struct compiler *c)
{
    struct pending *pending = c->pending;
    c->pending = pending->outer;
    pending->outer = c->spare;
    c->spare = pending;
}

// A newline ends what is complete. Inside brackets nothing is, so there it separates only what
// could not be joined.
static bool newline_separates(const struct compiler *c)
{
    return c->lexer.after_newline && (c->unfinished == 0 || c->lexer.token >= TOKEN_NUMBER);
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
    else if (is_assigned || c->unit.function)
        mx_refuse_limit(c, "too many variables: the limit is %u", mathex->config.variables);
    return mathex->owners[SLOT_NOWHERE];
}

// A global is never an instruction's operand, since only its own instructions reach it.
static void load_if_global(struct compiler *c)
{
    if (c->value.mode != MODE_VARIABLE || !mx_is_global(c, c->value.offset))
        return;
    mx_save_held(c);
    mx_emit(c, OP_LOAD_GLOBAL, c->value.offset, 0, c->value.place);
    c->value.mode = IN_ACCUMULATOR;
}

static void check_operator(struct compiler *c, enum token token)
{
    if (token == TOKEN_POWER && !c->mathex->config.power)
        mx_refuse_token(c, "** is left out of this program");
}

void mx_check_assignment(struct compiler *c)
{
    if (c->pending && c->pending->priority > PRIORITY_CHOICE)
        mx_refuse_token(c, "an assignment needs brackets here");
}

void mx_begin_compound(struct compiler *c)
{
    struct pending *pending = mx_pending_push(c, PENDING_BINARY, PRIORITY_ASSIGN, token_place(c));
    if (!pending)
        return;
    pending->token = (uint8_t)c->lexer.compound;
    check_operator(c, c->lexer.compound);
    load_if_global(c);
    mx_binary_begin(c, pending);
}

// =, += and the like, after the name that is now c->value. `target` is NULL for $1 to $9.
static void begin_assignment(struct compiler *c, struct symbol *target)
{
    mx_check_assignment(c);
    struct pending *pending = mx_pending_push(c, PENDING_ASSIGN, PRIORITY_ASSIGN, token_place(c));
    if (!pending)
        return;
    pending->mode = c->value.mode;
    pending->offset = (int16_t)c->value.offset;
    pending->target = target;
    if (c->lexer.compound != TOKEN_ASSIGN)
        mx_begin_compound(c);
    advance(c);
}

static void end_assignment(struct compiler *c, const struct pending *assignment)
{
    mx_load(c);
    if (assignment->mode == MODE_VARIABLE) {
        uint16_t offset = (uint16_t)assignment->offset;
        mx_emit(c, mx_is_global(c, offset) ? OP_STORE_GLOBAL : OP_STORE, offset, 0,
                assignment->place);
        return;
    }
    mx_save(c, assignment->offset, assignment->place);
    if (assignment->target && c->unit.branches == 0)
        assignment->target->assigned = true;
}

// name | name "(" | name "=". Returns true if that is a whole operand.
static bool parse_name(struct compiler *c)
{
    struct span name = c->lexer.name;
    uint16_t place = token_place(c);
    advance(c);
    const struct list_hooks *lists = c->mathex->list_hooks;
    enum opening opening = lists ? lists->parse_name(c, name, place) : OPENING_NONE;
    if (opening != OPENING_NONE)
        return opening == OPENING_WHOLE;
    if (c->lexer.token == TOKEN_OPEN && !c->lexer.after_newline)
        return mx_call_open(c, name, place);

    bool is_assigned = c->lexer.token == TOKEN_ASSIGN && !newline_separates(c);
    struct symbol *symbol = mx_symbol_find(c->mathex, name, false); // spares most names a call
    if (!symbol)
        symbol = mx_find_variable(c, name, is_assigned);
    bool is_local = symbol->kind == SYMBOL_LOCAL;
    if (is_local && !symbol->assigned && !(is_assigned && c->lexer.compound == TOKEN_ASSIGN)) {
        mx_emit(c, OP_CHECK, offset_of(symbol), 0, place);
        c->unit.held = c->unit.held_before;
    }
    c->value.mode = is_local ? MODE_REGISTER : MODE_VARIABLE;
    c->value.offset = offset_of(symbol);
    c->value.place = place;
    if (is_assigned)
        begin_assignment(c, symbol);
    else if (c->unit.globals)
        load_if_global(c);
    return !is_assigned;
}

// "$" digit, perhaps with "=". Returns true if that is a whole operand.
static bool parse_argument(struct compiler *c)
{
    if (c->unit.kind != CODE_MACRO)
        mx_refuse_token(c, "%s belongs inside $(name, ...)");
    c->value.mode = MODE_REGISTER;
    c->value.offset = (uint16_t)((c->lexer.argument - 1) * VALUE_SIZE);
    c->value.place = token_place(c);
    advance(c);
    if (c->lexer.token != TOKEN_ASSIGN)
        return true;
    begin_assignment(c, NULL);
    return false;
}

static void parse_number(struct compiler *c)
{
    if (is_faulted(&c->lexer.number))
        mx_refuse_with(c, MATHEX_OVERFLOW, token_place(c), "overflow: the number is 1e1000 or more",
                       NO_NAME, 0);
    mx_set_constant(c, c->lexer.number, token_place(c));
    advance(c);
    if (c->lexer.token == TOKEN_BIT_XOR && !newline_separates(c)) {
        struct lexer ahead;
        mx_lexer_peek(&ahead, &c->lexer);
        c->xor_of_literals |= ahead.token == TOKEN_NUMBER;
    }
}

static void parse_text(struct compiler *c)
{
    mx_call_take_text(c, c->lexer.start);
    advance(c);
    if (c->lexer.token != TOKEN_INVALID && c->lexer.token < TOKEN_COMMA)
        mx_refuse_token(c, "expected ',' or ')'");
}

// Returns true if that is a whole operand. No keyword is as short as most names are.
static bool parse_name_or_statement(struct compiler *c)
{
    bool is_short = c->lexer.token == TOKEN_NAME && c->lexer.name.length == 1;
    enum opening opening = is_short ? OPENING_NONE : mx_statement_begin(c);
    return opening == OPENING_NONE ? parse_name(c) : opening == OPENING_WHOLE;
}

// operand: {prefix | "(" | name "(" | name "="} (number | name | name "(" ")"), or a statement
static void parse_operand(struct compiler *c)
{
    for (bool whole = false; !whole && !c->failed;) {
        switch (c->lexer.token) {
        case TOKEN_NUMBER:
            parse_number(c);
            return;
        case TOKEN_TEXT:
            parse_text(c);
            return;
        case TOKEN_NAME:
        case TOKEN_OPEN_BRACE:
            whole = parse_name_or_statement(c);
            break;
        case TOKEN_ARGUMENT:
            whole = parse_argument(c);
            break;
        case TOKEN_OPEN:
            mx_bracket_open(c, PENDING_GROUP, token_place(c));
            break;
        case TOKEN_PLUS:
        case TOKEN_MINUS:
        case TOKEN_NOT:
        case TOKEN_COMPLEMENT:
        case TOKEN_BIT_XOR:
            mx_pending_push(c, PENDING_PREFIX, PRIORITY_PREFIX, token_place(c));
            advance(c);
            break;
        case TOKEN_DOLLAR:
            mx_refuse_token(c, "expected $1 to $9, or $(name, ...) outside any expression");
            break;
        default:
            if (c->lexer.token > TOKEN_END || !mx_statement_is_empty(c))
                mx_refuse_operand(c);
            return;
        }
    }
}

// Completes the operators that bind at least as tightly as `priority`.
static void reduce(struct compiler *c, unsigned priority)
{
    for (struct pending *top; (top = c->pending) && top->priority >= priority; mx_pending_pop(c)) {
        if (top->kind == PENDING_BINARY) {
            mx_binary_end(c, top);
        } else if (top->kind == PENDING_PREFIX) {
            mx_prefix(c, top->token, top->place);
        } else if (top->kind == PENDING_ASSIGN) {
            end_assignment(c, top);
        } else if (top->kind == PENDING_RETURN) {
            mx_emit_return(c, top->place);
        } else {
            mx_load(c);
            mx_land(c, top->jump);
            c->unit.branches--;
        }
    }
}

static void parse_infix(struct compiler *c)
{
    enum token token = c->lexer.token;
    enum priority priority = mx_priorities[token];
    bool right_to_left = token == TOKEN_POWER || token == TOKEN_QUESTION;
    check_operator(c, token);
    if (c->pending && c->pending->priority >= priority)
        reduce(c, priority + right_to_left);
    struct pending *pending = mx_pending_push(c, PENDING_BINARY, priority, token_place(c));
    if (!pending)
        return;
    if (token < TOKEN_AND) {
        mx_binary_begin(c, pending);
    } else if (token == TOKEN_QUESTION) {
        pending->kind = PENDING_THEN;
        pending->priority = PRIORITY_BRACKET;
        pending->jump = mx_branch(c, pending->place);
        pending->held = (int16_t)c->unit.held;
        c->unit.branches++;
        c->unfinished++;
    } else {
        mx_load(c);
        pending->kind = PENDING_SKIPPED;
        pending->jump =
            mx_emit_jump(c, token == TOKEN_OR ? OP_JUMP_IF : OP_JUMP_UNLESS, 0, pending->place);
        c->unit.branches++;
    }
    advance(c);
}

static void parse_colon(struct compiler *c, struct pending *choice)
{
    mx_load(c);
    parcel *to_end = mx_emit_jump(c, OP_JUMP, 0, token_place(c));
    mx_land(c, choice->jump);
    c->unit.held = choice->held;
    c->unfinished--;
    choice->kind = PENDING_SKIPPED;
    choice->priority = PRIORITY_CHOICE;
    choice->jump = to_end;
    advance(c);
}

// Reads closing brackets, then an operator or a comma. Returns true if an operand must follow.
static bool parse_after_operand(struct compiler *c)
{
    while (!c->failed) {
        enum token token = newline_separates(c) ? TOKEN_COMMA : c->lexer.token;
        if (token != TOKEN_INVALID && token <= TOKEN_QUESTION) {
            parse_infix(c);
            return true;
        }
        reduce(c, PRIORITY_ASSIGN);
        struct pending *open = c->pending;
        if (!open)
            break;
        if (open->kind == PENDING_STATEMENT) {
            if (mx_statement_go_on(c, open, token))
                return true;
            continue;
        }
        if (open->kind == PENDING_LIST) {
            if (c->mathex->list_hooks->go_on(c, open, token))
                return true;
            continue;
        }
        if (open->kind == PENDING_THEN && token == TOKEN_COLON) {
            parse_colon(c, open);
            return true;
        }
        if (open->kind != PENDING_THEN && token == TOKEN_COMMA) {
            mx_bracket_comma(c, open);
            return true;
        }
        if (open->kind == PENDING_THEN || token != TOKEN_CLOSE) {
            mx_refuse_after_operand(c,
                                    open->kind == PENDING_THEN ? "expected ':'" : "expected ')'");
            break;
        }
        bool is_body = open->kind == PENDING_BODY;
        mx_bracket_close(c, open);
        if (is_body)
            break;
    }
    return false;
}

// expression: operand {infix operand}
void mx_parse_expression(struct compiler *c)
{
    do
        parse_operand(c);
    while (parse_after_operand(c));
}
