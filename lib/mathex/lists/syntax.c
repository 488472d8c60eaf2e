// Compiles v = [a, b], v += [c], v[i], v[i] = x, and the calls that take lists.
//
// Whether a name is a list is known only when the code runs, and so is whether a function has given
// way to the user's. So a call is compiled for both cases: see OP_NAME and OP_LIST_CALL in steps.c.
#include "lists.h"

// What a PENDING_LIST waits for, which is kept in its `mode`. Its `offset` is its first register.
enum part {
    PART_LITERAL, // `token` is the opcode; `start` keeps the compiler's `unfinished`
    PART_INDEX,
    PART_ASSIGNMENT, // to an element
    PART_CALL,       // `token` is the function's number; `held` says if any argument was a name
};

static enum token next_token(const struct lexer *lexer, struct lexer *ahead)
{
    mx_lexer_peek(ahead, lexer);
    return ahead->token;
}

bool mx_list_is_assigned(const struct lexer *sign)
{
    struct lexer ahead;
    return (sign->compound == TOKEN_ASSIGN || sign->compound == TOKEN_PLUS) &&
           next_token(sign, &ahead) == TOKEN_OPEN_SQUARE;
}

static bool is_local(const struct compiler *c, struct span name)
{
    const struct symbol *symbol = mx_symbol_find(c->mathex, name, false);
    return symbol && symbol->kind == SYMBOL_LOCAL;
}

// Starts at the [ after the name of a list.
static struct pending *open_square(struct compiler *c, enum part part, struct span name,
                                   unsigned place)
{
    if (is_local(c, name))
        mx_refuse_with(c, MATHEX_SYNTAX, place,
                       "%s is local, and holds a number; a list goes by its own name", name, 0);
    uint16_t offset = offset_of(mx_find_variable(c, name, part == PART_LITERAL));
    struct pending *open = mx_bracket_open(c, PENDING_LIST, place);
    if (open) {
        open->mode = (uint8_t)part;
        open->variable = offset;
    }
    return open;
}

// Ends an instruction that leaves its result in the accumulator, and frees its registers.
static void emit_result(struct compiler *c, enum opcode opcode, const struct pending *open)
{
    mx_load(c);
    mx_emit(c, opcode, open->variable, opcode == OP_ELEMENT ? 0 : open->offset, open->place);
    c->unit.top = open->offset;
}

// ---- Literals ----

// The elements wait in registers, so that an error among them leaves the list as it was.
static void close_literal(struct compiler *c, const struct pending *literal)
{
    mx_set_constant(c, fxp_whole(literal->count), literal->place);
    emit_result(c, (enum opcode)literal->token, literal);
    c->unfinished = literal->start;
    mx_bracket_pop(c);
    advance(c);
    if (c->lexer.token != TOKEN_INVALID && c->lexer.token < TOKEN_AND && !c->lexer.after_newline)
        mx_refuse_token(c, "%s works on numbers, not on a whole list");
}

// At the start of an element. In a pasted row, `1 -2` is two numbers and no subtraction.
static NOT_INLINE void review_element(struct compiler *c)
{
    struct lexer ahead = c->lexer;
    if (ahead.token == TOKEN_MINUS || ahead.token == TOKEN_PLUS)
        mx_lexer_next(&ahead);
    if (ahead.token != TOKEN_NUMBER)
        return;
    mx_lexer_next(&ahead);
    if ((ahead.token == TOKEN_MINUS || ahead.token == TOKEN_PLUS) && !ahead.after_newline &&
        ahead.start > ahead.previous_end && is_digit_at(c, ahead.next))
        mx_warn(c, ahead.start, "this sign joins two numbers; put a comma between two elements");
}

// A line's end separates elements, as it does statements: a column of numbers has no commas, and
// one that is negative must not be subtracted from the one above.
static enum opening open_literal(struct compiler *c, struct span name, unsigned place)
{
    enum opcode opcode = c->lexer.compound == TOKEN_ASSIGN ? OP_LIST : OP_EXTEND;
    mx_check_assignment(c);
    advance(c);
    struct pending *literal = open_square(c, PART_LITERAL, name, place);
    if (!literal)
        return OPENING_WHOLE;
    literal->token = (uint8_t)opcode;
    literal->held = false;
    literal->comma = NULL;
    literal->start = (uint16_t)c->unfinished;
    c->unfinished = 0;
    review_element(c);
    if (c->lexer.token != TOKEN_CLOSE_SQUARE)
        return OPENING_PENDING;
    close_literal(c, literal);
    return OPENING_WHOLE;
}

// [1,2,3] is as it seems. But 1,000 is likely to be one number, and so is 2,5 where other elements
// are separated by line ends or by ;. The literal's `held` says whether it has had those.
static void review_separator(struct compiler *c, struct pending *literal)
{
    const char *next = c->lexer.next;
    bool is_tight = at_comma_between_digits(c);
    if (is_tight)
        literal->comma = c->lexer.start;
    else if (c->lexer.token == TOKEN_COMMA ? *c->lexer.start == ';'
                                           : starts_operand(c->lexer.token))
        literal->held = true;
    if ((is_tight && *next == '0' && is_digit_at(c, next + 1)) || (literal->comma && literal->held))
        mx_warn(c, literal->comma,
                "a comma between digits starts a new element; write 1_000 or 2.5");
}

static bool go_on_in_literal(struct compiler *c, struct pending *literal, enum token token)
{
    if (token != TOKEN_COMMA && token != TOKEN_CLOSE_SQUARE)
        mx_refuse_token(c, "expected ',' or ']'");
    review_separator(c, literal);
    mx_hold(c);
    literal->count++;
    if (c->lexer.token == TOKEN_COMMA)
        advance(c);
    review_element(c);
    if (c->lexer.token != TOKEN_CLOSE_SQUARE)
        return true;
    close_literal(c, literal);
    return false;
}

