// Sums, spreads, the least-squares line and interpolation.
//
// All is done in the arithmetic of values, so a result is exact only if every step was, and it
// carries the bounds of the elements and of each rounding.
#include "lists.h"

static void calculate(struct view *view, enum operation_on_values operation, fxp *a, const fxp *b)
{
    // Readings mostly have one sign and one scale, and then add as whole numbers do.
    if (operation != VALUE_ADD || !are_exact_and_alike(a, b) ||
        !fxp_try_add_alike(a->coefficient, b->coefficient, a->tag, a))
        mx_calculate(view->mathex, operation, a, b);
}

static void by_count(struct view *view, enum operation_on_values operation, fxp *a, size_t count)
{
    calculate(view, operation, a, &(fxp){count, 0});
}

bool mx_list_len(struct view *views, fxp *value)
{
    *value = fxp_whole(views->length);
    return true;
}

bool mx_list_pop(struct view *views, fxp *value)
{
    struct list *list = mx_view_step(views);
    if (!list)
        return false;
    mx_list_load(views, list, --list->length, value);
    mx_list_rearrange(views->mathex, list); // a push may yet bring the length back
    let_go(views);
    return true;
}

bool mx_list_sum(struct view *views, fxp *value)
{
    *value = fxp_whole(0);
    for (size_t i = 0; i < views->length; i++) {
        fxp element;
        if (!mx_view_read(views, i, &element))
            return false;
        calculate(views, VALUE_ADD, value, &element);
    }
    return true;
}

bool mx_list_mean(struct view *views, fxp *value)
{
    if (!mx_list_sum(views, value))
        return false;
    by_count(views, VALUE_DIV, value, views->length);
    return true;
}

// Distances are taken from the element nearest to the mean, as an exact number. Unlike those from
// the mean itself, they are short decimals if the elements are. And that element is within a
// standard deviation of the mean, so correcting for it cancels at most half of a sum of squares.
// *origin comes in as the mean.
static NOT_INLINE bool find_nearest(struct view *view, fxp *origin)
{
    fxp element, distance, least, mean = centre_of(origin);
    for (size_t i = 0; i < view->length; i++) {
        if (!mx_view_read(view, i, &element))
            return false;
        distance = centre_of(&element);
        calculate(view, VALUE_SUB, &distance, &mean);
        distance.tag &= ~FXP_TAG_NEGATIVE;
        if (i == 0 || mx_compare(view->mathex, &distance, &least, NULL) == FXP_LESS) {
            mx_copy(&least, &distance);
            *origin = centre_of(&element);
        }
    }
    return true;
}

static bool find_origins(struct view *views, int count, fxp *origins)
{
    for (struct view *view = views; view < views + count; view++) {
        if (!mx_list_mean(view, origins) || !find_nearest(view, origins++))
            return false;
    }
    return true;
}

// n times the sum of (x - mean x)(y - mean y), which takes no division. The xs are the first view,
// and the ys are views[last].
static NOT_INLINE bool comoment(struct view *views, const fxp *origins, int last, fxp *result)
{
    fxp totals[2] = {{0, 0}, {0, 0}}, distances[2];
    *result = fxp_whole(0);
    for (size_t i = 0; i < views->length; i++) {
        for (int k = 0; k <= last; k++) {
            if (!mx_view_read(&views[k], i, &distances[k]))
                return false;
            calculate(views, VALUE_SUB, &distances[k], &origins[k]);
            calculate(views, VALUE_ADD, &totals[k], &distances[k]);
        }
        calculate(views, VALUE_MUL, &distances[0], &distances[last]);
        calculate(views, VALUE_ADD, result, &distances[0]);
    }
    by_count(views, VALUE_MUL, result, views->length);
    calculate(views, VALUE_MUL, &totals[0], &totals[last]);
    calculate(views, VALUE_SUB, result, &totals[0]);
    return true;
}

bool mx_list_stdev(struct view *views, fxp *value)
{
    fxp origin;
    if (!find_origins(views, 1, &origin) || !comoment(views, &origin, 0, value))
        return false;
    calculate(views, VALUE_DIV, value, &(fxp){(uint64_t)views->length * (views->length - 1), 0});
    calculate(views, VALUE_ROOT, value, value);
    return true;
}

bool mx_list_slope(struct view *views, fxp *value)
{
    fxp origins[2], run;
    if (!find_origins(views, 2, origins) || !comoment(views, origins, 1, value) ||
        !comoment(views, origins, 0, &run))
        return false;
    calculate(views, VALUE_DIV, value, &run);
    return true;
}

