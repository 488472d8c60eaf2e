// Compiles and runs any text as formulas and patches, with '`' between them.
#include "mathex_trial.h"

static void run_part(const char *text, size_t length)
{
    struct mathex_diagnostic diagnostic;
    assert(mathex_trim(text, length) <= length && mathex_find_comma(text, length) <= length);
    if (length == 1 && *text == '@')
        mathex_unpatch(mathex, "f");
    else if (length == 1 && *text == '\\')
        mathex_clear_all(mathex);
    else if (length == 0 || *text != '@')
        run(text, length);
    else if (!mathex_patch(mathex, text + 1, length - 1, &diagnostic))
        check_diagnostic(&diagnostic);
    mathex_disassemble_function(mathex, "f", check_line, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;
    begin_trial(data[0]);
    for (size_t start = 1, end; start < size; start = end + 1) {
        for (end = start; end < size && data[end] != '`';)
            end++;
        // A block of its own shows any read past the part's end.
        char *part = memcpy(malloc(end > start ? end - start : 1), data + start, end - start);
        run_part(part, end - start);
        free(part);
    }
    end_trial();
    return 0;
}
