// The stored form, floats and BCD, in the cases that seeded finite numbers do not reach.
// Runs on: host virt hifive1 cortex-m0
#include "fxp_inline.h"
#include "support/operations.h"
#include "tests/check.h"

#include <limits.h>
#include <string.h>

#define GIVES(line, result) CHECK_TEXT(operate(line), result)

static void check_stored(fxp x, const char *text, const uint8_t bytes[FXP_ENCODED_SIZE])
{
    uint8_t written[FXP_ENCODED_SIZE];
    fxp read;
    fxp_encode(written, x);
    bool valid = fxp_decode(bytes, &read);
    if (!CHECK(valid && memcmp(written, bytes, sizeof written) == 0))
        check_print("for %s\n", text);
    else
        CHECK_TEXT(text_of(read), text);
}

#define STORED(x, text, ...) check_stored(x, text, (const uint8_t[FXP_ENCODED_SIZE]){__VA_ARGS__})
#define STORED_AS(text, ...) STORED(number(text), text, __VA_ARGS__)

// These bytes follow from the layout in lib/fxp/README.md. People's flash holds such bytes, so no
// line here may ever change.
TEST(the_stored_form_of_finite_numbers_is_fixed)
{
    STORED_AS("0", 1, 0x00, 0x00, 0x00, 0, 0, 0, 0, 0, 0, 0, 0);
    STORED_AS("~0", 1, 0x02, 0x00, 0x00, 0, 0, 0, 0, 0, 0, 0, 0);
    STORED_AS("19.99", 1, 0x00, 0xff, 0xfe, 0, 0, 0, 0, 0, 0, 0x07, 0xcf);
    STORED_AS("-1200", 1, 0x01, 0x00, 0x02, 0, 0, 0, 0, 0, 0, 0, 0x0c);
    STORED_AS("1e999", 1, 0x00, 0x03, 0xe7, 0, 0, 0, 0, 0, 0, 0, 1);
    STORED_AS("1e-999", 1, 0x00, 0xfc, 0x19, 0, 0, 0, 0, 0, 0, 0, 1);
    STORED_AS("~-0.3333333333333333333", 1, 0x03, 0xff, 0xed, 0x2e, 0x42, 0x61, 0x01, 0x83, 0x4d,
              0x55, 0x55);
    STORED_AS("9.999999999999999999e-999", 1, 0x00, 0xfc, 0x07, 0x8a, 0xc7, 0x23, 0x04, 0x89, 0xe7,
              0xff, 0xff);
    STORED_AS("18446744073709551615", 1, 0x00, 0x00, 0x00, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff,
              0xff);
}

// Nor may these. The bytes that are left out are 0.
TEST(the_stored_form_of_inf_nan_and_faults_is_fixed)
{
    const fxp zero = number("0"), one = number("1"), minus_one = number("-1");
    STORED_AS("inf", 1, 0x04);
    STORED_AS("-inf", 1, 0x05);
    STORED_AS("nan", 1, 0x08);
    STORED(number("1e1000"), "inf!overflow", 1, 0x14);
    STORED(fxp_add(number("1e1000"), one), "nan!overflow", 1, 0x18);
    STORED(fxp_div(minus_one, zero), "-inf!zero", 1, 0x25);
    STORED(fxp_div(zero, zero), "nan!zero", 1, 0x28);
    STORED(fxp_sqrt(minus_one), "nan!domain", 1, 0x38);
    STORED(fxp_not(number("1e30")), "nan!word", 1, 0x48);
    STORED(fxp_shift_left(one, minus_one), "nan!shift", 1, 0x58);
}

TEST(equal_values_are_stored_alike)
{
    STORED(number("1.500000000000000000"), "1.5", 1, 0x00, 0xff, 0xff, 0, 0, 0, 0, 0, 0, 0, 15);
    STORED(fxp_sub(number("-2.50"), number("-2.50")), "0", 1, 0x00);
    fxp text = fxp_nan(); // lib/mathex passes a text as a nan with an exponent
    text.tag += 77 * FXP_TAG_UNIT;
    STORED(text, "nan", 1, 0x08);
    STORED(fxp_from_uint64(10000000000000000000U), "10000000000000000000", 1, 0x00, 0x00, 19, 0, 0,
           0, 0, 0, 0, 0, 1);
}

