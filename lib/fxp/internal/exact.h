// Decimals of up to 76 digits, which hold a result until its one rounding.
//
// A result that is longer still is cut short and made odd. It then lies strictly between the same
// two multiples of ten as the true value, so it rounds alike wherever two digits or more are cut.
#ifndef FXP_EXACT_H
#define FXP_EXACT_H

#include "cut.h"
#include "limbs.h"

enum {
    EXACT_LIMBS = 256 / LIMB_BITS,
    ALL_PLACES = 2 * FAR_EXPONENT, // for rounding only as the format demands
};

struct exact {
    limb limbs[EXACT_LIMBS];
    int exponent;
    intptr_t flags;
};

void fxp_exact_set(struct exact *v, uint64_t high, uint64_t low, intptr_t tag);

// These take finite numbers.
void fxp_exact_load(struct exact *v, const fxp *x);
void fxp_exact_product(struct exact *v, const fxp *a, const fxp *b);

// Good for rounding to `places`, or to 45 digits if those are fewer. b must not be 0.
void fxp_exact_quotient(struct exact *v, const fxp *a, const fxp *b, int places);

// sum += addend, which is spoilt.
void fxp_exact_add(struct exact *sum, struct exact *addend);

// The sign of v - other: -1, 0 or 1. Spoils both.
int fxp_exact_compare(struct exact *v, struct exact *other);

// The product must fit. The factor may be v itself.
void fxp_exact_multiply(struct exact *v, const struct exact *factor);

// Cuts off `digits` digits, if that is positive, and returns the new tail.
enum tail fxp_exact_cut(struct exact *v, int digits, enum tail behind);

// Rounds to `places`, or sooner if the format has no room, and spoils v.
fxp fxp_exact_round(struct exact *v, int places, enum fxp_rounding mode);

#endif
