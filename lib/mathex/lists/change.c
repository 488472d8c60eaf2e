// Makes, replaces and extends lists for an evaluation, which must ask the owner for memory.
#include "lists.h"

struct request {
    const struct view *view;
    size_t capacity;
    bool replaces;
    enum problem problem;
};

// A long list grows by an eighth, so that pushing takes constant time on average. A short one takes
// just what it needs, since that is where memory is scarce.
static size_t with_slack(size_t length)
{
    return length + length / 256 * 32;
}

// A list that is growing gets room to grow further, if there is that much.
static bool resize_for(const struct request *request)
{
    const struct view *view = request->view;
    size_t ample = request->replaces ? request->capacity : with_slack(request->capacity);
    view->mathex->serves_job = view->e->mode == MATHEX_PRIVATE;
    bool fits = mx_list_resize(view->mathex, view->offset, ample) ||
                (ample > request->capacity &&
                 mx_list_resize(view->mathex, view->offset, request->capacity));
    view->mathex->serves_job = false;
    return fits;
}

// Only an evaluation on the real variables may put a list in place of a number. Any other would do
// so behind the back of one that is reading it. A list that has been cleared meanwhile is not made
// again for a push, which then finds it gone.
static void resize_as_owner(void *context)
{
    struct request *request = context;
    struct mathex *mathex = request->view->mathex;
    unsigned offset = request->view->offset;
    bool has_number = mx_has_number(mathex, offset);
    request->problem = PROBLEM_NONE;
    if (!request->replaces && (has_number || !any_list_at(mathex, offset)))
        return;
    if (has_number && (request->view->e->mode == MATHEX_PRIVATE || mx_is_held_by_c(mathex, offset)))
        request->problem = PROBLEM_BAD_LIST;
    else if (!resize_for(request))
        request->problem = PROBLEM_LIST_MEMORY;
    else if (has_number)
        mx_write_variable(mathex, offset, &EMPTY, NULL);
}

static void ask_for_room(const struct view *view, size_t capacity, bool replaces)
{
    struct request request = {view, capacity, replaces, PROBLEM_LIST_LIMIT};
    mx_ask_owner(view->e, resize_as_owner, &request);
    if (request.problem != PROBLEM_NONE)
        mx_list_refuse(view, request.problem,
                       request.problem == PROBLEM_BAD_LIST
                           ? "this name holds a number, and cannot become a list here"
                       : request.problem == PROBLEM_LIST_MEMORY
                           ? "out of memory for a list of %u elements"
                           : NOT_ENLARGED_HERE,
                       capacity);
    else if (is_interrupted(view->e))
        mx_raise(view->e, view->pc, PROBLEM_INTERRUPTED);
}

static void shrink_as_owner(void *context)
{
    const struct view *view = context;
    if (any_list_at(view->mathex, view->offset) && !mx_has_number(view->mathex, view->offset))
        mx_list_resize(view->mathex, view->offset, 0);
}

void mx_list_shrink(struct view *view)
{
    mx_ask_owner(view->e, shrink_as_owner, view);
}

void mx_list_end_put(struct view *view, struct list *list, size_t start, size_t count)
{
    struct mathex_evaluation *e = view->e;
    if (start < list->length)
        mx_list_rearrange(e->mathex, list);
    list->length = start + count;
    bool doubts_length = list->doubts_length;
    let_go(view);
    e->accumulator = fxp_whole(start + count);
    if (doubts_length)
        mx_forget(e->mathex, &e->accumulator);
}

static void make_room(const struct view *view, size_t tied_capacity, size_t needed, bool replaces)
{
    if (tied_capacity != SIZE_MAX)
        mx_list_refuse(view, PROBLEM_LIST_LIMIT, "too many elements: this list's limit is %u",
                       tied_capacity);
    else
        ask_for_room(view, needed, replaces);
}

void mx_list_make_room(struct view *view, const struct list *list, size_t count, bool replaces)
{
    size_t needed = count + (replaces ? 0 : list->length);
    size_t tied_capacity = list && list->array ? list->capacity : SIZE_MAX;
    let_go(view);
    make_room(view, tied_capacity, needed, replaces);
}

// One element is added for each hold of the list, so that no hold is long.
void mx_list_set_length(struct view *view, size_t length)
{
    static const fxp zero;
    for (struct list *list; !has_failed(view->e) && (list = mx_view_hold(view));) {
        size_t capacity = list->capacity;
        bool is_done = length <= list->length, is_tied = list->array;
        if (length < list->length)
            mx_list_rearrange(view->mathex, list);
        if (is_done)
            list->length = length;
        else if (length <= capacity)
            mx_list_store(view, list, list->length++, &zero);
        let_go(view);
        if (is_done)
            return;
        if (length > capacity)
            make_room(view, is_tied ? capacity : SIZE_MAX, length, false);
    }
}

// It asks again only if another evaluation has used up the room, or cleared the list, meanwhile.
void mx_list_put(struct view *view, int first, size_t count, bool replaces)
{
    struct mathex_evaluation *e = view->e;
    for (size_t i = 0; i < count; i++)
        mx_keep(e, view->pc, view->offset, value_at(e->registers, first) + i);
    while (!has_failed(e)) {
        struct list *list = replaces ? mx_list_hold(view) : mx_view_hold(view);
        if (has_failed(e))
            return;
        size_t start = replaces ? 0 : list->length, capacity = list ? list->capacity : 0;
        bool is_tied = list && list->array;
        if (list && count <= capacity - start) {
            if (replaces)
                list->doubts_elements = list->doubts_length = list->has_lost_bounds = false;
            for (size_t i = 0; i < count; i++)
                mx_list_store(view, list, start + i, value_at(e->registers, first) + i);
            mx_list_end_put(view, list, start, count);
            if (replaces && !is_tied && capacity > count)
                mx_list_shrink(view);
            return;
        }
        mx_list_make_room(view, list, count, replaces);
    }
}
