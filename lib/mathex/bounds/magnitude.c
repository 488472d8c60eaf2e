// Arithmetic on magnitudes, in 32-bit words.
#include "magnitude.h"

#define TEN_TO_10 UINT64_C(10000000000)

// Takes nine or ten digits.
FXP_INLINE magnitude fit(uint32_t digits, int32_t exponent)
{
    if (digits >= DIGITS_END)
        return MAGNITUDE((digits + 9) / 10, exponent + 1);
    return MAGNITUDE(digits, exponent);
}

// Takes one to nine digits.
FXP_INLINE magnitude pad(uint32_t digits, int32_t exponent)
{
    if (digits < LEAST_DIGITS / 1000)
        digits *= 10000, exponent -= 4;
    for (; digits < LEAST_DIGITS; exponent--)
        digits *= 10;
    return MAGNITUDE(digits, exponent);
}

magnitude mx_magnitude(uint32_t digits, int32_t exponent)
{
    return digits < DIGITS_END ? pad(digits, exponent) : fit(digits, exponent);
}

// r in units of 10^exponent, which is not below its own, rounded up.
FXP_INLINE uint32_t digits_at(magnitude r, int32_t exponent)
{
    int32_t gap = exponent - exponent_of(r);
    if (gap > 8)
        return !is_zero(r);
    return (digits_of(r) - 1) / (uint32_t)fxp_powers_of_ten[gap] + 1;
}

magnitude mx_plus(magnitude a, magnitude b)
{
    if (exponent_of(a) < exponent_of(b))
        return fit(digits_of(b) + digits_at(a, exponent_of(b)), exponent_of(b));
    return fit(digits_of(a) + digits_at(b, exponent_of(a)), exponent_of(a));
}

magnitude mx_minus_below(magnitude a, magnitude b)
{
    if (!is_smaller(b, a))
        return RADIUS_ZERO;
    uint32_t digits = digits_of(a) - digits_at(b, exponent_of(a));
    return digits == 0 ? RADIUS_ZERO : pad(digits, exponent_of(a));
}

magnitude mx_times(magnitude a, magnitude b)
{
    uint64_t product = (uint64_t)digits_of(a) * digits_of(b);
    int32_t exponent = exponent_of(a) + exponent_of(b) + 9;
    if (product < (uint64_t)LEAST_DIGITS * DIGITS_END)
        product *= 10, exponent--;
    // The constant is 2^60 / 10^9. The estimate falls short by less than 2, which the rest shows.
    uint32_t digits = (uint32_t)((uint64_t)(uint32_t)(product >> 28) * 1152921504 >> 32);
    uint32_t rest = (uint32_t)product - digits * DIGITS_END;
    return fit(digits + (rest > 0) + (rest > DIGITS_END), exponent);
}

magnitude mx_over(magnitude a, magnitude b)
{
    if (is_zero(b))
        return RADIUS_INFINITE;
    int zeros = digits_of(a) < digits_of(b) ? 9 : 8;
    uint64_t dividend = (uint64_t)digits_of(a) * (uint32_t)fxp_powers_of_ten[zeros];
    return fit((uint32_t)((dividend - 1) / digits_of(b)) + 1,
               exponent_of(a) - exponent_of(b) - zeros);
}

// The first nine digits of a finite number other than 0. *more tells whether any others follow.
FXP_INLINE magnitude first_digits(const fxp *x, bool *more)
{
    uint64_t n = x->coefficient;
    int32_t exponent = (int32_t)fxp_exponent(*x);
    *more = false;
    if (n < DIGITS_END)
        return pad((uint32_t)n, exponent);
    for (; n < fxp_powers_of_ten[FXP_DIGITS - 1]; exponent--)
        n *= 10;
    // The constant is 2^64 / 10^10. The estimate may be one too small.
    uint32_t digits = (uint32_t)((n >> 32) * 1844674407 >> 32);
    uint64_t rest = n - digits * TEN_TO_10;
    if (rest >= TEN_TO_10)
        rest -= TEN_TO_10, digits++;
    *more = rest != 0;
    if (digits < DIGITS_END)
        return MAGNITUDE(digits, exponent + 10);
    *more |= digits % 10 != 0;
    return MAGNITUDE(digits / 10, exponent + 11);
}

magnitude mx_size(const fxp *x)
{
    if (fxp_is_special(*x))
        return RADIUS_INFINITE;
    if (x->coefficient == 0)
        return mx_is_marked(x) ? RADIUS_TINY : RADIUS_ZERO;
    bool more;
    magnitude first = first_digits(x, &more);
    return fit(digits_of(first) + (more || mx_is_marked(x)), exponent_of(first));
}

magnitude mx_size_below(const fxp *x)
{
    if (fxp_is_special(*x))
        return RADIUS_INFINITE;
    if (x->coefficient == 0)
        return RADIUS_ZERO;
    bool more;
    magnitude first = first_digits(x, &more);
    return pad(digits_of(first) - (!more && mx_is_marked(x)), exponent_of(first));
}

magnitude mx_half_unit(const fxp *x)
{
    if (x->coefficient == 0)
        return RADIUS_TINY;
    int32_t power = (int32_t)fxp_exponent(*x) - (x->coefficient < fxp_powers_of_ten[FXP_DIGITS]);
    for (const uint64_t *least = &fxp_powers_of_ten[FXP_DIGITS - 1]; x->coefficient < *least;
         least--)
        power--;
    return RADIUS(500000000, power);
}

fxp mx_radius_number(magnitude r)
{
    if (is_zero(r) || is_infinite(r))
        return is_zero(r) ? fxp_whole(0) : fxp_inf();
    r = larger_of(r, RADIUS_TINY);
    return fxp_from_scaled(digits_of(r), -exponent_of(r));
}
