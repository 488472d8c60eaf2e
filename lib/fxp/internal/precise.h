// The retry: binary floating point with at least 256 bits, small and slow.
//
// It runs only when an estimate lies near a tie, and has only to say on which side the true value
// is. That takes no division or root: asin(x) is above the tie if x is above the tie's sine.
// Each operation errs by less than 2^-255 (add: of its larger operand), and a change of base by
// less than 2^-246. No function loses more than 76 bits of that, so each is right within 2^-170.
#ifndef FXP_PRECISE_H
#define FXP_PRECISE_H

#include "estimate.h"
#include "limbs.h"

enum taylor { TAYLOR_EXP, TAYLOR_SIN, TAYLOR_COS };

// p = 0.limbs * 2^(32 * exponent). The limbs must not be those of p.
RARE void fxp_precise_set(struct precise *p, const uint32_t *limbs, int count, int exponent);

RARE void fxp_precise_copy(struct precise *p, const struct precise *from);
RARE void fxp_precise_load(struct precise *p, const fxp *x);

// The magnitude halfway between a candidate's two roundings.
RARE void fxp_precise_load_tie(struct precise *p, const struct candidate *candidate);

// These work in place, and the second operand may be the first.
RARE void fxp_precise_add(struct precise *p, const struct precise *addend,
                          int sign); // sign is 1 or -1
RARE void fxp_precise_mul(struct precise *p, const struct precise *factor);
RARE void fxp_precise_div(struct precise *p, uint32_t divisor); // by at most 2^16

// p *= x.
RARE void fxp_precise_times(struct precise *p, const fxp *x);

// Whether p > q. Spoils p.
RARE bool fxp_precise_above(struct precise *p, const struct precise *q);

// Whether |p| is above the tie, times |factor| unless that is NULL. Spoils p.
RARE bool fxp_precise_above_tie(struct precise *p, const struct candidate *candidate,
                                const struct precise *factor);

// For |x| up to pi. The sum must not be x.
RARE void fxp_precise_taylor(struct precise *sum, const struct precise *x, enum taylor function);

// p = e^p, for |p| below 4096.
RARE void fxp_precise_exp(struct precise *p);

// p = ln x, for a positive x.
RARE void fxp_precise_ln(struct precise *p, const fxp *x);

#endif
