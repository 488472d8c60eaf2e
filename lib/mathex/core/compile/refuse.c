// Records why a compilation fails, or what it warns of. Only the first reason is kept.
#include <string.h>

#include "compiler.h"

void(mx_warn)(struct compiler *c, enum mathex_kind kind, size_t place, const char *message,
              struct span name)
{
    if (c->diagnostic->kind == MATHEX_NONE) {
        (mx_refuse_with)(c, kind, place, message, name, 0);
        c->failed = false;
    }
}

void(mx_refuse_with)(struct compiler *c, enum mathex_kind kind, size_t place, const char *message,
                     struct span name, unsigned number)
{
    if (c->failed)
        return;
    c->failed = true;
    c->diagnostic->kind = kind;
    c->diagnostic->offset = place;
    c->diagnostic->message[0] = '\0';
    if (MATHEX_MESSAGES)
        mx_append(c->diagnostic->message, message, name, number);
    else
        memcpy(c->diagnostic->message, message, mx_span_of(message).length + 1);
}

void(mx_refuse_limit)(struct compiler *c, const char *message, unsigned limit)
{
    mx_refuse_with(c, MATHEX_LIMIT, token_place(c), message, NO_NAME, limit);
}

void mx_refuse_memory(struct compiler *c)
{
    if (!c->failed)
        c->diagnostic->topic = MATHEX_ABOUT_MEMORY;
    mx_refuse_limit(c, "out of memory: the arena's limit is %u bytes",
                    (unsigned)c->mathex->capacity);
}

void(mx_refuse_token)(struct compiler *c, const char *message)
{
    const struct lexer *lexer = &c->lexer;
    bool invalid = lexer->token == TOKEN_INVALID;
    if (MATHEX_FEATURES && lexer->token == TOKEN_OPEN_SQUARE && !c->mathex->features.lists)
        message = "mathex_lists" LEFT_OUT;
    (mx_refuse_with)(
        c, MATHEX_SYNTAX,
        (size_t)((lexer->token == TOKEN_END ? lexer->previous_end : lexer->start) - c->text),
        invalid ? lexer->invalid.message : message, token_text(lexer),
        invalid ? lexer->invalid.character : 0);
}

void mx_refuse_operand(struct compiler *c)
{
    const char *message = "expected a number, a name or '('";
    const struct pending *top = c->pending;
    enum token before = top && top->kind <= PENDING_BINARY ? top->operation.token : TOKEN_INVALID;
    const char *sign = c->lexer.previous_end - 1;
    bool is_doubled = is_sign(before) && top->place > 0 && sign[-1] == *sign;
    if (!MATHEX_C_TEXT && is_doubled)
        mx_refuse_left_out(c, top->place, "MATHEX_C_TEXT");
    else if (MATHEX_MESSAGES && before == TOKEN_REMAINDER && *sign == '%')
        mx_refuse_with(c, MATHEX_SYNTAX, top->place, NOT_PERCENT, (struct span){sign, 1}, 0);
    else if (c->lexer.token == TOKEN_OPEN_SQUARE)
        message = "a list needs a name: v = [1, 2]";
    else if (MATHEX_MESSAGES && is_doubled)
        mx_refuse_with(c, MATHEX_SYNTAX, top->place - 1u, NOT_INCREMENT, (struct span){sign, 1}, 0);
    mx_refuse_token(c, message);
}

void(mx_refuse_after_operand)(struct compiler *c, const char *expected)
{
    enum token token = c->lexer.token;
    if (!MATHEX_DEFINITIONS && token == TOKEN_ASSIGN && c->lexer.previous_end[-1] == ')') {
        mx_refuse_left_out(c, token_place(c), "MATHEX_DEFINITIONS");
    } else if (token == TOKEN_ASSIGN) {
        expected = "only a variable can be assigned to; f(x) = ... stands outside any expression";
    } else if (token == TOKEN_OPEN_BRACE) {
        expected = "expected if, else, while, for or = before '{'";
    } else if (token == TOKEN_NOT) {
        expected = "for a factorial, write fact(n)";
    } else if (token == TOKEN_TEXT || (token >= TOKEN_NUMBER && c->lexer.previous_end[-1] == '"')) {
        expected = "expected ','"; // a text is never quoted, since it may hold any byte
    } else if (MATHEX_MESSAGES && token >= TOKEN_NUMBER) {
        expected = "expected an operator before '%s', such as *";
        if (!MATHEX_C_TEXT && c->value.mode == MODE_VARIABLE &&
            mx_is_type_of_c(mx_name_at(c->text + c->value.place, c->lexer.end)))
            mx_refuse_with(c, MATHEX_SYNTAX, c->value.place, NO_CASTS, NO_NAME, 0);
    }
    mx_refuse_token(c, expected);
}
