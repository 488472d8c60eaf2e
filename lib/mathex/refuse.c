// Records why a compilation fails. Only the first reason is kept.
#include "compiler.h"

void mx_refuse_with(struct compiler *c, enum mathex_kind kind, size_t place, const char *message,
                    struct span name, unsigned number)
{
    if (c->failed)
        return;
    c->failed = true;
    c->diagnostic->kind = kind;
    c->diagnostic->offset = place;
    c->diagnostic->message[0] = '\0';
    mx_append(c->diagnostic->message, message, name, number);
}

void mx_refuse_limit(struct compiler *c, const char *message, unsigned limit)
{
    mx_refuse_with(c, MATHEX_LIMIT, token_place(c), message, NO_NAME, limit);
}

void mx_refuse_memory(struct compiler *c)
{
    mx_refuse_limit(c, "out of memory: the arena's limit is %u bytes",
                    (unsigned)c->mathex->capacity);
}

void mx_refuse_token(struct compiler *c, const char *message)
{
    const struct lexer *lexer = &c->lexer;
    bool invalid = lexer->token == TOKEN_INVALID;
    mx_refuse_with(
        c, MATHEX_SYNTAX,
        (size_t)((lexer->token == TOKEN_END ? lexer->previous_end : lexer->start) - c->text),
        invalid ? lexer->invalid.message : message, token_text(lexer),
        invalid ? lexer->invalid.character : 0);
}
