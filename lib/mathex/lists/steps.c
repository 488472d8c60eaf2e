// Carries out the instructions for lists.
#include "lists.h"

// A number comes first, since min(x) means that, and since a user's function may have the name.
static void load_name(struct view *view)
{
    struct mathex_evaluation *e = view->e;
    if (has_own_copy(e, view->offset))
        mx_copy(&e->accumulator, value_at(e->variables, view->offset));
    else
        mx_read_variable(e->mathex, view->offset, &e->accumulator);
    if (!is_stand_in(&e->accumulator))
        return;
    e->accumulator = reference_to_list(view->offset);
    e->accumulator.tag |= REFERENCE_IS_NEW;
    if (mx_view_hold(view))
        let_go(view);
}

// An exact index and an exact value, in a list that has nothing amiss.
bool mx_list_try_element(struct mathex_evaluation *e, const parcel *pc, fxp *registers)
{
    bool writes = opcode_of(pc) == OP_SET_ELEMENT;
    const fxp *index = writes ? value_at(registers, halfword_at(pc + 1)) : &e->accumulator;
    if (index->tag != 0 || (writes && ((e->accumulator.tag | e->doubt) & FXP_TAG_MARKED)))
        return false;
    struct view view;
    view.mathex = e->mathex;
    view.e = e;
    view.offset =
        (uint16_t)slot_named_by(halfword_at(pc + 1 + (writes ? PARCELS_REGISTER : 0)), registers);
    const struct list *list = hold(&view);
    bool succeeds = list && index->coefficient < list->length && !list->doubts_elements &&
                    !list->has_lost_bounds;
    if (succeeds) {
        fxp *element = element_at(&view, (size_t)index->coefficient);
        e->operand.coefficient = index->coefficient; // as use_element() leaves it
        mx_copy(writes ? element : &e->accumulator, writes ? &e->accumulator : element);
    }
    let_go(&view);
    return succeeds;
}

// Inlined, so that the stack of a caller whose index is sure need not hold what doubt does.
static inline __attribute__((always_inline)) bool
use_element_at(struct view *view, const fxp *index, bool in_doubt, bool writes, fxp *expected)
{
    struct mathex_evaluation *e = view->e;
    uint64_t place;
    if (!fxp_to_uint64(mx_plain(index), &place))
        place = UINT64_MAX;
    if (writes)
        mx_keep(e, view->pc, view->offset, &e->accumulator);
    struct list *list = has_failed(e) ? NULL : mx_view_hold(view);
    if (!list)
        return false;
    size_t length = list->length;
    if (place < length && (!writes || expected)) {
        mx_list_load(view, list, (size_t)place, &e->operand);
        if (in_doubt)
            mx_forget(e->mathex, &e->operand);
        writes = writes && are_identical(&e->operand, expected);
        mx_copy(expected ? expected : &e->accumulator, &e->operand);
    }
    if (place < length && writes) {
        mx_list_store(view, list, (size_t)place, &e->accumulator);
        list->doubts_elements |= in_doubt;
    }
    let_go(view);
    e->operand.coefficient = place;
    if (place >= length)
        mx_list_refuse_value(view,
                             length > 0 ? "bad index %s: it must be a whole number from 0 to %u"
                                        : "bad index %s: the list is empty",
                             index, length - 1);
    return writes;
}

// An update is as in core/run/slow.c, and returns whether it wrote. The index is left in
// e->operand, for a TERM to tell one element from another.
static bool use_element(struct view *view, const fxp *index, bool writes, fxp *expected)
{
    return use_element_at(view, index, !mx_is_surely_whole(view->e, view->pc, index), writes,
                          expected);
}

void mx_list_use_element(struct view *view, size_t place, bool writes)
{
    use_element_at(view, &(fxp){place, 0}, false, writes, NULL);
}

static bool open_view(struct view *view, const struct list_signature *signature)
{
    const struct list *list = mx_view_hold(view);
    if (!list)
        return false;
    view->changes = list->changes;
    view->length = list->length;
    view->doubts_length = list->doubts_length;
    let_go(view);
    if (view->length >= signature->least_length)
        return true;
    mx_list_refuse(view, PROBLEM_BAD_LIST, "too few elements: this function needs %u or more",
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
            mx_list_refuse(views, PROBLEM_BAD_LIST, "the two lists must have the same length", 0);
            return;
        }
        if (number)
            mx_copy(&e->accumulator, number);
    } while (!signature->run(views, &e->accumulator) && !has_failed(e));
    if (!has_failed(e) && mx_take_fault(e, views->pc, &e->accumulator) && views->doubts_length)
        mx_forget(e->mathex, &e->accumulator);
}