TEST(other_bytes_are_refused)
{
    GIVES("decode ffffffffffffffffffffffff", "refused"); // erased flash
    GIVES("decode 000000000000000000000000", "refused");
    GIVES("decode 020000000000000000000001", "refused"); // a later version
    GIVES("decode 010100000000000000000000", "refused"); // -0
    GIVES("decode 01000000000000000000000a", "refused"); // a trailing zero
    GIVES("decode 010003e80000000000000001", "refused"); // 1e1000
    GIVES("decode 0100fc180000000000000001", "refused"); // 1e-1000
    GIVES("decode 01000001ffffffffffffffff", "refused"); // 20 digits with an exponent
    fxp value = number("7");
    CHECK(!fxp_decode((const uint8_t[FXP_ENCODED_SIZE]){0}, &value));
    CHECK_TEXT(text_of(value), "nan!domain");
}

// The patterns are IEEE 754's, and the decimals are Python's.
TEST(floats_at_their_limits)
{
    GIVES("from_binary32 0x3dcccccd", "~0.1000000014901161194");
    GIVES("from_binary32_shortest 0x3dcccccd", "0.1");
    GIVES("from_binary32 0x80000000", "0");
    GIVES("from_binary32_shortest 0xff800000", "-inf");
    GIVES("from_binary64 0xfff0000000000001", "nan!domain");
    GIVES("from_binary64 0x43efffffffffffff", "18446744073709549568");
    GIVES("from_binary64_shortest 1", "5e-324");
    GIVES("from_binary64_shortest 0x44b52d02c7e14af6", "1e23");
    GIVES("to_binary64 9007199254740993", "0x4340000000000000");
    GIVES("to_binary64 -1e-999", "0x8000000000000000");
    GIVES("to_binary64 1.797693134862315807e308", "0x7fefffffffffffff");
    GIVES("to_binary64 1.797693134862315808e308", "0x7ff0000000000000!");
    GIVES("to_binary32 -1e39", "0xff800000!");
    GIVES("to_binary32 -inf", "0xff800000");
    GIVES("to_binary32 nan", "0x7fc00000");
    GIVES("to_binary64 nan", "0x7ff8000000000000");
}

TEST(a_fault_does_not_pass_for_a_float)
{
    uint32_t bits;
    CHECK(!fxp_to_binary32(fxp_div(number("-1"), number("0")), &bits) && bits == 0xff800000);
    CHECK(!fxp_to_binary32(fxp_sqrt(number("-1")), &bits) && bits == 0x7fc00000);
}

TEST(bcd_and_parts_are_checked)
{
    uint8_t bytes[2] = {0xaa, 0xaa};
    CHECK(!fxp_to_bcd(number("100"), 2, bytes, 2) && !fxp_to_bcd(number("0.125"), 2, bytes, 2));
    CHECK(!fxp_to_bcd(number("-1"), 0, bytes, 2) && !fxp_to_bcd(number("0"), 0, bytes, 0));
    CHECK(!fxp_to_bcd(fxp_inf(), 0, bytes, 2) && !fxp_to_bcd(fxp_nan(), INT_MIN, bytes, 2));
    CHECK(!fxp_to_bcd(number("1"), INT_MAX, bytes, 2));
    CHECK(bytes[0] == 0xaa && bytes[1] == 0xaa);
    CHECK(fxp_to_bcd(number("9.5"), 2, bytes, 2) && bytes[0] == 0x09 && bytes[1] == 0x50);
    CHECK_TEXT(text_of(fxp_from_bcd(bytes, 0, 0)), "nan!domain");
    CHECK_TEXT(text_of(fxp_from_bcd(bytes, 2, INT_MAX)), "nan!domain");
    CHECK_TEXT(text_of(fxp_from_bcd(bytes, 2, INT_MIN)), "nan!domain");
    GIVES("from_bcd 123c 0", "nan!domain"); // a sign nibble
    GIVES("to_parts inf", "refused");
    GIVES("to_parts nan", "refused");
    GIVES("from_parts 1 0 5", "0");
    GIVES("from_parts 1 1 2147483647", "-inf!overflow");
    GIVES("from_parts 0 1 -2147483648", "~0");
}
