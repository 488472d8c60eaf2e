// The fast pass: binary floating point with a 128-bit mantissa.
//
// A function's estimate must lie within 2^-80 of its true value, relatively. Each operation here
// errs by less than 2^-122 (add: of its larger operand), and a change of base by less than 2^-120,
// so that allowance goes almost wholly to the series, whose bounds stand in tables.c.
#ifndef FXP_ESTIMATE_H
#define FXP_ESTIMATE_H

#include "number.h"

// An estimate's 19 digits, and whether to round them up.
struct candidate {
    fxp truncated; // marked, and not yet packed
    bool up;
};

// e = fixed / 2^point.
void fxp_estimate_set(struct estimate *e, wide fixed, int point);

// |e| * 2^point, rounded down, which must be below 2^128.
wide fxp_estimate_fixed(const struct estimate *e, int point);

void fxp_estimate_load(struct estimate *e, fxp x);

// These work in place, and the second operand may be the first.
void fxp_estimate_add(struct estimate *e, const struct estimate *addend);
void fxp_estimate_mul(struct estimate *e, const struct estimate *factor);
void fxp_estimate_div(struct estimate *e, const struct estimate *divisor);
void fxp_estimate_sqrt(struct estimate *e);

// e *= 10^power, for a power within 2000 of 0.
void fxp_estimate_scale(struct estimate *e, int power);

// Sums a series at |z|, with alternating signs if z is negative.
void fxp_estimate_series(struct estimate *sum, const struct series *series,
                         const struct estimate *z);

// The same in fixed point: z has 128 bits after the point, and the sum has 127.
wide fxp_series_sum(const struct series *series, wide z, bool alternating);

// Rounds e * 10^power, and spoils e. Returns false if that is too near a tie to trust: the caller
// must then set `up` to whether the true magnitude is above the tie.
bool fxp_estimate_round(struct estimate *e, int power, struct candidate *candidate);

static inline fxp candidate_result(const struct candidate *candidate)
{
    return fxp_pack(candidate->truncated.coefficient + candidate->up, candidate->truncated.tag);
}

// From exponential.c. Sets e to 10^e, less a whole power of ten, which it returns.
int fxp_estimate_exp10(struct estimate *e);

// Sets e to log10 |x| within 2^-93, for a finite x other than 0.
void fxp_estimate_log10(struct estimate *e, fxp x);

#endif
