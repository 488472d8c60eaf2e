// Makes, replaces and extends lists for an evaluation, which must ask the owner for memory.
#include "lists.h"

struct request {
    struct mathex_evaluation *e;
    int offset;
    size_t capacity;
    bool replaces;
    const char *refusal;
    enum problem problem;
};

// A long list grows by an eighth, so that pushing takes constant time on average. A short one takes
// just what it needs, since that is where memory is scarce.
static size_t with_slack(size_t length)
{
    return length + length / 256 * 32;
}

// Only an evaluation on the real variables may put a list in place of a number. Any other would do
// so behind the back of one that is reading it.
static void resize_as_owner(void *context)
{
    struct request *request = context;
    struct mathex *mathex = request->e->mathex;
    int offset = request->offset;
    bool has_number = number_in(value_at(mathex->variables, offset)) != NULL;
    request->problem = PROBLEM_BAD_LIST;
    if (has_number && (!request->replaces || request->e->mode == MATHEX_PRIVATE ||
                       is_held_by_c(mathex, offset))) {
        request->refusal = "this name holds a number, and cannot become a list here";
    } else if ((request->replaces ||
                !mx_list_resize(mathex, offset, with_slack(request->capacity))) &&
               !mx_list_resize(mathex, offset, request->capacity)) {
        request->problem = PROBLEM_LIST_LIMIT;
        request->refusal = "out of memory for a list of %u elements";
    } else {
        request->refusal = NULL;
        if (has_number)
            mx_list_uncover(mathex, offset);
    }
}

static bool ask_for_room(const struct view *view, size_t capacity, bool replaces)
{
    struct request request = {view->e,
                              view->offset,
                              capacity,
                              replaces,
                              "a list cannot be made or enlarged here",
                              PROBLEM_LIST_LIMIT};
    mx_ask_owner(view->e, resize_as_owner, &request);
    if (request.refusal)
        mx_list_refuse(view, request.problem, request.refusal, NULL, capacity);
    return !request.refusal;
}

static void shrink_as_owner(void *context)
{
    const struct view *view = context;
    if (mx_list_at(view->e->mathex, view->offset))
        mx_list_resize(view->e->mathex, view->offset, 0);
}

// Under the lock, which it lets go.
static void put(struct view *view, struct list *list, size_t start, int first, size_t count)
{
    struct mathex_evaluation *e = view->e;
    for (size_t i = 0; i < count; i++)
        mx_list_store(list, start + i, value_at(e->registers, first) + i);
    if (start < list->length)
        mx_list_renew(e->mathex, list);
    list->length = start + count;
    bool doubts_length = list->doubts_length;
    mx_unlock(e->mathex);
    e->accumulator = fxp_whole(start + count);
    if (doubts_length)
        mx_forget(e->mathex, &e->accumulator);
}

// It asks again only if another evaluation has used up the room, or cleared the list, meanwhile.
void mx_list_put(struct view *view, int first, size_t count, bool replaces)
{
    struct mathex_evaluation *e = view->e;
    for (size_t i = 0; i < count; i++)
        mx_keep(e, view->pc, 0, value_at(e->registers, first) + i);
    while (!has_failed(e)) {
        if (replaces)
            mx_lock(e->mathex);
        struct list *list = replaces ? mx_list_at(e->mathex, view->offset) : mx_view_lock(view);
        if (has_failed(e))
            return;
        size_t start = replaces ? 0 : list->length, capacity = list ? list->capacity : 0;
        bool is_bound = list && list->array;
        if (list && count <= capacity - start) {
            if (replaces)
                list->doubts_elements = list->doubts_length = list->has_lost_bounds = false;
            put(view, list, start, first, count);
            if (replaces && !is_bound && capacity > count)
                mx_ask_owner(e, shrink_as_owner, view);
            return;
        }
        mx_unlock(e->mathex);
        if (is_bound)
            mx_list_refuse(view, PROBLEM_LIST_LIMIT, "too many elements: this list's limit is %u",
                           NULL, capacity);
        else if (ask_for_room(view, start + count, replaces) && mathex_interrupted(e))
            mx_raise_stop(e, view->pc);
    }
}
