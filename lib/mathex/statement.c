// Compiles what has braces: a block, if, while and for, and the words that stand inside them.
//
// A statement is an operand like any other. One pending record serves it from its first token to
// its last, and says which of its parts is being read. The parser comes back here at each
// separator or closing bracket that belongs to it.
//
// None of the words is reserved. Each is a keyword only where a name could not stand, or inside
// braces, so a script may still use them for its own variables and functions.
#include "internal/compiler.h"

enum word {
    WORD_IF,
    WORD_WHILE,
    WORD_FOR,
    WORD_ELSE,
    WORD_BREAK, // from here on they stand only inside braces
    WORD_CONTINUE,
    WORD_RETURN,
    WORD_GLOBAL,
    WORD_NONE
};

// for (START; CONDITION; STEP) {BODY}, and if (CONDITION) {BODY} else {PLAIN}. A block on its own
// is PLAIN too.
enum part { PART_START, PART_CONDITION, PART_STEP, PART_BODY, PART_PLAIN };

// In a statement's pending record:
//   token     its word, or WORD_NONE for a block on its own
//   mode      the part that is being read
//   jump      leads to what follows a false condition, or a break
//   onward    leads to the end of an if, or to the end of a loop's turn
//   variable  the place of a for's step, and `count` that of its }
//   offset    the compiler's `unfinished` outside the braces, and `held` the unit's `branches`

static enum word word_of(const struct lexer *lexer)
{
    static const char words[WORD_NONE][9] = {"if",    "while",    "for",    "else",
                                             "break", "continue", "return", "global"};
    if (lexer->token != TOKEN_NAME)
        return WORD_NONE;
    enum word word = WORD_IF;
    while (word < WORD_NONE && !mx_span_is(lexer->name, words[word]))
        word++;
    return word;
}

// Passes over the rest of an open bracket. Returns whether it has a separator of its own.
static bool skip_bracket(struct lexer *lexer)
{
    bool has_separator = false;
    for (int depth = 1; depth > 0 && lexer->token != TOKEN_END; mx_lexer_next(lexer)) {
        depth += is_opening(lexer->token) - is_closing(lexer->token);
        has_separator |= depth == 1 && lexer->token == TOKEN_COMMA;
    }
    return has_separator;
}

static void go_to(struct compiler *c, unsigned place)
{
    mx_lexer_start(&c->lexer, c->text + place, (size_t)(c->lexer.end - c->text) - place);
}

static void expect(struct compiler *c, enum token token, const char *message)
{
    if (c->lexer.token != token)
        mx_refuse_token(c, message);
    advance(c);
}

static void set_whole(struct compiler *c, unsigned number)
{
    mx_set_constant(c, fxp_whole(number), token_place(c));
}

static void land_any(struct compiler *c, parcel *jump)
{
    if (jump)
        mx_land(c, jump);
}

// Adds a jump to those that have one target. Each leads to the next, so only the last is kept.
static void chain_jump(struct compiler *c, parcel **latest)
{
    land_any(c, *latest);
    *latest = mx_emit_jump(c, OP_JUMP, 0, token_place(c));
}

static void begin_condition(struct compiler *c, struct pending *statement)
{
    statement->mode = PART_CONDITION;
    statement->start = (uint16_t)c->unit.length;
    if (statement->token != WORD_IF)
        c->unit.held = NO_REGISTER;
    set_whole(c, 1); // for a condition that is left out
}

// "{". Inside it a newline ends what is complete, whatever brackets are open around it.
static void begin_block(struct compiler *c, struct pending *statement, enum part part)
{
    statement->mode = (uint8_t)part;
    statement->offset = (int16_t)c->unfinished;
    c->unfinished = 0;
    set_whole(c, 0);
    expect(c, TOKEN_OPEN_BRACE, "expected '{'");
}

// The word and "(".
static void begin_header(struct compiler *c, struct pending *statement)
{
    advance(c);
    if (statement->token == WORD_FOR)
        statement->mode = PART_START;
    else
        begin_condition(c, statement);
    expect(c, TOKEN_OPEN, "expected '('");
}

