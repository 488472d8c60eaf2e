// Compiles what has braces: a block, if, while, for and try, and the words that stand inside them.
//
// A statement is an operand like any other. One pending record serves it from its first token to
// its last, and says which of its parts is being read. The parser comes back here at each
// separator or closing bracket that belongs to it.
//
// None of the words is reserved. Each is a keyword only where a name could not stand, or inside
// braces, so a script may still use them for its own variables and functions.
#include "../run/evaluation.h"
#include "compiler.h"

enum word {
    WORD_IF,
    WORD_WHILE,
    WORD_FOR,
    WORD_TRY,
    WORD_ELSE,
    WORD_BREAK, // from here on they stand only inside braces
    WORD_CONTINUE,
    WORD_RETURN,
    WORD_GLOBAL,
    WORD_NONE
};

// for (START; CONDITION; STEP) {BODY}, if (CONDITION) {BODY} else {PLAIN}, and try {TRIED} catch
// {CATCH}. A block on its own is PLAIN too.
enum part { PART_START, PART_CONDITION, PART_STEP, PART_BODY, PART_PLAIN, PART_TRIED, PART_CATCH };

static enum word word_of(const struct lexer *lexer)
{
    static const char words[WORD_NONE][9] = {"if",    "while",    "for",    "try",   "else",
                                             "break", "continue", "return", "global"};
    if (lexer->token != TOKEN_NAME)
        return WORD_NONE;
    enum word word = WORD_IF;
    while (word < WORD_NONE && !mx_span_is(lexer->name, words[word]))
        word++;
    return word;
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

// Adds a jump to those that have one target.
static void add_jump(struct compiler *c, parcel **latest)
{
    *latest = mx_emit_jump(c, OP_JUMP, 0, *latest, token_place(c));
}

static void begin_condition(struct compiler *c, struct pending *open)
{
    open->statement.part = PART_CONDITION;
    open->statement.start = (uint16_t)c->unit.length;
    if (open->statement.word != WORD_IF)
        c->unit.mirror = NO_REGISTER;
    set_whole(c, 1); // for a condition that is left out
}

// "{". Inside it a newline ends what is complete, whatever brackets are open around it.
static void begin_block(struct compiler *c, struct pending *open, enum part part)
{
    open->statement.part = (uint8_t)part;
    open->statement.outer_unfinished = c->unfinished;
    c->unfinished = 0;
    set_whole(c, 0);
    expect(c, TOKEN_OPEN_BRACE, "expected '{'");
}

// The word and "(".
static void begin_header(struct compiler *c, struct pending *open)
{
    advance(c);
    if (open->statement.word == WORD_FOR)
        open->statement.part = PART_START;
    else
        begin_condition(c, open);
    expect(c, TOKEN_OPEN, "expected '('");
}

// The catch will keep the error in the registers from `first` on.
static void begin_try(struct compiler *c, struct pending *open)
{
    open->statement.exit = mx_emit_jump(c, OP_TRY, open->first, NULL, open->place);
    open->statement.has_branched = c->unit.has_try = true;
    c->unit.branches++;
    advance(c);
    begin_block(c, open, PART_TRIED);
}

static void open_statement(struct compiler *c, enum word word)
{
    mx_save_unsaved(c); // before any code that may be skipped or repeated
    struct pending *open = mx_bracket_push(c, PENDING_STATEMENT, token_place(c));
    if (!open)
        return;
    open->statement.word = (uint8_t)word;
    open->statement.exit = open->statement.onward = NULL;
    open->statement.has_branched = false;
    if (word == WORD_NONE)
        begin_block(c, open, PART_PLAIN);
    else if (MATHEX_TRY && word == WORD_TRY)
        begin_try(c, open);
    else
        begin_header(c, open);
}

// A for's step runs after its body, so it is passed over here and compiled there.
static NOT_INLINE void skip_step(struct compiler *c)
{
    struct scanner scanner = {.lexer = c->lexer, .depth = 1};
    mx_scan_past_bracket(&scanner);
    c->lexer = scanner.lexer;
}

static void end_condition(struct compiler *c, struct pending *open)
{
    open->statement.exit = mx_branch(c, open->place);
    c->unit.branches += !open->statement.has_branched;
    open->statement.has_branched = true;
    advance(c);
    open->statement.resume_place = token_place(c);
    if (open->statement.word == WORD_FOR)
        skip_step(c);
    begin_block(c, open, PART_BODY);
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
    add_jump(c, &choice->statement.onward);
    mx_land(c, choice->statement.exit);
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

static bool end_tried(struct compiler *c, struct pending *open)
{
    open->statement.onward = mx_emit_jump(c, OP_END_TRY, 0, NULL, open->statement.resume_place);
    mx_land(c, open->statement.exit);
    if (c->lexer.token != TOKEN_NAME || !mx_span_is(c->lexer.name, "catch") ||
        (c->lexer.after_newline && c->brackets == 1))
        mx_refuse_token(c, "expected catch { }, on the line of the '}' that ends a try");
    advance(c);
    mx_reserve(c, CAUGHT_REGISTERS);
    begin_block(c, open, PART_CATCH);
    return true;
}

static void end_loop(struct compiler *c, const struct pending *loop)
{
    mx_emit(c, OP_LOOP, 0, loop->statement.start, loop->place);
    mx_land(c, loop->statement.exit);
    set_whole(c, 0);
}

static bool end_block(struct compiler *c, struct pending *open)
{
    bool is_loop = open->statement.word == WORD_WHILE || open->statement.word == WORD_FOR;
    c->unfinished = open->statement.outer_unfinished;
    if (!is_loop || c->value.mode == MODE_VARIABLE)
        mx_load(c);
    uint16_t step_place = open->statement.resume_place;
    open->statement.resume_place = token_place(c);
    advance(c);
    if (open->statement.word == WORD_IF && open->statement.part == PART_BODY && end_then(c, open))
        return true;
    if (MATHEX_TRY && open->statement.part == PART_TRIED)
        return end_tried(c, open);
    if (MATHEX_TRY && open->statement.part == PART_CATCH)
        c->unit.top = open->first;
    mx_land(c, open->statement.onward);
    if (open->statement.word == WORD_FOR) {
        open->statement.part = PART_STEP;
        set_whole(c, 0);
        go_to(c, step_place);
        return true;
    }
    if (is_loop)
        end_loop(c, open);
    return false;
}

static enum token closer_of(const struct pending *open)
{
    return open->statement.part >= PART_BODY ? TOKEN_CLOSE_BRACE
           : open->statement.word == WORD_FOR && open->statement.part < PART_STEP ? TOKEN_COMMA
                                                                                  : TOKEN_CLOSE;
}

static bool at_closer(const struct compiler *c, const struct pending *open)
{
    return c->lexer.token == closer_of(open) && !is_separator(&c->lexer, ',');
}

static bool end_part(struct compiler *c, struct pending *open)
{
    if (open->statement.part >= PART_BODY)
        return end_block(c, open);
    if (open->statement.part == PART_CONDITION) {
        end_condition(c, open);
        return true;
    }
    mx_parse_sequence_comma(c);
    if (open->statement.part == PART_START) {
        begin_condition(c, open);
        return true;
    }
    end_loop(c, open);
    go_to(c, open->statement.resume_place);
    advance(c);
    return false;
}

bool mx_statement_go_on(struct compiler *c, struct pending *open, enum token token)
{
    enum token closer = closer_of(open);
    if (at_closer(c, open)) {
        if (end_part(c, open))
            return true;
        c->unit.branches -= open->statement.has_branched;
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
    return top && top->kind == PENDING_STATEMENT && top->statement.part >= PART_BODY;
}

bool mx_is_in_condition(const struct pending *statement)
{
    return statement->statement.part == PART_CONDITION;
}

bool mx_statement_is_empty(const struct compiler *c)
{
    const struct pending *top = c->pending;
    if (is_in_block(top))
        return c->lexer.token >= TOKEN_COMMA;
    return top && top->kind == PENDING_STATEMENT && top->statement.word == WORD_FOR &&
           at_closer(c, top);
}

// break and continue. The loops that look like calls have nowhere to go.
static void leave_turn(struct compiler *c, enum word word)
{
    struct pending *loop = c->pending;
    while (loop && (loop->kind < PENDING_WHILE || loop->kind > PENDING_SOLVE) &&
           !(is_in_block(loop) && loop->statement.word != WORD_IF &&
             loop->statement.part == PART_BODY))
        loop = loop->outer;
    if (is_in_block(loop))
        add_jump(c, word == WORD_BREAK ? &loop->statement.exit : &loop->statement.onward);
    else
        mx_refuse_token(c, "%s belongs in the braces of a while or a for");
}

void mx_emit_return(struct compiler *c, unsigned place)
{
    mx_load(c);
    mx_emit(c, c->unit.kind == CODE_FORMULA ? OP_FINISH : OP_RETURN, 0, 0, place);
}

// Passes over a head's brackets, and tells whether a call could have what is in them.
static bool scan_is_like_call(struct scanner *ahead, enum word word)
{
    bool has_comma = false, has_semicolon = false;
    for (; ahead->depth > 0 && ahead->lexer.token != TOKEN_END; mx_scan_next(ahead)) {
        has_comma |= ahead->depth == 1 && is_separator(&ahead->lexer, ',');
        has_semicolon |= ahead->depth == 1 && is_separator(&ahead->lexer, ';');
    }
    return word == WORD_FOR ? !has_semicolon : has_comma;
}

// `if (c)`, with a statement on the next line, may be a call of the user's own function `if`. A
// definition only gets a warning, since that function may be defined after it.
static void check_lone_if(struct compiler *c, const struct lexer *next)
{
    if (!next->after_newline || !starts_operand(next->token) ||
        mx_is_known_function(c->mathex, c->lexer.name))
        return;
    size_t place = (size_t)(next->start - c->text);
    if (c->unit.kind == CODE_FORMULA)
        mx_refuse_with(c, MATHEX_SYNTAX, place, "expected '{'", NO_NAME, 0);
    else if (is_in_block(c->pending))
        mx_warn(c, MATHEX_COMMA, place, "expected '{'; without it, the if is a call", NO_NAME);
}

// At if, while or for. Anything but an operator after the bracket shows that it is no call, and so
// does a block on the next line.
static NOT_INLINE bool is_header(struct compiler *c, enum word word)
{
    struct scanner ahead = {.lexer = c->lexer};
    mx_scan_next(&ahead);
    if (ahead.lexer.token != TOKEN_OPEN || ahead.lexer.after_newline)
        return false;
    mx_scan_next(&ahead);
    bool lacks_braces = MATHEX_C_TEXT && !scan_is_like_call(&ahead, word);
    if (!MATHEX_C_TEXT)
        mx_scan_past_bracket(&ahead);
    if (ahead.lexer.token >= TOKEN_NUMBER && !mx_scan_has_ended(&ahead))
        return true;
    if (lacks_braces && word == WORD_IF)
        check_lone_if(c, &ahead.lexer);
    return lacks_braces && word == WORD_FOR;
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

// fail(), anywhere in the braces of a catch.
static NOT_INLINE enum opening parse_rethrow(struct compiler *c)
{
    const struct pending *open = c->pending;
    while (open && !(is_in_block(open) && open->statement.part == PART_CATCH))
        open = open->outer;
    if (!open || !mx_span_is_like(c->lexer.name, "fail"))
        return OPENING_NONE;
    struct lexer ahead;
    mx_lexer_peek(&ahead, &c->lexer);
    bool is_call = ahead.token == TOKEN_OPEN && !ahead.after_newline;
    mx_lexer_next(&ahead);
    if (!is_call || ahead.token != TOKEN_CLOSE)
        return OPENING_NONE;
    set_whole(c, 0);
    mx_emit(c, OP_RETHROW, open->first, 0, token_place(c));
    c->lexer = ahead;
    advance(c);
    return OPENING_WHOLE;
}

enum opening mx_statement_begin(struct compiler *c)
{
    enum word word = word_of(&c->lexer);
    if (word == WORD_NONE && c->lexer.token == TOKEN_NAME)
        return MATHEX_TRY && c->unit.has_try ? parse_rethrow(c) : OPENING_NONE;
    set_whole(c, 0); // what most statements yield, and what a part that is left out does
    struct lexer ahead;
    mx_lexer_peek(&ahead, &c->lexer);
    bool is_no_name =
        (ahead.token == TOKEN_NAME || ahead.token == TOKEN_NUMBER) && !ahead.after_newline;
    bool is_try = word == WORD_TRY && ahead.token == TOKEN_OPEN_BRACE && !ahead.after_newline;
    if (!MATHEX_TRY && is_try)
        mx_refuse_left_out(c, token_place(c), "MATHEX_TRY");
    if (word == WORD_NONE || (MATHEX_TRY && is_try) ||
        (word <= WORD_FOR && (is_no_name || is_header(c, word)))) {
        open_statement(c, word);
        return OPENING_PENDING;
    }
    if (at_else(c))
        mx_refuse_token(c, "else belongs on the line of the '}' that ends an if");
    if (word > WORD_ELSE && is_in_block(c->pending))
        return begin_word(c, word, &ahead);
    if (is_no_name)
        mx_refuse_token(c, MATHEX_TRY && word == WORD_TRY ? "write try { } catch { }"
                                                          : STARTS_STATEMENT);
    return OPENING_NONE;
}
