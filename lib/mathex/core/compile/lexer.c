// Splits text into tokens. An invalid token carries its message, and the lexer can go on past it.
#include "lexer.h"

#include <string.h>

enum { MOST_NAME_BYTES = UINT16_MAX };

// The token that each ASCII character starts, other than a letter or a digit.
static const uint8_t single_tokens[128] = {
    ['*'] = TOKEN_TIMES,      ['/'] = TOKEN_DIVIDE,      ['+'] = TOKEN_PLUS,
    ['-'] = TOKEN_MINUS,      ['%'] = TOKEN_REMAINDER,   ['&'] = TOKEN_BIT_AND,
    ['^'] = TOKEN_BIT_XOR,    ['|'] = TOKEN_BIT_OR,      ['<'] = TOKEN_LESS,
    ['>'] = TOKEN_GREATER,    ['='] = TOKEN_ASSIGN,      ['?'] = TOKEN_QUESTION,
    [':'] = TOKEN_COLON,      [','] = TOKEN_COMMA,       ['('] = TOKEN_OPEN,
    [')'] = TOKEN_CLOSE,      ['!'] = TOKEN_NOT,         ['~'] = TOKEN_COMPLEMENT,
    ['$'] = TOKEN_DOLLAR,     ['['] = TOKEN_OPEN_SQUARE, [']'] = TOKEN_CLOSE_SQUARE,
    ['{'] = TOKEN_OPEN_BRACE, ['}'] = TOKEN_CLOSE_BRACE, [';'] = TOKEN_COMMA,
};

// What a token becomes when its character is doubled, and when = follows it. Any other operator
// makes an assignment with =.
static const uint8_t doubled_tokens[TOKEN_COMPLEMENT + 1] = {
    [TOKEN_TIMES] = TOKEN_POWER,         [TOKEN_LESS] = TOKEN_SHIFT_LEFT,
    [TOKEN_GREATER] = TOKEN_SHIFT_RIGHT, [TOKEN_BIT_AND] = TOKEN_AND,
    [TOKEN_BIT_OR] = TOKEN_OR,
};
static const uint8_t tokens_with_equals[TOKEN_COMPLEMENT + 1] = {
    [TOKEN_LESS] = TOKEN_LESS_EQUAL,
    [TOKEN_GREATER] = TOKEN_GREATER_EQUAL,
    [TOKEN_ASSIGN] = TOKEN_EQUAL,
    [TOKEN_NOT] = TOKEN_NOT_EQUAL,
};

// Inline, so that mx_lexer_next() needs no frame.
FXP_INLINE bool is_letter(char c)
{
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_';
}

static bool is_ascii(char c)
{
    return (c & 0x80) == 0;
}

static char peek(const struct lexer *lexer)
{
    return lexer->next < lexer->end ? *lexer->next : '\0';
}

#define left_out(lexer, option) refuse_with(lexer, #option LEFT_OUT, 0)

// fxp knows only the ASCII minus, so an exponent with U+2212 is read from a copy.
static enum fxp_syntax parse_pasted_exponent(struct lexer *lexer, size_t *used)
{
    char copy[64];
    const char *sign = lexer->start + *used;
    size_t mantissa = *used, length = mantissa;
    if (lexer->end - sign < 3 || !mx_span_is((struct span){sign, 3}, "\u2212") ||
        length >= sizeof copy / 2)
        return FXP_BAD_EXPONENT;
    memcpy(copy, lexer->start, length);
    copy[length++] = '-';
    for (const char *rest = sign + 3; rest < lexer->end && length < sizeof copy; rest++)
        copy[length++] = *rest;
    enum fxp_syntax syntax = fxp_parse(copy, length, &lexer->number, used);
    if (*used == sizeof copy)
        return FXP_BAD_EXPONENT;
    *used += *used > mantissa ? 2 : 0;
    return syntax;
}

// Whether the suffix is one of C's for a whole number: l or ll, with or without a u.
static bool is_integer_suffix(struct span suffix)
{
    const char *next = suffix.text, *end = next + suffix.length;
    if ((*next | 0x20) == 'u')
        next++;
    else if ((end[-1] | 0x20) == 'u')
        end--;
    return next == end || (end - next <= 2 && (*next | 0x20) == 'l' && end[-1] == *next);
}

