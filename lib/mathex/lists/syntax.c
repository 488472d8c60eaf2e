// Compiles v = [a, b], v += [c], v[i], v[i] = x, and the calls that take lists.
//
// Whether a name is a list is known only when the code runs, and so is whether a function has given
// way to the user's. So a call is compiled for both cases: see OP_NAME and OP_LIST_CALL in steps.c.
#include "lists.h"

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

static bool is_parameter(const struct compiler *c, const struct symbol *symbol)
{
    return symbol->kind == SYMBOL_LOCAL && c->unit.kind == CODE_FUNCTION &&
           symbol->offset < c->unit.parameters * VALUE_SIZE;
}

// A variable may be a list, and so may one of a definition's first parameters.
static bool may_be_list(const struct compiler *c, struct span name)
{
    const struct symbol *symbol = mx_symbol_find(c->mathex, name, false);
    return !symbol || symbol->kind != SYMBOL_LOCAL ||
           (MATHEX_LIST_ARGUMENTS && is_parameter(c, symbol) &&
            symbol->offset < MOST_LIST_PARAMETERS * VALUE_SIZE);
}

// The field, of the kind FAR, for a name that is used as a list.
static uint16_t find_list(struct compiler *c, struct span name, unsigned place, bool is_assigned)
{
    const struct symbol *symbol = mx_find_variable(c, name, is_assigned);
    if (!may_be_list(c, name))
        mx_refuse_with(c, MATHEX_SYNTAX, place,
                       !is_parameter(c, symbol)
                           ? "%s is local, and holds a number; a list goes by its own name"
                       : MATHEX_LIST_ARGUMENTS ? "only the first seven parameters can be lists"
                                               : "MATHEX_LIST_ARGUMENTS" LEFT_OUT,
                       name, 0);
    return (uint16_t)(symbol->offset + (symbol->kind == SYMBOL_LOCAL ? 0 : FAR_VARIABLE));
}

// ---- Literals ----

// The elements wait in registers, so that an error among them leaves the list as it was.
// A column's stay in the source from `column` on, which is 0 for any other literal.
static void close_literal(struct compiler *c, const struct pending *open, unsigned column)
{
    fxp elements = fxp_whole(open->count);
    if (column != 0)
        elements = (fxp){(uint32_t)open->count * COLUMN_COUNT_UNIT + column, FXP_TAG_NEGATIVE};
    mx_set_constant(c, elements, open->place);
    mx_load(c);
    mx_emit(c, open->literal.extends ? OP_EXTEND : OP_LIST, open->literal.offset, open->first,
            open->place);
    c->unit.top = open->first;
    c->unfinished = open->literal.outer_unfinished;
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
        mx_warn(c, MATHEX_COMMA, (size_t)(ahead.start - c->text),
                "this sign joins two numbers; put a comma between two elements", NO_NAME);
}

// [1,2,3] is as it seems. But 1,000 is likely to be one number, and so is 2,5 where other elements
// are separated by line ends or by ;.
static void review_separator(struct compiler *c, struct pending *open)
{
    const char *next = c->lexer.next;
    bool is_tight = at_comma_between_digits(c);
    if (is_tight)
        open->literal.comma = c->lexer.start;
    else if (c->lexer.token == TOKEN_COMMA ? *c->lexer.start == ';'
                                           : starts_operand(c->lexer.token))
        open->literal.has_other_separators = true;
    if ((is_tight && *next == '0' && is_digit_at(c, next + 1)) ||
        (open->literal.comma && open->literal.has_other_separators))
        mx_warn(c, MATHEX_COMMA, (size_t)(open->literal.comma - c->text),
                "a comma between digits starts a new element; write 1_000 or 2.5", NO_NAME);
}

// Whether the literal at the current token has only plain numbers, and enough to be a column. It
// reads on with the compiler's own lexer and then goes back, since a copy would deepen the stack.
static NOT_INLINE bool is_column(struct compiler *c)
{
    enum { SHORTEST = 33 };
    const char *start = c->lexer.previous_end;
    unsigned count = 0;
    for (; c->lexer.token != TOKEN_CLOSE_SQUARE; count++) {
        if (!mx_column_read(&c->lexer, &c->value.number)) {
            count = 0;
            break;
        }
        if (c->lexer.token == TOKEN_COMMA)
            advance(c);
    }
    mx_lexer_start(&c->lexer, start, (size_t)(c->lexer.end - start));
    return count >= SHORTEST;
}

// Returns where it starts in the unit's source.
static NOT_INLINE unsigned pass_over_column(struct compiler *c, struct pending *open)
{
    unsigned place = token_place(c) - c->unit.origin;
    for (; c->lexer.token != TOKEN_CLOSE_SQUARE; open->count++) {
        mx_column_read(&c->lexer, &c->value.number);
        review_separator(c, open);
        if (c->lexer.token == TOKEN_COMMA)
            advance(c);
    }
    return place;
}

// A line's end separates elements, as it does statements: a column of numbers has no commas, and
// one that is negative must not be subtracted from the one above.
static enum opening open_literal(struct compiler *c, struct span name, unsigned place)
{
    bool extends = c->lexer.compound != TOKEN_ASSIGN;
    mx_check_assignment(c);
    advance(c);
    uint16_t offset = find_list(c, name, place, true);
    struct pending *open = mx_bracket_open(c, PENDING_LITERAL, place);
    if (!open)
        return OPENING_WHOLE;
    open->literal.comma = NULL;
    open->literal.offset = offset;
    open->literal.outer_unfinished = c->unfinished;
    open->literal.extends = extends;
    open->literal.has_other_separators = false;
    c->linear.hooks = NULL; // it may replace the very list that is being assigned to
    c->unfinished = 0;
    review_element(c);
    unsigned column = is_column(c) ? pass_over_column(c, open) : 0;
    if (c->lexer.token != TOKEN_CLOSE_SQUARE)
        return OPENING_PENDING;
    close_literal(c, open, column);
    return OPENING_WHOLE;
}

