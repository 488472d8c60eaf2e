// Cutting digits off a number, and rounding what is left in any mode.
#ifndef FXP_CUT_H
#define FXP_CUT_H

#include "number.h"

// What has been cut off, compared with half a unit of the last digit kept, from least to most.
enum tail { TAIL_NONE, TAIL_BELOW_HALF, TAIL_HALF, TAIL_ABOVE_HALF };

// The tail that is rest / unit.
FXP_INLINE enum tail tail_of(limb rest, limb unit)
{
    return (enum tail)((rest != 0) + (rest >= unit - rest) + (rest > unit - rest));
}

// The same for any unit, with an earlier tail behind it if the unit is even.
enum tail fxp_tail(uint64_t rest, uint64_t unit, enum tail behind);

// Whether the magnitude of what is kept goes up by a unit, if it has that tag.
FXP_INLINE bool rounds_up(bool odd, intptr_t tag, enum tail tail, enum fxp_rounding mode)
{
    if (mode == FXP_HALF_EVEN)
        return tail + odd > TAIL_HALF;
    if (mode == FXP_HALF_UP)
        return tail >= TAIL_HALF;
    if (mode == FXP_HALF_DOWN)
        return tail > TAIL_HALF;
    enum fxp_rounding outward = tag & FXP_TAG_NEGATIVE ? FXP_FLOOR : FXP_CEILING;
    return tail != TAIL_NONE && (mode == FXP_UP || mode == outward);
}

// The same as a call.
bool fxp_rounds_up(const fxp *kept, enum tail tail, enum fxp_rounding mode);

// Cuts one or more digits off x, and returns the new tail.
enum tail fxp_cut(fxp *x, int digits, enum tail behind);

// Leaves a finite x with no digit below 10^exponent. It is not packed: a zero may have a sign.
void fxp_round_to_exponent(fxp *x, int exponent, enum fxp_rounding mode);

#endif
