// Rounding to places or to a step, alone or as the one rounding of a product or quotient.
#include "internal/exact.h"

// A marked number is trusted to within this many units of its 19th digit.
enum { DOUBT = 1000 };

// A step this many digits below x cannot show in it.
enum { FINEST_STEP = 40 };

// The ends of the interval that a marked x stands for. They may have 20 digits at any exponent.
static fxp doubt_end(fxp x, bool outer)
{
    x = filled(x);
    uint64_t doubt = x.coefficient < TEN_TO_19 ? DOUBT : 10 * DOUBT;
    if (!outer)
        return (fxp){x.coefficient - doubt, x.tag};
    // No rounding coarser than the doubt has a boundary between 2^64 and the true end.
    return (fxp){x.coefficient > UINT64_MAX - doubt ? UINT64_MAX : x.coefficient + doubt, x.tag};
}

static bool is_doubtful(fxp x)
{
    return mark_of(x) && x.coefficient != 0;
}

fxp fxp_round(fxp x, int places, enum fxp_rounding mode)
{
    if (fxp_is_special(x))
        return is_poison(x) ? fxp_poisoned(x, x) : x;
    int exponent = -clamp_exponent(places);
    if (is_doubtful(x) && fxp_round_to_exponent(doubt_end(x, false), exponent, mode).coefficient ==
                              fxp_round_to_exponent(doubt_end(x, true), exponent, mode).coefficient)
        x = unmarked(x);
    x = fxp_round_to_exponent(x, exponent, mode);
    return fxp_pack(x.coefficient, x.tag);
}

fxp fxp_round_at(fxp x, fxp places, enum fxp_rounding mode)
{
    if (is_poison(x) || is_poison(places))
        return fxp_poisoned(x, places);
    if (!fxp_is_whole(places))
        return make_nan(FXP_DOMAIN);
    uint64_t count;
    if (!fxp_whole_magnitude(places, &count) || count > FAR_EXPONENT)
        count = FAR_EXPONENT;
    return with_mark(fxp_round(x, sign_of(places) ? -(int)count : (int)count, mode),
                     mark_of(places));
}

// x / step, rounded to a whole number, which must be below 10^42.
static void count_steps(struct exact *count, fxp x, fxp step, enum fxp_rounding mode)
{
    fxp_exact_quotient(count, x, step, 0);
    enum tail tail = fxp_exact_cut(count, -count->exponent, TAIL_NONE);
    bool up = fxp_rounds_up((fxp){count->limbs[0], count->flags}, tail, mode);
    fxp_limbs_scale(count->limbs, EXACT_LIMBS, 1, up);
}

OUT_OF_LINE static bool same_count_of_steps(fxp a, fxp b, fxp step, enum fxp_rounding mode)
{
    struct exact difference, subtrahend;
    count_steps(&difference, a, step, mode);
    count_steps(&subtrahend, b, step, mode);
    subtrahend.flags ^= FXP_TAG_NEGATIVE;
    fxp_exact_add(&difference, &subtrahend);
    return fxp_limbs_length(difference.limbs, EXACT_LIMBS) == 0;
}

OUT_OF_LINE static fxp nearest_multiple(fxp x, fxp step, enum fxp_rounding mode)
{
    struct exact multiple, factor;
    count_steps(&multiple, x, step, mode);
    fxp_exact_load(&factor, step);
    fxp_exact_multiply(&multiple, &factor);
    return fxp_exact_round(&multiple, ALL_PLACES, mode);
}

fxp fxp_round_step(fxp x, fxp step, enum fxp_rounding mode)
{
    if (is_poison(x) || is_poison(step))
        return fxp_poisoned(x, step);
    if (fxp_is_special(step) || sign_of(step) || step.coefficient == 0)
        return make_nan(FXP_DOMAIN);
    if (fxp_is_special(x) || x.coefficient == 0)
        return with_mark(x, mark_of(step));
    if (fxp_magnitude(x) - fxp_magnitude(step) > FINEST_STEP) {
        fxp rest = fxp_rem(x, step);
        return with_mark(x, rest.coefficient != 0 ? FXP_TAG_MARKED : mark_of(rest));
    }
    if (is_doubtful(x) && same_count_of_steps(doubt_end(x, false), doubt_end(x, true), step, mode))
        x = unmarked(x);
    return nearest_multiple(x, step, mode);
}

OUT_OF_LINE static fxp fma_long(fxp a, fxp b, fxp c, int places, enum fxp_rounding mode)
{
    struct exact sum, addend;
    fxp_exact_product(&sum, a, b);
    fxp_exact_load(&addend, c);
    fxp_exact_add(&sum, &addend);
    return fxp_exact_round(&sum, clamp_exponent(places), mode);
}

fxp fxp_fma_places(fxp a, fxp b, fxp c, int places, enum fxp_rounding mode)
{
    fxp exact;
    if (fxp_try_mul(a, b, &exact) && (c.coefficient == 0 || fxp_try_add(exact, c, &exact)) &&
        !mark_of(c))
        return fxp_round(exact, places, mode);
    if (is_poison(a) || is_poison(b) || is_poison(c))
        return fxp_poisoned(fxp_poisoned(a, b), c);
    if (fxp_is_special(a) || fxp_is_special(b))
        return fxp_add(fxp_mul(a, b), c);
    return fxp_is_special(c) ? c : fma_long(a, b, c, places, mode);
}

fxp fxp_mul_places(fxp a, fxp b, int places, enum fxp_rounding mode)
{
    return fxp_fma_places(a, b, fxp_whole(0), places, mode);
}

OUT_OF_LINE static fxp div_long(fxp a, fxp b, int places, enum fxp_rounding mode)
{
    struct exact quotient;
    fxp_exact_quotient(&quotient, a, b, places);
    return fxp_exact_round(&quotient, places, mode);
}

fxp fxp_div_places(fxp a, fxp b, int places, enum fxp_rounding mode)
{
    if (fxp_is_special(a) || fxp_is_special(b) || b.coefficient == 0)
        return fxp_div(a, b);
    places = clamp_exponent(places);

    // With the point moved and the exponents alike, this is one division of whole numbers.
    fxp dividend = {a.coefficient, a.tag + make_tag(places, 0)}, divisor = b;
    if (!fxp_try_align(&dividend, &divisor) || !fxp_is_short(dividend.coefficient))
        return div_long(a, b, places, mode);
    struct division d = fxp_wide_divide(wide_of(dividend.coefficient), divisor.coefficient);
    fxp kept = {d.quotient, make_tag(-places, product_flags(a, b))};
    enum tail tail = fxp_tail(d.rest, divisor.coefficient, TAIL_NONE);
    return fxp_pack(d.quotient + fxp_rounds_up(kept, tail, mode), kept.tag);
}