// min and max cannot be redefined, and a patch on one is for numbers.
static bool has_given_way(struct mathex_evaluation *e, unsigned number,
                          const struct list_signature *signature)
{
    for (;; e->generation = mx_generation(e->mathex)) {
        const struct function *callee = function_at(e->mathex, number);
        bool has_version = LOAD_RELAXED(callee->versions), is_reserved = callee->is_reserved;
        const struct mathex_function *built_in = LOAD_RELAXED(callee->built_in);
        if (!try_pin(e->mathex, e->generation, &e->examining, NULL))
            continue;
        if (signature == &mx_list_signatures[LIST_min] ||
            signature == &mx_list_signatures[LIST_max])
            return has_version && !is_reserved;
        return has_version || built_in->call != mx_list_refuse_numbers;
    }
}

// The call after this instruction is for when no argument turns out to be a list, or the user has a
// function of that name. Otherwise it is passed over. sum(v) has none, and its argument is in the
// accumulator.
static NOT_INLINE const parcel *call(struct mathex_evaluation *e, const parcel *pc)
{
    const struct list_signature *signature = &mx_list_signatures[mx_field_b(pc)];
    const parcel *plain = mx_next(pc), *next = plain;
    bool has_callee = mx_field_b(pc) != LIST_sum;
    int first = mx_field_a(pc);
    unsigned count = 1;
    if (has_callee) {
        plain = past_page(plain + (MATHEX_LIST_ARGUMENTS ? SIZE_PASS : 0));
        count = plain[CALL_COUNT];
        next = mx_next(plain);
    }

    fxp *arguments = value_at(e->registers, first), *number = NULL;
    struct view views[2] = {{e->mathex, e, .pc = pc}, {e->mathex, e, .pc = pc}};
    unsigned lists = 0, mask = 0;
    mx_copy(&arguments[count - 1], &e->accumulator);
    for (unsigned i = 0; i < count; i++) {
        if (is_stand_in(&arguments[i])) {
            views[lists++].offset = (uint16_t)referenced_offset(&arguments[i]);
            mask |= 1u << i;
        } else {
            number = &arguments[i];
        }
    }
    bool is_users = has_callee && lists > 0 && has_given_way(e, callee_of(plain), signature);
    if (has_callee && (lists == 0 || (MATHEX_LIST_ARGUMENTS && is_users)))
        return mx_next(pc);

    if (is_users)
        mx_list_refuse(views, PROBLEM_BAD_LIST, "MATHEX_LIST_ARGUMENTS" LEFT_OUT, 0);
    else if (count != signature->arguments || mask != signature->lists)
        mx_list_refuse(views, PROBLEM_BAD_LIST, signature->usage, 0);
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
    unsigned a = mx_field_a(pc);
    struct view view = {e->mathex, e, pc, .offset = (uint16_t)slot_named_by(a, e->registers)};
    fxp *b = value_at(e->registers, mx_field_b(pc));
    if (!(a & FAR_VARIABLE) && opcode == OP_NAME) {
        mx_copy(&e->accumulator, value_at(e->registers, a));
    } else if (!(a & FAR_VARIABLE) && view.offset == SLOT_NOWHERE) {
        mx_list_refuse(&view, PROBLEM_BAD_LIST, HOLDS_NUMBER, 0);
    } else if (opcode == OP_NAME) {
        load_name(&view);
    } else if (opcode == OP_ELEMENT) {
        use_element(&view, &e->accumulator, false, NULL);
    } else if (opcode == OP_SET_ELEMENT) {
        use_element(&view, b, true, NULL);
    } else if (opcode == OP_UPDATE_ELEMENT) {
        return mx_next(pc) + (use_element(&view, b, true, b + 1) ? SIZE_LOOP : 0);
    } else {
        if (fxp_is_negative(e->accumulator))
            mx_column_put(&view, opcode == OP_LIST);
        else
            mx_list_put(&view, mx_field_b(pc), (size_t)e->accumulator.coefficient,
                        opcode == OP_LIST);
        // A private copy may have had a number of that name.
        if (opcode == OP_LIST && has_own_copy(e, view.offset) && !has_failed(e))
            *value_at(e->variables, view.offset) = EMPTY;
    }
    return mx_next(pc);
}

bool mx_list_doubt(struct mathex_evaluation *e, const parcel *pc, bool of_passed)
{
    enum opcode opcode = opcode_of(pc);
    int use = opcode == OP_NAME ? mx_field_b(pc) : 0;
    bool resizes = of_passed || is_store(pc) || opcode == OP_LIST || opcode == OP_EXTEND ||
                   (use & NAME_IS_RESIZED);
    bool changes = of_passed ? use & NAME_IS_PASSED
                             : resizes || opcode == OP_SET_ELEMENT || opcode == OP_UPDATE_ELEMENT ||
                                   (use & NAME_IS_SORTED);
    if (!changes || variable_in(pc) < 0)
        return changes;
    struct view view = {e->mathex, e, pc, .offset = (uint16_t)variable_in(pc)};
    struct list *list = mx_list_hold(&view);
    if (list) {
        list->doubts_elements = true;
        list->doubts_length |= resizes;
    }
    let_go(&view);
    return false;
}
