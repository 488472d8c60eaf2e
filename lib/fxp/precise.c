// Arithmetic, exp, ln, sin and cos for the retry.
#include "internal/precise.h"

// Below every real exponent, and safe to add to itself.
enum { ZERO_EXPONENT = -10000 };

// pi^80 / 80! is below 2^-262.
enum { TAYLOR_TERMS = 80 };

void fxp_precise_set(struct precise *p, const uint32_t *limbs, int count, int exponent)
{
    int length = fxp_limbs_length(limbs, count);
    for (int i = 0, from = length - PRECISE_LIMBS; i < PRECISE_LIMBS; i++, from++)
        p->limbs[i] = from < 0 ? 0 : limbs[from];
    p->exponent = (int16_t)(length == 0 ? ZERO_EXPONENT : exponent - (count - length));
}

void fxp_precise_copy(struct precise *p, const struct precise *from)
{
    fxp_precise_set(p, from->limbs, PRECISE_LIMBS, from->exponent);
    p->negative = from->negative;
}

static uint32_t limb_at(const struct precise *p, int index)
{
    return index >= 0 && index < PRECISE_LIMBS ? p->limbs[index] : 0;
}

// The limb of p that is worth 2^(32 * place), with the sign of p.
static int64_t signed_limb(const struct precise *p, int place)
{
    int64_t limb = limb_at(p, place - p->exponent + PRECISE_LIMBS);
    return p->negative ? -limb : limb;
}

void fxp_precise_add(struct precise *p, const struct precise *addend, int sign)
{
    enum { COUNT = PRECISE_LIMBS + 1 };
    uint32_t sum[COUNT];
    int exponent = (p->exponent > addend->exponent ? p->exponent : addend->exponent) + 1;
    int64_t carry = 0;
    for (int i = 0, place = exponent - COUNT; i < COUNT; i++, place++, carry >>= 32) {
        carry += signed_limb(p, place) + sign * signed_limb(addend, place);
        sum[i] = (uint32_t)carry;
    }
    p->negative = carry < 0;
    if (p->negative)
        fxp_limbs_negate(sum, COUNT);
    fxp_precise_set(p, sum, COUNT, exponent);
}

void fxp_precise_mul(struct precise *p, const struct precise *factor)
{
    uint32_t product[2 * PRECISE_LIMBS];
    fxp_limbs_multiply(product, p->limbs, PRECISE_LIMBS, factor->limbs, PRECISE_LIMBS);
    p->negative ^= factor->negative;
    fxp_precise_set(p, product, 2 * PRECISE_LIMBS, p->exponent + factor->exponent);
}

void fxp_precise_div(struct precise *p, uint32_t divisor)
{
    uint32_t quotient[PRECISE_LIMBS + 1];
    for (int i = 0; i <= PRECISE_LIMBS; i++)
        quotient[i] = limb_at(p, i - 1);
    fxp_limbs_divide(quotient, PRECISE_LIMBS + 1, divisor);
    fxp_precise_set(p, quotient, PRECISE_LIMBS + 1, p->exponent);
}

// p = (word * factor + addend) * 10^power.
static void load_decimal(struct precise *p, uint64_t word, uint32_t factor, uint32_t addend,
                         int power)
{
    static const struct precise ten_thousand = {{[PRECISE_LIMBS - 1] = 10000}, 1, false};
    uint32_t limbs[4];
    uint32_t odd_power = (uint32_t)fxp_powers_of_ten[power & 3];
    fxp_limbs_from_wide(limbs, 0, word);
    limbs[2] = fxp_limbs_scale(limbs, 2, factor * odd_power, addend * odd_power);
    fxp_precise_set(p, limbs, 3, 3);
    p->negative = false;
    for (power >>= 2; power > 0; power--)
        fxp_precise_mul(p, &ten_thousand);
    for (; power < 0; power++)
        fxp_precise_div(p, 10000);
}

void fxp_precise_load(struct precise *p, const fxp *x)
{
    load_decimal(p, x->coefficient, 1, 0, exponent_of(x));
    p->negative = sign_of(x);
}

void fxp_precise_load_tie(struct precise *p, const struct candidate *candidate)
{
    load_decimal(p, candidate->truncated.coefficient, 10, 5,
                 exponent_of(&candidate->truncated) - 1);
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

bool fxp_precise_above_tie(struct precise *p, const struct candidate *candidate,
                           const struct precise *factor)
{
    struct precise tie;
    fxp_precise_load_tie(&tie, candidate);
    if (factor != NULL)
        fxp_precise_mul(&tie, factor);
    p->negative = tie.negative = false;
    return fxp_precise_above(p, &tie);
}

// Horner's rule on the derivatives at 0, which repeat in fours.
void fxp_precise_taylor(struct precise *sum, const struct precise *x, enum taylor function)
{
    static const int8_t derivatives[][4] = {
        [TAYLOR_EXP] = {1, 1, 1, 1}, [TAYLOR_SIN] = {0, 1, 0, -1}, [TAYLOR_COS] = {1, 0, -1, 0}};
    fxp_precise_copy(sum, &fxp_precise_one);
    for (uint32_t n = TAYLOR_TERMS; n > 0; n--) {
        int derivative = (int)derivatives[function][(n - 1) % 4];
        fxp_precise_mul(sum, x);
        fxp_precise_div(sum, n);
        if (derivative != 0)
            fxp_precise_add(sum, &fxp_precise_one, derivative);
    }
}

void fxp_precise_exp(struct precise *p)
{
    struct precise reduced;
    fxp_precise_copy(&reduced, p);
    int halvings = p->exponent > 0 ? 11 : 0;
    fxp_precise_div(&reduced, 1U << halvings);
    fxp_precise_taylor(p, &reduced, TAYLOR_EXP);
    while (halvings-- > 0)
        fxp_precise_mul(p, p);
}

RARE static void load_estimated_ln(struct precise *p, const fxp *x)
{
    struct estimate e;
    fxp_estimate_log10(&e, x);
    fxp_estimate_mul(&e, &fxp_ln_10);
    uint32_t limbs[4];
    fxp_estimate_to_fixed(&e.mantissa, &e, 96);
    fxp_limbs_from_wide(limbs, e.mantissa.high, e.mantissa.low);
    fxp_precise_set(p, limbs, 4, 1);
    p->negative = e.negative;
}

// p += ln(ratio), for a ratio within 2^-81 of 1: two terms of the series leave 2^-244.
RARE static void add_ln_near_one(struct precise *p, struct precise *ratio)
{
    fxp_precise_add(ratio, &fxp_precise_one, -1);
    fxp_precise_add(p, ratio, 1);
    fxp_precise_mul(ratio, ratio);
    fxp_precise_div(ratio, 2);
    fxp_precise_add(p, ratio, -1);
}

// Corrects the estimate y, by ln x = y + ln(x / e^y).
void fxp_precise_ln(struct precise *p, const fxp *x)
{
    load_estimated_ln(p, x);
    struct precise ratio;
    fxp_precise_copy(&ratio, p);
    ratio.negative = !ratio.negative;
    fxp_precise_exp(&ratio);
    fxp_precise_times(&ratio, x);
    add_ln_near_one(p, &ratio);
}