static void open_statement(struct compiler *c, enum word word)
{
    mx_save_held(c); // before any code that may be skipped or repeated
    struct pending *statement = mx_bracket_push(c, PENDING_STATEMENT, token_place(c));
    if (!statement)
        return;
    statement->token = (uint8_t)word;
    statement->jump = statement->onward = NULL;
    statement->held = (int16_t)c->unit.branches;
    if (word == WORD_NONE)
        begin_block(c, statement, PART_PLAIN);
    else
        begin_header(c, statement);
}

// A for's step runs after its body, so it is passed over here and compiled there.
static void end_condition(struct compiler *c, struct pending *statement)
{
    statement->jump = mx_branch(c, statement->place);
    c->unit.branches++;
    advance(c);
    statement->variable = token_place(c);
    if (statement->token == WORD_FOR)
        skip_bracket(&c->lexer);
    begin_block(c, statement, PART_BODY);
}

// Whether the current token is an else that is no name.
static bool at_else(const struct compiler *c)
{
    struct lexer ahead;
    mx_lexer_peek(&ahead, &c->lexer);
    return word_of(&c->lexer) == WORD_ELSE &&
           (ahead.token == TOKEN_OPEN_BRACE || (ahead.token == TOKEN_NAME && !ahead.after_newline));
}

// Each of these returns true if the statement goes on.

static bool end_then(struct compiler *c, struct pending *choice)
{
    chain_jump(c, &choice->onward);
    mx_land(c, choice->jump);
    if (!at_else(c) || (c->lexer.after_newline && c->brackets == 1)) {
        set_whole(c, 0);
        mx_load(c);
        return false;
    }
    advance(c);
    if (word_of(&c->lexer) == WORD_IF)
        begin_header(c, choice);
    else
        begin_block(c, choice, PART_PLAIN);
    return true;
}

static void end_loop(struct compiler *c, const struct pending *loop)
{
    mx_emit_jump_back(c, OP_LOOP, 0, loop->start, loop->place);
    mx_land(c, loop->jump);
    set_whole(c, 0);
}

static bool end_block(struct compiler *c, struct pending *statement)
{
    bool is_loop = statement->token == WORD_WHILE || statement->token == WORD_FOR;
    c->unfinished = (unsigned)statement->offset;
    if (!is_loop || c->value.mode == MODE_VARIABLE)
        mx_load(c);
    statement->count = token_place(c);
    advance(c);
    if (statement->token == WORD_IF && statement->mode == PART_BODY && end_then(c, statement))
        return true;
    land_any(c, statement->onward);
    if (statement->token == WORD_FOR) {
        statement->mode = PART_STEP;
        set_whole(c, 0);
        go_to(c, statement->variable);
        return true;
    }
    if (is_loop)
        end_loop(c, statement);
    return false;
}

static enum token closer_of(const struct pending *statement)
{
    return statement->mode >= PART_BODY                                  ? TOKEN_CLOSE_BRACE
           : statement->token == WORD_FOR && statement->mode < PART_STEP ? TOKEN_COMMA
                                                                         : TOKEN_CLOSE;
}

static bool at_closer(const struct compiler *c, const struct pending *statement)
{
    return c->lexer.token == closer_of(statement) && !is_separator(&c->lexer, ',');
}

static bool end_part(struct compiler *c, struct pending *statement)
{
    if (statement->mode >= PART_BODY)
        return end_block(c, statement);
    if (statement->mode == PART_CONDITION) {
        end_condition(c, statement);
        return true;
    }
    mx_parse_sequence_comma(c);
    if (statement->mode == PART_START) {
        begin_condition(c, statement);
        return true;
    }
    end_loop(c, statement);
    go_to(c, statement->count);
    advance(c);
    return false;
}

bool mx_statement_go_on(struct compiler *c, struct pending *statement, enum token token)
{
    enum token closer = closer_of(statement);
    if (at_closer(c, statement)) {
        if (end_part(c, statement))
            return true;
        c->unit.branches = (unsigned)statement->held;
        mx_bracket_pop(c);
        return false;
    }
    bool separates = closer == TOKEN_CLOSE_BRACE
                         ? token == TOKEN_COMMA || follows_block(c)
                         : token == TOKEN_COMMA && !is_separator(&c->lexer, ';');
    if (separates && !is_closing(c->lexer.token) && c->lexer.token != TOKEN_END)
        mx_parse_sequence_comma(c);
    else
        mx_refuse_after_operand(c, closer == TOKEN_CLOSE_BRACE ? "expected '}'"
                                   : closer == TOKEN_CLOSE     ? "expected ')'"
                                                               : "expected ';'");
    return true;
}

