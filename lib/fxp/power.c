// Powers and cube roots. Results that are exact, or exactly a tie, are found with integers first,
// since no estimate could prove them.
#include "internal/power.h"

#include "internal/exact.h"
#include "internal/precise.h"

// n^count, if that is sure to fit 126 bits. Every power of up to 20 digits is, but 2^64 to 2^66.
static bool small_power(uint64_t n, uint64_t count, wide *power)
{
    *power = wide_of(1);
    if (n == 1)
        return true;
    if (count > 63 || (int)count * (64 - word_leading_zeros(n)) > 126)
        return false;
    for (wide square = wide_of(n); count != 0; count /= 2) {
        if (count % 2 != 0)
            *power = wide_mul_low(*power, square);
        square = wide_mul_low(square, square);
    }
    return true;
}

// Replaces a trimmed x by its root of the given degree, if it has one. Having no factor of ten, it
// does only if both its coefficient and its power of ten do.
static bool take_root(fxp *x, int degree)
{
    if (exponent_of(*x) % degree != 0)
        return false;
    uint64_t root = 0;
    wide power, reached = wide_of(0);
    for (int bit = (63 - word_leading_zeros(x->coefficient)) / degree; bit >= 0; bit--) {
        uint64_t trial = root | UINT64_C(1) << bit;
        if (small_power(trial, (uint64_t)degree, &power) &&
            !wide_less(wide_of(x->coefficient), power)) {
            root = trial;
            reached = power;
        }
    }
    if (reached.low != x->coefficient)
        return false;
    *x = (fxp){root, make_tag(exponent_of(*x) / degree, flags_of(*x))};
    return true;
}

// Rewrites x^y, both trimmed, so that y is whole, if x has the roots for that. Each of the places
// of y asks for a square root and a fifth root, unless its digits have that factor.
static bool clear_fraction(fxp *x, fxp *y)
{
    // No number in range but 1 has a root of degree 2^10.
    if (exponent_of(*y) <= -10)
        return false;
    for (; exponent_of(*y) < 0; y->tag += FXP_TAG_UNIT) {
        if (y->coefficient % 2 == 0)
            y->coefficient /= 2;
        else if (!take_root(x, 2))
            return false;
        struct division fifths = fxp_wide_divide(wide_of(y->coefficient), 5);
        if (fifths.rest == 0)
            y->coefficient = fifths.quotient;
        else if (!take_root(x, 5))
            return false;
    }
    return true;
}

// |x|^y with the given flags, if integers can find it. It is marked if it had to be rounded.
OUT_OF_LINE static bool integer_power(fxp x, fxp y, intptr_t flags, fxp *result)
{
    uint64_t count;
    y = fxp_trim(y);
    x = fxp_trim(bare(x));
    if (!clear_fraction(&x, &y) || !fxp_whole_magnitude(y, &count) || count > FAR_EXPONENT)
        return false;
    int exponent = exponent_of(x);
    if (sign_of(y)) {
        // The point is moved back afterwards, lest the reciprocal leave the range.
        x = fxp_div(fxp_whole(1), fxp_whole(x.coefficient));
        if (mark_of(x) && count > 1)
            return false;
        exponent = exponent_of(x) - exponent;
    }
    wide power;
    if (!small_power(x.coefficient, count, &power))
        return false;
    *result = fxp_from_wide(
        power, make_tag(clamp_exponent(exponent * (int64_t)count), flags | mark_of(x)));
    return true;
}

bool fxp_is_exact_power(fxp x, fxp base, fxp y)
{
    fxp power;
    return integer_power(base, y, 0, &power) && !mark_of(power) &&
           fxp_compare(power, x) == FXP_EQUAL;
}

// Sets e to |x|^y by squaring, which errs by 2^-119 for each unit of y. Declines unless y is whole
// and below 2^32, and the result is not far out of range.
OUT_OF_LINE static bool estimate_whole_power(struct estimate *e, fxp x, fxp y)
{
    uint64_t count;
    if (!fxp_whole_magnitude(y, &count) || count >> 32 != 0)
        return false;
    struct estimate base;
    fxp_estimate_load(&base, bare(x));
    if (sign_of(y)) {
        *e = fxp_one;
        fxp_estimate_div(e, &base);
        base = *e;
    }
    *e = base;
    for (int bit = 62 - word_leading_zeros(count); bit >= 0; bit--) {
        fxp_estimate_mul(e, e);
        if (count >> bit & 1)
            fxp_estimate_mul(e, &base);
        if (e->exponent > 4096 || e->exponent < -4096)
            return false;
    }
    return true;
}

