// Constants, questions about a number, and the range that every result must fit.
#include "internal/number.h"

fxp fxp_inf(void)
{
    return make_inf(0, FXP_OK);
}

fxp fxp_nan(void)
{
    return make_nan(FXP_OK);
}

bool fxp_is_finite(fxp x)
{
    return !fxp_is_special(x);
}

bool fxp_is_nan(fxp x)
{
    return fxp_is_special(x) && x.coefficient >= SPECIAL_NAN;
}

bool fxp_is_zero(fxp x)
{
    return x.coefficient == 0;
}

bool fxp_is_negative(fxp x)
{
    return sign_of(x) != 0;
}

bool fxp_is_whole(fxp x)
{
    return !fxp_is_special(x) && (exponent_of(x) >= 0 || exponent_of(fxp_trim(x)) >= 0);
}

bool fxp_is_marked(fxp x)
{
    return mark_of(x) != 0;
}

enum fxp_fault fxp_fault_of(fxp x)
{
    return fxp_is_special(x) ? (enum fxp_fault)(x.coefficient & ~SPECIAL_NAN) : FXP_OK;
}

fxp fxp_clear_fault(fxp x)
{
    return (fxp){x.coefficient - fxp_fault_of(x), x.tag};
}

fxp fxp_mark(fxp x)
{
    return is_poison(x) ? fxp_poisoned(x, x) : with_mark(x, FXP_TAG_MARKED);
}

fxp fxp_poisoned(fxp a, fxp b)
{
    return make_nan(fxp_fault_of(a) != FXP_OK ? fxp_fault_of(a) : fxp_fault_of(b));
}

int fxp_magnitude(fxp x)
{
    return exponent_of(x) + digit_count(x.coefficient) - 1;
}

fxp fxp_trim(fxp x)
{
    if (x.coefficient % 2 != 0 || split_digits(x.coefficient, 1).rest != 0)
        return x;
    if (x.coefficient == 0)
        return make_whole(0, mark_of(x));
    for (intptr_t zeros = 16; zeros > 0; zeros >>= 1) {
        struct division d = split_digits(x.coefficient, zeros);
        if (d.rest == 0)
            x = (fxp){d.quotient, x.tag + make_tag(zeros, 0)};
    }
    return x;
}

bool fxp_whole_magnitude(fxp x, uint64_t *magnitude)
{
    if (exponent_of(x) != 0)
        x = fxp_trim(x);
    int exponent = exponent_of(x);
    if (exponent < 0 || exponent > FXP_DIGITS)
        return false;
    wide n = wide_product(x.coefficient, fxp_powers_of_ten[exponent]);
    *magnitude = n.low;
    return n.high == 0;
}

OUT_OF_LINE static fxp pack_near_limit(fxp x)
{
    int magnitude = fxp_magnitude(x);
    if (magnitude > FXP_MAGNITUDE_MAX)
        return make_inf(x.tag, FXP_OVERFLOW);
    if (magnitude < -FXP_MAGNITUDE_MAX)
        return make_whole(0, FXP_TAG_MARKED);
    return filled(x);
}

fxp fxp_pack(uint64_t coefficient, intptr_t tag)
{
    fxp x = {coefficient, tag};
    if (coefficient == 0)
        return make_whole(0, mark_of(x));
    if (coefficient == TEN_TO_19)
        x = (fxp){TEN_TO_18, tag + FXP_TAG_UNIT};
    if (fxp_exponent(x) < -FXP_MAGNITUDE_MAX || fxp_exponent(x) > FXP_EXPONENT_MAX)
        return pack_near_limit(x);
    return x;
}

enum tail fxp_tail(uint64_t rest, uint64_t unit, enum tail behind)
{
    if (rest < unit - rest)
        return rest == 0 && behind == TAIL_NONE ? TAIL_NONE : TAIL_BELOW_HALF;
    return rest == unit - rest && behind == TAIL_NONE ? TAIL_HALF : TAIL_ABOVE_HALF;
}

bool fxp_rounds_up(fxp kept, enum tail tail, enum fxp_rounding mode)
{
    if (mode == FXP_HALF_EVEN)
        mode = kept.coefficient % 2 ? FXP_HALF_UP : FXP_HALF_DOWN;
    if (mode == FXP_HALF_UP)
        return tail >= TAIL_HALF;
    if (mode == FXP_HALF_DOWN)
        return tail > TAIL_HALF;
    return tail != TAIL_NONE &&
           (mode == FXP_UP || mode == (sign_of(kept) ? FXP_FLOOR : FXP_CEILING));
}

fxp fxp_cut(fxp x, int digits, enum tail *tail)
{
    // Past 19 digits nothing is kept, and even 2^64 is below half a unit.
    struct division d = {0, x.coefficient != 0};
    if (digits <= FXP_DIGITS)
        d = split_digits(x.coefficient, digits);
    *tail = fxp_tail(d.rest, fxp_powers_of_ten[digits <= FXP_DIGITS ? digits : FXP_DIGITS], *tail);
    return (fxp){d.quotient, x.tag + make_tag(digits, 0)};
}

fxp fxp_round_to_exponent(fxp x, int exponent, enum fxp_rounding mode)
{
    if (exponent_of(x) >= exponent)
        return x;
    enum tail tail = TAIL_NONE;
    x = fxp_cut(x, exponent - exponent_of(x), &tail);
    x.coefficient += fxp_rounds_up(x, tail, mode);
    return x;
}
