// Compiles a whole text: its top-level sequence, and the definitions that stand in it.
//
// What looks ahead has a lexer of its own, and is kept out of line, off the parser's deepest path.
#include <string.h>

#include "internal/list_hooks.h"

static bool accept(struct lexer *lexer, enum token token)
{
    if (lexer->token != token)
        return false;
    mx_lexer_next(lexer);
    return true;
}

// name "(" [name {"," name}] ")" "="
NOT_INLINE static bool starts_function(const struct compiler *c)
{
    if (c->lexer.token != TOKEN_NAME)
        return false;
    struct lexer ahead;
    mx_lexer_peek(&ahead, &c->lexer);
    if (ahead.after_newline || !accept(&ahead, TOKEN_OPEN))
        return false;
    while (accept(&ahead, TOKEN_NAME) && accept(&ahead, TOKEN_COMMA))
        continue;
    return accept(&ahead, TOKEN_CLOSE) && ahead.token == TOKEN_ASSIGN &&
           ahead.compound == TOKEN_ASSIGN && !ahead.after_newline;
}

// As a local or as global.
static bool is_declared(const struct compiler *c, struct span name)
{
    const struct symbol *symbol = mx_symbol_find(c->mathex, name, false);
    return symbol && (symbol->kind == SYMBOL_LOCAL || mx_is_global(c, offset_of(symbol)));
}

// [name {"," name}], up to the token that ends them.
static void parse_parameters(struct compiler *c, enum token last)
{
    while (!c->failed && (c->lexer.token != last || c->unit.parameters > 0)) {
        if (c->lexer.token != TOKEN_NAME)
            mx_refuse_token(c, "expected the name of a parameter");
        else if (is_declared(c, c->lexer.name))
            mx_refuse_token(c, "two parameters are named %s");
        else if (c->unit.parameters++ == MATHEX_MANY)
            mx_refuse_limit(c, "too many arguments: the limit is %u", MATHEX_MANY);
        else
            mx_local_declare(c, c->lexer.name, mx_reserve(c, 1));
        advance(c);
        if (!accept(&c->lexer, TOKEN_COMMA))
            break;
    }
    if (!accept(&c->lexer, last))
        mx_refuse_token(c, "expected ','");
}

// Steps to the next token of a function's body, and returns false past its last.
static bool scan_body(struct lexer *ahead, int *depth)
{
    enum token token = ahead->token;
    *depth += (is_opening(token) || token == TOKEN_QUESTION) -
              (is_closing(token) || token == TOKEN_COLON);
    mx_lexer_next(ahead);
    bool separates = ahead->token == TOKEN_COMMA ||
                     (ahead->after_newline && ends_operand(token) &&
                      !(token == TOKEN_CLOSE && ahead->token == TOKEN_OPEN_BRACE));
    return ahead->token != TOKEN_END && (*depth > 0 || !separates);
}

// A name that the body assigns anywhere is local everywhere in it, so this looks ahead for them.
NOT_INLINE static void declare_assigned_names(struct compiler *c, unsigned place)
{
    struct lexer ahead = c->lexer;
    int depth = 0, first = c->unit.top;
    for (bool more = true; more && !c->failed;) {
        mx_parse_globals(c, &ahead);
        struct span name = ahead.token == TOKEN_NAME ? ahead.name : NO_NAME;
        more = scan_body(&ahead, &depth);
        if (!more || ahead.token != TOKEN_ASSIGN || name.length == 0 || is_declared(c, name) ||
            (c->mathex->list_hooks && c->mathex->list_hooks->is_assigned(&ahead)))
            continue;
        struct symbol *local = mx_local_declare(c, name, mx_reserve(c, 1));
        if (local)
            local->assigned = false;
    }
    if (c->unit.top > first)
        mx_emit(c, OP_UNSET, first, c->unit.top - VALUE_SIZE, place);
}

