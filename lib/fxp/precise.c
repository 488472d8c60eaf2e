// Arithmetic for the retry, and its conversion from decimal.
#include "internal/precise.h"

// Below every real exponent, and safe to add to itself.
enum { ZERO_EXPONENT = -10000 };

void fxp_precise_set(struct precise *p, const limb *limbs, int count, int exponent)
{
    const limb *from = limbs + count;
    for (; from != limbs && from[-1] == 0; from--)
        exponent--;
    p->exponent = (int16_t)(from == limbs ? ZERO_EXPONENT : exponent);
    for (limb *to = p->limbs + PRECISE_LIMBS; to != p->limbs;)
        *--to = from != limbs ? *--from : 0;
}

void fxp_precise_copy(struct precise *p, const struct precise *from)
{
    fxp_precise_set(p, from->limbs, PRECISE_LIMBS, from->exponent);
    p->negative = from->negative;
}

void fxp_precise_to_fixed(limb *limbs, int count, const struct precise *p, int exponent)
{
    int from = exponent - count - (p->exponent - PRECISE_LIMBS);
    for (limb *end = limbs + count; limbs != end; from++)
        *limbs++ = (unsigned)from < PRECISE_LIMBS ? p->limbs[from] : 0;
}

// Copies the limbs of p, with a 0 below them.
FXP_INLINE void widen(limb *limbs, const struct precise *p)
{
    limb previous = 0;
    for (int i = 0; i < PRECISE_LIMBS; i++) {
        limbs[i] = previous;
        previous = p->limbs[i];
    }
    limbs[PRECISE_LIMBS] = previous;
}

// In two's complement, with a limb on top for the carry and the sign.
void fxp_precise_add(struct precise *p, const struct precise *addend, int sign)
{
    enum { COUNT = PRECISE_LIMBS + 1 };
    limb sum[COUNT], part[COUNT];
    int exponent = (p->exponent > addend->exponent ? p->exponent : addend->exponent) + 1;
    fxp_precise_to_fixed(sum, COUNT, p, exponent);
    fxp_precise_to_fixed(part, COUNT, addend, exponent);
    if ((p->negative != addend->negative) != (sign < 0))
        fxp_limbs_negate(part, COUNT);
    fxp_limbs_add(sum, part, COUNT, 1);
    if (sum[COUNT - 1] >> (LIMB_BITS - 1)) {
        fxp_limbs_negate(sum, COUNT);
        p->negative = !p->negative;
    }
    fxp_precise_set(p, sum, COUNT, exponent);
}

// The product has a limb more than p, in case its top one is 0.
void fxp_precise_mul_limbs(struct precise *p, const limb *limbs, int count, int exponent)
{
    limb product[PRECISE_LIMBS + 1];
    int length = fxp_limbs_length(limbs + 1, count - 1) + 1;
    widen(product, p);
    fxp_limbs_mul_high(product, PRECISE_LIMBS + 1, limbs, length);
    fxp_precise_set(p, product, PRECISE_LIMBS + 1, p->exponent + exponent - (count - length));
}

void fxp_precise_mul(struct precise *p, const struct precise *factor)
{
    p->negative ^= factor->negative;
    fxp_precise_mul_limbs(p, factor->limbs, PRECISE_LIMBS, factor->exponent);
}

void fxp_precise_div(struct precise *p, limb divisor)
{
    limb quotient[PRECISE_LIMBS + 1];
    widen(quotient, p);
    fxp_limbs_divide(quotient, PRECISE_LIMBS + 1, divisor);
    fxp_precise_set(p, quotient, PRECISE_LIMBS + 1, p->exponent);
}

// p = 10^(LIMB_DIVIDE_DIGITS * steps). The first few steps are taken singly. For each further bit
// of their count, p is squared.
static void load_power_of_ten(struct precise *p, int steps)
{
    enum { FEW = 5 };
    const limb unit = (limb)fxp_powers_of_ten[LIMB_DIVIDE_DIGITS];
    int count = steps < 0 ? -steps : steps, bit = 0;
    while (count >> bit > FEW)
        bit++;
    fxp_precise_copy(p, &fxp_precise_one);
    for (int singles = count >> bit;; singles = count >> --bit & 1) {
        for (; singles > 0; singles--) {
            if (steps < 0)
                fxp_precise_div(p, unit);
            else
                fxp_precise_mul_limbs(p, &unit, 1, 1);
        }
        if (bit == 0)
            return;
        fxp_precise_mul(p, p);
    }
}

// p = (word * factor + addend) * 10^power, where the factor is 1 or 10.
static void load_decimal(struct precise *p, uint64_t word, limb factor, limb addend, int power)
{
    int steps = (power < 0 ? power - (LIMB_DIVIDE_DIGITS - 1) : power) / LIMB_DIVIDE_DIGITS;
    limb odd_power = (limb)fxp_powers_of_ten[power - steps * LIMB_DIVIDE_DIGITS], limbs[WIDE_LIMBS];
    load_power_of_ten(p, steps);
    fxp_limbs_from_wide(limbs, 0, word);
    fxp_limbs_scale(limbs, WORD_LIMBS + 1, factor * odd_power, addend * odd_power);
    fxp_precise_mul_limbs(p, limbs, WORD_LIMBS + 1, WORD_LIMBS + 1);
}

void fxp_precise_load(struct precise *p, const fxp *x)
{
    load_decimal(p, x->coefficient, 1, 0, exponent_of(x));
    p->negative = sign_of(x);
}

static void load_tie(struct precise *p, const struct candidate *candidate, int less_power)
{
    load_decimal(p, candidate->truncated.coefficient, 10, 5,
                 exponent_of(&candidate->truncated) - 1 - less_power);
}

void fxp_precise_load_tie(struct precise *p, const struct candidate *candidate)
{
    load_tie(p, candidate, 0);
}

void fxp_precise_times(struct precise *p, const fxp *x)
{
    struct precise factor;
    fxp_precise_load(&factor, x);
    fxp_precise_mul(p, &factor);
}

bool fxp_precise_above(struct precise *p, const struct precise *q)
{
    fxp_precise_add(p, q, -1);
    return !p->negative;
}

bool fxp_precise_above_tie(struct precise *p, int power, const struct candidate *candidate,
                           const struct precise *factor)
{
    struct precise tie;
    load_tie(&tie, candidate, power);
    if (factor != NULL)
        fxp_precise_mul(&tie, factor);
    p->negative = tie.negative = false;
    return fxp_precise_above(p, &tie);
}