static bool is_before_shift(const struct lexer *lexer)
{
    const char *next = lexer->next;
    while (next < lexer->end && is_blank(*next))
        next++;
    return lexer->end - next > 1 && next[0] == next[1] && (*next == '<' || *next == '>');
}

// Takes C's suffix or an SI prefix that stands hard against the number. Any other name is left.
static enum token read_suffix(struct lexer *lexer, struct span suffix)
{
    static const char prefixes[] = "pnum kMG"; // in steps of 1000, from 1e-12
    char base = lexer->start[1] | 0x20;
    bool is_decimal = base != 'x' && base != 'b' && base != 'o', is_whole = true;
    for (const char *digit = lexer->start; is_decimal && digit < suffix.text; digit++)
        is_whole &= is_digit(*digit) || *digit == '_';
    char letter = suffix.length == 1 ? *suffix.text : '?';
    lexer->next += suffix.length;
    if (is_decimal && is_whole && letter == 'u' && !is_before_shift(lexer))
        return invalid(lexer, "%s is ambiguous: write U for unsigned, or \u00B5 for micro", 0);
    if (is_whole ? is_integer_suffix(suffix) : (letter | 0x20) == 'f' || (letter | 0x20) == 'l')
        return TOKEN_NUMBER;

    int places = MATHEX_C_TEXT && is_decimal && is_whole ? (int)mx_join_places(lexer, &suffix) : 0;
    if (places > 0 && suffix.length == 1)
        letter = *suffix.text;
    if (mx_span_is(suffix, "\u00B5") || mx_span_is(suffix, "\u03BC"))
        letter = 'u';
    int step = 0;
    while (prefixes[step] && prefixes[step] != letter)
        step++;
    if (is_decimal && prefixes[step])
        lexer->number =
            fxp_mul(lexer->number, (fxp){1, (intptr_t)(3 * step - 12 - places) * FXP_TAG_UNIT});
    else
        lexer->next = suffix.text;
    return TOKEN_NUMBER;
}

// For a program without suffixes, which should not take the x of 2x for one.
static bool may_be_suffix(struct span name)
{
    const char *letter = "pnumkMGfF";
    while (*letter && *letter != *name.text)
        letter++;
    return (*letter && name.length == 1) || is_integer_suffix(name);
}

static enum token read_number(struct lexer *lexer)
{
    size_t used;
    enum fxp_syntax syntax =
        fxp_parse(lexer->start, (size_t)(lexer->end - lexer->start), &lexer->number, &used);
    if (MATHEX_UNICODE && syntax == FXP_BAD_EXPONENT)
        syntax = parse_pasted_exponent(lexer, &used);
    if (used > 0)
        lexer->next = lexer->start + used;
    if (syntax == FXP_PARSED) {
        struct span suffix = mx_name_at(lexer->next, lexer->end);
        if (suffix.length == 0 || (!MATHEX_SUFFIXES && !may_be_suffix(suffix)))
            return TOKEN_NUMBER;
        return MATHEX_SUFFIXES ? read_suffix(lexer, suffix) : left_out(lexer, MATHEX_SUFFIXES);
    }
    lexer->start += used;
    return invalid(lexer,
                   syntax == FXP_NO_DIGITS        ? "expected a digit"
                   : syntax == FXP_BAD_DIGIT      ? "that digit is too large for the base"
                   : syntax == FXP_BAD_UNDERSCORE ? "'_' must stand between digits"
                                                  : "expected the digits of an exponent",
                   0);
}

// The length of the character at `next` if it may go on a name, or else 0.
static size_t name_character(const char *next, const char *end)
{
    if (!MATHEX_UNICODE || is_ascii(*next))
        return is_letter(*next) || is_digit(*next) || *next == '#';
    struct character character = mx_character_at(next, end);
    bool fits = character.role == CHARACTER_LETTER || character.role == CHARACTER_INNER ||
                (character.role == CHARACTER_JOINER && !is_ascii(next[-1]));
    return fits ? character.length : 0;
}

static bool starts_name(const char *text, const char *end)
{
    if (!MATHEX_UNICODE || is_ascii(*text))
        return is_letter(*text);
    return mx_character_at(text, end).role == CHARACTER_LETTER;
}

