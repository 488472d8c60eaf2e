// Tells a line editor where a text can be cut or must go on, without compiling it.
#include "internal/lexer.h"

size_t mathex_find_comma(const char *text, size_t length)
{
    struct lexer lexer;
    ptrdiff_t depth = 0;
    mx_lexer_start(&lexer, text, length);
    for (; lexer.token != TOKEN_END; mx_lexer_next(&lexer)) {
        if (lexer.token == TOKEN_COMMA && depth <= 0)
            break;
        depth += is_opening(lexer.token) - is_closing(lexer.token);
    }
    return (size_t)(lexer.start - text);
}

ptrdiff_t mathex_depth(const char *text, size_t length)
{
    struct lexer lexer;
    ptrdiff_t depth = 0;
    for (mx_lexer_start(&lexer, text, length); lexer.token != TOKEN_END; mx_lexer_next(&lexer))
        if (lexer.token != TOKEN_OPEN && lexer.token != TOKEN_CLOSE)
            depth += is_opening(lexer.token) - is_closing(lexer.token);
    return depth;
}

size_t mathex_trim(const char *text, size_t length)
{
    struct lexer lexer;
    mx_lexer_start(&lexer, text, length);
    while (lexer.token != TOKEN_END)
        mx_lexer_next(&lexer);
    return (size_t)(lexer.previous_end - text);
}
