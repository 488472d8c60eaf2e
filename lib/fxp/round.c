// Rounding to places or to a step, alone or as the one rounding of a product or quotient.
#include "internal/arithmetic.h"
#include "internal/exact.h"

// A step this many digits below x cannot show in it.
enum { FINEST_STEP = 40 };

OUT_OF_LINE static fxp round_places(fxp *x, int places, enum fxp_rounding mode, intptr_t mark)
{
    if (is_special(x))
        return fxp_pass(x, 0);
    fxp_round_to_exponent(x, -clamp_exponent(places), mode);
    return fxp_pack(x->coefficient, x->tag | mark);
}

fxp fxp_round(fxp x, int places, enum fxp_rounding mode)
{
    return round_places(&x, places, mode, 0);
}

fxp fxp_round_at(fxp x, fxp places, enum fxp_rounding mode)
{
    if (is_poison(&x) || is_poison(&places))
        return fxp_poisoned(&x, &places);
    if (!fxp_trim_whole(&places))
        return make_nan(FXP_DOMAIN);
    uint64_t count;
    if (!fxp_whole_magnitude(&places, &count) || count > FAR_EXPONENT)
        count = FAR_EXPONENT;
    return round_places(&x, sign_of(&places) ? -(int)count : (int)count, mode, mark_of(&places));
}

// x / step must be below 10^42.
OUT_OF_LINE static fxp nearest_multiple(const fxp *x, const fxp *step, enum fxp_rounding mode)
{
    struct exact multiple, factor;
    fxp_exact_quotient(&multiple, x, step, 0);
    enum tail tail = fxp_exact_cut(&multiple, -multiple.exponent, TAIL_NONE);
    fxp last_digits = {multiple.limbs[0], multiple.flags};
    fxp_limbs_scale(multiple.limbs, EXACT_LIMBS, 1, fxp_rounds_up(&last_digits, tail, mode));
    fxp_exact_load(&factor, step);
    fxp_exact_multiply(&multiple, &factor);
    return fxp_exact_round(&multiple, ALL_PLACES, mode);
}

fxp fxp_round_step(fxp x, fxp step, enum fxp_rounding mode)
{
    if (is_poison(&x) || is_poison(&step))
        return fxp_poisoned(&x, &step);
    if (!is_positive(&step))
        return make_nan(FXP_DOMAIN);
    if (is_special(&x) || is_zero(&x))
        return fxp_pass(&x, mark_of(&step));
    if (fxp_magnitude(&x) - fxp_magnitude(&step) > FINEST_STEP) {
        fxp rest = copy_of(&x);
        fxp_reduce(&rest, &step);
        return fxp_pass(&x, is_zero(&rest) ? mark_of(&step) : FXP_TAG_MARKED);
    }
    return nearest_multiple(&x, &step, mode);
}

OUT_OF_LINE static fxp fma_long(const fxp *a, const fxp *b, const fxp *c, int places,
                                enum fxp_rounding mode)
{
    struct exact sum, addend;
    fxp_exact_product(&sum, a, b);
    fxp_exact_load(&addend, c);
    fxp_exact_add(&sum, &addend);
    return fxp_exact_round(&sum, clamp_exponent(places), mode);
}

RARE static fxp fma_unusual(const fxp *a, const fxp *b, const fxp *c)
{
    bool faulted = fault_of(a) != FXP_OK || fault_of(b) != FXP_OK;
    if ((!is_special(a) && !is_special(b)) || (is_poison(c) && !faulted))
        return fxp_pass(c, 0);
    fxp product = fxp_mul(*a, *b);
    return fxp_add(product, *c);
}

static fxp fused(const fxp *a, const fxp *b, const fxp *c, int places, enum fxp_rounding mode)
{
    fxp exact;
    if (!mark_of(c) && fxp_try_mul(*a, *b, &exact) &&
        (is_zero(c) || fxp_try_add(exact, *c, &exact))) {
        fxp result = copy_of(&exact);
        return round_places(&result, places, mode, 0);
    }
    if (is_special(a) || is_special(b) || is_special(c))
        return fma_unusual(a, b, c);
    return fma_long(a, b, c, places, mode);
}

