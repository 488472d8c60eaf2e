// Powers, exp and cube roots. Results that are exact, or exactly a tie, are found with integers,
// since no estimate could prove them.
#include "internal/arithmetic.h"
#include "internal/precise.h"

// n^count, if that is sure to fit 126 bits. Every power of up to 20 digits is, but 2^64 to 2^66.
static bool small_power(wide *power, uint64_t n, int count)
{
    wide_set(power, 0, 1);
    if (n == 1)
        return true;
    if (count * (64 - fxp_leading_zeros(n)) > 126)
        return false;
    // Square while that fits a word. At most three factors are left then.
    for (; count > 1 && n >> 32 == 0; count >>= 1, n *= n) {
        if (count & 1)
            fxp_wide_times(power, n);
    }
    while (count-- > 0)
        fxp_wide_times(power, n);
    return true;
}

// Replaces a trimmed x by its root of the given degree, if it has one. Having no factor of ten, it
// does only if both its coefficient and its power of ten do.
static bool take_root(fxp *x, int degree)
{
    if (exponent_of(x) % degree != 0)
        return false;
    uint64_t root = 0, bit = UINT64_C(1) << (63 - fxp_leading_zeros(x->coefficient)) / degree;
    for (wide power; bit != 0; bit >>= 1) {
        if (!small_power(&power, root | bit, degree) || power.high || power.low > x->coefficient)
            continue;
        root |= bit;
        if (power.low == x->coefficient) {
            x->tag = make_tag(exponent_of(x) / degree, flags_of(x));
            x->coefficient = root;
            return true;
        }
    }
    return false;
}

// Divides n by a prime, which is 2 or 5, if that leaves no remainder.
static bool take_factor(uint64_t *n, int prime)
{
    const struct fifths *five = &fxp_fifths[4];
    uint64_t quotient = prime == 2 ? *n / 2 : *n * five->inverse;
    if (prime == 2 ? *n % 2 != 0 : quotient > five->most)
        return false;
    *n = quotient;
    return true;
}

// Rewrites x^y so that y is whole, if x has the roots for that. Each place of y asks for a square
// root and a fifth root, unless the digits of y have that factor. Trims x.
static bool clear_fraction(fxp *x, fxp *y)
{
    // No number in range but 1 has a root of degree 2^10.
    if (!fxp_trim_whole(y) && exponent_of(y) <= -10)
        return false;
    fxp_trim(x);
    for (; exponent_of(y) < 0; y->tag += FXP_TAG_UNIT) {
        for (int prime = 2; prime <= 5; prime += 3) {
            if (!take_factor(&y->coefficient, prime) && !take_root(x, prime))
                return false;
        }
    }
    return true;
}

// The reciprocal of n ends only if n is 2^k or 5^k, and then it is 5^k or 2^k over 10^k.
// Returns k and leaves the other prime in *n, or returns -1.
static int swap_prime(uint64_t *n)
{
    int prime = *n % 2 == 0 ? 2 : 5, count = 0;
    for (; *n != 1; count++) {
        if (!take_factor(n, prime))
            return -1;
    }
    *n = prime == 2 ? 5 : 2;
    return count;
}

// Finds |x|^y exactly, if integers can, as a coefficient and a tag.
OUT_OF_LINE static bool integer_power(wide *power, intptr_t *tag, const fxp *x, const fxp *y)
{
    fxp base = copy_of(x), whole = copy_of(y);
    uint64_t count;
    if (!clear_fraction(&base, &whole) || !fxp_whole_magnitude(&whole, &count) ||
        count > FAR_EXPONENT)
        return false;
    int factors = 1, exponent = exponent_of(&base);
    if (sign_of(y)) {
        factors = swap_prime(&base.coefficient);
        exponent = -exponent - factors;
    }
    *tag = make_tag(clamp_exponent(exponent * (intptr_t)count), 0);
    return factors >= 0 && small_power(power, base.coefficient, factors * (int)count);
}

bool fxp_is_exact_power(const fxp *x, const fxp *base, const fxp *y)
{
    wide digits;
    intptr_t tag;
    if (!integer_power(&digits, &tag, base, y))
        return false;
    fxp power = fxp_pack_wide(&digits, tag);
    return !mark_of(&power) && fxp_order_of(&power, x) == FXP_EQUAL;
}

// Sets e to x^y by squaring, which errs by 2^-118 for each unit of y. Declines unless y is whole
// and below 2^32, and the result is not far out of range.
OUT_OF_LINE static bool estimate_whole_power(struct estimate *e, const fxp *x, const fxp *y)
{
    uint64_t count;
    if (!fxp_whole_magnitude(y, &count) || count >> 32 != 0)
        return false;
    struct estimate base;
    fxp_estimate_load(&base, x);
    fxp_estimate_copy(e, &base);
    for (int bit = 62 - fxp_leading_zeros(count); bit >= 0; bit--) {
        fxp_estimate_mul(e, e);
        if ((uint32_t)count >> bit & 1)
            fxp_estimate_mul(e, &base);
        if (e->exponent > 4096 || e->exponent < -4096)
            return false;
    }
    if (sign_of(y))
        fxp_estimate_invert(e);
    return true;
}

