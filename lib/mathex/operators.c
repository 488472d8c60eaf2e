// The tables that the lists of operators and opcodes expand to.
#include "internal/lexer.h"

int mx_outcomes_of(enum token token)
{
    static const uint8_t outcomes[] = {
        IF_LESS,    IF_LESS | IF_EQUAL,
        IF_GREATER, IF_GREATER | IF_EQUAL,
        IF_EQUAL,   IF_LESS | IF_GREATER | IF_UNORDERED,
    };
    return token >= TOKEN_LESS && token <= TOKEN_NOT_EQUAL ? outcomes[token - TOKEN_LESS] : 0;
}

static fxp compare(fxp a, fxp b, enum token token)
{
    return fxp_whole((outcome_of(fxp_compare(a, b)) & mx_outcomes_of(token)) != 0);
}

#define COMPARISON(name, token)      \
    static fxp name(fxp a, fxp b)    \
    {                                \
        return compare(a, b, token); \
    }

COMPARISON(is_less, TOKEN_LESS)
COMPARISON(is_less_equal, TOKEN_LESS_EQUAL)
COMPARISON(is_greater, TOKEN_GREATER)
COMPARISON(is_greater_equal, TOKEN_GREATER_EQUAL)
COMPARISON(is_equal, TOKEN_EQUAL)
COMPARISON(is_not_equal, TOKEN_NOT_EQUAL)

#define FUNCTION(name, mnemonic, priority, function) [TOKEN_##name] = (function),
fxp (*const mx_operators[TOKEN_AND])(fxp a, fxp b) = {OPERATORS(FUNCTION)};

void mx_apply_prefix(enum opcode opcode, fxp *x)
{
    *x = opcode == OP_NEGATE ? fxp_neg(*x)
         : opcode == OP_NOT  ? fxp_whole(!fxp_is_true(*x))
                             : fxp_not(*x);
}

bool mx_has_fraction(const fxp *x)
{
    return !fxp_is_special(*x) && !fxp_is_whole(mx_plain(x));
}

#define PRIORITY(name, mnemonic, priority, function) [TOKEN_##name] = PRIORITY_##priority,
const uint8_t mx_priorities[TOKEN_ASSIGN] = {[TOKEN_AND] = PRIORITY_AND,
                                             [TOKEN_OR] = PRIORITY_OR,
                                             [TOKEN_QUESTION] = PRIORITY_CHOICE,
                                             OPERATORS(PRIORITY)};
