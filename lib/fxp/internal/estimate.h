// The fast pass: binary floating point with a 128-bit mantissa.
//
// A function's estimate must lie within 2^-80 of its true value, relatively. Each operation here
// errs by less than 2^-122 (add: of its larger operand), and a change of base by less than 2^-120.
// Series and the last rounding work in `struct fixed`, which may have only 96 bits. So the
// allowance goes almost wholly to the series, whose bounds stand in tables.c.
#ifndef FXP_ESTIMATE_H
#define FXP_ESTIMATE_H

#include "number.h"

// An estimate's first 19 digits, and whether to round them up. The point halfway to the next 19
// digits is its "tie".
struct candidate {
    fxp truncated; // marked, and not yet packed
    bool up;
};

// Takes the mantissa as a fixed-point number, and makes e that over 2^point. Keeps the sign.
void fxp_estimate_normalize(struct estimate *e, int point);

// The reverse: fixed = |e| * 2^point, rounded down, which must be below 2^128.
void fxp_estimate_to_fixed(wide *fixed, const struct estimate *e, int point);

// e = n / 2^point.
void fxp_estimate_set(struct estimate *e, uint64_t high, uint64_t low, int point);

void fxp_estimate_copy(struct estimate *e, const struct estimate *from);

// For a finite x.
void fxp_estimate_load(struct estimate *e, const fxp *x);

// These work in place, and the second operand may be the first.
void fxp_estimate_add(struct estimate *e, const struct estimate *addend);
void fxp_estimate_mul(struct estimate *e, const struct estimate *factor);
void fxp_estimate_div(struct estimate *e, const struct estimate *divisor);
void fxp_estimate_invert(struct estimate *e);
void fxp_estimate_sqrt(struct estimate *e);

// e *= 10^power, for a power within 2000 of 0.
void fxp_estimate_scale(struct estimate *e, int power);

// Sums a series at z, or at -z if it is alternating. z has 128 bits after the point, the sum 127.
void fxp_series_sum(wide *sum, const struct series *series, const wide *z, bool alternating);

// The same for estimates, where z has its own sign. The sum may be z.
void fxp_estimate_series(struct estimate *sum, const struct series *series,
                         const struct estimate *z);

// Rounds e * 10^power, and spoils e. Returns false if that is too near a tie to trust: the caller
// must then set `up` to whether the true magnitude is above the tie.
bool fxp_estimate_round(struct estimate *e, int power, struct candidate *candidate);

// The rounded number, negated if `sign` is one.
FXP_INLINE fxp candidate_result(const struct candidate *candidate, intptr_t sign)
{
    const fxp *x = &candidate->truncated;
    return fxp_pack(x->coefficient + candidate->up, x->tag ^ sign);
}

// From exponential.c. Sets e to exp(e) within 2^-85, less a whole power of ten, which it returns.
int fxp_estimate_exp(struct estimate *e);

// Sets e to ln |x| within 2^-93, for a finite x other than 0.
void fxp_estimate_ln(struct estimate *e, const fxp *x);

// Sets e to 1 - |x|, without the loss that cancellation would bring. |x| is from 0.1 to 10.
void fxp_estimate_one_less(struct estimate *e, const fxp *x);

#endif
