// The notes and warnings on statements that C, or a spreadsheet, would read in another way.
#include <string.h>

#include "review.h"

// The current token is the first sign of ++x or of x++ + 1. Neither 5--3 nor a--b is one.
static bool looks_like_increment(const struct review *r)
{
    if (r->after.token != r->now.token || r->after.start != r->now.next)
        return false;
    struct lexer third;
    mx_lexer_peek(&third, &r->after);
    if (third.start == r->after.next && third.token == TOKEN_NAME)
        return !ends_operand(r->before.token) || r->now.after_newline;
    return r->before.token == TOKEN_NAME && r->before.next == r->now.start &&
           (third.start > r->after.next || is_sign(third.token));
}

// Whether the statement that starts at the current token is the last of its block.
static bool is_last_statement(const struct review *r)
{
    struct scanner ahead = {.lexer = r->now};
    while (!mx_scan_has_ended(&ahead))
        mx_scan_next(&ahead);
    if (ahead.lexer.token == TOKEN_COMMA)
        mx_scan_next(&ahead);
    return ahead.lexer.token == TOKEN_CLOSE_BRACE || ahead.lexer.token == TOKEN_END;
}

// C reads these the other way round: a line end does not end its statements, and a } does.
static void review_sign_among_statements(struct review *r)
{
    static const char starts_statement[] =
        "this sign starts a new statement; to go on, end the line before with the %s";
    bool in_braces = r->levels[0] & IS_BRACE, follows_brace = r->before.token == TOKEN_CLOSE_BRACE;
    if (!r->now.after_newline) {
        if (in_braces && follows_brace)
            add_note(r, "this %s takes the value of the block before it; to start anew, write ;");
    } else if (!follows_brace &&
               (r->indent > r->assignment_indent || (in_braces && !is_last_statement(r)))) {
        report(r, MATHEX_COMMA, r->now.start, starts_statement, token_text(&r->now));
    } else if (in_braces && (r->now.token == TOKEN_PLUS || r->after.start > r->now.next)) {
        add_note(r, starts_statement);
    }
}

// sum(i, a, b, i) is a series, since its term is its variable.
static bool has_four_bare_names(const struct review *r)
{
    struct lexer ahead = r->after;
    struct span first = NO_NAME, last = NO_NAME;
    for (int i = 0; i < 4; i++) {
        mx_lexer_next(&ahead);
        if (ahead.token != TOKEN_NAME)
            return false;
        last = ahead.name;
        first = i == 0 ? last : first;
        mx_lexer_next(&ahead);
        if (ahead.token != (i < 3 ? TOKEN_COMMA : TOKEN_CLOSE))
            return false;
    }
    return first.length != last.length || memcmp(first.text, last.text, last.length) != 0;
}

static void review_word(struct review *r)
{
    enum token before = r->before.token;
    bool starts_statement = before == TOKEN_OPEN_BRACE || before == TOKEN_COMMA ||
                            before == TOKEN_CLOSE_BRACE || starts_new_line(r);
    if (is_word(&r->now, "sum") && r->after.token == TOKEN_OPEN && has_four_bare_names(r))
        report(r, MATHEX_SHADOWED, r->now.start,
               "this is the series sum(i, from, to, term); to add the four, write a + b + c + d",
               NO_NAME);
    else if (is_word(&r->now, "return") && starts_statement && (r->levels[0] & IS_BRACE) &&
             r->after.after_newline && starts_operand(r->after.token))
        report(r, MATHEX_COMMA, r->after.start,
               "this line is never reached; a value stands on the line of its return", NO_NAME);
}

// C's table, {1, 2, 3}, is a block that drops all but its last value.
static void review_start_of_block(struct review *r)
{
    enum token token = r->now.token;
    bool is_lone_name =
        token == TOKEN_NAME && r->before.token == TOKEN_OPEN_BRACE && is_separator(&r->after, ',');
    bool separates =
        is_separator(&r->now, ',') || (starts_new_line(r) && !(r->levels[0] & HAS_ARITHMETIC));
    if (separates && token != TOKEN_CLOSE_BRACE && !r->has_warned_of_braces) {
        r->has_warned_of_braces = true;
        report(r, MATHEX_COMMA, r->before.start,
               "braces yield only their last value; for a list, write v = [1, 2, 3]", NO_NAME);
    }
    if (token < TOKEN_ASSIGN && r->before.token == TOKEN_NUMBER)
        r->levels[0] |= HAS_ARITHMETIC;
    if (token >= TOKEN_ASSIGN && token != TOKEN_NUMBER && !is_lone_name)
        r->levels[0] &= (uint16_t)~HAS_ONLY_NUMBERS;
}

// In `if (x = f(), x)`, and in while(condition, body), the last part is not the assignment.
static void review_condition(struct review *r)
{
    uint16_t *level = &r->levels[0];
    if (r->now.token == TOKEN_ASSIGN && r->now.compound == TOKEN_ASSIGN) {
        *level |= HAS_ASSIGNMENT;
        r->assignment = r->now.start;
    } else if (r->now.token == TOKEN_COMMA || r->now.token == TOKEN_CLOSE) {
        if ((*level & HAS_ASSIGNMENT) && !is_separator(&r->now, ','))
            report(r, MATHEX_AMBIGUOUS, r->assignment,
                   "this = assigns; write == to compare, or a second pair of brackets", NO_NAME);
        *level &= (uint16_t)~IS_CONDITION;
    }
}

// A line that goes on with a stray sign leaves the next one in the same place.
static void follow_assignments(struct review *r)
{
    enum token token = r->now.token;
    if (token == TOKEN_COMMA || token == TOKEN_OPEN_BRACE ||
        (starts_new_line(r) && !is_sign(token)))
        r->assignment_indent = SIZE_MAX;
    else if (token == TOKEN_ASSIGN)
        r->assignment_indent = r->indent;
}

void mx_review_statements(struct review *r)
{
    unsigned level = r->levels[0];
    if (level & HOLDS_STATEMENTS)
        follow_assignments(r);
    if (level & HAS_ONLY_NUMBERS)
        review_start_of_block(r);
    if (level & IS_CONDITION)
        review_condition(r);
    else if ((level & IS_START_OF_FOR) && is_separator(&r->now, ';'))
        r->levels[0] ^= IS_START_OF_FOR | IS_CONDITION;

    if (r->now.token == TOKEN_NAME)
        review_word(r);
    else if (is_sign(r->now.token) && looks_like_increment(r))
        add_note(r, NOT_INCREMENT);
    else if (is_sign(r->now.token) && ends_operand(r->before.token) && (level & HOLDS_STATEMENTS))
        review_sign_among_statements(r);
}
