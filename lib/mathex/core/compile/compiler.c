// Begins and ends a compilation. One that fails is undone, and leaves the arena as it was.
#include "compiler.h"

enum { MOST_TEXT_BYTES = UINT16_MAX }; // a place in the source is kept in 16 bits

void mx_compiler_begin(struct compiler *c, struct mathex *mathex, const char *text, size_t length,
                       struct mathex_diagnostic *diagnostic)
{
    c->mathex = mathex;
    c->diagnostic = diagnostic;
    c->text = text;
    c->pending = c->spare = NULL;
    c->locals = NULL;
    c->linear.hooks = NULL;
    c->definitions = NULL;
    c->brackets = c->unfinished = 0;
    c->failed = c->draft_is_full = c->is_patch = c->xor_of_literals = false;
    diagnostic->kind = MATHEX_NONE;
    diagnostic->topic = MATHEX_ABOUT_NOTHING;
    diagnostic->source = text;
    diagnostic->length = length;
    diagnostic->offset = 0;
    diagnostic->message[0] = '\0';
    mathex_collect(mathex);
    if (is_pool(mathex))
        mathex->features.pool->begin_compiling(c, length);
    mx_arena_open_draft(mathex);
    mx_unit_begin(c, CODE_FORMULA, 0, 0);
    mx_lexer_start(&c->lexer, text, length > MOST_TEXT_BYTES ? 0 : length);
    if (length > MOST_TEXT_BYTES)
        mx_refuse_limit(c, "the text is too long: the limit is %u bytes", MOST_TEXT_BYTES);
}

static void free_pending(struct mathex *mathex, struct pending *pending)
{
    for (struct pending *outer; pending; pending = outer) {
        outer = pending->outer;
        mx_arena_give(mathex, pending, sizeof *pending);
    }
}

void mx_admit(struct compiler *c)
{
    free_pending(c->mathex, c->spare);
    c->spare = NULL;
    if (is_pool(c->mathex))
        c->mathex->features.pool->admit(c);
}

static void undo_mention(struct mathex *mathex, struct symbol *symbol)
{
    symbol->global_in = 0;
    mx_symbol_prune(mathex, symbol);
}

bool mx_compiler_end(struct compiler *c)
{
    mx_arena_close_draft(c->mathex);
    while (c->locals)
        mx_local_forget(c);
    if (!c->failed)
        return true;
    if (MATHEX_C_TEXT && MATHEX_MESSAGES && c->diagnostic->kind == MATHEX_SYNTAX &&
        c->unit.kind != CODE_ASSEMBLY)
        mx_explain_habit(c->diagnostic);
    free_pending(c->mathex, c->pending);
    for (struct code *code = c->definitions, *next; MATHEX_DEFINITIONS && code; code = next) {
        next = code->next;
        mx_code_release(c->mathex, code);
    }
    mx_symbols_visit(c->mathex, undo_mention);
    mathex_collect(c->mathex);
    return false;
}
