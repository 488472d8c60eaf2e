// Assembles any text and, if that succeeds, runs it.
#include "mathex_trial.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const calls[] = {"f()", "f(3, -2.5)", "g(n) = f(n, 1/0), 1+g(7)"};
    struct mathex_diagnostic diagnostic;
    if (size == 0)
        return 0;
    begin_trial(data[0]);
    if (mathex_assemble(mathex, "f", (const char *)data + 1, size - 1, &diagnostic)) {
        mathex_disassemble_function(mathex, "f", check_line, NULL);
        for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
            run(calls[i], strlen(calls[i]));
    } else {
        check_diagnostic(&diagnostic);
        assert(mathex_measure(mathex).bytes == bytes_when_empty);
    }
    end_trial();
    return 0;
}
