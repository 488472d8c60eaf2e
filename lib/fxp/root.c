// Square roots and hypotenuses, both rounded by an exact test.
#include "internal/arithmetic.h"
#include "internal/estimate.h"
#include "internal/exact.h"

// For a positive x, which is spoilt.
static fxp square_root(fxp *x)
{
    // Pad to 37 or 38 digits and an even exponent, so that the root has 19. A coefficient of 20
    // digits has exponent 0, and so takes the shorter padding.
    fxp_fill(x);
    int zeros = 18 + (exponent_of(x) & 1);
    wide square;
    fxp_wide_product(&square, x->coefficient, fxp_powers_of_ten[zeros]);
    x->tag = make_tag((exponent_of(x) - zeros) >> 1, mark_of(x));
    x->coefficient = fxp_wide_sqrt(&square);
    if ((square.high | square.low) == 0) {
        fxp_trim(x);
        return copy_of(x);
    }
    // (root + 1/2)^2 is not whole, so there is never a tie.
    bool up = square.high != 0 || square.low > x->coefficient;
    return (fxp){x->coefficient + up, x->tag | FXP_TAG_MARKED};
}

uint64_t fxp_sqrt_fields(uint64_t digits, intptr_t x_tag, intptr_t *tag)
{
    fxp x = {digits, x_tag};
    if (is_positive(&x))
        return deliver(square_root(&x), tag);
    return deliver(sign_of(&x) && !is_poison(&x) ? make_nan(FXP_DOMAIN) : fxp_pass(&x, 0), tag);
}

// The whole number nearest to hypot(a, b) / 10^exponent, or all but as near.
OUT_OF_LINE static void estimate_hypot(wide *guess, const fxp *a, const fxp *b, int exponent)
{
    struct estimate sum, square;
    fxp_estimate_load(&sum, a);
    fxp_estimate_mul(&sum, &sum);
    fxp_estimate_load(&square, b);
    fxp_estimate_mul(&square, &square);
    fxp_estimate_add(&sum, &square);
    fxp_estimate_sqrt(&sum);
    fxp_estimate_scale(&sum, -exponent);
    fxp_estimate_set(&square, 0, 1, 1);
    fxp_estimate_add(&sum, &square);
    fxp_estimate_to_fixed(guess, &sum, 0);
}

// The sign of a^2 + b^2 - (guess * 10^exponent)^2.
OUT_OF_LINE static int side_of_guess(const wide *guess, const fxp *a, const fxp *b, int exponent)
{
    struct exact sum, square;
    fxp_exact_product(&sum, a, a);
    fxp_exact_product(&square, b, b);
    fxp_exact_add(&sum, &square);
    fxp_exact_set(&square, guess->high, guess->low, make_tag(exponent, 0));
    fxp_exact_multiply(&square, &square);
    return fxp_exact_compare(&sum, &square);
}

// With 20 digits or more, every tie and every exact result is a whole number. So the nearest one,
// moved a tenth toward the true root, rounds as that does.
static fxp hypot_long(const fxp *a, const fxp *b)
{
    int a_magnitude = fxp_magnitude(a), b_magnitude = fxp_magnitude(b);
    int exponent = (a_magnitude > b_magnitude ? a_magnitude : b_magnitude) - FXP_DIGITS;
    wide guess;
    estimate_hypot(&guess, a, b, exponent);
    int64_t side = side_of_guess(&guess, a, b, exponent);
    wide tenth = {side < 0 ? UINT64_MAX : 0, (uint64_t)side};
    fxp_wide_times(&guess, 10);
    fxp_wide_add(&guess, &tenth);
    return fxp_pack_wide(&guess, make_tag(exponent - 1, mark_of(a) | mark_of(b)));
}

// a^2 + b^2, if that is short and exact.
OUT_OF_LINE static bool try_sum_of_squares(const fxp *a, const fxp *b, fxp *sum)
{
    fxp left, right;
    return fxp_try_mul(*a, *a, &left) && fxp_try_mul(*b, *b, &right) &&
           fxp_try_align(&left, &right) &&
           fxp_try_add_alike(left.coefficient, right.coefficient, left.tag, sum);
}

fxp fxp_hypot(fxp a, fxp b)
{
    if (is_special(&a) || is_special(&b)) {
        // As in IEEE 754, inf outweighs a plain nan.
        bool infinite = (is_special(&a) && !is_nan(&a)) || (is_special(&b) && !is_nan(&b));
        bool faulted = fault_of(&a) != FXP_OK || fault_of(&b) != FXP_OK;
        return infinite && !faulted ? make_inf(0, FXP_OK) : fxp_poisoned(&a, &b);
    }
    a.tag -= sign_of(&a);
    b.tag -= sign_of(&b);
    if (is_zero(&a) || is_zero(&b))
        return fxp_add(a, b);
    fxp sum;
    return try_sum_of_squares(&a, &b, &sum) ? square_root(&sum) : hypot_long(&a, &b);
}
