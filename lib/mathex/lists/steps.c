// Carries out the instructions for lists.
#include "lists.h"

// The argument that stands for a list, from OP_NAME to the OP_LIST_CALL that uses it up. It is a
// stand-in, so no number can pass for one.
static fxp reference_to_list(int offset)
{
    return (fxp){(uint64_t)offset, stand_in_for(NULL).tag};
}

// A number comes first, since min(x) means that, and since a user's function may have the name.
static void load_name(const struct view *view)
{
    struct mathex_evaluation *e = view->e;
    mx_lock(e->mathex);
    bool is_global = mx_field_b(view->pc) & NAME_IS_GLOBAL;
    const fxp *number =
        number_in(value_at(is_global ? e->mathex->variables : e->variables, view->offset));
    bool is_list = mx_list_at(e->mathex, view->offset) != NULL;
    if (number)
        mx_copy(&e->accumulator, number);
    else
        e->accumulator = reference_to_list(view->offset);
    mx_unlock(e->mathex);
    if (!number && !is_list)
        mx_raise(e, view->pc, PROBLEM_UNKNOWN_VARIABLE);
}

// Reads or writes the accumulator. If the index is marked, it may be the wrong element.
static void use_element(const struct view *view, const fxp *index, bool writes)
{
    struct mathex_evaluation *e = view->e;
    bool in_doubt = mx_is_marked(index);
    uint64_t place = index->coefficient;
    if (index->tag != 0 && !fxp_to_uint64(mx_plain(index), &place))
        place = UINT64_MAX;
    if (writes)
        mx_keep(e, view->pc, 0, &e->accumulator);
    struct list *list = has_failed(e) ? NULL : mx_view_lock(view);
    if (!list)
        return;
    size_t length = list->length;
    if (place < length && writes) {
        mx_list_store(list, (size_t)place, &e->accumulator);
        list->doubts_elements |= in_doubt;
    } else if (place < length) {
        mx_list_load(e->mathex, list, (size_t)place, &e->accumulator);
    }
    mx_unlock(e->mathex);
    if (place >= length)
        mx_list_refuse(view, PROBLEM_BAD_LIST,
                       length > 0 ? "bad index %s: it must be a whole number from 0 to %u"
                                  : "bad index %s: the list is empty",
                       index, length - 1);
    else if (in_doubt && !writes)
        mx_forget(e->mathex, &e->accumulator);
}

bool mx_list_len(struct view *views, fxp *value)
{
    *value = fxp_whole(views->length);
    return true;
}

static bool open_view(struct view *view, const struct list_signature *signature)
{
    const struct list *list = mx_view_lock(view);
    if (!list)
        return false;
    view->edition = list->edition;
    view->length = list->length;
    view->doubts_length = list->doubts_length;
    mx_unlock(view->e->mathex);
    if (view->length >= signature->least_length)
        return true;
    mx_list_refuse(view, PROBLEM_BAD_LIST, "too few elements: this function needs %u or more", NULL,
                   signature->least_length);
    return false;
}

// A list that is replaced or sorted under a function makes it start again, so that its result is
// never of a mixture.
static void run(struct view *views, bool has_two, const struct list_signature *signature,
                const fxp *number)
{
    struct mathex_evaluation *e = views->e;
    do {
        if (!open_view(&views[0], signature) || (has_two && !open_view(&views[1], signature)))
            return;
        if (has_two && views[1].length != views[0].length) {
            mx_list_refuse(views, PROBLEM_BAD_LIST, "the two lists must have the same length", NULL,
                           0);
            return;
        }
        if (number)
            mx_copy(&e->accumulator, number);
    } while (!signature->run(views, &e->accumulator) && !has_failed(e));
    if (!has_failed(e) && mx_take_fault(e, views->pc, &e->accumulator) && views->doubts_length)
        mx_forget(e->mathex, &e->accumulator);
}

