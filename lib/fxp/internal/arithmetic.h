// What the four operations share, and the operations that other families build on.
#ifndef FXP_ARITHMETIC_H
#define FXP_ARITHMETIC_H

#include "number.h"

enum operation { ADD, MUL, DIV };

#define FIELDS(x) (x).coefficient, (x).tag

// Gives a result as the calls on fields do: returns its coefficient and stores its tag.
FXP_INLINE uint64_t deliver(fxp x, intptr_t *out)
{
    *out = x.tag;
    return x.coefficient;
}

// Whether the exponent is from -127 to 0. A rounded result there is in range, and is no whole
// number of 20 digits.
FXP_INLINE bool is_usual_tag(intptr_t tag)
{
    return (uintptr_t)(tag + make_tag(127, 0)) >> (FXP_TAG_SHIFT + 7) == 0;
}

// The tag of a product: the exponents added, the signs multiplied, and either mark.
FXP_INLINE intptr_t product_tag(intptr_t a_tag, intptr_t b_tag)
{
    intptr_t mark = b_tag & FXP_TAG_MARKED;
    return ((a_tag + (b_tag - mark)) & ~FXP_TAG_SIGN_CARRY) | mark;
}

FXP_INLINE intptr_t quotient_tag(intptr_t a_tag, intptr_t b_tag)
{
    return ((a_tag - (b_tag & -FXP_TAG_UNIT)) ^ (b_tag & FXP_TAG_NEGATIVE)) |
           (b_tag & FXP_TAG_MARKED);
}

// Delivers coefficient + rest / unit, rounded. Unless the rest is 0, the coefficient has 19 digits.
// An exact result sheds its padding, so that what follows can take the short paths.
uint64_t fxp_finish(uint64_t coefficient, intptr_t tag, uint64_t rest, uint64_t unit,
                    intptr_t *out);

// The same with no rest, for any exponent.
uint64_t fxp_finish_far(uint64_t coefficient, intptr_t tag, intptr_t *out);

// Takes any operands, slowly.
RARE uint64_t fxp_operate_unusual(uint64_t a, intptr_t a_tag, uint64_t b, intptr_t b_tag,
                                  intptr_t *out, enum operation operation);

// As fxp_compare.
enum fxp_order fxp_order_of(const fxp *a, const fxp *b);

// Takes a finite a to its remainder by a finite b other than 0. It is not packed.
void fxp_reduce(fxp *a, const fxp *b);

// Whether x is exactly base^y, marks aside. All are finite and not 0; x and the base are positive.
bool fxp_is_exact_power(const fxp *x, const fxp *base, const fxp *y);

#endif
