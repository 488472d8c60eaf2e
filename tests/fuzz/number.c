// Fuzzes the number parser, then puts what it read through the formatters and every operation.
#include "tests/fxp/support/operations.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static void check_formats(fxp x, size_t size, int setting)
{
    // The buffer is on the heap and no larger than stated, so that ASan sees one byte too many.
    char *text = malloc(size);
    size_t lengths[] = {
        fxp_format_digits(text, size, x, setting, NULL),
        fxp_format_base(text, size, x, setting),
        fxp_format_places(text, size, x, setting, FXP_UP, NULL),
        fxp_format(text, size, x),
    };
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++)
        assert(lengths[i] == 0 || lengths[i] < size);
    assert(lengths[3] > 0 || size < FXP_TEXT_SIZE);
    if (lengths[3] > 0) {
        fxp again;
        enum fxp_syntax syntax = fxp_parse(text, strlen(text), &again, NULL);
        assert(syntax == FXP_PARSED);
        assert(fxp_is_nan(x) ? fxp_is_nan(again) : fxp_compare(x, again) == FXP_EQUAL);
    }
    free(text);
}

// What was read must read the same on its own, and with a "+" that keeps it off the quick path.
static void check_alone(const char *text, size_t length, fxp x)
{
    char *copy = malloc(length + 1);
    copy[0] = '+';
    memcpy(copy + 1, text, length);
    size_t skip = *text == '+' || *text == '-';
    fxp alone;
    enum fxp_syntax syntax = fxp_parse(copy + skip, length + 1 - skip, &alone, NULL);
    assert(syntax == FXP_PARSED && fxp_is_marked(alone) == fxp_is_marked(x));
    assert(fxp_is_nan(x) ? fxp_is_nan(alone) : fxp_compare(x, alone) == FXP_EQUAL);
    free(copy);
}

// The input is a byte that picks the operation, a buffer size, then numbers with a byte between.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 2)
        return 0;
    fxp arguments[MOST_ARGUMENTS] = {{0}};
    size_t at = 2;
    for (int i = 0; i < MOST_ARGUMENTS && at <= size; i++) {
        const char *text = (const char *)data + at;
        size_t used;
        enum fxp_syntax syntax = fxp_parse(text, size - at, &arguments[i], &used);
        assert(used <= size - at && is_well_formed(arguments[i]));
        if (syntax == FXP_PARSED)
            check_alone(text, used, arguments[i]);
        else
            assert(fxp_fault_of(arguments[i]) == FXP_DOMAIN);
        at += used;
        if (at < size && data[at] == '~')
            arguments[i] = fxp_mark(arguments[i]);
        at++;
    }
    fxp result = operation_call(&operations[data[0] % operation_count], arguments);
    assert(is_well_formed(result));
    check_formats(result, data[1] + 1U, (int8_t)data[0]);
    return 0;
}
