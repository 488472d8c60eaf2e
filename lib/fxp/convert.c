// Checked conversion to and from integers, scaled integers and binary Q formats.
#include "internal/exact.h"

fxp fxp_from_uint64(uint64_t n)
{
    return fxp_whole(n);
}

fxp fxp_from_int64(int64_t n)
{
    return n < 0 ? make_whole(-(uint64_t)n, FXP_TAG_NEGATIVE) : fxp_whole((uint64_t)n);
}

fxp fxp_from_scaled(int64_t n, int places)
{
    fxp x = fxp_from_int64(n);
    return fxp_pack(x.coefficient, make_tag(-clamp_exponent(places), x.tag));
}

static bool is_bit_position(int bit)
{
    return bit >= 0 && bit < 64;
}

fxp fxp_from_q(int64_t n, int fraction_bits)
{
    if (!is_bit_position(fraction_bits))
        return make_nan(FXP_DOMAIN);
    return fxp_div(fxp_from_int64(n), fxp_whole(UINT64_C(1) << fraction_bits));
}

bool fxp_to_uint64(fxp x, uint64_t *out)
{
    uint64_t magnitude;
    if (sign_of(&x) || !fxp_whole_magnitude(&x, &magnitude))
        return false;
    *out = magnitude;
    return true;
}

static bool to_signed(const fxp *x, int width, int64_t *out)
{
    uint64_t magnitude;
    bool negative = sign_of(x) && !is_zero(x);
    if (!fxp_whole_magnitude(x, &magnitude) || (magnitude - negative) >> (width - 1) != 0)
        return false;
    *out = negative ? -(int64_t)(magnitude - 1) - 1 : (int64_t)magnitude;
    return true;
}

bool fxp_to_int64(fxp x, int64_t *out)
{
    return to_signed(&x, 64, out);
}

bool fxp_to_scaled(fxp x, int places, enum fxp_rounding mode, int64_t *out)
{
    if (is_special(&x))
        return false;
    x.tag += make_tag(clamp_exponent(places), 0);
    fxp_round_to_exponent(&x, 0, mode);
    return to_signed(&x, 64, out);
}

bool fxp_to_q(fxp x, int width, int fraction_bits, enum fxp_rounding mode, int64_t *out)
{
    if (is_special(&x) || width < 1 || width > 64 || !is_bit_position(fraction_bits))
        return false;
    fxp unit = fxp_whole(UINT64_C(1) << fraction_bits);
    struct exact product;
    fxp_exact_product(&product, &x, &unit);
    fxp scaled = fxp_exact_round(&product, 0, mode);
    return to_signed(&scaled, width, out);
}
