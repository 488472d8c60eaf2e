// The tokens of the language, and the table of its operators.
#ifndef MATHEX_LEXER_H
#define MATHEX_LEXER_H

#include "message.h"
#include "symbols.h"

enum priority {
    PRIORITY_BRACKET,
    PRIORITY_ASSIGN,
    PRIORITY_CHOICE,
    PRIORITY_OR,
    PRIORITY_AND,
    PRIORITY_BIT_OR,
    PRIORITY_BIT_XOR,
    PRIORITY_BIT_AND,
    PRIORITY_EQUALITY,
    PRIORITY_ORDER,
    PRIORITY_SHIFT,
    PRIORITY_SUM,
    PRIORITY_PRODUCT,
    PRIORITY_PREFIX,
    PRIORITY_POWER,
};

// The operators that always need both operands: token, mnemonic, priority and function.
// The function of ** comes from the config.
#define OPERATORS(X)                                \
    X(POWER, "pow", POWER, NULL)                    \
    X(TIMES, "mul", PRODUCT, fxp_mul)               \
    X(DIVIDE, "div", PRODUCT, fxp_div)              \
    X(PLUS, "add", SUM, fxp_add)                    \
    X(MINUS, "sub", SUM, fxp_sub)                   \
    X(REMAINDER, "rem", PRODUCT, fxp_rem)           \
    X(SHIFT_LEFT, "shl", SHIFT, fxp_shift_left)     \
    X(SHIFT_RIGHT, "shr", SHIFT, fxp_shift_right)   \
    X(BIT_AND, "and", BIT_AND, fxp_and)             \
    X(BIT_XOR, "xor", BIT_XOR, fxp_xor)             \
    X(BIT_OR, "or", BIT_OR, fxp_or)                 \
    X(LESS, "lt", ORDER, is_less)                   \
    X(LESS_EQUAL, "le", ORDER, is_less_equal)       \
    X(GREATER, "gt", ORDER, is_greater)             \
    X(GREATER_EQUAL, "ge", ORDER, is_greater_equal) \
    X(EQUAL, "eq", EQUALITY, is_equal)              \
    X(NOT_EQUAL, "ne", EQUALITY, is_not_equal)

enum token {
    TOKEN_INVALID,
#define X(name, ...) TOKEN_##name,
    OPERATORS(X)
#undef X
        TOKEN_AND,
    TOKEN_OR,
    TOKEN_QUESTION,
    TOKEN_ASSIGN,
    TOKEN_COLON,
    TOKEN_COMMA, // or ;
    TOKEN_CLOSE,
    TOKEN_CLOSE_SQUARE,
    TOKEN_CLOSE_BRACE,
    TOKEN_END,
    // Those from here on can only start an operand.
    TOKEN_NUMBER,
    TOKEN_NAME,
    TOKEN_ARGUMENT, // $1 to $9
    TOKEN_TEXT,     // in double quotes
    TOKEN_DOLLAR,
    TOKEN_OPEN,
    TOKEN_OPEN_SQUARE,
    TOKEN_OPEN_BRACE,
    TOKEN_NOT,
    TOKEN_COMPLEMENT,
};

// The parser tells kinds of token apart by range, so the order above matters.
_Static_assert(TOKEN_BIT_OR + 1 == TOKEN_LESS && TOKEN_LESS + 5 == TOKEN_NOT_EQUAL &&
                   TOKEN_NOT_EQUAL + 1 == TOKEN_AND,
               "the operators that can assign, then the six comparisons, then those that skip");
_Static_assert(TOKEN_SHIFT_LEFT + 4 == TOKEN_BIT_OR, "the five operators on bits are together");
_Static_assert(TOKEN_COMMA + 1 == TOKEN_CLOSE && TOKEN_CLOSE + 3 == TOKEN_END &&
                   TOKEN_END + 1 == TOKEN_NUMBER && TOKEN_OPEN + 2 == TOKEN_OPEN_BRACE,
               "what ends a part comes before what starts an operand, and brackets go in threes");

static inline bool is_opening(enum token token)
{
    return token >= TOKEN_OPEN && token <= TOKEN_OPEN_BRACE;
}

static inline bool is_closing(enum token token)
{
    return token >= TOKEN_CLOSE && token <= TOKEN_CLOSE_BRACE;
}

static inline bool starts_operand(enum token token)
{
    return token >= TOKEN_NUMBER || token == TOKEN_PLUS || token == TOKEN_MINUS ||
           token == TOKEN_BIT_XOR;
}

static inline bool ends_operand(enum token token)
{
    return token >= TOKEN_CLOSE && token < TOKEN_DOLLAR;
}

// Both are indexed by token.
extern fxp (*const mx_operators[TOKEN_AND])(fxp a, fxp b);
extern const uint8_t mx_priorities[TOKEN_ASSIGN];

// NEGATE, NOT or COMPLEMENT.
void mx_apply_prefix(enum opcode opcode, fxp *x);

bool mx_has_fraction(const fxp *x);

// The outcomes of a comparison for which the operator holds; 0 if it is no comparison.
int mx_outcomes_of(enum token token);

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

// Where the text that opens at `quote` ends; NULL unless that is on the same line.
const char *mx_closing_quote(const char *quote, const char *end);

// The name that starts at `text`, which may be empty; and the first that follows punctuation there.
struct span mx_name_at(const char *text, const char *end);
struct span mx_next_name(const char *text, const char *end);

// Whether the string is one name and nothing else. π gives pi.
bool mx_name_parse(const char *string, struct span *name);

// Whether it is int, or like uint8_t.
bool mx_is_type_of_c(struct span name);

// while, sum and solve look like functions, but are syntax.
enum keyword { KEYWORD_WHILE, KEYWORD_SUM, KEYWORD_SOLVE, KEYWORD_NONE };
extern const char mx_keywords[KEYWORD_NONE][6];
enum keyword mx_keyword_of(struct span name);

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
