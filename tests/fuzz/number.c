// Fuzzes the readers of numbers, then puts what they read through every operation and writer.
#include "tests/fxp/support/operations.h"

#include <assert.h>
#include <math.h>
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

static bool is_same(fxp a, fxp b)
{
    return (fxp_is_nan(a) ? fxp_is_nan(b) : fxp_compare(a, b) == FXP_EQUAL) &&
           fxp_is_marked(a) == fxp_is_marked(b) && fxp_fault_of(a) == fxp_fault_of(b);
}

// This machine's C library rounds correctly, so it is the judge of the floats.
static void check_floats(fxp x)
{
    char text[FXP_TEXT_SIZE];
    fxp_format(text, sizeof text, x);
    union {
        float value;
        uint32_t bits;
    } narrow = {strtof(text, NULL)};
    union {
        double value;
        uint64_t bits;
    } wide = {strtod(text, NULL)};
    uint32_t bits32;
    uint64_t bits64;
    bool fits32 = fxp_to_binary32(x, &bits32), fits64 = fxp_to_binary64(x, &bits64);
    assert(bits32 == narrow.bits && bits64 == wide.bits);
    assert(fits32 == (fxp_is_finite(x) ? !isinf(narrow.value) : fxp_fault_of(x) == FXP_OK));
    assert(fits64 == (fxp_is_finite(x) ? !isinf(wide.value) : fxp_fault_of(x) == FXP_OK));
}

static void check_stored(fxp x)
{
    uint8_t bytes[FXP_ENCODED_SIZE];
    fxp again;
    fxp_encode(bytes, x);
    bool valid = fxp_decode(bytes, &again);
    assert(valid && is_same(x, again));
    struct fxp_parts parts;
    if (fxp_to_parts(x, &parts))
        assert(fxp_compare(x, fxp_from_parts(parts)) == FXP_EQUAL);
}

// Whatever the bytes give as BCD or as a stored number must be written back as those bytes.
static void check_read_as_bytes(const uint8_t *data, size_t size, int places)
{
    uint8_t *again = malloc(size);
    fxp x = fxp_from_bcd(data, size, places);
    assert(is_well_formed(x));
    if (fxp_fault_of(x) == FXP_OK)
        assert(fxp_to_bcd(x, places, again, size) && memcmp(again, data, size) == 0);
    if (size >= FXP_ENCODED_SIZE && fxp_decode(data, &x)) {
        fxp_encode(again, x);
        assert(is_well_formed(x) && memcmp(again, data, FXP_ENCODED_SIZE) == 0);
    }
    free(again);
}

// The same for a float, but for -0 and the nans, which have many patterns.
static void check_read_as_floats(const uint8_t *data, size_t size)
{
    uint64_t bits = 0, bits64;
    uint32_t bits32;
    memcpy(&bits, data, size < sizeof bits ? size : sizeof bits);
    const fxp narrow[] = {fxp_from_binary32((uint32_t)bits),
                          fxp_from_binary32_shortest((uint32_t)bits)};
    const fxp wide[] = {fxp_from_binary64(bits), fxp_from_binary64_shortest(bits)};
    for (int i = 0; i < 2; i++) {
        assert(is_well_formed(narrow[i]) && is_well_formed(wide[i]));
        assert(fxp_to_binary32(narrow[i], &bits32) != fxp_is_nan(narrow[i]));
        assert(fxp_to_binary64(wide[i], &bits64) != fxp_is_nan(wide[i]));
        assert(bits32 == (uint32_t)bits || (uint32_t)bits == 1U << 31 || fxp_is_nan(narrow[i]));
        assert(bits64 == bits || bits == UINT64_C(1) << 63 || fxp_is_nan(wide[i]));
    }
}

// The input is a byte that picks the operation, a buffer size, then numbers with a byte between.
// What follows the first two bytes is also read in each of the binary formats.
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
    check_floats(result);
    check_stored(result);
    check_read_as_bytes(data + 2, size - 2, (int8_t)data[0] * (data[1] % 16));
    check_read_as_floats(data + 2, size - 2);
    return 0;
}
