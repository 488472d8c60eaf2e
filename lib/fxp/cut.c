// The seven rounding modes.
#include "internal/cut.h"

enum tail fxp_tail(uint64_t rest, uint64_t unit, enum tail behind)
{
    if (rest < unit - rest)
        return rest == 0 && behind == TAIL_NONE ? TAIL_NONE : TAIL_BELOW_HALF;
    return rest == unit - rest && behind == TAIL_NONE ? TAIL_HALF : TAIL_ABOVE_HALF;
}

bool fxp_rounds_up(const fxp *kept, enum tail tail, enum fxp_rounding mode)
{
    return rounds_up(kept->coefficient % 2, kept->tag, tail, mode);
}

enum tail fxp_cut(fxp *x, int digits, enum tail behind)
{
    x->tag += make_tag(digits, 0);
    if (digits > FXP_DIGITS) {
        // Nothing is kept, and even 2^64 is below half a unit.
        x->coefficient = !is_zero(x);
        digits = FXP_DIGITS;
    }
    struct division d = fxp_split(x->coefficient, digits);
    x->coefficient = d.quotient;
    return fxp_tail(d.rest, fxp_powers_of_ten[digits], behind);
}

OUT_OF_LINE void fxp_round_to_exponent(fxp *x, int exponent, enum fxp_rounding mode)
{
    if (exponent_of(x) >= exponent)
        return;
    enum tail tail = fxp_cut(x, exponent - exponent_of(x), TAIL_NONE);
    x->coefficient += fxp_rounds_up(x, tail, mode);
}
