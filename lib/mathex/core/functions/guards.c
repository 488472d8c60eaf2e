// isnan and clamp, which keep a bad reading from going further.
#include "extras.h"

// A rounded number is surely no nan. But one of which nothing is certain may be, or may not.
fxp mx_call_isnan(const struct mathex_call *call)
{
    const struct mathex *mathex = call->evaluation->mathex;
    fxp x, answer = fxp_whole(fxp_is_nan(call->arguments[0]));
    mx_argument(call, 0, &x);
    if (HAS_FEATURE(mathex, bounds) && !fxp_is_finite(mx_bound_of(mathex, &x)))
        mx_forget(mathex, &answer);
    return mx_result(call, &answer);
}

fxp mx_call_clamp(const struct mathex_call *call)
{
    const fxp *x = &call->arguments[0], *low = x + 1, *high = x + 2;
    if (fxp_compare(*low, *high) == FXP_GREATER)
        return mx_outside_domain();
    return fxp_min(fxp_max(*x, *low), *high);
}
