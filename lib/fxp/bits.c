// Bit operations, on 128-bit two's complement, which is wide enough to stand for unbounded.
#include "internal/cut.h"

// The result so far, and what the operands pass on to it.
struct work {
    wide bits;
    intptr_t mark;
    enum fxp_fault carried; // an operand's own fault, which comes before a fresh one
    enum fxp_fault fresh;
};

static void fail(struct work *work, enum fxp_fault fault)
{
    if (work->fresh == FXP_OK)
        work->fresh = fault;
}

// Truncates x into `bits`.
static void read_operand(struct work *work, fxp *x, wide *bits)
{
    wide_set(bits, 0, x->coefficient);
    if (x->tag == 0)
        return;
    if (is_poison(x)) {
        bits->low = 0;
        if (work->carried == FXP_OK)
            work->carried = fault_of(x);
        return;
    }
    fxp_round_to_exponent(x, 0, FXP_DOWN);
    work->mark |= mark_of(x);
    if (!fxp_whole_magnitude(x, &bits->low))
        fail(work, FXP_WORD_OVERFLOW);
    if (sign_of(x))
        fxp_wide_negate(bits);
}

static void begin(struct work *work, fxp *x)
{
    work->mark = 0;
    work->carried = work->fresh = FXP_OK;
    read_operand(work, x, &work->bits);
}

// A shift count or bit position: 0 to 63, or 64 for anything higher.
static int read_position(struct work *work, fxp *x, enum fxp_fault if_negative)
{
    wide bits;
    read_operand(work, x, &bits);
    if (bits.high != 0)
        fail(work, if_negative);
    return bits.low < 64 ? (int)bits.low : 64;
}

OUT_OF_LINE static fxp result_of(struct work *work)
{
    bool negative = fxp_wide_take_sign(&work->bits);
    if (work->bits.high != 0)
        fail(work, FXP_WORD_OVERFLOW);
    if (work->carried != FXP_OK || work->fresh != FXP_OK)
        return make_nan(work->carried != FXP_OK ? work->carried : work->fresh);
    return make_whole(work->bits.low, work->mark | (negative ? FXP_TAG_NEGATIVE : 0));
}

enum logic { AND, OR, XOR };

static uint64_t apply(enum logic logic, uint64_t a, uint64_t b)
{
    return logic == AND ? a & b : logic == OR ? a | b : a ^ b;
}

static fxp combine(fxp *a, enum logic logic, fxp *b)
{
    if ((a->tag | b->tag) == 0)
        return make_whole(apply(logic, a->coefficient, b->coefficient), 0);
    struct work work;
    wide other;
    begin(&work, a);
    read_operand(&work, b, &other);
    wide_set(&work.bits, apply(logic, work.bits.high, other.high),
             apply(logic, work.bits.low, other.low));
    return result_of(&work);
}

fxp fxp_and(fxp a, fxp b)
{
    return combine(&a, AND, &b);
}

fxp fxp_or(fxp a, fxp b)
{
    return combine(&a, OR, &b);
}

fxp fxp_xor(fxp a, fxp b)
{
    return combine(&a, XOR, &b);
}

fxp fxp_not(fxp x)
{
    fxp all_ones = make_whole(1, FXP_TAG_NEGATIVE);
    return combine(&x, XOR, &all_ones);
}

fxp fxp_shift_left(fxp x, fxp count)
{
    struct work work;
    begin(&work, &x);
    int shift = read_position(&work, &count, FXP_NEGATIVE_SHIFT);
    if (shift < 64)
        fxp_wide_left(&work.bits, shift);
    else if (work.bits.low != 0)
        fail(&work, FXP_WORD_OVERFLOW);
    return result_of(&work);
}

fxp fxp_shift_right(fxp x, fxp count)
{
    struct work work;
    begin(&work, &x);
    int shift = read_position(&work, &count, FXP_NEGATIVE_SHIFT);
    uint64_t sign_bits = work.bits.high;
    if (shift < 64)
        fxp_wide_right(&work.bits, shift);
    wide_set(&work.bits, sign_bits, shift < 64 ? work.bits.low : sign_bits);
    return result_of(&work);
}

fxp fxp_bits(fxp x, fxp high, fxp low)
{
    struct work work;
    begin(&work, &x);
    int top = read_position(&work, &high, FXP_DOMAIN);
    int bottom = read_position(&work, &low, FXP_DOMAIN);
    if (top == 64 || bottom > top)
        fail(&work, FXP_DOMAIN);
    else
        wide_set(&work.bits, 0, (work.bits.low & UINT64_MAX >> (63 - top)) >> bottom);
    return result_of(&work);
}

fxp fxp_popcount(fxp x)
{
    struct work work;
    begin(&work, &x);
    unsigned ones = 0;
    for (uint64_t word = work.bits.low; word != 0; word &= word - 1)
        ones++;
    wide_set(&work.bits, 0, ones);
    return result_of(&work);
}

static fxp wrap(fxp *x, int width, bool is_signed)
{
    struct work work;
    begin(&work, x);
    if (width < 1 || width > 64) {
        fail(&work, FXP_DOMAIN);
        return result_of(&work);
    }
    uint64_t top_bit = UINT64_C(1) << (width - 1), mask = 2 * top_bit - 1;
    uint64_t sign_bits = is_signed && (work.bits.low & top_bit) ? UINT64_MAX : 0;
    wide_set(&work.bits, sign_bits, (work.bits.low & mask) | (sign_bits & ~mask));
    return result_of(&work);
}

fxp fxp_wrap_unsigned(fxp x, int width)
{
    return wrap(&x, width, false);
}

fxp fxp_wrap_signed(fxp x, int width)
{
    return wrap(&x, width, true);
}
