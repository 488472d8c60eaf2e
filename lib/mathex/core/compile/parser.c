// Parses expressions by operator priority, and has their code generated as it goes.
//
// It takes turns at reading an operand and what follows one. An operator waits on the pending
// stack until one that binds less tightly, or the end of its bracket, shows that it is complete.
#include "../run/evaluation.h"
#include "compiler.h"

// A newline ends what is complete. Inside brackets nothing is, so there it separates only what
// could not be joined.
FXP_INLINE bool newline_separates(const struct compiler *c)
{
    return c->lexer.after_newline && (c->unfinished == 0 || c->lexer.token >= TOKEN_NUMBER);
}

// At the operator's token.
FXP_INLINE struct pending *push_operation(struct compiler *c, enum pending_kind kind,
                                          enum priority priority, enum token token)
{
    struct pending *pending = mx_pending_push(c, kind, priority, token_place(c));
    if (pending) {
        pending->operation.token = (uint8_t)token;
        pending->operation.repeats = false;
    }
    return pending;
}

static void begin_binary(struct compiler *c, struct pending *binary)
{
    if (binary->operation.token == TOKEN_POWER && !c->mathex->config.power)
        mx_refuse_left_out(c, binary->place, "**");
    else if (is_linear(c))
        c->linear.hooks->begin_binary(c, binary);
    else
        mx_binary_begin(c, binary);
}

// Whether the operand that is being read starts a statement, whose value nothing needs.
static bool starts_statement(const struct compiler *c)
{
    const struct pending *top = c->pending;
    if (!top)
        return c->unit.kind == CODE_FORMULA;
    return top->kind == PENDING_BODY ||
           (MATHEX_STATEMENTS && top->kind == PENDING_STATEMENT && !mx_is_in_condition(top));
}

// i++ is i += 1, so its value is not the one that C gives it.
void mx_check_assignment(struct compiler *c)
{
    if (is_increment(&c->lexer) && !starts_statement(c))
        mx_refuse_with(c, MATHEX_SYNTAX, token_place(c),
                       "%s%s must be a whole statement; for the new value, write (i %s= 1)",
                       (struct span){c->lexer.start, 1}, 0);
    if (c->pending && c->pending->priority > PRIORITY_CHOICE)
        mx_refuse_token(c, "an assignment needs brackets here");
}

struct pending *mx_assignment_begin(struct compiler *c, unsigned place, unsigned mode,
                                    unsigned offset)
{
    mx_check_assignment(c);
    struct pending *pending = mx_pending_push(c, PENDING_ASSIGN, PRIORITY_ASSIGN, token_place(c));
    if (!pending)
        return NULL;
    pending->assignment.offset = (uint16_t)offset;
    pending->assignment.local = NULL;
    if (HAS_FEATURE(c->mathex, bounds))
        c->mathex->features.bounds->linear->begin(c, place, mode, offset);
    pending->assignment.b = (int16_t)c->unit.top;
    return pending;
}

static bool is_update(const struct pending *pending)
{
    return pending->assignment.opcode == OP_UPDATE ||
           pending->assignment.opcode == OP_UPDATE_ELEMENT;
}

void mx_begin_compound(struct compiler *c, const struct pending *assignment)
{
    struct pending *binary = push_operation(c, PENDING_BINARY, PRIORITY_ASSIGN, c->lexer.compound);
    if (!binary)
        return;
    if (is_linear(c))
        c->linear.hooks->read(c, c->linear.target_mode, c->linear.target);
    binary->operation.repeats = is_update(assignment);
    begin_binary(c, binary);
}

// Whether another task may assign the variable at any time. A macro may be run by any job.
static bool may_be_global(const struct compiler *c, const struct symbol *variable)
{
    return variable->is_global || (c->unit.kind == CODE_MACRO && is_pool(c->mathex));
}

// =, += and the like, after the name that is now c->value. `target` is NULL for $1 to $9.
static void begin_assignment(struct compiler *c, struct symbol *target)
{
    struct pending *pending =
        mx_assignment_begin(c, c->value.place, c->value.mode, c->value.offset);
    if (!pending)
        return;
    bool is_compound = c->lexer.compound != TOKEN_ASSIGN;
    if (!target || target->kind == SYMBOL_LOCAL) {
        pending->assignment.opcode = OP_SAVE;
        pending->assignment.local = target;
    } else {
        bool updates = MATHEX_STATEMENTS && is_compound && may_be_global(c, target);
        pending->assignment.opcode = updates ? OP_UPDATE : OP_STORE;
    }
    if (is_compound)
        mx_begin_compound(c, pending);
    advance(c);
}

static void end_assignment(struct compiler *c, const struct pending *pending)
{
    mx_load(c);
    mx_emit(c, pending->assignment.opcode, pending->assignment.offset, pending->assignment.b,
            pending->place);
    if (is_update(pending))
        mx_emit(c, OP_LOOP, 0, c->unit.retry, pending->place);
    if (pending->assignment.opcode == OP_SAVE)
        c->unit.mirror = pending->assignment.offset;
    if (pending->assignment.local && c->unit.branches == 0)
        pending->assignment.local->is_assigned = true;
    c->unit.top = pending->first;
    c->linear.hooks = NULL;
}

