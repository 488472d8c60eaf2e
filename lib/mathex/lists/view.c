// How an evaluation reaches a list that others may be changing, and says what is wrong with one.
#include "lists.h"

// A failed evaluation needs its stack of values no more, so the message is kept there.
void mx_list_refuse(const struct view *view, enum problem problem, const char *pattern,
                    const fxp *number, size_t count)
{
    char text[FXP_TEXT_SIZE], *line = (char *)view->e->values;
    size_t length = number ? fxp_format(text, sizeof text, mx_plain(number)) : 0;
    *line = '\0';
    mx_append(line, pattern, (struct span){text, length}, (unsigned)count);
    mx_raise(view->e, view->pc, problem);
}

struct list *mx_view_lock(const struct view *view)
{
    const struct mathex *mathex = view->e->mathex;
    mx_lock(mathex);
    struct list *list = mx_list_at(mathex, view->offset);
    if (list)
        return list;
    bool has_number = number_in(value_at(mathex->variables, view->offset)) != NULL;
    mx_unlock(mathex);
    if (opcode_of(view->pc) == OP_LIST_CALL)
        mx_list_refuse(view, PROBLEM_BAD_LIST, "the list has just been cleared", NULL, 0);
    else if (has_number)
        mx_list_refuse(view, PROBLEM_BAD_LIST, "this name holds a number, not a list", NULL, 0);
    else
        mx_raise(view->e, view->pc, PROBLEM_UNKNOWN_VARIABLE);
    return NULL;
}

struct list *mx_view_step(const struct view *view)
{
    const struct mathex *mathex = view->e->mathex;
    if (!take_step(view->e)) {
        mx_raise_stop(view->e, view->pc);
        return NULL;
    }
    mx_lock(mathex);
    struct list *list = mx_list_at(mathex, view->offset);
    if (list && list->edition == view->edition && list->length >= view->length)
        return list;
    mx_unlock(mathex);
    return NULL;
}

bool mx_view_read(const struct view *view, size_t index, fxp *value)
{
    const struct list *list = mx_view_step(view);
    if (!list)
        return false;
    MX_CHECK(index < view->length);
    mx_list_load(view->e->mathex, list, index, value);
    mx_unlock(view->e->mathex);
    return true;
}

void mx_centre_of(fxp *centre, const fxp *value)
{
    *centre = mx_plain(value);
    centre->tag &= ~FXP_TAG_MARKED;
}
