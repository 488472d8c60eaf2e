// Bounds in variables.
//
// C reads a variable that has a handle, or is bound, as a plain number, so that can keep no bound
// but half a unit. Once any of them has had to drop a wider one, none is trusted when it is marked.
#include <string.h>

#include "bounded.h"

// A pool has no such variables, and its names may move.
static bool is_shared_with_c(const struct mathex *mathex, unsigned offset)
{
    return !mathex->pool && is_held_by_c(mathex, (int)offset);
}

void mx_fit_for_c(struct mathex *mathex, unsigned offset, fxp *value)
{
    if (!mx_is_marked(value) || !is_shared_with_c(mathex, offset))
        return;
    fxp plain = mx_plain(value);
    if (is_smaller(mx_radius_of(&plain), mx_radius_of(value)))
        mathex->has_lost_bounds = true;
    *value = plain;
}

// Other tasks read lists and globals while the run goes on, so those cannot wait for its end.
void mx_bounded_keep(struct mathex_evaluation *e, const parcel *pc, unsigned offset, fxp *value)
{
    narrow(e, pc, value);
    if (e->doubt & DOUBT_BRANCH)
        mx_set_radius(value, RADIUS_INFINITE);
    mx_fit_for_c(e->mathex, offset, value);
}

// The accumulator goes on with its bound, whatever the variable can keep.
void mx_bounded_store(struct mathex_evaluation *e, const parcel *pc)
{
    unsigned offset = halfword_at(pc + 1);
    fxp value;
    if (has_failed(e))
        return;
    mx_copy(&value, &e->accumulator);
    if (e->mode == MATHEX_PRIVATE) {
        mx_copy(value_at(e->variables, (int)offset), &value);
    } else {
        if (e->takes_lock && (e->doubt & DOUBT_BRANCH))
            mx_set_radius(&value, RADIUS_INFINITE);
        mx_fit_for_c(e->mathex, offset, &value);
        mx_write_variable(e->mathex, (int)offset, &value);
    }
}

static bool may_have_lost_bound(const fxp *value)
{
    return value->tag == (int16_t)value->tag && (mx_is_marked(value) || fxp_is_special(*value));
}

void mx_forget_if_lost(const struct mathex_evaluation *e, fxp *value)
{
    unsigned slots = e->mode == MATHEX_PRIVATE ? e->copied : e->mathex->slots;
    for (unsigned slot = 0; slot < slots && may_have_lost_bound(value); slot++) {
        const fxp *number =
            is_shared_with_c(e->mathex, slot * VALUE_SIZE) ? number_in(&e->variables[slot]) : NULL;
        if (number && number->coefficient == value->coefficient)
            mx_set_radius(value, RADIUS_INFINITE);
    }
}

// A walk's visitor may ask, with little stack to spare, so this goes without the lexer.
static const struct symbol *find(const struct mathex *mathex, const char *name)
{
    name = strcmp(name, "π") == 0 ? "pi" : name;
    return mx_symbol_find(mathex, (struct span){name, strlen(name)}, false);
}

bool mathex_get_within(const struct mathex *mathex, const char *name, fxp *value, fxp *bound)
{
    const struct symbol *variable = find(mathex, name);
    unsigned offset = variable ? offset_of(variable) : SLOT_NOWHERE;
    fxp copy;
    if (!mx_read_variable(mathex, (int)offset, &copy))
        return false;
    if (mathex->has_lost_bounds && is_shared_with_c(mathex, offset) && may_have_lost_bound(&copy))
        mx_set_radius(&copy, RADIUS_INFINITE);
    *value = mx_plain(&copy);
    *bound = mx_bound_of(mathex, &copy);
    return true;
}

bool mathex_set_within(struct mathex *mathex, const char *name, fxp value, fxp bound)
{
    mx_set_bound(mathex, &value, &bound);
    if (!mathex_set(mathex, name, mx_plain(&value)))
        return false;
    unsigned offset = offset_of(find(mathex, name));
    mx_fit_for_c(mathex, offset, &value);
    mx_write_variable(mathex, (int)offset, &value);
    return true;
}