static bool is_in_block(const struct pending *top)
{
    return top && top->kind == PENDING_STATEMENT && top->mode >= PART_BODY;
}

bool mx_statement_is_empty(const struct compiler *c)
{
    const struct pending *top = c->pending;
    if (is_in_block(top))
        return c->lexer.token >= TOKEN_COMMA;
    return top && top->kind == PENDING_STATEMENT && top->token == WORD_FOR && at_closer(c, top);
}

// break and continue. The loops that look like calls have nowhere to go.
static void leave_turn(struct compiler *c, enum word word)
{
    struct pending *loop = c->pending;
    while (loop && (loop->kind < PENDING_WHILE || loop->kind > PENDING_SOLVE) &&
           !(is_in_block(loop) && loop->token != WORD_IF && loop->mode == PART_BODY))
        loop = loop->outer;
    if (is_in_block(loop))
        chain_jump(c, word == WORD_BREAK ? &loop->jump : &loop->onward);
    else
        mx_refuse_token(c, "%s belongs in the braces of a while or a for");
}

void mx_emit_return(struct compiler *c, unsigned place)
{
    mx_load(c);
    mx_emit(c, c->unit.function ? OP_RETURN : OP_FINISH, 0, 0, place);
}

// `ahead` is at the token after the word. Anything but an operator after the bracket shows that
// it is no call. A block on the next line does too, unless that was while(condition, body).
static bool is_header(struct lexer *ahead, enum word word)
{
    if (ahead->token != TOKEN_OPEN || ahead->after_newline)
        return false;
    mx_lexer_next(ahead);
    bool is_call = skip_bracket(ahead) && word == WORD_WHILE;
    return ahead->after_newline ? ahead->token == TOKEN_OPEN_BRACE && !is_call
                                : ahead->token >= TOKEN_NUMBER;
}

// break, continue, return or global, at the start of a statement in braces.
static enum opening begin_word(struct compiler *c, enum word word, const struct lexer *ahead)
{
    if (word == WORD_GLOBAL)
        return mx_parse_globals(c, &c->lexer) ? OPENING_WHOLE : OPENING_NONE;
    bool is_alone =
        ahead->after_newline || (ahead->token >= TOKEN_COMMA && ahead->token <= TOKEN_END);
    if (!is_alone && (word != WORD_RETURN || !starts_operand(ahead->token)))
        return OPENING_NONE;
    c->unit.may_return |= word == WORD_RETURN;
    if (word != WORD_RETURN)
        leave_turn(c, word);
    else if (is_alone)
        mx_emit_return(c, token_place(c));
    else
        mx_pending_push(c, PENDING_RETURN, PRIORITY_ASSIGN, token_place(c));
    advance(c);
    return is_alone ? OPENING_WHOLE : OPENING_PENDING;
}

enum opening mx_statement_begin(struct compiler *c)
{
    enum word word = word_of(&c->lexer);
    if (word == WORD_NONE && c->lexer.token == TOKEN_NAME)
        return OPENING_NONE;
    set_whole(c, 0); // what most statements yield, and what a part that is left out does
    struct lexer ahead;
    mx_lexer_peek(&ahead, &c->lexer);
    bool is_no_name =
        (ahead.token == TOKEN_NAME || ahead.token == TOKEN_NUMBER) && !ahead.after_newline;
    if (word == WORD_NONE || (word <= WORD_FOR && (is_no_name || is_header(&ahead, word)))) {
        open_statement(c, word);
        return OPENING_PENDING;
    }
    if (at_else(c))
        mx_refuse_token(c, "else belongs on the line of the '}' that ends an if");
    if (word > WORD_ELSE && is_in_block(c->pending))
        return begin_word(c, word, &ahead);
    if (is_no_name)
        mx_refuse_token(c, STARTS_STATEMENT);
    return OPENING_NONE;
}