struct span mx_name_at(const char *text, const char *end)
{
    const char *next = text;
    if (text < end && starts_name(text, end))
        for (size_t length; next < end && (length = name_character(next, end));)
            next += length;
    return (struct span){text, (size_t)(next - text)};
}

struct span mx_next_name(const char *text, const char *end)
{
    while (text < end && !starts_name(text, end)) {
        const char *past = MATHEX_C_TEXT  ? mx_past_comment(text, end)
                           : *text == '#' ? line_end_from(text, end)
                                          : text;
        text = past > text ? past : text + 1;
    }
    return mx_name_at(text, end);
}

static enum token read_name(struct lexer *lexer)
{
    struct span name = mx_name_at(lexer->start, lexer->end);
    lexer->next = name.text + name.length;
    if (name.length == 3 && (mx_span_is(name, "inf") || mx_span_is(name, "nan"))) {
        lexer->number = *name.text == 'i' ? fxp_inf() : fxp_nan();
        return TOKEN_NUMBER;
    }
    bool is_pi = MATHEX_UNICODE && name.length == 2 && mx_span_is(name, "\u03C0");
    lexer->name = is_pi ? (struct span){"pi", 2} : name;
    return TOKEN_NAME;
}

static enum token read_argument(struct lexer *lexer)
{
    lexer->argument = (unsigned)(*lexer->next++ - '0');
    if (lexer->argument == 0 || is_digit(peek(lexer)))
        return invalid(lexer, "arguments run from $1 to $9", 0);
    return TOKEN_ARGUMENT;
}

const char *mx_closing_quote(const char *quote, const char *end)
{
    bool escaped = false;
    for (const char *next = quote + 1; next < end && !is_newline(*next); next++) {
        if (*next == '"' && !escaped)
            return next;
        escaped = *next == '\\' && !escaped;
    }
    return NULL;
}

// Without its end the quote alone is refused, so that the brackets after it still count.
static enum token read_text(struct lexer *lexer)
{
    const char *last = mx_closing_quote(lexer->start, lexer->end);
    if (!last)
        return invalid(lexer, "this text has no closing quote", 0);
    lexer->next = last + 1;
    return TOKEN_TEXT;
}

static enum token read_punctuation(struct lexer *lexer, char first)
{
    enum token token = MATHEX_C_TEXT ? mx_read_c_token(lexer) : TOKEN_END;
    if (token != TOKEN_END)
        return token;
    token = single_tokens[(unsigned char)first];
    if (peek(lexer) == first && doubled_tokens[token] != TOKEN_INVALID) {
        token = doubled_tokens[token];
        lexer->next++;
    }
    char second = peek(lexer);
    if (!MATHEX_BITS && (is_on_bits(token) || token == TOKEN_COMPLEMENT))
        return left_out(lexer, MATHEX_BITS);
    if (!MATHEX_STATEMENTS && token == TOKEN_OPEN_BRACE)
        return left_out(lexer, MATHEX_STATEMENTS);
    if (!MATHEX_FEATURES && token == TOKEN_OPEN_SQUARE)
        return left_out(lexer, MATHEX_FEATURES);
    if (!MATHEX_DEFINITIONS && token == TOKEN_DOLLAR)
        return left_out(lexer, MATHEX_DEFINITIONS);
    if (!MATHEX_C_TEXT && (first == '\'' || (first == '/' && (second == '/' || second == '*'))))
        return left_out(lexer, MATHEX_C_TEXT);
    lexer->compound = token;
    enum token longer =
        token != TOKEN_INVALID && token < TOKEN_LESS ? TOKEN_ASSIGN : tokens_with_equals[token];
    if (second == '=' && longer != TOKEN_INVALID) {
        lexer->next++;
        return longer;
    }
    if (MATHEX_DEFINITIONS && token == TOKEN_DOLLAR && is_digit(second))
        return read_argument(lexer);
    if (token != TOKEN_INVALID)
        return token;
    return invalid(lexer, is_printable(first) ? "unexpected '%s'" : "unexpected character U+%x",
                   (unsigned)first);
}

