// Compiles `global a, b`, after which a unit reads and writes the arena's own a and b.
#include "internal/compiler.h"

bool mx_is_global(const struct compiler *c, unsigned offset)
{
    const struct pending *global = c->unit.globals;
    while (global && global->variable != offset)
        global = global->outer;
    return global != NULL;
}

static void declare(struct compiler *c, const struct lexer *name)
{
    unsigned place = (unsigned)(name->start - c->text);
    const struct symbol *symbol = mx_find_variable(c, name->name, true);
    if (symbol->kind == SYMBOL_LOCAL)
        mx_refuse_with(c, MATHEX_SYNTAX, place, "%s is already local", name->name, 0);
    if (mx_is_global(c, offset_of(symbol)))
        return;
    struct pending *global = mx_pending_push(c, PENDING_GROUP, PRIORITY_BRACKET, place);
    if (!global)
        return;
    c->pending = global->outer;
    global->outer = c->unit.globals;
    global->variable = offset_of(symbol);
    c->unit.globals = global;
    c->mathex->has_globals = true;
}

bool mx_parse_globals(struct compiler *c, struct lexer *lexer)
{
    if (lexer->token != TOKEN_NAME || !mx_span_is(lexer->name, "global"))
        return false;
    struct lexer ahead;
    mx_lexer_peek(&ahead, lexer);
    if (ahead.token != TOKEN_NAME || ahead.after_newline)
        return false;
    do {
        mx_lexer_next(lexer);
        declare(c, lexer);
        mx_lexer_next(lexer);
        mx_lexer_peek(&ahead, lexer);
    } while (is_separator(lexer, ',') && ahead.token == TOKEN_NAME);
    return true;
}

void mx_forget_globals(struct compiler *c)
{
    for (struct pending *global; (global = c->unit.globals); c->spare = global) {
        c->unit.globals = global->outer;
        global->outer = c->spare;
    }
}
