// What logarithms need to know about powers.
#ifndef FXP_POWER_H
#define FXP_POWER_H

#include "number.h"

// Whether a finite x is 1 or -1.
static inline bool is_unit(fxp x)
{
    uintptr_t zeros = (uintptr_t)-fxp_exponent(x);
    return zeros <= FXP_DIGITS && x.coefficient == fxp_powers_of_ten[zeros];
}

// Whether x is exactly base^y, marks aside. All are finite and not 0; x and the base are positive.
bool fxp_is_exact_power(fxp x, fxp base, fxp y);

#endif