// "(" parameters ")" "=" expression
static void parse_function(struct compiler *c, unsigned place)
{
    advance(c);
    parse_parameters(c, TOKEN_CLOSE);
    advance(c);
    declare_assigned_names(c, place);
    if (c->unit.parameters > 0)
        c->unit.held = ((int)c->unit.parameters - 1) * VALUE_SIZE;
    mx_parse_expression(c);
}

NOT_INLINE static void count_arguments(struct compiler *c)
{
    struct lexer ahead = c->lexer;
    for (int depth = 1; scan_body(&ahead, &depth) && depth > 0;)
        if (ahead.token == TOKEN_ARGUMENT && ahead.argument > c->unit.parameters)
            c->unit.parameters = ahead.argument;
}

// ["," expression {"," expression}] ")". It has as many parameters as the highest that it uses.
static void parse_macro(struct compiler *c, unsigned place)
{
    if (accept(&c->lexer, TOKEN_CLOSE))
        return;
    if (c->lexer.token != TOKEN_COMMA)
        mx_refuse_token(c, "expected ',' or ')'");
    count_arguments(c);
    mx_reserve(c, c->unit.parameters);
    mx_bracket_open(c, PENDING_BODY, place);
    mx_parse_expression(c);
}

struct function *mx_function_to_define(struct compiler *c, struct span name, unsigned place)
{
    struct function *function = mx_function_intern(c->mathex, name);
    if (!function) {
        mx_refuse_memory(c);
        return NULL;
    }
    const struct code *old = mx_definition_of(function);
    const char *refusal = NULL;
    if (mx_keyword_of(name) != KEYWORD_NONE)
        refusal = "%s is built-in syntax, and cannot be redefined or patched";
    else if (!c->is_patch && (is_reserved(function) || (old && old->kind == CODE_NATIVE)))
        refusal = function->symbol.sealed ? "%s is built-in, and cannot be redefined"
                                          : "%s is built-in, and can only be patched";
    else if (c->is_patch && function->symbol.sealed)
        refusal = "%s is sealed, and cannot be patched";
    if (refusal)
        mx_refuse_with(c, MATHEX_REFUSED, place, refusal, name, 0);
    else if (!c->is_patch && *claims_of(function) == 0 &&
             c->mathex->function_count == c->mathex->config.functions)
        mx_refuse_with(c, MATHEX_LIMIT, place, "too many functions: the limit is %u", NO_NAME,
                       c->mathex->config.functions);
    return function;
}

struct code *mx_definition_finish(struct compiler *c, size_t end)
{
    struct code *code = mx_unit_finish(c, end);
    while (c->locals)
        mx_local_forget(c);
    if (code && !c->is_patch) {
        c->mathex->function_count += (*claims_of(code->function))++ == 0;
        code->holders = 1;
        code->next = c->definitions;
        c->definitions = code;
    }
    return code;
}

// definition: name function | "$" "(" name macro
struct code *mx_compile_definition(struct compiler *c)
{
    uint16_t start = token_place(c);
    bool is_macro = accept(&c->lexer, TOKEN_DOLLAR);
    if (is_macro && (!accept(&c->lexer, TOKEN_OPEN) || c->lexer.token != TOKEN_NAME))
        mx_refuse_token(c, "expected $(name, body)");
    if (c->failed || (!is_macro && !starts_function(c)))
        return NULL;
    if (c->locals || c->unit.may_return) {
        mx_refuse_with(c, MATHEX_REFUSED, start, "a function cannot be defined here", NO_NAME, 0);
        return NULL;
    }

    struct unit outer = c->unit;
    mx_unit_begin(c, is_macro ? CODE_MACRO : CODE_FUNCTION,
                  mx_function_to_define(c, c->lexer.name, token_place(c)), start);
    advance(c);
    mx_set_constant(c, fxp_whole(0), start);
    if (is_macro)
        parse_macro(c, start);
    else
        parse_function(c, start);
    mx_emit_return(c, start);
    mx_forget_globals(c);
    struct code *code = mx_definition_finish(c, (size_t)(c->lexer.previous_end - c->text));
    c->unit = outer;
    return code;
}

