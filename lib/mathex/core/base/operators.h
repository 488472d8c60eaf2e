// The tokens of the language, and the table of its operators. An instruction names its operator by
// the token, so both the compiler and the VM use these.
#ifndef MATHEX_OPERATORS_H
#define MATHEX_OPERATORS_H

#include "bytecode.h"
#include "value.h"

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

// The operators that always need both operands: token, mnemonic, priority and function. The
// function of ** comes from the config, and a comparison needs none. The lexer's tables say how
// each is spelled.
//
// To add an operator:
// 1. Put its row just after REMAINDER, since the parser tells kinds of operator apart by their
//    ranges. Its function is like fxp_mod, and returns any fault in its result.
// 2. Spell it in a table at the top of compile/lexer.c, and for assembly in compile/assemble.c.
// 3. Give it an error bound in rule_of_operator() of bounds/operate.c, and a case for whole numbers
//    past 2^64 in mx_whole_operate() of bounds/whole.c.
// 4. Add it to tests/mathex/language.c, docs/language.md and the console's `:help operators`.
#define OPERATORS(X)                              \
    X(POWER, "pow", POWER, NULL)                  \
    X(TIMES, "mul", PRODUCT, fxp_mul)             \
    X(DIVIDE, "div", PRODUCT, fxp_div)            \
    X(PLUS, "add", SUM, fxp_add)                  \
    X(MINUS, "sub", SUM, fxp_sub)                 \
    X(REMAINDER, "rem", PRODUCT, fxp_rem)         \
    X(SHIFT_LEFT, "shl", SHIFT, fxp_shift_left)   \
    X(SHIFT_RIGHT, "shr", SHIFT, fxp_shift_right) \
    X(BIT_AND, "and", BIT_AND, fxp_and)           \
    X(BIT_XOR, "xor", BIT_XOR, fxp_xor)           \
    X(BIT_OR, "or", BIT_OR, fxp_or)               \
    X(LESS, "lt", ORDER, NULL)                    \
    X(LESS_EQUAL, "le", ORDER, NULL)              \
    X(GREATER, "gt", ORDER, NULL)                 \
    X(GREATER_EQUAL, "ge", ORDER, NULL)           \
    X(EQUAL, "eq", EQUALITY, NULL)                \
    X(NOT_EQUAL, "ne", EQUALITY, NULL)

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

static inline bool is_sign(enum token token)
{
    return token == TOKEN_PLUS || token == TOKEN_MINUS;
}

static inline bool is_on_bits(enum token token)
{
    return token >= TOKEN_SHIFT_LEFT && token <= TOKEN_BIT_OR;
}

// Both are indexed by token.
extern fxp (*const mx_operators[TOKEN_AND])(fxp a, fxp b);
extern const uint8_t mx_priorities[TOKEN_ASSIGN];

// Any operator in the list but **. The result may be an operand.
void mx_apply_infix(enum token token, fxp *result, const fxp *a, const fxp *b);
// NEGATE, NOT or COMPLEMENT.
void mx_apply_prefix(enum opcode opcode, fxp *x);

bool mx_has_fraction(const fxp *x);
bool mx_is_true(const fxp *x); // as fxp_is_true(), but not inline

// The outcomes of a comparison for which the operator holds; 0 if it is no comparison.
int mx_outcomes_of(enum token token);

#endif
