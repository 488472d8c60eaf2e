// The operations that other families build on, taking their operands by pointer.
#ifndef FXP_ARITHMETIC_H
#define FXP_ARITHMETIC_H

#include "number.h"

enum operation { ADD, MUL, DIV };

// As fxp_add, fxp_mul or fxp_div. An operand of a sum may lie below 1e-999.
fxp fxp_operate(const fxp *a, enum operation operation, const fxp *b);

// As fxp_compare.
enum fxp_order fxp_order_of(const fxp *a, const fxp *b);

// Takes a finite a to its remainder by a finite b other than 0. It is not packed.
void fxp_reduce(fxp *a, const fxp *b);

// Whether x is exactly base^y, marks aside. All are finite and not 0; x and the base are positive.
bool fxp_is_exact_power(const fxp *x, const fxp *base, const fxp *y);

#endif