// min and max cannot be redefined, and a patch on one is for numbers.
static bool has_given_way(const struct function *callee, const struct list_signature *signature)
{
    if (signature <= &mx_list_signatures[LIST_max])
        return !is_reserved(callee) && LOAD_RELAXED(callee->versions);
    return LOAD_RELAXED(callee->versions) || callee->built_in->call != mx_list_refuse_numbers;
}

// The CALL after this instruction is for when no argument turns out to be a list. Otherwise it is
// passed over. sum(v) has none, and its argument is in the accumulator.
static const parcel *call(struct mathex_evaluation *e, const parcel *pc)
{
    const struct list_signature *signature = &mx_list_signatures[mx_field_b(pc)];
    const parcel *plain = next_of(pc), *next = plain;
    const struct function *callee = NULL;
    int first = mx_field_a(pc);
    unsigned count = 1;
    if (mx_field_b(pc) != LIST_sum) {
        plain = past_page(plain);
        callee = callee_of(e->mathex, plain);
        count = plain[CALL_COUNT];
        next = next_of(plain);
    }

    fxp *arguments = value_at(e->registers, first), *number = NULL;
    struct view views[2] = {{.e = e, .pc = pc}, {.e = e, .pc = pc}};
    unsigned lists = 0, mask = 0;
    mx_copy(&arguments[count - 1], &e->accumulator);
    for (unsigned i = 0; i < count; i++) {
        if (is_stand_in(arguments[i])) {
            views[lists++].offset = (int)arguments[i].coefficient;
            mask |= 1u << i;
        } else {
            number = &arguments[i];
        }
    }
    if (lists == 0 && callee)
        return next_of(pc);

    if (callee && has_given_way(callee, signature))
        mx_list_refuse(views, PROBLEM_BAD_LIST,
                       "this function has been redefined or patched, and takes no list", NULL, 0);
    else if (count != signature->arguments || mask != signature->lists)
        mx_list_refuse(views, PROBLEM_BAD_LIST, signature->usage, NULL, 0);
    else if (mx_field_b(pc) == LIST_push)
        mx_list_put(views, first + VALUE_SIZE, 1, false);
    else
        run(views, lists == 2, signature, number);
    return next;
}

const parcel *mx_list_step(struct mathex_evaluation *e, const parcel *pc)
{
    enum opcode opcode = opcode_of(pc);
    if (opcode == OP_LIST_CALL)
        return call(e, pc);
    struct view view = {.e = e, .pc = pc, .offset = mx_field_a(pc)};
    if (opcode == OP_NAME) {
        load_name(&view);
    } else if (opcode == OP_ELEMENT) {
        use_element(&view, &e->accumulator, false);
    } else if (opcode == OP_SET_ELEMENT) {
        use_element(&view, value_at(e->registers, mx_field_b(pc)), true);
    } else {
        mx_list_put(&view, mx_field_b(pc), (size_t)e->accumulator.coefficient, opcode == OP_LIST);
        // A private copy may have had a number of that name.
        if (opcode == OP_LIST && e->mode == MATHEX_PRIVATE && !has_failed(e))
            *value_at(e->variables, view.offset) = stand_in_for(NULL);
    }
    return next_of(pc);
}

void mx_list_doubt(const struct mathex *mathex, const parcel *pc)
{
    enum opcode opcode = opcode_of(pc);
    int use = opcode == OP_NAME ? mx_field_b(pc) : 0;
    bool resizes = opcode == OP_LIST || opcode == OP_EXTEND || (use & NAME_IS_PUSHED);
    if (!resizes && opcode != OP_SET_ELEMENT && !(use & NAME_IS_SORTED))
        return;
    mx_lock(mathex);
    struct list *list = mx_list_at(mathex, mx_field_a(pc));
    if (list) {
        list->doubts_elements = true;
        list->doubts_length |= resizes;
    }
    mx_unlock(mathex);
}