// Otherwise x^y is e^(y ln x). An exponent of up to 1000 ln 10 magnifies the logarithm's 2^-93
// to less than 2^-81.
OUT_OF_LINE static bool round_power(const fxp *x, const fxp *y, struct candidate *candidate)
{
    struct estimate e, factor;
    if (estimate_whole_power(&e, x, y))
        return fxp_estimate_round(&e, 0, candidate);
    fxp_estimate_ln(&e, x);
    fxp_estimate_load(&factor, y);
    fxp_estimate_mul(&e, &factor);
    return fxp_estimate_round(&e, fxp_estimate_exp(&e), candidate);
}

// The base x is e if it is NULL.
RARE static bool power_is_above(const fxp *x, const fxp *y, const struct candidate *candidate)
{
    struct precise power;
    if (x != NULL)
        fxp_precise_ln(&power, x);
    else
        fxp_precise_copy(&power, &fxp_precise_one);
    fxp_precise_times(&power, y);
    return fxp_precise_above_tie(&power, fxp_precise_exp(&power), candidate, NULL);
}

// The sign of x^y.
static intptr_t sign_of_power(const fxp *x, const fxp *y)
{
    uint64_t n;
    return sign_of(x) && fxp_whole_magnitude(y, &n) && n % 2 != 0 ? FXP_TAG_NEGATIVE : 0;
}

// As IEEE 754's pow, where x is 0, inf or nan, or y is.
RARE static fxp pow_unusual(const fxp *x, const fxp *y)
{
    intptr_t mark = mark_of(x) | mark_of(y);
    bool faulted = fault_of(x) != FXP_OK || fault_of(y) != FXP_OK;
    if (!faulted && (is_zero(y) || (is_unit(x) && !(sign_of(x) && is_nan(y)))))
        return make_whole(1, mark);
    if (is_poison(x) || is_poison(y))
        return fxp_poisoned(x, y);
    if (is_zero(x))
        return sign_of(y) ? make_inf(0, FXP_DIVISION_BY_ZERO) : make_whole(0, mark);
    bool large = is_special(x) || fxp_magnitude(x) >= 0;
    return large == (sign_of(y) != 0) ? make_whole(0, mark) : make_inf(sign_of_power(x, y), FXP_OK);
}

fxp fxp_pow(fxp x, fxp y)
{
    if (is_special(&x) || is_special(&y) || is_zero(&x) || is_zero(&y))
        return pow_unusual(&x, &y);
    if (sign_of(&x) && !fxp_trim_whole(&y))
        return make_nan(FXP_DOMAIN);
    intptr_t sign = sign_of_power(&x, &y), mark = mark_of(&x) | mark_of(&y), tag;
    take_flags(&x);
    if (is_unit(&x))
        return make_whole(1, sign | mark);
    wide digits;
    if (integer_power(&digits, &tag, &x, &y))
        return fxp_pack_wide(&digits, tag | sign | mark);
    struct candidate candidate;
    if (!round_power(&x, &y, &candidate))
        candidate.up = power_is_above(&x, &y, &candidate);
    return candidate_result(&candidate, sign);
}

fxp fxp_exp(fxp x)
{
    if (is_zero(&x))
        return make_whole(1, mark_of(&x));
    if (is_special(&x))
        return sign_of(&x) && !is_poison(&x) ? make_whole(0, 0) : fxp_pass(&x, 0);
    struct estimate e;
    struct candidate candidate;
    fxp_estimate_load(&e, &x);
    if (!fxp_estimate_round(&e, fxp_estimate_exp(&e), &candidate))
        candidate.up = power_is_above(NULL, &x, &candidate);
    return candidate_result(&candidate, 0);
}

RARE static bool cbrt_is_above(const fxp *x, const struct candidate *candidate)
{
    struct precise cube, square;
    fxp_precise_load(&cube, x);
    fxp_precise_load_tie(&square, candidate);
    fxp_precise_mul(&square, &square);
    return fxp_precise_above_tie(&cube, 0, candidate, &square);
}

fxp fxp_cbrt(fxp x)
{
    if (is_special(&x) || is_zero(&x))
        return fxp_pass(&x, 0);
    struct estimate e;
    struct candidate candidate;
    fxp_estimate_ln(&e, &x);
    fxp_estimate_mul(&e, &fxp_third);
    if (!fxp_estimate_round(&e, fxp_estimate_exp(&e), &candidate))
        candidate.up = cbrt_is_above(&x, &candidate);

    // An exact root has at most 7 digits, so only a result that ends in zeros needs the test.
    fxp_trim(&x);
    if (fxp_split(candidate.truncated.coefficient + candidate.up, 12).rest == 0 && take_root(&x, 3))
        return copy_of(&x);
    return candidate_result(&candidate, sign_of(&x));
}
