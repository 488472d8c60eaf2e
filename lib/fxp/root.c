// Square roots and hypotenuses, both rounded by an exact test.
#include "internal/arithmetic.h"
#include "internal/estimate.h"
#include "internal/exact.h"

// A root is estimated to within this many 2^-32 of its last digit.
enum { ROOT_DOUBT = 1 << 20 };

// sqrt(c * 10^(18 + odd)), for a c of 19 or 20 digits. Let n be c shifted to between 1/4 and 1, and
// y fall short of 1 / sqrt(n), so that n y^2 = 1 - d with d below 2^-27. Then sqrt(n) is
// n y (1 + d/2 + 3d^2/8), but for less than a part in 2^82.
FXP_INLINE struct fixed estimate_root(uint64_t n, intptr_t odd)
{
    enum { D_POINT = 88, PRODUCT_POINT = 62, GAIN_POINT = D_POINT + 1 - 64 };
    const wide *scale = fxp_root_scales[odd];
    for (; n >> 62 == 0; n <<= 2)
        scale++;
    uint32_t y = short_inverse_root(n);
    uint64_t d = -fixed_left(fixed_scale(n, (uint64_t)y * y, 0), D_POINT - PRODUCT_POINT).whole;
    uint32_t top = (uint32_t)(d >> 32);
    d += (uint64_t)top * (top - top / 4) >> (D_POINT - 64);

    struct fixed root = fixed_left(fixed_scale(n, (uint64_t)y << 32, 0), 1);
    root = fixed_mul(root, fixed_of(scale));
    uint64_t gain = mul_high_roughly(root.whole, d);
    return fixed_add(root,
                     (struct fixed){gain >> GAIN_POINT, (limb)gain << (LIMB_BITS - GAIN_POINT)});
}

// The square of a root that is all but whole, or all but a tie, differs from the true one by far
// less than 2^63, so their low halves give the difference. A tie's square is never whole.
OUT_OF_LINE static uint64_t settle_root(uint64_t root, bool near_tie, uint64_t square,
                                        intptr_t *tag)
{
    uint64_t rest = square - root * root;
    if (rest == 0 && !near_tie)
        return fxp_trim_fields(root, tag);
    *tag |= FXP_TAG_MARKED;
    return root + (near_tie && (int64_t)(rest - root) > 0);
}

// The square is padded to 37 or 38 digits and an even exponent, so that the root has 19. A
// coefficient of 20 digits has exponent 0, and so takes the shorter padding.
OUT_OF_LINE static uint64_t sqrt_full(uint64_t x, intptr_t x_tag, intptr_t *tag)
{
    intptr_t exponent = x_tag >> FXP_TAG_SHIFT, odd = exponent & 1;
    *tag = make_tag((exponent >> 1) - 9, x_tag & FXP_TAG_MARKED);
    struct fixed root =
        fixed_add(estimate_root(x, odd), (struct fixed){0, (limb)ROOT_DOUBT << (LIMB_BITS - 32)});
    uint32_t fraction = fixed_fraction(root);
    if (fraction << 1 < 4 * ROOT_DOUBT)
        return settle_root(root.whole, fraction >> 31, x * fxp_powers_of_ten[18 + odd], tag);
    *tag |= FXP_TAG_MARKED;
    return root.whole + (fraction >> 31);
}

OUT_OF_LINE static uint64_t sqrt_any(uint64_t digits, intptr_t x_tag, intptr_t *tag)
{
    fxp x = {digits, x_tag};
    if (!is_positive(&x))
        return deliver(sign_of(&x) && !is_poison(&x) ? make_nan(FXP_DOMAIN) : fxp_pass(&x, 0), tag);
    fxp_fill(&x);
    return sqrt_full(FIELDS(x), tag);
}

uint64_t fxp_sqrt_fields(uint64_t x, intptr_t x_tag, intptr_t *tag)
{
    if (x < fxp_powers_of_ten[FXP_DIGITS - 1] || (x_tag & (FXP_TAG_NEGATIVE | FXP_TAG_SPECIAL)))
        return sqrt_any(x, x_tag, tag);
    return sqrt_full(x, x_tag, tag);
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
    return try_sum_of_squares(&a, &b, &sum) ? fxp_sqrt(sum) : hypot_long(&a, &b);
}