// Sets e to 10^(y log10 |x|), and returns its power of ten. An exponent of up to 1000 ln 10
// magnifies the logarithm's 2^-93 to less than 2^-81.
static int estimate_power(struct estimate *e, fxp x, fxp y)
{
    struct estimate factor;
    fxp_estimate_log10(e, x);
    fxp_estimate_load(&factor, y);
    fxp_estimate_mul(e, &factor);
    return fxp_estimate_exp10(e);
}

OUT_OF_LINE static bool power_is_above(fxp x, fxp y, const struct candidate *candidate)
{
    struct precise power;
    fxp_precise_ln(&power, x);
    fxp_precise_times(&power, y);
    fxp_precise_exp(&power);
    return fxp_precise_above_tie(&power, candidate, NULL);
}

static bool is_odd(fxp y)
{
    uint64_t n;
    return !fxp_is_special(y) && fxp_whole_magnitude(y, &n) && n % 2 != 0;
}

// As IEEE 754's pow, where x is 0, inf or nan, or y is.
OUT_OF_LINE static fxp pow_unusual(fxp x, fxp y)
{
    intptr_t mark = mark_of(x) | mark_of(y);
    bool unit = !fxp_is_special(x) && is_unit(x);
    fxp nan = fxp_poisoned(x, y);
    if (fxp_fault_of(nan) != FXP_OK)
        return nan;
    if (y.coefficient == 0 || (unit && !(sign_of(x) && is_poison(y))))
        return make_whole(1, mark);
    if (is_poison(x) || is_poison(y))
        return nan;
    if (x.coefficient == 0)
        return sign_of(y) ? make_inf(0, FXP_DIVISION_BY_ZERO) : make_whole(0, mark);
    bool large = fxp_is_special(x) || fxp_magnitude(x) >= 0;
    if (large == (sign_of(y) != 0))
        return make_whole(0, mark);
    return make_inf(is_odd(y) ? sign_of(x) : 0, FXP_OK);
}

OUT_OF_LINE static bool round_power(fxp x, fxp y, struct candidate *candidate)
{
    struct estimate e;
    int power = estimate_whole_power(&e, x, y) ? 0 : estimate_power(&e, x, y);
    return fxp_estimate_round(&e, power, candidate);
}

fxp fxp_pow(fxp x, fxp y)
{
    if (fxp_is_special(x) || fxp_is_special(y) || x.coefficient == 0 || y.coefficient == 0)
        return pow_unusual(x, y);
    if (sign_of(x) && !fxp_is_whole(y))
        return make_nan(FXP_DOMAIN);
    intptr_t flags = mark_of(x) | mark_of(y) | (sign_of(x) && is_odd(y) ? FXP_TAG_NEGATIVE : 0);
    fxp result = make_whole(1, flags);
    if (is_unit(x) || integer_power(x, y, flags, &result))
        return result;
    struct candidate candidate;
    if (!round_power(x, y, &candidate))
        candidate.up = power_is_above(x, y, &candidate);
    candidate.truncated.tag |= flags;
    return candidate_result(&candidate);
}

OUT_OF_LINE static bool cbrt_is_above(fxp x, const struct candidate *candidate)
{
    struct precise cube, square;
    fxp_precise_load(&cube, x);
    fxp_precise_load_tie(&square, candidate);
    fxp_precise_mul(&square, &square);
    return fxp_precise_above_tie(&cube, candidate, &square);
}

fxp fxp_cbrt(fxp x)
{
    if (fxp_is_special(x) || x.coefficient == 0)
        return is_poison(x) ? fxp_poisoned(x, x) : x;
    struct estimate e;
    struct candidate candidate;
    fxp_estimate_log10(&e, x);
    fxp_estimate_mul(&e, &fxp_third);
    if (!fxp_estimate_round(&e, fxp_estimate_exp10(&e), &candidate))
        candidate.up = cbrt_is_above(x, &candidate);
    candidate.truncated.tag |= sign_of(x);

    // An exact root has at most 7 digits, so only a result that ends in zeros needs the test.
    fxp root = candidate_result(&candidate);
    x = fxp_trim(x);
    return split_digits(root.coefficient, 12).rest == 0 && take_root(&x, 3) ? x : root;
}
