// Packed BCD: two decimal digits to a byte, the most significant first.
#include "internal/limbs.h"
#include "internal/number.h"

fxp fxp_from_bcd(const uint8_t *bytes, size_t size, int places)
{
    if (size == 0)
        return make_nan(FXP_DOMAIN);
    limb limbs[WORD_LIMBS] = {0};
    for (size_t i = 0; i < size; i++) {
        limb tens = bytes[i] >> 4, units = bytes[i] & 0xf;
        if (tens > 9 || units > 9 || fxp_limbs_scale(limbs, WORD_LIMBS, 100, 10 * tens + units))
            return make_nan(FXP_DOMAIN);
    }
    wide digits = {0, limbs_word(limbs)};
    fxp x = fxp_pack_wide(&digits, make_tag(-clamp_exponent(places), 0));
    return mark_of(&x) || is_special(&x) ? make_nan(FXP_DOMAIN) : copy_of(&x);
}

bool fxp_to_bcd(fxp x, int places, uint8_t *bytes, size_t size)
{
    uint64_t digits;
    x.tag += make_tag(clamp_exponent(places), 0);
    if (sign_of(&x) || !fxp_whole_magnitude(&x, &digits) ||
        (size_t)(fxp_digit_count(digits) + 1) / 2 > size)
        return false;
    while (size > 0) {
        limb pair;
        digits = split_limb(digits, &fxp_powers_of_ten[2], &pair);
        bytes[--size] = (uint8_t)(pair / 10 << 4 | pair % 10);
    }
    return true;
}
