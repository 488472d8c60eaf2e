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

// Puts the limit in the place of a value that is beyond it. If their bounds leave that in doubt,
// the one that stays takes the wider bound.
static void hold_to(const struct mathex *mathex, fxp *value, fxp *limit, enum fxp_order beyond)
{
    bool is_sure = true;
    enum fxp_order order = mx_compare(mathex, value, limit, &is_sure);
    bool is_held = order == beyond || fxp_is_nan(mx_plain(limit));
    if (!is_sure)
        mx_calculate(mathex, VALUE_COVER, is_held ? limit : value, is_held ? value : limit);
    if (is_held)
        mx_copy(value, limit);
}

fxp mx_call_clamp(const struct mathex_call *call)
{
    const struct mathex *mathex = call->evaluation->mathex;
    fxp x, low, high;
    mx_argument(call, 0, &x);
    mx_argument(call, 1, &low);
    mx_argument(call, 2, &high);
    bool is_range_sure = true;
    if (mx_compare(mathex, &low, &high, &is_range_sure) == FXP_GREATER)
        return mx_outside_domain();
    hold_to(mathex, &x, &low, FXP_LESS);
    hold_to(mathex, &x, &high, FXP_GREATER);
    if (!is_range_sure)
        mx_forget(mathex, &x);
    return mx_result(call, &x);
}
