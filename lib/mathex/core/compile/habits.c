// Tells what to write in place of C's types and Python's words.
//
// The parser stumbles over these with a message such as "expected an operator". So after a syntax
// error its line is read again, and text that compiles pays nothing. Whatever is looked for here
// is an error wherever it stands, so the new message is true even if the line has another fault.
#include "lexer.h"

// Whether the name is in the list, whose words each end in a blank.
static bool is_among(struct span name, const char *words)
{
    for (const char *end = words; *end; end++) {
        if (*end != ' ')
            continue;
        size_t same = 0;
        while (same < name.length && words + same < end && words[same] == name.text[same])
            same++;
        if (same == name.length && words + same == end)
            return true;
        words = end + 1;
    }
    return false;
}

bool mx_is_type_of_c(struct span name)
{
    if (MATHEX_C_TEXT)
        return (name.length > 2 &&
                mx_span_is((struct span){name.text + name.length - 2, 2}, "_t")) ||
               is_among(name,
                        "int uint char short long float double signed unsigned void bool byte "
                        "const static volatile extern struct enum typedef BYTE WORD DWORD "
                        "u8 u16 u32 u64 s8 s16 s32 s64 i8 i16 i32 i64 ");
    size_t start = name.length > 3 && *name.text == 'u';
    return name.length >= 3 && mx_span_is((struct span){name.text + start, 3}, "int") &&
           (name.length == start + 3 || name.text[name.length - 2] == '_');
}

// The next token; TOKEN_END if that is on another line.
static enum token next_in_line(struct lexer *ahead)
{
    mx_lexer_next(ahead);
    return ahead->after_newline ? TOKEN_END : ahead->token;
}

static bool is_sure_operand(enum token token)
{
    return token >= TOKEN_NUMBER && token != TOKEN_OPEN_BRACE;
}

#define NO_DECLARATIONS "no types or declarations; write just x = 1, v = [1, 2] or f(x) = x"
#define NO_POINTERS "no types, casts or pointers; for an address, write peek32(a) or poke32(a, x)"

// `ahead` is at a type's first word.
static const char *advice_on_type(struct lexer *ahead, bool opens_group)
{
    bool is_real = mx_span_is(ahead->name, "float") || mx_span_is(ahead->name, "double");
    enum token token = next_in_line(ahead);
    bool has_more_words = token == TOKEN_NAME;
    for (int words = 0; token == TOKEN_NAME && words < 3; words++)
        token = next_in_line(ahead);
    if (token == TOKEN_TIMES || token == TOKEN_POWER) {
        token = next_in_line(ahead);
        bool is_set = token == TOKEN_NAME && next_in_line(ahead) == TOKEN_ASSIGN;
        return has_more_words || is_set || token == TOKEN_CLOSE ? NO_POINTERS : NULL;
    }
    if (opens_group && token == TOKEN_CLOSE &&
        (has_more_words || is_sure_operand(next_in_line(ahead))))
        return is_real ? "no types or casts; leave (%s) out, since / keeps the fraction" : NO_CASTS;
    return has_more_words ? NO_DECLARATIONS : NULL;
}

// `ahead` is at a name, and `previous` is the token before that in its line.
static const char *advice_on_name(struct lexer *ahead, enum token previous, bool opens_group)
{
    struct span name = ahead->name;
    bool follows_operand = ends_operand(previous) && previous != TOKEN_CLOSE_BRACE;
    if (follows_operand && is_among(name, "and AND or OR "))
        return name.length == 2 ? "there is no %s; write ||" : "there is no %s; write &&";
    if (mx_is_type_of_c(name))
        return advice_on_type(ahead, opens_group);
    enum token token = next_in_line(ahead);
    if (is_among(name, "not NOT ") && (token == TOKEN_NAME || token == TOKEN_NUMBER))
        return "there is no %s; write !x, or !(a < b)";
    // Any other word before an assignment is taken for a type that the program has defined.
    bool declares = token == TOKEN_NAME && !follows_operand &&
                    !is_among(name, "if while for try else catch return global ") &&
                    next_in_line(ahead) == TOKEN_ASSIGN;
    return declares ? NO_DECLARATIONS : NULL;
}

void mx_explain_habit(struct mathex_diagnostic *error)
{
    const char *fault = error->source + error->offset, *line = fault;
    while (line > error->source && !is_newline(line[-1]))
        line--;
    const char *line_end = line_end_from(fault, error->source + error->length);
    enum token previous = TOKEN_INVALID, earlier = TOKEN_INVALID;
    struct lexer lexer, ahead;
    // The line may start inside a comment, so the tokens are read from the start of the text.
    for (mx_lexer_start(&lexer, error->source, error->length); lexer.start < line_end;
         mx_lexer_next(&lexer)) {
        if (lexer.start < line)
            continue;
        ahead = lexer;
        const char *advice =
            lexer.token != TOKEN_NAME
                ? NULL
                : advice_on_name(&ahead, previous, previous == TOKEN_OPEN && earlier != TOKEN_NAME);
        if (advice) {
            error->offset = (size_t)(lexer.start - error->source);
            error->message[0] = '\0';
            mx_append(error->message, advice, lexer.name, 0);
            return;
        }
        earlier = previous;
        previous = lexer.token;
    }
}
