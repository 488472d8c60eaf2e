// The table that switches error bounds on, and the calls that give and take them as numbers.
#include <string.h>

#include "bounded.h"

_Static_assert(sizeof(struct bounds_record) <= MATHEX_BOUNDS_SIZE, "the public size covers it");

static fxp bound_of(const fxp *value)
{
    return mx_radius_number(mx_radius_of(value));
}

void mx_set_bound(const struct mathex *mathex, fxp *x, const fxp *bound)
{
    if (bound->coefficient == 0 && !mx_is_marked(x) && !mx_is_marked(bound))
        return;
    if (mathex->bounds)
        mx_set_radius(x, mx_size(bound));
    else if (!fxp_is_special(*x))
        x->tag |= FXP_TAG_MARKED;
}

fxp mathex_bound(const struct mathex_evaluation *evaluation)
{
    return evaluation->mathex->bounds ? mx_bound_of(evaluation->mathex, &evaluation->accumulator)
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
    return evaluation->mathex->bounds
               ? count_certain(centre_of(result), mx_radius_of(result), shown)
               : 0;
}

int mathex_digits_within(fxp value, fxp bound, int shown)
{
    return count_certain(centre_of(&value), mx_size(&bound), shown);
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

// BEGIN switches the VM over to taking the lock, and then starts the formula.
static bool run_with_lock(struct mathex_evaluation *e, const parcel *pc, fxp *registers)
{
    static const parcel begin = HANDLER(OP_BEGIN);
    (void)pc;
    return mx_bounded_run(e, &begin, registers);
}

static const struct bounds bounds = {
    .run = mx_bounded_run,
    .run_with_lock = run_with_lock,
    .calculate = mx_ball_calculate,
    .forget = forget,
    .compare = mx_ball_compare,
    .bound_of = bound_of,
    .keep = mx_bounded_keep,
    .before_call = mx_bounded_before_call,
    .after_call = mx_bounded_after_call,
    .argument = mx_bounded_argument,
};

// Where a 64-bit number needs no alignment, an fxp has no bytes to spare.
static bool switch_on_bounds(struct mathex *mathex)
{
    mathex->bounds = &bounds;
    return sizeof(fxp) == 2 * sizeof(uint64_t);
}

static const struct feature feature = {switch_on_bounds};

const struct mathex_function mathex_bounds[] = {
    {"bound", 1, 1, mathex_gives_way, call_bound, NULL},
    FEATURE_ROW(&feature),
};
