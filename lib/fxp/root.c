// Square roots and hypotenuses, both rounded by an exact test.
#include "internal/estimate.h"
#include "internal/exact.h"

OUT_OF_LINE static fxp sqrt_unusual(fxp x)
{
    if (is_poison(x))
        return fxp_poisoned(x, x);
    return sign_of(x) ? make_nan(FXP_DOMAIN) : x;
}

fxp fxp_sqrt(fxp x)
{
    if ((x.tag & (FXP_TAG_SPECIAL | FXP_TAG_NEGATIVE)) || x.coefficient == 0)
        return sqrt_unusual(x);

    // Pad to 37 or 38 digits and an even exponent, so that the root has 19.
    // A coefficient of 20 digits has exponent 0, so it takes the shorter padding.
    x = filled(x);
    intptr_t zeros = 18 + (fxp_exponent(x) & 1);
    wide square = wide_product(x.coefficient, fxp_powers_of_ten[zeros]);
    intptr_t tag = make_tag((fxp_exponent(x) - zeros) >> 1, mark_of(x));
    uint64_t root = fxp_wide_sqrt(square);

    // (root + 1/2)^2 is not whole, so there is never a tie.
    wide rest = wide_sub(square, wide_product(root, root));
    if (wide_is_zero(rest))
        return fxp_trim((fxp){root, tag});
    return (fxp){root + wide_less(wide_of(root), rest), tag | FXP_TAG_MARKED};
}

// The whole number nearest to hypot(a, b) / 10^exponent, or all but as near.
OUT_OF_LINE static wide estimate_hypot(fxp a, fxp b, int exponent)
{
    struct estimate sum, square;
    fxp_estimate_load(&sum, a);
    fxp_estimate_mul(&sum, &sum);
    fxp_estimate_load(&square, b);
    fxp_estimate_mul(&square, &square);
    fxp_estimate_add(&sum, &square);
    fxp_estimate_sqrt(&sum);
    fxp_estimate_scale(&sum, -exponent);
    return wide_right(wide_add(fxp_estimate_fixed(&sum, 1), wide_of(1)), 1);
}

// The sign of a^2 + b^2 - (guess * 10^exponent)^2.
OUT_OF_LINE static int side_of_guess(fxp a, fxp b, wide guess, int exponent)
{
    struct exact sum, square;
    fxp_exact_product(&sum, a, a);
    fxp_exact_product(&square, b, b);
    fxp_exact_add(&sum, &square);
    fxp_exact_set(&square, guess, make_tag(exponent, 0));
    fxp_exact_multiply(&square, &square);
    square.flags = FXP_TAG_NEGATIVE;
    fxp_exact_add(&sum, &square);
    if (fxp_limbs_length(sum.limbs, EXACT_LIMBS) == 0)
        return 0;
    return sum.flags & FXP_TAG_NEGATIVE ? -1 : 1;
}

// With 20 digits or more, every tie and every exact result is a whole number. So the nearest one,
// and which side of it the root lies on, decide the rounding.
static fxp hypot_long(fxp a, fxp b)
{
    int a_magnitude = fxp_magnitude(a), b_magnitude = fxp_magnitude(b);
    int exponent = (a_magnitude > b_magnitude ? a_magnitude : b_magnitude) - FXP_DIGITS;
    wide guess = estimate_hypot(a, b, exponent);
    int side = side_of_guess(a, b, guess, exponent);
    wide tenths = wide_sub(wide_times(guess, 10), wide_of(side < 0));
    tenths.low |= side > 0;
    return fxp_from_wide(tenths, make_tag(exponent - 1, mark_of(a) | mark_of(b)));
}

fxp fxp_hypot(fxp a, fxp b)
{
    if (fxp_is_special(a) || fxp_is_special(b)) {
        // As in IEEE 754, inf outweighs a plain nan.
        fxp nan = fxp_poisoned(a, b);
        bool infinite =
            (fxp_is_special(a) && !is_poison(a)) || (fxp_is_special(b) && !is_poison(b));
        return infinite && fxp_fault_of(nan) == FXP_OK ? fxp_inf() : nan;
    }
    if (a.coefficient == 0 || b.coefficient == 0)
        return fxp_abs(fxp_add(a, b));
    fxp sum, square;
    if (fxp_try_mul(a, a, &sum) && fxp_try_mul(b, b, &square)) {
        sum = fxp_add(sum, square);
        if (!mark_of(sum))
            return fxp_sqrt(sum);
    }
    return hypot_long(a, b);
}
