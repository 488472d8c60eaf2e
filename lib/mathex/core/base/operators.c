// The tables that the list of operators expands to.
#include "operators.h"

int mx_outcomes_of(enum token token)
{
    static const uint8_t outcomes[] = {
        IF_LESS,    IF_LESS | IF_EQUAL,
        IF_GREATER, IF_GREATER | IF_EQUAL,
        IF_EQUAL,   IF_LESS | IF_GREATER | IF_UNORDERED,
    };
    return token >= TOKEN_LESS && token <= TOKEN_NOT_EQUAL ? outcomes[token - TOKEN_LESS] : 0;
}

#define FUNCTION(name, mnemonic, priority, function)                                               \
    [TOKEN_##name] = MATHEX_BITS || TOKEN_##name < TOKEN_SHIFT_LEFT || TOKEN_##name > TOKEN_BIT_OR \
                         ? (function)                                                              \
                         : NULL,
fxp (*const mx_operators[TOKEN_AND])(fxp a, fxp b) = {OPERATORS(FUNCTION)};

void mx_apply_infix(enum token token, fxp *result, const fxp *a, const fxp *b)
{
    if (token >= TOKEN_LESS)
        *result = fxp_whole((outcome_of(fxp_compare(*a, *b)) & mx_outcomes_of(token)) != 0);
    else
        *result = mx_operators[token](*a, *b);
}

NOT_INLINE bool mx_is_true(const fxp *x)
{
    return fxp_is_true(*x);
}

void mx_apply_prefix(enum opcode opcode, fxp *x)
{
    fxp result = opcode == OP_NEGATE                ? fxp_neg(*x)
                 : opcode == OP_NOT || !MATHEX_BITS ? fxp_whole(!mx_is_true(x))
                                                    : fxp_not(*x);
    x->coefficient = result.coefficient;
    x->tag = result.tag;
}

bool mx_are_equal(const fxp *a, const fxp *b)
{
    return !((a->tag | b->tag) & (FXP_TAG_MARKED | FXP_TAG_SPECIAL)) &&
           fxp_compare(*a, *b) == FXP_EQUAL;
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