// mean y - slope * mean x, over one divisor, so that it can be exact where the slope is not.
bool mx_list_intercept(struct view *views, fxp *value)
{
    fxp origins[2], rise, run;
    if (!find_origins(views, 2, origins) || !comoment(views, origins, 1, &rise) ||
        !comoment(views, origins, 0, &run) || !mx_list_sum(&views[0], value))
        return false;
    calculate(views, VALUE_MUL, &rise, value);
    if (!mx_list_sum(&views[1], value))
        return false;
    calculate(views, VALUE_MUL, value, &run);
    calculate(views, VALUE_SUB, value, &rise);
    by_count(views, VALUE_MUL, &run, views->length);
    calculate(views, VALUE_DIV, value, &run);
    return true;
}

// ---- Interpolation ----

// Where x lies among the points. Those from `first_close` to `last_close` may be on either side.
struct position {
    size_t passed; // points at x or before it
    size_t first_close, last_close;
    bool on_point;
};

// The points may rise or fall. A table that does both must not give a number, so all of it is read.
static NOT_INLINE bool locate(struct view *xs, const fxp *x, struct position *position)
{
    const struct mathex *mathex = xs->mathex;
    fxp points[2];
    enum fxp_order onward = FXP_LESS; // how each point compares with the next
    *position = (struct position){.first_close = SIZE_MAX};
    for (size_t i = 0; i < xs->length; i++) {
        fxp *point = &points[i % 2];
        if (!mx_view_read(xs, i, point))
            return false;
        if (i == 0 && xs->length > 1) {
            if (!mx_view_read(xs, 1, &points[1]))
                return false;
            if (mx_compare(mathex, point, &points[1], NULL) == FXP_GREATER)
                onward = FXP_GREATER;
        }
        if (fxp_is_special(*point) ||
            (i > 0 && mx_compare(mathex, &points[1 - i % 2], point, NULL) != onward)) {
            mx_list_refuse_value(
                xs, "interp needs finite xs that all rise or all fall, and element %u is %s", point,
                i);
            return false;
        }
        bool sure = true;
        enum fxp_order order = mx_compare(mathex, point, x, &sure);
        position->passed += order == onward || order == FXP_EQUAL;
        position->on_point |= order == FXP_EQUAL;
        if (!sure) {
            position->first_close = i < position->first_close ? i : position->first_close;
            position->last_close = i;
        }
    }
    return true;
}

// The value at x of the line through point i and the next.
static NOT_INLINE bool along(struct view *views, size_t i, const fxp *x, fxp *y)
{
    fxp x0, x1, y0, gone;
    if (!mx_view_read(&views[0], i, &x0) || !mx_view_read(&views[0], i + 1, &x1) ||
        !mx_view_read(&views[1], i, &y0) || !mx_view_read(&views[1], i + 1, y))
        return false;
    mx_copy(&gone, x);
    calculate(views, VALUE_SUB, &gone, &x0);
    calculate(views, VALUE_SUB, &x1, &x0);
    calculate(views, VALUE_SUB, y, &y0);
    calculate(views, VALUE_MUL, y, &gone);
    calculate(views, VALUE_DIV, y, &x1);
    calculate(views, VALUE_ADD, y, &y0);
    return true;
}

// If x may truly lie on other lines, the result takes on the bound of each of them too.
bool mx_list_interp(struct view *views, fxp *value)
{
    fxp x, other, centre;
    struct position at;
    mx_copy(&x, value);
    if (!locate(views, &x, &at))
        return false;
    if (fxp_is_nan(mx_plain(&x)))
        return true;
    size_t point = at.passed > 0 ? at.passed - 1 : 0;
    bool between = at.passed > 0 && at.passed < views->length && !at.on_point;
    if (between ? !along(views, point, &x, value) : !mx_view_read(&views[1], point, value))
        return false;
    if (at.first_close == SIZE_MAX)
        return true;
    if (!HAS_FEATURE(views->mathex, bounds)) {
        mx_forget(views->mathex, value);
        return true;
    }
    for (size_t i = at.first_close - (at.first_close > 0);
         i <= at.last_close && i + 1 < views->length; i++) {
        if (between && i == point)
            continue;
        if (!along(views, i, &x, &other))
            return false;
        centre = centre_of(&other);
        calculate(views, VALUE_SUB, &other, &centre);
        if (fxp_is_special(other))
            mx_forget(views->mathex, value);
        else
            calculate(views, VALUE_ADD, value, &other);
    }
    return true;
}
