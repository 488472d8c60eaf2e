// Hyperbolic sine, cosine and tangent.
#include "internal/precise.h"

enum hyperbolic { SINH, COSH, TANH };

// Below 10^NEGLIGIBLE, sinh x and tanh x round to x. From 10^SATURATED on, tanh x rounds to 1.
enum { NEGLIGIBLE = -10, SATURATED = 2 };

// Below 1/2 the sine and cosine series serve, without their alternating signs.
static void estimate_small(struct estimate *sine, struct estimate *cosine, const struct estimate *x)
{
    struct estimate *square = sine;
    fxp_estimate_copy(square, x);
    fxp_estimate_mul(square, x);
    fxp_estimate_series(cosine, &fxp_cos_series, square);
    fxp_estimate_series(sine, &fxp_sin_series, square);
    fxp_estimate_mul(sine, x);
}

// (e^x - e^-x) / 2 and (e^x + e^-x) / 2, less the power of ten returned. From 1/2 on, the
// difference magnifies the 2^-85 of e^x at most 2.2 times. Spoils x.
static int estimate_large(struct estimate *sine, struct estimate *cosine, struct estimate *x)
{
    int power = fxp_estimate_exp(x);
    fxp_estimate_copy(sine, x);
    fxp_estimate_copy(cosine, x);
    if (power < 20) {
        struct estimate *inverse = x;
        fxp_estimate_invert(inverse);
        fxp_estimate_scale(inverse, -2 * power);
        fxp_estimate_add(cosine, inverse);
        inverse->negative = true;
        fxp_estimate_add(sine, inverse);
    }
    sine->exponent--;
    cosine->exponent--;
    return power;
}

OUT_OF_LINE static bool round_hyperbolic(const fxp *x, enum hyperbolic function,
                                         struct candidate *candidate)
{
    struct estimate argument, sine, cosine;
    int power = 0;
    fxp_estimate_load(&argument, x);
    if (argument.exponent < 0)
        estimate_small(&sine, &cosine, &argument);
    else
        power = estimate_large(&sine, &cosine, &argument);
    if (function == TANH) {
        fxp_estimate_div(&sine, &cosine);
        power = 0;
    }
    return fxp_estimate_round(function == COSH ? &cosine : &sine, power, candidate);
}

// With E = e^x, these are (E^2 - 1) / 2E, (E^2 + 1) / 2E and (E^2 - 1) / (E^2 + 1).
RARE static bool hyperbolic_is_above(const fxp *x, enum hyperbolic function,
                                     const struct candidate *candidate)
{
    struct precise dividend, divisor;
    fxp_precise_load(&divisor, x);
    fxp_precise_times(&divisor, &(fxp){1, make_tag(fxp_precise_exp(&divisor), 0)});
    fxp_precise_copy(&dividend, &divisor);
    fxp_precise_mul(&dividend, &divisor);
    if (function == TANH)
        fxp_precise_copy(&divisor, &dividend);
    fxp_precise_add(&divisor, function == TANH ? &fxp_precise_one : &divisor, 1);
    fxp_precise_add(&dividend, &fxp_precise_one, function == COSH ? 1 : -1);
    return fxp_precise_above_tie(&dividend, 0, candidate, &divisor);
}

static fxp hyperbolic(fxp *x, enum hyperbolic function)
{
    intptr_t sign = function == COSH ? 0 : sign_of(x);
    if (is_poison(x))
        return fxp_pass(x, 0);
    if (is_special(x))
        return function == TANH ? make_whole(1, sign) : make_inf(sign, FXP_OK);
    if (is_zero(x))
        return make_whole(function == COSH, mark_of(x));
    if (function != COSH && fxp_magnitude(x) < NEGLIGIBLE)
        return fxp_pass(x, FXP_TAG_MARKED);
    if (function == TANH && fxp_magnitude(x) >= SATURATED)
        return make_whole(1, sign | FXP_TAG_MARKED);
    struct candidate candidate;
    take_flags(x);
    if (!round_hyperbolic(x, function, &candidate))
        candidate.up = hyperbolic_is_above(x, function, &candidate);
    return candidate_result(&candidate, sign);
}

fxp fxp_sinh(fxp x)
{
    return hyperbolic(&x, SINH);
}

fxp fxp_cosh(fxp x)
{
    return hyperbolic(&x, COSH);
}

fxp fxp_tanh(fxp x)
{
    return hyperbolic(&x, TANH);
}
