// Reads text as tokens.
#ifndef MATHEX_LEXER_H
#define MATHEX_LEXER_H

#include "../base/message.h"
#include "../base/operators.h"

// The current token of a text.
struct lexer {
    const char *start, *next; // of the token, and just past it
    const char *previous_end; // of the token before
    const char *end;          // of the text
    enum token token;
    bool after_newline;
    union {
        fxp number;
        struct span name;
        unsigned argument;
        enum token compound; // the operator of += and the like, or TOKEN_ASSIGN for =
        struct {
            const char *message; // a pattern for mx_append()
            unsigned character;
        } invalid;
    };
};

void mx_lexer_start(struct lexer *lexer, const char *text, size_t length);
void mx_lexer_next(struct lexer *lexer);
// Sets `ahead` at the next token, and leaves the lexer where it is.
void mx_lexer_peek(struct lexer *ahead, const struct lexer *lexer);

static inline struct span token_text(const struct lexer *lexer)
{
    return (struct span){lexer->start, (size_t)(lexer->next - lexer->start)};
}

// Tells , from ; where it matters.
static inline bool is_separator(const struct lexer *lexer, char which)
{
    return lexer->token == TOKEN_COMMA && *lexer->start == which;
}

static inline bool is_word(const struct lexer *lexer, const char *word)
{
    return lexer->token == TOKEN_NAME && mx_span_is(lexer->name, word);
}

// At a TOKEN_ASSIGN: whether it stands for ++ or --, and so has no text. A 1 follows it.
static inline bool is_increment(const struct lexer *lexer)
{
    return MATHEX_C_TEXT && lexer->start == lexer->next;
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static inline bool is_newline(char c)
{
    return c == '\n' || c == '\r';
}

static inline bool is_printable(char c)
{
    return c >= ' ' && c <= '~';
}

static inline const char *line_end_from(const char *text, const char *end)
{
    while (text < end && !is_newline(*text))
        text++;
    return text;
}

// Makes the current token an invalid one.
static inline enum token refuse_with(struct lexer *lexer, const char *message, unsigned character)
{
    lexer->invalid.message = message;
    lexer->invalid.character = character;
    return TOKEN_INVALID;
}

#define invalid(lexer, message, character) refuse_with(lexer, PROSE(message), character)

// Where the text that opens at `quote` ends; NULL unless that is on the same line.
const char *mx_closing_quote(const char *quote, const char *end);

// The name that starts at `text`, which may be empty; and the first that follows punctuation there.
struct span mx_name_at(const char *text, const char *end);
struct span mx_next_name(const char *text, const char *end);

// Whether the string is one name and nothing else. π gives pi.
bool mx_name_parse(const char *string, struct span *name);

// while, sum and solve look like functions, but are syntax.
enum keyword { KEYWORD_WHILE, KEYWORD_SUM, KEYWORD_SOLVE, KEYWORD_NONE };
extern const char mx_keywords[KEYWORD_NONE][6];
enum keyword mx_keyword_of(struct span name);

// c_tokens.c

// Just past the */ of the comment that `inside` is in; NULL if there is none.
const char *mx_comment_close(const char *inside, const char *end);
// Where a comment of any kind that starts at `text` ends. It is `text` unless a whole one does.
const char *mx_past_comment(const char *text, const char *end);

// The lexer calls the next two when it has taken the first character of a token, and still holds
// the token before. The first passes over a comment, if one starts there. The second reads a token
// of C's, or else takes nothing and gives TOKEN_END.
bool mx_skip_c_comment(struct lexer *lexer);
enum token mx_read_c_token(struct lexer *lexer);
// For 4k7, with the whole number read and k7 as its suffix: makes the number 47 and the suffix k,
// and returns the count of places. It gives 0, and changes nothing, if there are none or too many.
unsigned mx_join_places(struct lexer *lexer, struct span *suffix);

// habits.c

bool mx_is_type_of_c(struct span name);
// Rewords a syntax error, if its line has a type of C's or a word such as `and`.
void mx_explain_habit(struct mathex_diagnostic *error);

// scan.c

// Looks ahead of the parser, and compiles nothing. All that needs to know where a bracket or an
// expression ends asks this, so there is one reading of brackets and line ends beside the parser's.
// It starts as {.lexer = ...}, with a depth of 1 if that is inside the bracket in question.
struct scanner {
    struct lexer lexer;
    enum token previous;
    int depth;   // brackets that were opened before the current token, and are not closed yet
    int choices; // outside brackets, each ? that has not had its : yet
    // A line end does not part the head of a statement from its braces, so heads are followed.
    enum awaited {
        AWAITS_NOTHING,
        AWAITS_BRACE,
        AWAITS_END_OF_WHILE,
        AWAITS_OPEN,
        AWAITS_OPEN_OF_WHILE,
        AWAITS_OPEN_AFTER_ELSE,
    } awaits;
};

void mx_scan_next(struct scanner *scanner);
// Whether the current token is past the end of the expression at which the scanner started.
bool mx_scan_has_ended(const struct scanner *scanner);
// Goes on until it has passed the end of the bracket that it is in, if it is in one.
void mx_scan_past_bracket(struct scanner *scanner);

// unicode.c

enum character_role {
    CHARACTER_LETTER,
    CHARACTER_INNER,  // cannot start a name, since it passes for a digit
    CHARACTER_JOINER, // only follows another character beyond ASCII
    CHARACTER_ASCII,  // stands for a space or an operator
    CHARACTER_REFUSED,
    CHARACTER_MALFORMED,
};

struct character {
    unsigned code;
    uint8_t length; // in bytes
    uint8_t role;
    char ascii; // what it stands for
};

// Reads a character that starts with a byte beyond ASCII.
struct character mx_character_at(const char *text, const char *end);

#endif