static bool go_on_in_literal(struct compiler *c, struct pending *open, enum token token)
{
    if (token != TOKEN_COMMA && token != TOKEN_CLOSE_SQUARE)
        mx_refuse_token(c, "expected ',' or ']'");
    review_separator(c, open);
    mx_hold(c);
    open->count++;
    if (c->lexer.token == TOKEN_COMMA)
        advance(c);
    review_element(c);
    if (c->lexer.token != TOKEN_CLOSE_SQUARE)
        return true;
    close_literal(c, open, 0);
    return false;
}

// ---- Elements ----

// The index stays in a register.
static void begin_assignment(struct compiler *c, unsigned list, unsigned place)
{
    mx_load(c);
    struct pending *pending = mx_assignment_begin(c, place, TARGET_IS_LIST, list);
    if (!pending)
        return;
    bool is_compound = c->lexer.compound != TOKEN_ASSIGN;
    pending->place = (uint16_t)place;
    pending->assignment.opcode = is_compound ? OP_UPDATE_ELEMENT : OP_SET_ELEMENT;
    mx_save(c, mx_reserve(c, 1), place);
    if (is_compound) {
        mx_emit(c, OP_ELEMENT, (int)list, 0, place);
        mx_begin_compound(c, pending);
    }
    advance(c);
}

static bool close_index(struct compiler *c, const struct pending *index, enum token token)
{
    uint16_t list = index->assignment.offset, place = index->place;
    if (token != TOKEN_CLOSE_SQUARE)
        mx_refuse_after_operand(c, "expected ']'");
    mx_bracket_pop(c);
    advance(c);
    if (c->lexer.token == TOKEN_ASSIGN && !(c->lexer.after_newline && !c->unfinished)) {
        begin_assignment(c, list, place);
        return true;
    }
    mx_load(c);
    mx_emit(c, OP_ELEMENT, list, 0, place);
    if (c->linear.hooks)
        c->linear.hooks->read(c, TARGET_IS_LIST, list);
    return false;
}

// ---- Calls ----

_Static_assert(LIST_sum < LIST_max && LIST_min < LIST_max && LIST_max == 2,
               "these three come first");

// sum, min and max are of a list only if a name is all that they are given.
static bool has_lone_name(const struct compiler *c, struct lexer *first)
{
    return first->token == TOKEN_NAME && may_be_list(c, first->name) &&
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
    struct pending *call = mx_bracket_open(c, PENDING_LIST_CALL, place);
    if (!call)
        return OPENING_WHOLE;
    call->call.list_function = (uint8_t)number;
    call->call.has_name_argument = call->call.is_original = false;
    call->call.texts = 0;
    call->call.function = number == LIST_sum ? 0 : mx_find_function(c, name);
    return OPENING_PENDING;
}

// What the call may do with a list as its next argument, as field b of OP_NAME; 0 if it takes none.
static int use_of_list(const struct compiler *c, const struct pending *call)
{
    if (call->kind == PENDING_LIST_CALL) {
        unsigned number = call->call.list_function;
        if (call->count >= 8 || !(mx_list_signatures[number].lists >> call->count & 1))
            return 0;
        return NAME_IS_PASSED | (number == LIST_push || number == LIST_pop ? NAME_IS_RESIZED
                                 : number == LIST_sort                     ? NAME_IS_SORTED
                                                                           : 0);
    }
    if (!MATHEX_LIST_ARGUMENTS || call->kind != PENDING_CALL || c->failed)
        return 0;
    const struct function *callee = function_at(c->mathex, call->call.function);
    if (callee->is_reserved)
        return 0;
    return NAME_IS_PASSED | (takes_any(LOAD_RELAXED(callee->built_in)) ? NAME_IS_RESIZED : 0);
}

// A parameter that is only passed on is loaded as any register is.
static enum opening parse_argument(struct compiler *c, struct span name, unsigned place)
{
    struct pending *call = c->pending;
    int use = call ? use_of_list(c, call) : 0;
    if (use == 0 || !may_be_list(c, name))
        return OPENING_NONE;
    uint16_t field = find_list(c, name, place, false);
    c->value = (struct operand){.offset = field, .place = (uint16_t)place, .mode = MODE_REGISTER};
    if ((field & FAR_VARIABLE) || use != NAME_IS_PASSED) {
        mx_save_unsaved(c);
        mx_emit(c, OP_NAME, field, use, place);
        c->value.mode = IN_ACCUMULATOR;
    }
    call->call.has_name_argument = true;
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
    if (call->call.has_name_argument)
        mx_emit(c, OP_LIST_CALL, call->first, call->call.list_function, call->place);
    if (call->call.list_function != LIST_sum)
        mx_call_close(c, call, call->count + 1u);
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
    uint16_t offset = find_list(c, name, place, false);
    struct pending *index = mx_bracket_open(c, PENDING_INDEX, place);
    if (index)
        index->assignment.offset = offset;
    return OPENING_PENDING;
}

bool mx_list_go_on(struct compiler *c, struct pending *open, enum token token)
{
    if (open->kind == PENDING_LITERAL)
        return go_on_in_literal(c, open, token);
    return open->kind == PENDING_INDEX ? close_index(c, open, token)
                                       : go_on_in_call(c, open, token);
}
