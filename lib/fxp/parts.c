// A number as its sign, coefficient and exponent, in a form that does not depend on its history.
#include "internal/number.h"

bool fxp_to_parts(fxp x, struct fxp_parts *out)
{
    if (is_special(&x))
        return false;
    fxp_trim(&x);
    out->coefficient = x.coefficient;
    out->exponent = exponent_of(&x);
    out->negative = sign_of(&x) != 0;
    return true;
}

fxp fxp_from_parts(struct fxp_parts parts)
{
    wide coefficient = {0, parts.coefficient};
    intptr_t sign = parts.negative ? FXP_TAG_NEGATIVE : 0;
    return fxp_pack_wide(&coefficient, make_tag(clamp_exponent(parts.exponent), sign));
}
