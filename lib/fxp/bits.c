// Bit operations, on 128-bit two's complement, which is wide enough to stand for unbounded.
#include "internal/number.h"

// What the operands pass on to the result, besides their bits.
struct status {
    intptr_t mark;
    enum fxp_fault carried; // an operand's own fault, which comes before a fresh one
    enum fxp_fault fresh;
};

static void fail(struct status *status, enum fxp_fault fault)
{
    if (status->fresh == FXP_OK)
        status->fresh = fault;
}

OUT_OF_LINE static wide bits_of_any(fxp x, struct status *status)
{
    if (is_poison(x)) {
        if (status->carried == FXP_OK)
            status->carried = fxp_fault_of(x);
        return wide_of(0);
    }
    x = fxp_round(x, 0, FXP_DOWN);
    status->mark |= mark_of(x);
    uint64_t magnitude = 0;
    if (fxp_is_special(x) || !fxp_whole_magnitude(x, &magnitude))
        fail(status, FXP_WORD_OVERFLOW);
    return sign_of(x) ? wide_negate(wide_of(magnitude)) : wide_of(magnitude);
}

static wide bits_of(fxp x, struct status *status)
{
    return x.tag == 0 ? wide_of(x.coefficient) : bits_of_any(x, status);
}

static fxp number_of(wide bits, const struct status *status)
{
    if (status->carried != FXP_OK || status->fresh != FXP_OK)
        return make_nan(status->carried != FXP_OK ? status->carried : status->fresh);
    if (bits.high == 0)
        return make_whole(bits.low, status->mark);
    if (bits.high == UINT64_MAX && bits.low != 0)
        return make_whole(-bits.low, status->mark | FXP_TAG_NEGATIVE);
    return make_nan(FXP_WORD_OVERFLOW);
}

enum logic { AND, OR, XOR };

static uint64_t apply(enum logic logic, uint64_t a, uint64_t b)
{
    return logic == AND ? a & b : logic == OR ? a | b : a ^ b;
}

static fxp combine(fxp a, fxp b, enum logic logic)
{
    struct status status = {0};
    wide left = bits_of(a, &status);
    wide right = bits_of(b, &status);
    return number_of((wide){apply(logic, left.high, right.high), apply(logic, left.low, right.low)},
                     &status);
}

fxp fxp_and(fxp a, fxp b)
{
    return combine(a, b, AND);
}

fxp fxp_or(fxp a, fxp b)
{
    return combine(a, b, OR);
}

fxp fxp_xor(fxp a, fxp b)
{
    return combine(a, b, XOR);
}

fxp fxp_not(fxp x)
{
    return combine(x, make_whole(1, FXP_TAG_NEGATIVE), XOR);
}

// A shift count or bit position: 0 to 63, or 64 for anything higher.
static int position_of(fxp x, struct status *status, enum fxp_fault if_negative)
{
    wide bits = bits_of(x, status);
    if (bits.high != 0)
        fail(status, if_negative);
    return bits.low < 64 ? (int)bits.low : 64;
}

fxp fxp_shift_left(fxp x, fxp count)
{
    struct status status = {0};
    wide bits = bits_of(x, &status);
    int shift = position_of(count, &status, FXP_NEGATIVE_SHIFT);
    if (shift == 64 && !wide_is_zero(bits))
        fail(&status, FXP_WORD_OVERFLOW);
    return number_of(wide_left(bits, shift % 64), &status);
}

fxp fxp_shift_right(fxp x, fxp count)
{
    struct status status = {0};
    wide bits = bits_of(x, &status);
    int shift = position_of(count, &status, FXP_NEGATIVE_SHIFT);
    bits.low = shift == 64 ? bits.high : wide_right(bits, shift).low;
    return number_of(bits, &status);
}

fxp fxp_bits(fxp x, fxp high, fxp low)
{
    struct status status = {0};
    uint64_t field = bits_of(x, &status).low;
    int top = position_of(high, &status, FXP_DOMAIN);
    int bottom = position_of(low, &status, FXP_DOMAIN);
    if (top == 64 || bottom > top)
        fail(&status, FXP_DOMAIN);
    else
        field = (field & UINT64_MAX >> (63 - top)) >> bottom;
    return number_of(wide_of(field), &status);
}

fxp fxp_popcount(fxp x)
{
    struct status status = {0};
    unsigned ones = 0;
    for (uint64_t word = bits_of(x, &status).low; word != 0; word &= word - 1)
        ones++;
    return number_of(wide_of(ones), &status);
}

static fxp wrap(fxp x, int width, bool is_signed)
{
    struct status status = {0};
    uint64_t word = bits_of(x, &status).low;
    if (width < 1 || width > 64) {
        fail(&status, FXP_DOMAIN);
        width = 64;
    }
    uint64_t mask = UINT64_MAX >> (64 - width);
    bool negative = is_signed && (word >> (width - 1) & 1);
    return number_of(negative ? (wide){UINT64_MAX, word | ~mask} : wide_of(word & mask), &status);
}

fxp fxp_wrap_unsigned(fxp x, int width)
{
    return wrap(x, width, false);
}

fxp fxp_wrap_signed(fxp x, int width)
{
    return wrap(x, width, true);
}
