// Finds where a bracket or an expression ends, without compiling it.
#include "lexer.h"

// What a statement awaits after the current token, which is outside brackets.
static enum awaited awaited_after(const struct scanner *scanner)
{
    if (scanner->lexer.token == TOKEN_OPEN && scanner->awaits >= AWAITS_OPEN)
        return scanner->awaits == AWAITS_OPEN_OF_WHILE ? AWAITS_END_OF_WHILE : AWAITS_BRACE;
    if (scanner->previous == TOKEN_CLOSE_BRACE &&
        (is_word(&scanner->lexer, "else") || (MATHEX_TRY && is_word(&scanner->lexer, "catch"))))
        return AWAITS_BRACE;
    if (is_word(&scanner->lexer, "if"))
        return scanner->awaits == AWAITS_BRACE ? AWAITS_OPEN_AFTER_ELSE : AWAITS_OPEN;
    return is_word(&scanner->lexer, "for")     ? AWAITS_OPEN
           : is_word(&scanner->lexer, "while") ? AWAITS_OPEN_OF_WHILE
                                               : AWAITS_NOTHING;
}

void mx_scan_next(struct scanner *scanner)
{
    enum token token = scanner->lexer.token;
    int change = is_opening(token) - is_closing(token);
    if (scanner->depth == 0) {
        scanner->choices += (token == TOKEN_QUESTION) - (token == TOKEN_COLON);
        scanner->awaits = MATHEX_STATEMENTS ? awaited_after(scanner) : AWAITS_NOTHING;
    } else if (scanner->depth == 1 && scanner->awaits == AWAITS_END_OF_WHILE) {
        if (token == TOKEN_COMMA || change < 0) // with a comma, it is while(condition, body)
            scanner->awaits = change < 0 ? AWAITS_BRACE : AWAITS_NOTHING;
    }
    scanner->depth += change;
    scanner->previous = token;
    mx_lexer_next(&scanner->lexer);
}

bool mx_scan_has_ended(const struct scanner *scanner)
{
    enum token token = scanner->lexer.token;
    if (token == TOKEN_END || scanner->depth > 0 || scanner->choices > 0)
        return token == TOKEN_END;
    bool goes_on = scanner->awaits == AWAITS_OPEN_AFTER_ELSE ||
                   (scanner->awaits == AWAITS_BRACE && token == TOKEN_OPEN_BRACE);
    return token == TOKEN_COMMA || token == TOKEN_COLON || is_closing(token) ||
           (scanner->lexer.after_newline && ends_operand(scanner->previous) && !goes_on);
}

void mx_scan_past_bracket(struct scanner *scanner)
{
    while (scanner->depth > 0 && scanner->lexer.token != TOKEN_END)
        mx_scan_next(scanner);
}

size_t mathex_find_comma(const char *text, size_t length)
{
    struct scanner scanner = {0};
    mx_lexer_start(&scanner.lexer, text, length);
    while (scanner.lexer.token != TOKEN_END &&
           (scanner.lexer.token != TOKEN_COMMA || scanner.depth > 0))
        mx_scan_next(&scanner);
    return (size_t)(scanner.lexer.start - text);
}

// Round brackets do not make a line go on, so they are taken out of the count again.
ptrdiff_t mathex_depth(const char *text, size_t length)
{
    struct scanner scanner = {0};
    ptrdiff_t round = 0;
    mx_lexer_start(&scanner.lexer, text, length);
    for (; scanner.lexer.token != TOKEN_END; mx_scan_next(&scanner))
        round += (scanner.lexer.token == TOKEN_OPEN) - (scanner.lexer.token == TOKEN_CLOSE);
    return scanner.depth - round;
}

size_t mathex_trim(const char *text, size_t length)
{
    struct lexer lexer;
    mx_lexer_start(&lexer, text, length);
    while (lexer.token != TOKEN_END)
        mx_lexer_next(&lexer);
    return (size_t)(lexer.previous_end - text);
}
