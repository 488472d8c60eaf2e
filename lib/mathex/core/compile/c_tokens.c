// Reads the tokens that MATHEX_C_TEXT adds: C's comments, i++ and 'A', and a schematic's 4k7.
#include "lexer.h"

static bool starts_with_pair(const char *text, const char *end, char first, char second)
{
    return end - text > 1 && text[0] == first && text[1] == second;
}

// ---- Comments ----

const char *mx_comment_close(const char *inside, const char *end)
{
    for (; inside < end; inside++)
        if (starts_with_pair(inside, end, '*', '/'))
            return inside + 2;
    return NULL;
}

const char *mx_past_comment(const char *text, const char *end)
{
    if (*text == '#' || starts_with_pair(text, end, '/', '/'))
        return line_end_from(text, end);
    const char *close =
        starts_with_pair(text, end, '/', '*') ? mx_comment_close(text + 2, end) : NULL;
    return close ? close : text;
}

// The line is `if (c) // why` or `else // why`, and the next begins with the brace of its body.
static bool is_between_head_and_brace(const struct lexer *lexer)
{
    if (lexer->token != TOKEN_CLOSE &&
        !(lexer->token == TOKEN_NAME && mx_span_is(lexer->name, "else")))
        return false;
    // A line may have many a // that is no comment, and none of them may cost its whole length.
    enum { FURTHEST = 256 };
    const char *end = lexer->end - lexer->start > FURTHEST ? lexer->start + FURTHEST : lexer->end;
    const char *next = line_end_from(lexer->start, end);
    while (next < end && (is_blank(*next) || is_newline(*next)))
        next++;
    return next < end && *next == '{';
}

// Python divides with //, so 7//2 must not pass for 7. Nor is http://host a comment, which matters
// to a program that has mathex_trim() cut the comments off its own commands.
static bool may_start_line_comment(const struct lexer *lexer)
{
    enum token previous = lexer->token;
    if (lexer->after_newline || !ends_operand(previous))
        return previous != TOKEN_COLON || lexer->start > lexer->previous_end;
    char last = lexer->previous_end[-1];
    bool ends_increment = last == '+' || last == '-';
    return last == '}' || last == '"' || ends_increment || is_between_head_and_brace(lexer);
}

bool mx_skip_c_comment(struct lexer *lexer)
{
    if (starts_with_pair(lexer->start, lexer->end, '/', '/') && !may_start_line_comment(lexer))
        return false;
    const char *past = mx_past_comment(lexer->start, lexer->end);
    if (past == lexer->start)
        return false;
    lexer->next = past;
    return true;
}

// ---- i++ and i-- ----

static bool is_end_of_statement(const char *next, const char *end)
{
    while (next < end) {
        const char *past = is_blank(*next) ? next + 1 : mx_past_comment(next, end);
        if (past == next)
            break;
        next = past;
    }
    return next == end || is_newline(*next) || *next == ';' || *next == ',' || *next == ')' ||
           *next == ']' || *next == '}';
}

// ++ is read as the two tokens += and 1, so that nothing which looks for assignments needs to know
// of it. The first of them takes no text, and the second takes both signs.
static enum token read_increment(struct lexer *lexer)
{
    enum token previous = lexer->token;
    if (previous == TOKEN_ASSIGN && lexer->previous_end[-1] != '=') {
        lexer->next++;
        lexer->number = fxp_whole(1);
        return TOKEN_NUMBER;
    }
    bool follows_target =
        previous == TOKEN_NAME || previous == TOKEN_ARGUMENT || previous == TOKEN_CLOSE_SQUARE;
    if (!follows_target || lexer->after_newline ||
        !is_end_of_statement(lexer->next + 1, lexer->end))
        return TOKEN_END;
    lexer->next = lexer->start;
    lexer->compound = *lexer->start == '+' ? TOKEN_PLUS : TOKEN_MINUS;
    return TOKEN_ASSIGN;
}

// ---- 'A' ----

// 16 unless it is a digit in hex.
static unsigned value_of_digit(char c)
{
    char letter = c | 0x20;
    return (unsigned)(is_digit(c)                      ? c - '0'
                      : letter >= 'a' && letter <= 'f' ? letter - 'a' + 10
                                                       : 16);
}

// The code of what stands between the quotes: more than a byte holds, unless that is one character.
static unsigned code_of(const char *next, const char *last)
{
    static const char letters[] = "abtnvfr"; // which stand for \a and the codes after it
    if (*next++ != '\\')
        return next == last && is_printable(next[-1]) ? (unsigned)next[-1] : UINT16_MAX;
    if (next + 1 == last && (*next == '\\' || *next == '\'' || *next == '"'))
        return (unsigned)*next;
    for (unsigned i = 0; letters[i]; i++)
        if (next + 1 == last && *next == letters[i])
            return '\a' + i;
    unsigned base = *next == 'x' ? 16 : 8, code = 0;
    next += base == 16;
    do
        code = value_of_digit(*next) < base ? code * base + value_of_digit(*next) : UINT16_MAX;
    while (++next < last && code <= UINT8_MAX);
    return code;
}

// After a fault only the quote is refused, so that the brackets after it still count.
static enum token read_character(struct lexer *lexer)
{
    enum { LONGEST = sizeof "\\x7F" - 1 };
    const char *first = lexer->next, *last = first;
    while (last < lexer->end && last - first <= LONGEST && *last != '\'')
        last += *last == '\\' && last + 1 < lexer->end ? 2 : 1;
    bool is_closed = last > first && last < lexer->end && *last == '\'';
    unsigned code = is_closed ? code_of(first, last) : UINT16_MAX;
    if (code > UINT8_MAX)
        return invalid(lexer, "' takes one ASCII character, as in 'A' or '\\n'; text takes \"", 0);
    lexer->next = last + 1;
    lexer->number = fxp_whole(code);
    return TOKEN_NUMBER;
}

enum token mx_read_c_token(struct lexer *lexer)
{
    char first = *lexer->start, second = lexer->next < lexer->end ? *lexer->next : '\0';
    if (first == '\'')
        return read_character(lexer);
    if ((first == '+' || first == '-') && second == first)
        return read_increment(lexer);
    if (first != '/' || (second != '/' && second != '*'))
        return TOKEN_END;
    lexer->next = second == '*' ? lexer->end : lexer->next + 1;
    return invalid(lexer,
                   second == '*' ? "this comment has no */"
                                 : "// after a value is no comment; write # for one, or idiv(a, b)",
                   0);
}

// ---- 4k7 ----

unsigned mx_join_places(struct lexer *lexer, struct span *suffix)
{
    const char *end = suffix->text + suffix->length, *places = end;
    while (is_digit(places[-1])) // a name does not start with one
        places--;
    size_t letter = (size_t)(places - suffix->text);
    if (places == end || (size_t)(end - lexer->start) - letter > FXP_DIGITS)
        return 0;
    uint64_t digits = 0;
    for (const char *next = lexer->start; next < end; next++)
        digits = is_digit(*next) ? 10 * digits + (unsigned)(*next - '0') : digits;
    lexer->number = fxp_whole(digits);
    suffix->length = letter;
    return (unsigned)(end - places);
}
