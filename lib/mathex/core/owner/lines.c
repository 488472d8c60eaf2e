// Follows a text a line at a time, to tell a program that reads lines when it has a whole one.
//
// A text goes on while a { or a [ or a comment is open, and after the head of a statement until its
// body has come. A head that will be refused waits too. Otherwise its body would arrive as a text
// of its own, and be carried out whatever the condition.
#include "owner.h"

// Where the text stands, outside all braces and square brackets.
enum stage {
    AT_START,       // of a statement
    AFTER_BRACE,    // which ends one, unless else or catch follows
    IN_STATEMENT,   // that awaits no body
    AFTER_KEYWORD,  // if or while, which may yet be a name or a call
    AFTER_FOR,      // the same, but a comma in its brackets does not make it a call
    IN_CONDITION,   // from here on, a body is awaited
    IN_FOR,         //
    IN_FAULTY_HEAD, // such as `if x > 2`, or `if (a) && (b)`
    AFTER_HEAD,
    AFTER_ELSE,
};

// A script may have a function of its own that is called `if`, or a variable `else`.
static bool is_keyword(const struct mathex *mathex, const struct lexer *lexer, const char *word)
{
    if (!mx_span_is(lexer->name, word))
        return false;
    if (*word != 'e')
        return !mx_is_known_function(mathex, lexer->name);
    const struct symbol *variable = mx_symbol_find(mathex, lexer->name, false);
    return !variable ||
           !(mx_has_value(mathex, variable->offset) || any_list_at(mathex, variable->offset));
}

// A listing may call its own `if` before it defines it, as in g(x) = if(x). So within a statement,
// the word is a head's only if a blank follows.
static enum stage stage_after_name(const struct mathex *mathex, const struct lexer *lexer,
                                   enum stage stage)
{
    bool may_be_head = stage != IN_STATEMENT || (lexer->next < lexer->end && *lexer->next != '(');
    if (mx_span_is(lexer->name, "while") || (may_be_head && is_keyword(mathex, lexer, "if")))
        return AFTER_KEYWORD;
    if (may_be_head && is_keyword(mathex, lexer, "for"))
        return AFTER_FOR;
    bool is_else = stage == AFTER_BRACE
                       ? mx_span_is(lexer->name, "else") || mx_span_is(lexer->name, "catch")
                       : stage == AT_START && is_keyword(mathex, lexer, "else");
    return is_else ? AFTER_ELSE : IN_STATEMENT;
}

// lines->round has counted the token already.
static enum stage stage_after(const struct mathex *mathex, const struct mathex_lines *lines,
                              const struct lexer *lexer)
{
    enum stage stage = lines->stage;
    enum token token = lexer->token;
    if (stage == IN_CONDITION && lines->round == 1 && is_separator(lexer, ','))
        return IN_STATEMENT; // while(condition, body), or a spreadsheet's if
    if (stage == IN_CONDITION || stage == IN_FOR)
        return lines->round > 0 ? stage : AFTER_HEAD;
    if (stage == IN_FAULTY_HEAD)
        return is_separator(lexer, ';') && lexer->next == lexer->end ? AT_START : stage;
    if (stage == AFTER_KEYWORD || stage == AFTER_FOR) {
        if (token == TOKEN_OPEN)
            return stage == AFTER_FOR ? IN_FOR : IN_CONDITION;
        if (token >= TOKEN_NUMBER)
            return IN_FAULTY_HEAD;
    }
    if (stage == AFTER_HEAD && token < TOKEN_ASSIGN && token != TOKEN_PLUS && token != TOKEN_MINUS)
        return IN_FAULTY_HEAD;
    if (lines->round > 0)
        return IN_STATEMENT;
    if (token == TOKEN_COMMA)
        return AT_START;
    return token == TOKEN_NAME ? stage_after_name(mathex, lexer, stage) : IN_STATEMENT;
}

static void follow_token(const struct mathex *mathex, struct mathex_lines *lines,
                         const struct lexer *lexer)
{
    enum token token = lexer->token;
    if (lines->depth == 0) {
        lines->round = (uint8_t)(lines->round + (token == TOKEN_OPEN) -
                                 (token == TOKEN_CLOSE && lines->round > 0));
        lines->stage = (uint8_t)stage_after(mathex, lines, lexer);
        lines->in_list = token == TOKEN_OPEN_SQUARE;
        if (lines->round == 0 && (token == TOKEN_ASSIGN || token == TOKEN_COMMA))
            lines->assigns = token == TOKEN_ASSIGN && !is_increment(lexer);
    }
    lines->depth += token == TOKEN_OPEN_BRACE || token == TOKEN_OPEN_SQUARE;
    lines->depth -= lines->depth > 0 && (token == TOKEN_CLOSE_BRACE || token == TOKEN_CLOSE_SQUARE);
    // A body also ends a head that has left a bracket open.
    if (lines->depth == 0 && token == TOKEN_CLOSE_BRACE)
        *lines = (struct mathex_lines){.stage = AFTER_BRACE};
}

// Unless a bracket is open, a line starts a statement: a new one, or the body of a head.
static void begin_line(struct mathex_lines *lines, const struct lexer *first, bool is_indented)
{
    bool is_sign = first->token == TOKEN_PLUS || first->token == TOKEN_MINUS;
    if (lines->depth > 0 || lines->stage == IN_CONDITION || lines->stage == IN_FOR)
        return;
    lines->has_stray_sign = lines->assigns &= lines->stage < IN_CONDITION && is_indented && is_sign;
    lines->stage = AT_START;
    lines->round = 0;
}

void mathex_follow_line(const struct mathex *mathex, struct mathex_lines *lines, const char *text,
                        size_t length)
{
    const char *end = text + length, *code = lines->in_comment ? mx_comment_close(text, end) : text;
    lines->has_stray_sign = false;
    if (!code)
        return;
    struct lexer lexer;
    mx_lexer_start(&lexer, code, (size_t)(end - code));
    bool is_new_line = !lines->in_comment;
    for (lines->in_comment = false; lexer.token != TOKEN_END; mx_lexer_next(&lexer)) {
        bool is_slash =
            lexer.token == TOKEN_INVALID && lexer.next > lexer.start && *lexer.start == '/';
        if (is_slash &&
            (lexer.start[1] == '*' || (lines->depth == 0 && lines->stage >= AFTER_HEAD))) {
            lines->in_comment = lexer.start[1] == '*';
            break;
        }
        if (is_new_line)
            begin_line(lines, &lexer, lexer.start > text && *text != '/');
        is_new_line = false;
        follow_token(mathex, lines, &lexer);
    }
    // The code after a comment that starts its line is the first of that line.
    if (is_new_line && lines->in_comment && lines->depth == 0 && lines->stage < IN_CONDITION)
        *lines = (struct mathex_lines){.in_comment = true};
}

const char *mathex_awaited(const struct mathex_lines *lines)
{
    if (lines->in_comment)
        return "*/";
    if (lines->depth > 0)
        return lines->in_list ? "]" : "}";
    return lines->stage >= IN_CONDITION ? "{" : NULL;
}
