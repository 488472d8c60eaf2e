// Sums, products and quotients of any operands, and their rounding in any mode.
#include "internal/exact.h"

static int length_of(const struct exact *v)
{
    return fxp_limbs_length(v->limbs, EXACT_LIMBS);
}

// Whether v is below 2^bits, for fewer bits than it has.
static bool fits(const struct exact *v, int bits)
{
    int top = bits / LIMB_BITS;
    return length_of(v) <= top + 1 && v->limbs[top] >> bits % LIMB_BITS == 0;
}

OUT_OF_LINE void fxp_exact_set(struct exact *v, uint64_t high, uint64_t low, intptr_t tag)
{
    fxp x = {0, tag};
    v->exponent = exponent_of(&x);
    v->flags = flags_of(&x);
    fxp_limbs_from_wide(v->limbs, high, low);
    fxp_limbs_from_wide(v->limbs + WIDE_LIMBS, 0, 0);
}

void fxp_exact_load(struct exact *v, const fxp *x)
{
    fxp_exact_set(v, 0, x->coefficient, x->tag);
}

void fxp_exact_product(struct exact *v, const fxp *a, const fxp *b)
{
    fxp_exact_set(v, fxp_mul_high(a->coefficient, b->coefficient), a->coefficient * b->coefficient,
                  make_tag(exponent_of(a) + exponent_of(b), product_flags(a, b)));
}

static void append_digits(struct exact *v, int count, uint64_t digits)
{
    fxp_limbs_scale(v->limbs, EXACT_LIMBS, (limb)fxp_powers_of_ten[count], (limb)digits);
    v->exponent -= count;
}

// Long division, nine digits at a time, until there are two to spare or more than 2^160.
void fxp_exact_quotient(struct exact *v, const fxp *a, const fxp *b, int places)
{
    struct division first = fxp_divide(a->coefficient, b->coefficient);
    fxp_exact_set(v, 0, first.quotient,
                  make_tag(exponent_of(a) - exponent_of(b), product_flags(a, b)));
    uint64_t rest = first.rest;
    while (rest != 0 && v->exponent > -places - 2 && fits(v, 160)) {
        struct division d =
            fxp_divide_product(rest, fxp_powers_of_ten[LIMB_SCALE_DIGITS], b->coefficient);
        append_digits(v, LIMB_SCALE_DIGITS, d.quotient);
        rest = d.rest;
    }
    v->limbs[0] |= rest != 0;
}

OUT_OF_LINE enum tail fxp_exact_cut(struct exact *v, int digits, enum tail behind)
{
    while (digits > 0) {
        int length = length_of(v);
        // Once nothing is left, the remaining digits go in one step.
        int step = digits < LIMB_DIVIDE_DIGITS ? digits : LIMB_DIVIDE_DIGITS;
        limb unit = (limb)fxp_powers_of_ten[step];
        behind = fxp_tail(fxp_limbs_divide(v->limbs, length, unit), unit, behind);
        step = length == 0 ? digits : step;
        v->exponent += step;
        digits -= step;
    }
    return behind;
}

// Pads `high` while it has room; any gap that is left is cut off `low`, far below the rounding.
static void align(struct exact *high, struct exact *low)
{
    if (length_of(high) == 0)
        high->exponent = low->exponent;
    while (high->exponent > low->exponent && fits(high, 224)) {
        int gap = high->exponent - low->exponent;
        append_digits(high, gap < LIMB_SCALE_DIGITS ? gap : LIMB_SCALE_DIGITS, 0);
    }
    if (fxp_exact_cut(low, high->exponent - low->exponent, TAIL_NONE) != TAIL_NONE)
        low->limbs[0] |= 1;
}

void fxp_exact_add(struct exact *sum, struct exact *addend)
{
    bool higher = sum->exponent > addend->exponent;
    align(higher ? sum : addend, higher ? addend : sum);
    if ((sum->flags ^ addend->flags) & FXP_TAG_NEGATIVE)
        fxp_limbs_negate(addend->limbs, EXACT_LIMBS);
    fxp_limbs_add(sum->limbs, addend->limbs, EXACT_LIMBS, 1);
    if (sum->limbs[EXACT_LIMBS - 1] >> (LIMB_BITS - 1)) {
        fxp_limbs_negate(sum->limbs, EXACT_LIMBS);
        sum->flags ^= FXP_TAG_NEGATIVE;
    }
    sum->flags |= addend->flags & FXP_TAG_MARKED;
}

int fxp_exact_compare(struct exact *v, struct exact *other)
{
    other->flags ^= FXP_TAG_NEGATIVE;
    fxp_exact_add(v, other);
    return length_of(v) == 0 ? 0 : v->flags & FXP_TAG_NEGATIVE ? -1 : 1;
}

void fxp_exact_multiply(struct exact *v, const struct exact *factor)
{
    fxp left = {0, v->flags}, right = {0, factor->flags};
    struct exact product = {.exponent = v->exponent + factor->exponent,
                            .flags = product_flags(&left, &right)};
    for (int i = 0; i < EXACT_LIMBS; i++) {
        if (factor->limbs[i] != 0)
            fxp_limbs_add(product.limbs + i, v->limbs, EXACT_LIMBS - i, factor->limbs[i]);
    }
    *v = product;
}

// Whether x, of 20 digits, rounds to a whole number below 2^64 with no unwanted loss.
static bool keeps_twenty_digits(const fxp *x, enum tail tail, int places, enum fxp_rounding mode)
{
    if (exponent_of(x) != 0 || (tail != TAIL_NONE && places != 0))
        return false;
    return x->coefficient < UINT64_MAX || !fxp_rounds_up(x, tail, mode);
}

fxp fxp_exact_round(struct exact *v, int places, enum fxp_rounding mode)
{
    // Cut no more than it takes to fit 64 bits.
    enum tail tail = TAIL_NONE;
    while (!fits(v, 64))
        tail = fxp_exact_cut(v, !fits(v, 96) ? 8 : !fits(v, 74) ? 4 : 1, tail);

    fxp x = {limbs_word(v->limbs), make_tag(v->exponent, v->flags)};
    int excess = -places - v->exponent;
    if (excess <= 0)
        excess = x.coefficient >= TEN_TO_19 && !keeps_twenty_digits(&x, tail, places, mode);
    if (excess > 0)
        tail = fxp_cut(&x, excess, tail);
    if (tail != TAIL_NONE && exponent_of(&x) > -places)
        x.tag |= FXP_TAG_MARKED;
    return fxp_pack(x.coefficient + fxp_rounds_up(&x, tail, mode), x.tag);
}
