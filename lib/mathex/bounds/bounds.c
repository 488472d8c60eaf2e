// The table that switches error bounds on, and the calls that give and take them as numbers.
#include <string.h>

#include "../core/compile/text.h"
#include "bounded.h"

_Static_assert(sizeof(struct bounds_record) <= MATHEX_BOUNDS_SIZE, "the public size covers it");

static fxp bound_of(const fxp *value)
{
    return mx_radius_number(mx_radius_of(value));
}

fxp mathex_bound(const struct mathex_evaluation *evaluation)
{
    return evaluation->mathex->features.bounds
               ? mx_bound_of(evaluation->mathex, &evaluation->accumulator)
               : fxp_inf();
}

fxp mathex_argument_bound(const struct mathex_call *call, unsigned index)
{
    fxp value;
    mx_argument(call, index, &value);
    return mx_bound_of(call->evaluation->mathex, &value);
}

fxp mathex_within(const struct mathex_call *call, fxp value, fxp bound)
{
    mx_set_bound(call->evaluation->mathex, &value, &bound);
    return mx_result(call, &value);
}

static int count_certain(fxp value, magnitude error, int shown)
{
    if (is_zero(error))
        return FXP_DIGITS;
    if (is_infinite(error) || fxp_is_special(value) || value.coefficient == 0)
        return 0;
    int last = exponent_of(mx_half_unit(&value)) + 9; // the power of ten of the 19th digit
    int hidden = FXP_DIGITS - (shown < 1 ? 1 : shown > FXP_DIGITS ? FXP_DIGITS : shown);
    fxp moved = fxp_sub(value, fxp_round(value, -last - hidden, FXP_HALF_EVEN));
    error = mx_plus(error, smaller_of(mx_size(&moved), RADIUS(500000000, last + hidden - 1)));
    int lost = exponent_of(error) + 8 + (digits_of(error) > LEAST_DIGITS) - last;
    return lost < 0 ? FXP_DIGITS : lost > FXP_DIGITS ? 0 : FXP_DIGITS - lost;
}

int mathex_certain_digits(const struct mathex_evaluation *evaluation, int shown)
{
    const fxp *result = &evaluation->accumulator;
    return evaluation->mathex->features.bounds
               ? count_certain(centre_of(result), mx_radius_of(result), shown)
               : 0;
}

int mathex_digits_within(fxp value, fxp bound, int shown)
{
    return count_certain(centre_of(&value), mx_size(&bound), shown);
}

bool mathex_is_surely_whole(const struct mathex_call *call, unsigned index)
{
    fxp value;
    mx_argument(call, index, &value);
    return mx_is_surely_whole(call->evaluation, ((const struct call *)call->site)->pc, &value);
}

bool mathex_is_element_surely_whole(const struct mathex_call *call)
{
    struct mathex_evaluation *e = call->evaluation;
    return mx_is_surely_whole(e, ((const struct call *)call->site)->pc, &e->accumulator);
}

static NOT_INLINE bool shows_certain_digits(const struct conversion *how, const fxp *value)
{
    enum { PROMISED_DIGITS = 16 };
    fxp centre = centre_of(value);
    magnitude radius = mx_radius_of(value);
    int places = how->precision < 0 ? DEFAULT_PLACES : how->precision;
    if (how->kind == 'f' && !is_smaller(RADIUS(500000000, -places - 1), radius))
        return true;
    if (!shows_fraction(how) && fxp_exponent(centre) <= 0)
        return !is_infinite(radius) && mx_truncates_alike(&centre, radius);
    int digits = how->kind == 'e'   ? places + 1
                 : how->kind == 'g' ? places + !places
                                    : PROMISED_DIGITS;
    digits = digits < PROMISED_DIGITS ? digits : PROMISED_DIGITS;
    return count_certain(centre, radius, digits) >= digits;
}

bool mathex_format_is_certain(const struct mathex_call *call)
{
    struct span format = mx_text_of(call, 0);
    const char *next = format.text, *end = next + format.length;
    for (unsigned index = 1;
         index < call->count && (next = memchr(next, '%', (size_t)(end - next)));) {
        struct conversion how;
        fxp value;
        next = mx_conversion_read(next, end, &how);
        if (how.kind == '%')
            continue;
        mx_argument(call, index++, &value);
        if (mx_is_marked(&value) && !shows_certain_digits(&how, &value))
            return false;
    }
    return true;
}

static char *append_number(char *text, const char *before, const fxp *x)
{
    size_t length = strlen(before);
    memcpy(text, before, length + 1);
    return text + length + fxp_format(text + length, FXP_TEXT_SIZE, *x);
}

void mathex_format_within(char text[MATHEX_TEXT_SIZE], fxp value, fxp bound)
{
    bool is_exact = !mx_is_marked(&value) && bound.coefficient == 0;
    text = append_number(text, is_exact ? "" : "approx(", &value);
    if (is_exact)
        return;
    magnitude given = mx_size(&bound), usual = mx_radius_of(&value);
    if (is_smaller(given, usual) || is_smaller(usual, given))
        text = append_number(text, ", ", &bound);
    memcpy(text, ")", sizeof ")");
}

static fxp call_bound(const struct mathex_call *call)
{
    fxp bound = mathex_argument_bound(call, 0);
    return mx_result(call, &bound);
}

static void forget(fxp *value)
{
    mx_set_radius(value, RADIUS_INFINITE);
}

static const struct bounds_hooks hooks = {
    .vm = mx_bounded_run,
    .calculate = mx_ball_calculate,
    .compare = mx_ball_compare,
    .forget = forget,
    .bound_of = bound_of,
    .is_surely_whole = mx_bounded_is_surely_whole,
    .keep = mx_bounded_keep,
    .argument = mx_bounded_argument,
    .before_call = mx_bounded_before_call,
    .after_call = mx_bounded_after_call,
    .linear = &mx_linear_hooks,
};

const struct mathex_function mathex_bounds[] = {
    {"bound", 1, 1, mathex_gives_way, call_bound, NULL},
    FEATURE_ROW(bounds, &hooks),
};
