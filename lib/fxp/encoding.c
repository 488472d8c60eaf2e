// The stored form of a number. README.md gives its layout, which must never change.
#include "internal/number.h"

enum { AT_VERSION, AT_FLAGS, AT_EXPONENT, AT_COEFFICIENT = AT_EXPONENT + 2 };
enum { VERSION = 1 };
enum { IS_NEGATIVE = 1, IS_MARKED = 2, IS_INF = 4, IS_NAN = 8, FAULT_SHIFT = 4 };

_Static_assert(AT_COEFFICIENT + sizeof(uint64_t) == FXP_ENCODED_SIZE, "the fields fill the bytes");
_Static_assert(FXP_OVERFLOW == 1 && FXP_DIVISION_BY_ZERO == 2 && FXP_DOMAIN == 3 &&
                   FXP_WORD_OVERFLOW == 4 && FXP_NEGATIVE_SHIFT == 5,
               "a fault is stored as its number");

// Spoils x.
static void encode(uint8_t *bytes, fxp *x)
{
    unsigned flags = (sign_of(x) ? IS_NEGATIVE : 0) | (mark_of(x) ? IS_MARKED : 0);
    if (is_special(x)) {
        flags |= (is_nan(x) ? IS_NAN : IS_INF) | (unsigned)fault_of(x) << FAULT_SHIFT;
        x->coefficient = 0;
    }
    fxp_trim(x); // which also gives 0 the exponent 0
    bytes[AT_VERSION] = VERSION;
    bytes[AT_FLAGS] = (uint8_t)flags;
    bytes[AT_EXPONENT] = (uint8_t)(exponent_of(x) >> 8);
    bytes[AT_EXPONENT + 1] = (uint8_t)exponent_of(x);
    uint64_t rest = x->coefficient;
    for (int i = FXP_ENCODED_SIZE - 1; i >= AT_COEFFICIENT; i--, rest >>= 8)
        bytes[i] = (uint8_t)rest;
}

void fxp_encode(uint8_t bytes[FXP_ENCODED_SIZE], fxp x)
{
    encode(bytes, &x);
}

// Makes a valid number of any bytes: the right one, if they are valid too.
static fxp read_leniently(const uint8_t *bytes)
{
    unsigned flags = bytes[AT_FLAGS], fault = flags >> FAULT_SHIFT;
    intptr_t sign = flags & IS_NEGATIVE ? FXP_TAG_NEGATIVE : 0;
    if (flags & IS_NAN)
        return make_nan(fault <= FXP_NEGATIVE_SHIFT ? (enum fxp_fault)fault : FXP_OK);
    if (flags & IS_INF)
        return make_inf(sign, fault <= FXP_DIVISION_BY_ZERO ? (enum fxp_fault)fault : FXP_OK);
    wide coefficient = {0, 0};
    for (int i = AT_COEFFICIENT; i < FXP_ENCODED_SIZE; i++)
        coefficient.low = coefficient.low << 8 | bytes[i];
    int exponent = (int16_t)(bytes[AT_EXPONENT] << 8 | bytes[AT_EXPONENT + 1]);
    intptr_t mark = flags & IS_MARKED ? FXP_TAG_MARKED : 0;
    return fxp_pack_wide(&coefficient, make_tag(exponent, sign | mark));
}

// A number has just one encoding, so the bytes are valid only if they are what it encodes to.
bool fxp_decode(const uint8_t bytes[FXP_ENCODED_SIZE], fxp *value)
{
    fxp x = read_leniently(bytes), spare = copy_of(&x);
    uint8_t again[FXP_ENCODED_SIZE];
    encode(again, &spare);
    for (int i = 0; i < FXP_ENCODED_SIZE; i++) {
        if (again[i] != bytes[i]) {
            *value = make_nan(FXP_DOMAIN);
            return false;
        }
    }
    *value = copy_of(&x);
    return true;
}