static enum token read_token(struct lexer *lexer)
{
    for (;;) {
        lexer->start = lexer->next;
        if (lexer->next == lexer->end)
            return TOKEN_END;
        char first = *lexer->next++;
        if (is_letter(first))
            return read_name(lexer);
        if (is_digit(first) || first == '.')
            return read_number(lexer);
        if (first == '"')
            return MATHEX_FEATURES ? read_text(lexer) : left_out(lexer, MATHEX_FEATURES);
        if (!is_ascii(first)) {
            if (!MATHEX_UNICODE)
                return left_out(lexer, MATHEX_UNICODE);
            struct character character = mx_character_at(lexer->start, lexer->end);
            lexer->next = lexer->start + character.length;
            if (character.role == CHARACTER_LETTER)
                return read_name(lexer);
            if (character.role == CHARACTER_MALFORMED)
                return invalid(lexer, "invalid UTF-8", 0);
            if (character.role != CHARACTER_ASCII)
                return invalid(lexer, "unexpected character U+%x; type it in plain ASCII",
                               character.code);
            first = character.ascii;
        }
        if (first == '#') {
            lexer->next = line_end_from(lexer->next, lexer->end);
        } else if (is_newline(first)) {
            lexer->after_newline = true;
        } else if (!is_blank(first) &&
                   !(MATHEX_C_TEXT && first == '/' && mx_skip_c_comment(lexer))) {
            return read_punctuation(lexer, first);
        }
    }
}

static NOT_INLINE void read_any_token(struct lexer *lexer)
{
    lexer->token = read_token(lexer);
}

// Takes the commonest tokens, which are a letter, a digit or an operator standing alone, without
// the general reader's loops and calls. That reader alone knows which operators are left out.
static bool try_short_token(struct lexer *lexer)
{
    const char *start = lexer->next;
    if (start == lexer->end)
        return false;
    unsigned char first = (unsigned char)start[0];
    unsigned char second = start + 1 < lexer->end ? (unsigned char)start[1] : ',';
    if ((first | second) >= sizeof single_tokens)
        return false;
    enum token token = single_tokens[first], following = single_tokens[second];
    if (token != TOKEN_INVALID) {
        if (following != TOKEN_INVALID || token == TOKEN_DOLLAR)
            return false;
        lexer->compound = token;
    } else if (following != TOKEN_INVALID && is_digit(*start)) {
        lexer->number = fxp_whole((uint64_t)(*start - '0'));
        token = TOKEN_NUMBER;
    } else if (following != TOKEN_INVALID && is_letter(*start)) {
        lexer->name = (struct span){start, 1};
        token = TOKEN_NAME;
    } else {
        return false;
    }
    lexer->token = token;
    lexer->start = start;
    lexer->next = start + 1;
    return true;
}

void mx_lexer_next(struct lexer *lexer)
{
    lexer->previous_end = lexer->next;
    lexer->after_newline = false;
    if (!(MATHEX_BITS && MATHEX_STATEMENTS && MATHEX_FEATURES && try_short_token(lexer)))
        read_any_token(lexer);
}

void mx_lexer_peek(struct lexer *ahead, const struct lexer *lexer)
{
    ahead->next = lexer->next;
    ahead->end = lexer->end;
    if (MATHEX_C_TEXT) { // what // and ++ mean depends on the token before
        ahead->token = lexer->token;
        ahead->name = lexer->name;
    }
    mx_lexer_next(ahead);
}

void mx_lexer_start(struct lexer *lexer, const char *text, size_t length)
{
    lexer->next = text;
    lexer->end = text + length;
    if (MATHEX_C_TEXT)
        lexer->token = TOKEN_INVALID;
    mx_lexer_next(lexer);
}

bool mx_name_parse(const char *string, struct span *name)
{
    struct lexer lexer;
    size_t length = mx_span_of(string).length;
    mx_lexer_start(&lexer, string, length);
    if (lexer.token != TOKEN_NAME)
        return false;
    *name = lexer.name;
    return lexer.start == string && lexer.next == lexer.end && length <= MOST_NAME_BYTES;
}

const char mx_keywords[KEYWORD_NONE][6] = {"while", "sum", "solve"};

enum keyword mx_keyword_of(struct span name)
{
    enum keyword keyword = KEYWORD_WHILE;
    while (keyword < KEYWORD_NONE && !mx_span_is(name, mx_keywords[keyword]))
        keyword++;
    return keyword;
}