fxp fxp_fma_places(fxp a, fxp b, fxp c, int places, enum fxp_rounding mode)
{
    return fused(&a, &b, &c, places, mode);
}

OUT_OF_LINE static uint64_t mul_places_long(uint64_t a, intptr_t a_tag, uint64_t b, intptr_t b_tag,
                                            intptr_t *tag, int places, enum fxp_rounding mode)
{
    static const fxp zero;
    return deliver(fused(&(fxp){a, a_tag}, &(fxp){b, b_tag}, &zero, places, mode), tag);
}

// Cuts 1 to LIMB_DIGITS digits off a short exact product, whose exponent is far inside the range.
OUT_OF_LINE static uint64_t round_product(uint64_t product, intptr_t tag, intptr_t digits,
                                          enum fxp_rounding mode, intptr_t *out)
{
    limb rest;
    uint64_t kept = split_limb(product, &fxp_powers_of_ten[digits], &rest);
    kept += rounds_up(kept % 2, tag, tail_of(rest, (limb)fxp_powers_of_ten[digits]), mode);
    *out = kept != 0 ? tag + make_tag(digits, 0) : 0;
    return kept;
}

uint64_t fxp_mul_places_fields(uint64_t a, intptr_t a_tag, uint64_t b, intptr_t b_tag,
                               intptr_t *tag, int places, enum fxp_rounding mode)
{
    fxp product;
    if (fxp_try_mul((fxp){a, a_tag}, (fxp){b, b_tag}, &product)) {
        intptr_t product_places = -fxp_exponent(product);
        if (places >= product_places)
            return deliver(product, tag);
        if (places >= product_places - LIMB_DIGITS)
            return round_product(FIELDS(product), product_places - places, mode, tag);
    }
    return mul_places_long(a, a_tag, b, b_tag, tag, places, mode);
}

// A whole quotient is truncated first, and then rounded to the format like any other result.
OUT_OF_LINE static fxp div_long(const fxp *a, const fxp *b, int places, enum fxp_rounding mode,
                                bool whole)
{
    struct exact quotient;
    fxp_exact_quotient(&quotient, a, b, places);
    if (!whole)
        return fxp_exact_round(&quotient, places, mode);
    fxp_exact_cut(&quotient, -quotient.exponent, TAIL_NONE);
    return fxp_exact_round(&quotient, ALL_PLACES, FXP_HALF_EVEN);
}

static fxp divide(const fxp *a, const fxp *b, int places, enum fxp_rounding mode, bool whole)
{
    if (is_special(a) || is_special(b) || is_zero(b))
        return fxp_div(*a, *b);

    // With the point moved and the exponents alike, this is one division of whole numbers.
    fxp dividend = {a->coefficient, a->tag + make_tag(places, 0)}, divisor = copy_of(b);
    if (!fxp_try_align(&dividend, &divisor) || !fxp_is_short(dividend.coefficient))
        return div_long(a, b, places, mode, whole);
    struct division d = fxp_divide(dividend.coefficient, divisor.coefficient);
    fxp kept = {d.quotient, make_tag(-places, product_flags(a, b))};
    if (mode != FXP_DOWN)
        d.quotient += fxp_rounds_up(&kept, fxp_tail(d.rest, divisor.coefficient, TAIL_NONE), mode);
    return fxp_pack(d.quotient, kept.tag);
}

uint64_t fxp_div_places_fields(uint64_t a, intptr_t a_tag, uint64_t b, intptr_t b_tag,
                               intptr_t *tag, int places, enum fxp_rounding mode)
{
    return deliver(divide(&(fxp){a, a_tag}, &(fxp){b, b_tag}, clamp_exponent(places), mode, false),
                   tag);
}

fxp fxp_idiv(fxp a, fxp b)
{
    return divide(&a, &b, 0, FXP_DOWN, true);
}