// ---- Elements ----

// The index stays in a register. The record is now no bracket, but whatever ends an expression
// still leads to it.
static void begin_assignment(struct compiler *c, const struct pending *index)
{
    mx_check_assignment(c);
    struct pending *assignment = mx_pending_push(c, PENDING_LIST, PRIORITY_BRACKET, index->place);
    if (!assignment)
        return;
    assignment->mode = PART_ASSIGNMENT;
    assignment->variable = index->variable;
    mx_load(c);
    assignment->offset = (int16_t)mx_reserve(c, 1);
    mx_save(c, assignment->offset, index->place);
    if (c->lexer.compound != TOKEN_ASSIGN) {
        mx_emit(c, OP_ELEMENT, index->variable, 0, index->place);
        mx_begin_compound(c);
    }
    advance(c);
}

static bool close_index(struct compiler *c, const struct pending *open, enum token token)
{
    if (token != TOKEN_CLOSE_SQUARE)
        mx_refuse_after_operand(c, "expected ']'");
    struct pending index = *open;
    mx_bracket_pop(c);
    advance(c);
    bool is_assigned =
        c->lexer.token == TOKEN_ASSIGN && !(c->lexer.after_newline && !c->unfinished);
    if (is_assigned)
        begin_assignment(c, &index);
    else
        emit_result(c, OP_ELEMENT, &index);
    return is_assigned;
}

// ---- Calls ----

_Static_assert(LIST_sum < LIST_max && LIST_min < LIST_max && LIST_max == 2,
               "these three come first");

// sum, min and max are of a list only if a name is all that they are given.
static bool has_lone_name(const struct compiler *c, struct lexer *first)
{
    return first->token == TOKEN_NAME && !is_local(c, first->name) &&
           next_token(first, first) == TOKEN_CLOSE;
}

static enum opening open_call(struct compiler *c, struct span name, unsigned place)
{
    unsigned number = 0;
    while (number < LIST_FUNCTION_COUNT && !mx_span_is_like(name, mx_list_signatures[number].name))
        number++;
    struct lexer first;
    if (number == LIST_FUNCTION_COUNT || next_token(&c->lexer, &first) == TOKEN_CLOSE ||
        (number <= LIST_max && !has_lone_name(c, &first)) ||
        (number == LIST_sum && mx_keyword_of(name) != KEYWORD_SUM))
        return OPENING_NONE;
    struct pending *call = mx_bracket_open(c, PENDING_LIST, place);
    if (!call)
        return OPENING_WHOLE;
    call->mode = PART_CALL;
    call->token = (uint8_t)number;
    call->held = false;
    call->callee = number == LIST_sum ? NULL : mx_function_intern(c->mathex, name);
    if (number != LIST_sum && !call->callee)
        mx_refuse_memory(c);
    return OPENING_PENDING;
}

static enum opening parse_argument(struct compiler *c, struct span name, unsigned place)
{
    struct pending *call = c->pending;
    if (!call || call->kind != PENDING_LIST || call->mode != PART_CALL || call->count >= 8 ||
        !(mx_list_signatures[call->token].lists >> call->count & 1) || is_local(c, name))
        return OPENING_NONE;
    uint16_t offset = offset_of(mx_find_variable(c, name, false));
    mx_save_held(c);
    int use = call->token == LIST_push   ? NAME_IS_PUSHED
              : call->token == LIST_sort ? NAME_IS_SORTED
                                         : 0;
    mx_emit(c, OP_NAME, offset, use | (mx_is_global(c, offset) ? NAME_IS_GLOBAL : 0), place);
    c->value.mode = IN_ACCUMULATOR;
    call->held = true;
    return OPENING_WHOLE;
}

static bool go_on_in_call(struct compiler *c, struct pending *call, enum token token)
{
    if (token == TOKEN_COMMA) {
        mx_call_hold_argument(c, call);
        if (c->lexer.token == TOKEN_COMMA)
            advance(c);
        return true;
    }
    if (token != TOKEN_CLOSE)
        mx_refuse_after_operand(c, "expected ')'");
    mx_load(c);
    if (call->held)
        mx_emit(c, OP_LIST_CALL, call->offset, call->token, call->place);
    if (call->callee)
        mx_emit_call(c, OP_CALL, call->callee, call->offset, call->count + 1u, call->place);
    else
        c->unit.top = mx_reserve(c, 1); // the frame must have room for the argument
    mx_bracket_pop(c);
    advance(c);
    return false;
}

// ---- The parser's hooks ----

enum opening mx_list_parse_name(struct compiler *c, struct span name, unsigned place)
{
    enum token token = c->lexer.token;
    if (token == TOKEN_COMMA || token == TOKEN_CLOSE)
        return parse_argument(c, name, place);
    if (c->lexer.after_newline)
        return OPENING_NONE;
    if (token == TOKEN_OPEN)
        return open_call(c, name, place);
    if (token == TOKEN_ASSIGN && mx_list_is_assigned(&c->lexer))
        return open_literal(c, name, place);
    if (token != TOKEN_OPEN_SQUARE)
        return OPENING_NONE;
    open_square(c, PART_INDEX, name, place);
    return OPENING_PENDING;
}

bool mx_list_go_on(struct compiler *c, struct pending *open, enum token token)
{
    if (open->mode == PART_LITERAL)
        return go_on_in_literal(c, open, token);
    if (open->mode == PART_INDEX)
        return close_index(c, open, token);
    if (open->mode == PART_CALL)
        return go_on_in_call(c, open, token);
    emit_result(c, OP_SET_ELEMENT, open);
    mx_pending_pop(c);
    return false;
}
