// How an evaluation reaches a list that others may be changing, and says what is wrong with one.
#include "lists.h"

struct list *mx_list_hold(struct view *view)
{
    return hold(view);
}

void mx_list_load(const struct view *view, const struct list *list, size_t index, fxp *value)
{
    mx_copy(value, element_at(view, index));
    if (list->doubts_elements || (list->has_lost_bounds && mx_is_marked(value)))
        mx_forget(view->mathex, value);
}

void mx_list_store(const struct view *view, struct list *list, size_t index, const fxp *value)
{
    if (!list->array) {
        mx_copy(element_at(view, index), value);
        return;
    }
    list->array[index] = mx_plain(value);
    list->has_lost_bounds |= mx_is_marked(value);
}

// The count is the arena's, so that a list which is cleared and made again is not taken for the
// old.
void mx_list_rearrange(struct mathex *mathex, struct list *list)
{
    list->changes = ++mathex->list_changes & ((1u << 28) - 1);
}

void mx_list_refuse(const struct view *view, enum problem problem, const char *pattern,
                    size_t count)
{
    *message_of(view->e) = '\0';
    if (MATHEX_MESSAGES)
        mx_append(message_of(view->e), pattern, NO_NAME, (unsigned)count);
    mx_raise(view->e, view->pc, problem);
}

void mx_list_refuse_value(const struct view *view, const char *pattern, const fxp *number,
                          size_t count)
{
    char text[FXP_TEXT_SIZE];
    size_t length = fxp_format(text, sizeof text, mx_plain(number));
    mx_list_refuse(view, PROBLEM_BAD_LIST, "", 0);
    if (MATHEX_MESSAGES)
        mx_append(message_of(view->e), pattern, (struct span){text, length}, (unsigned)count);
}

struct list *mx_view_hold(struct view *view)
{
    struct list *list;
    // The owner answers only once it has finished refilling.
    while ((list = mx_list_hold(view)) && list->is_refilling) {
        let_go(view);
        if (!mx_await_owner(view->e)) {
            mx_list_refuse(view, PROBLEM_BAD_LIST, "the list is being replaced", 0);
            return NULL;
        }
    }
    if (list)
        return list;
    let_go(view);
    if (variable_in(view->pc) < 0) // it came as an argument
        mx_list_refuse(view, PROBLEM_BAD_LIST, "the list has just been cleared", 0);
    else if (mx_has_number(view->mathex, view->offset))
        mx_list_refuse(view, PROBLEM_BAD_LIST, HOLDS_NUMBER, 0);
    else
        mx_raise(view->e, view->pc, PROBLEM_UNKNOWN_VARIABLE);
    return NULL;
}

// It makes no pause, since a list that is being sorted is not whole.
struct list *mx_view_step(struct view *view)
{
    if (!take_step(view->e) && !is_only_paused(view->e)) {
        mx_raise(view->e, view->pc, reason_to_stop(view->e));
        return NULL;
    }
    struct list *list = hold(view);
    if (list && list->changes == view->changes && list->length >= view->length)
        return list;
    let_go(view);
    return NULL;
}

bool mx_view_read(struct view *view, size_t index, fxp *value)
{
    const struct list *list = mx_view_step(view);
    if (!list)
        return false;
    MX_CHECK(index < view->length);
    mx_list_load(view, list, index, value);
    let_go(view);
    return true;
}
