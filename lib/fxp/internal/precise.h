// The retry: binary floating point with at least 256 bits.
//
// It runs only when an estimate lies near a tie, and has only to say on which side the true value
// is. That takes no division or root: asin(x) is above the tie if x is above the tie's sine.
//
// Each operation errs by less than 2^-251 (add: of its larger operand), and a change of base by
// less than 2^-243. Sine, exp and ln are right within 2^-182; near 0 and 1 that is because a series
// errs only in what it adds to 1. pow magnifies the error of ln less than 2^12 times, and no
// function more, so each is right within 2^-170.
#ifndef FXP_PRECISE_H
#define FXP_PRECISE_H

#include "estimate.h"
#include "limbs.h"

// p = 0.limbs * 2^(LIMB_BITS * exponent). The limbs must not be those of p.
RARE void fxp_precise_set(struct precise *p, const limb *limbs, int count, int exponent);

// The reverse, for |p| below 2^(LIMB_BITS * exponent). What lies below the last limb is cut off.
RARE void fxp_precise_to_fixed(limb *limbs, int count, const struct precise *p, int exponent);

RARE void fxp_precise_copy(struct precise *p, const struct precise *from);
RARE void fxp_precise_load(struct precise *p, const fxp *x);

// The magnitude halfway between a candidate's two roundings.
RARE void fxp_precise_load_tie(struct precise *p, const struct candidate *candidate);

// These work in place, and the second operand may be the first. A sign is 1 or -1.
RARE void fxp_precise_add(struct precise *p, const struct precise *addend, int sign);
RARE void fxp_precise_mul(struct precise *p, const struct precise *factor);
RARE void fxp_precise_div(struct precise *p, limb divisor); // by at most 2^(LIMB_BITS / 2)

// p *= 0.limbs * 2^(LIMB_BITS * exponent), for at most PRECISE_LIMBS limbs.
RARE void fxp_precise_mul_limbs(struct precise *p, const limb *limbs, int count, int exponent);

// p *= x.
RARE void fxp_precise_times(struct precise *p, const fxp *x);

// Whether p > q. Spoils p.
RARE bool fxp_precise_above(struct precise *p, const struct precise *q);

// Whether |p| * 10^power is above the tie, times |factor| unless that is NULL. Spoils p.
RARE bool fxp_precise_above_tie(struct precise *p, int power, const struct candidate *candidate,
                                const struct precise *factor);

// From precise_functions.c.

// The sine of x and `quarters` right angles, for |x| below 1. The result must not be x.
RARE void fxp_precise_sine(struct precise *sine, const struct precise *x, unsigned quarters);

// p = e^p, less a whole power of ten, which it returns. From |p| = 4096 on, it leaves p alone.
RARE int fxp_precise_exp(struct precise *p);

// p = ln x, for a positive x.
RARE void fxp_precise_ln(struct precise *p, const fxp *x);

#endif