// sequence: ["="] part {("," | ";" | newline) part} [";"], where a part may be a definition.
// Spreadsheets start a formula with the =.
static void parse_sequence(struct compiler *c)
{
    if (c->lexer.token == TOKEN_ASSIGN && c->lexer.compound == TOKEN_ASSIGN)
        advance(c);
    while (!c->failed) {
        uint16_t place = token_place(c);
        struct code *definition = mx_compile_definition(c);
        if (definition)
            mx_emit(c, OP_DEFINE, (int)reference_to(c->mathex, definition), 0, place);
        else
            mx_parse_expression(c);
        if (c->failed || c->lexer.token == TOKEN_END)
            return;
        if (c->lexer.token != TOKEN_COMMA && !c->lexer.after_newline &&
            (definition || !follows_block(c)))
            mx_refuse_after_operand(c, "unexpected '%s'");
        mx_parse_sequence_comma(c);
        if (c->lexer.token == TOKEN_END && c->lexer.previous_end[-1] == ';')
            return;
    }
}

// The list is read as a text of its own, which its errors then quote.
NOT_INLINE static void declare_parameters(struct compiler *c, const char *parameters)
{
    struct lexer lexer = c->lexer;
    const char *text = c->text;
    size_t length = strlen(parameters);
    c->text = parameters;
    mx_lexer_start(&c->lexer, parameters, length);
    parse_parameters(c, TOKEN_END);
    if (c->failed) {
        c->diagnostic->source = parameters;
        c->diagnostic->length = length;
    }
    c->text = text;
    c->lexer = lexer;
}

struct mathex_formula *mathex_compile_with(struct mathex *mathex, const char *parameters,
                                           const char *text, size_t length,
                                           struct mathex_diagnostic *diagnostic)
{
    struct compiler compiler, *c = &compiler;
    mx_compiler_begin(c, mathex, text, length, diagnostic);
    mx_unit_begin(c, CODE_FORMULA, NULL, 0);
    if (parameters && !c->failed)
        declare_parameters(c, parameters);
    mx_emit(c, OP_ENTER, 0, 0, 0);
    mx_set_constant(c, fxp_whole(0), 0);
    bool empty = c->lexer.token == TOKEN_END;
    if (!empty)
        parse_sequence(c);
    mx_load(c);
    bool ends_in_definition = c->unit.last && opcode_of(c->unit.last) == OP_DEFINE;
    mx_emit(c, OP_FINISH, 0, 0, 0);
    mx_forget_globals(c);
    if (!c->is_full && c->unit.parameters == 0 && c->unit.frame_size <= SMALL_FRAME) {
        // There is nothing for ENTER to do, and its size keeps the cells after it aligned.
        c->unit.draft += SIZE_ENTER;
        c->unit.length -= SIZE_ENTER;
    }
    mx_admit(c);
    // A text that is just one definition is kept once, by that.
    bool is_shared = ends_in_definition && !c->failed && c->definitions->source_length == length;
    struct code *code = mx_unit_finish(c, is_shared ? 0 : length);
    if (code) {
        code->next = ends_in_definition ? c->definitions : NULL;
        code->empty = empty;
        code->defines = c->definitions != NULL;
        code->xor_of_literals = c->xor_of_literals;
    }
    mx_compiler_end(c);
    return (struct mathex_formula *)(code && mathex->pool ? mathex->pool->settle(c, code) : code);
}

struct mathex_formula *mathex_compile(struct mathex *mathex, const char *text, size_t length,
                                      struct mathex_diagnostic *diagnostic)
{
    return mathex_compile_with(mathex, NULL, text, length, diagnostic);
}

struct mathex_outline mathex_inspect(const struct mathex_formula *formula)
{
    const struct code *code = &formula->code;
    return (struct mathex_outline){code->empty, code->defines, code->xor_of_literals,
                                   code->next ? name_of(&code->next->function->symbol) : NULL};
}