// name | name "(" | name "=". Returns true if that is a whole operand.
static bool parse_name(struct compiler *c)
{
    struct span name = c->lexer.name;
    uint16_t place = token_place(c);
    advance(c);
    enum opening opening = HAS_FEATURE(c->mathex, lists)
                               ? c->mathex->features.lists->parse_name(c, name, place)
                               : OPENING_NONE;
    if (opening != OPENING_NONE)
        return opening == OPENING_WHOLE;
    if (c->lexer.token == TOKEN_OPEN && !c->lexer.after_newline)
        return mx_call_open(c, name, place);

    bool is_assigned = c->lexer.token == TOKEN_ASSIGN && !newline_separates(c);
    struct symbol *symbol = mx_symbol_find(c->mathex, name, false); // spares most names a call
    if (!symbol)
        symbol = mx_find_variable(c, name, is_assigned);
    bool is_local = symbol->kind == SYMBOL_LOCAL;
    if (MATHEX_LIST_ARGUMENTS && is_local && symbol->offset < MOST_LIST_PARAMETERS * VALUE_SIZE)
        c->unit.number_parameters |= (uint8_t)(1 << symbol->offset / VALUE_SIZE);
    if (MATHEX_DEFINITIONS && is_local && !(is_assigned && c->lexer.compound == TOKEN_ASSIGN)) {
        symbol->is_unread = false;
        if (!symbol->is_assigned) {
            mx_emit(c, OP_CHECK, symbol->offset, 0, place);
            c->unit.mirror = c->unit.mirror_before;
        }
    }
    c->value.mode = is_local ? MODE_REGISTER : MODE_VARIABLE;
    c->value.offset = symbol->offset;
    c->value.place = place;
    if (is_assigned)
        begin_assignment(c, symbol);
    else if (is_linear(c))
        c->linear.hooks->read(c, c->value.mode, c->value.offset);
    return !is_assigned;
}

// "$" digit, perhaps with "=". Returns true if that is a whole operand.
static bool parse_macro_argument(struct compiler *c)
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
    if (MATHEX_BITS && c->lexer.token == TOKEN_BIT_XOR && !newline_separates(c)) {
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
    enum opening opening = is_short || !MATHEX_STATEMENTS ? OPENING_NONE : mx_statement_begin(c);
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
            if (MATHEX_FEATURES)
                parse_text(c);
            return;
        case TOKEN_NAME:
        case TOKEN_OPEN_BRACE:
            whole = parse_name_or_statement(c);
            break;
        case TOKEN_ARGUMENT:
            whole = MATHEX_DEFINITIONS && parse_macro_argument(c);
            break;
        case TOKEN_OPEN:
            mx_bracket_open(c, PENDING_GROUP, token_place(c));
            break;
        case TOKEN_PLUS:
        case TOKEN_MINUS:
        case TOKEN_NOT:
        case TOKEN_COMPLEMENT:
        case TOKEN_BIT_XOR:
            push_operation(c, PENDING_PREFIX, PRIORITY_PREFIX, c->lexer.token);
            advance(c);
            break;
        case TOKEN_DOLLAR:
            mx_refuse_token(c, "expected $1 to $9, or $(name, ...) outside any expression");
            break;
        default:
            if (!MATHEX_STATEMENTS || c->lexer.token > TOKEN_END || !mx_statement_is_empty(c))
                mx_refuse_operand(c);
            return;
        }
    }
}

// Completes the operators that bind at least as tightly as `priority`.
static void reduce(struct compiler *c, unsigned priority)
{
    for (struct pending *top; (top = c->pending) && top->priority >= priority; mx_pending_pop(c)) {
        if (top->kind <= PENDING_BINARY && !is_linear(c)) {
            mx_operation_end(c, top);
        } else if (top->kind <= PENDING_BINARY) {
            c->linear.hooks->end_operation(c, top);
        } else if (top->kind == PENDING_ASSIGN) {
            end_assignment(c, top);
        } else if (MATHEX_STATEMENTS && top->kind == PENDING_RETURN) {
            mx_emit_return(c, top->place);
        } else {
            mx_load(c);
            mx_land(c, top->choice.jump);
            c->unit.branches--;
        }
    }
}

static void parse_infix(struct compiler *c)
{
    enum token token = c->lexer.token;
    enum priority priority = mx_priorities[token];
    bool right_to_left = token == TOKEN_POWER || token == TOKEN_QUESTION;
    if (c->pending && c->pending->priority >= priority)
        reduce(c, priority + right_to_left);
    struct pending *pending = push_operation(c, PENDING_BINARY, priority, token);
    if (!pending)
        return;
    if (token < TOKEN_AND) {
        begin_binary(c, pending);
    } else if (token == TOKEN_QUESTION) {
        pending->kind = PENDING_THEN;
        pending->priority = PRIORITY_BRACKET;
        pending->choice.jump = mx_branch(c, pending->place);
        pending->choice.mirror = (int16_t)c->unit.mirror;
        c->unit.branches++;
        c->unfinished++;
    } else {
        mx_load(c);
        pending->kind = PENDING_SKIPPED;
        pending->choice.jump = mx_emit_jump(c, token == TOKEN_OR ? OP_JUMP_IF : OP_JUMP_UNLESS, 0,
                                            NULL, pending->place);
        c->unit.branches++;
    }
    advance(c);
}

static void parse_colon(struct compiler *c, struct pending *then)
{
    mx_load(c);
    parcel *to_end = mx_emit_jump(c, OP_JUMP, 0, NULL, token_place(c));
    mx_land(c, then->choice.jump);
    c->unit.mirror = then->choice.mirror;
    c->unfinished--;
    then->kind = PENDING_SKIPPED;
    then->priority = PRIORITY_CHOICE;
    then->choice.jump = to_end;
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
        if (MATHEX_STATEMENTS && open->kind == PENDING_STATEMENT) {
            if (mx_statement_go_on(c, open, token))
                return true;
            continue;
        }
        if (MATHEX_FEATURES && open->kind > PENDING_CALL) {
            if (c->mathex->features.lists->go_on(c, open, token))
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
