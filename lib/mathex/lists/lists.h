// Lists: named arrays of values, which every evaluation of an arena shares.
//
// A list has the name and the slot of a variable, and exists while that slot has no number. So
// `v = 5` needs to know nothing of lists: it hides the list, and the owner frees it later.
//
// The owner may free a list at any time, and in a pool move it. So an evaluation finds it afresh
// for each element that it reads or writes, and holds it just for that: by the lock in a pool, and
// otherwise by a pin. A pin keeps the list's memory, but does not keep out a task that writes to
// it.
#ifndef MATHEX_LISTS_H
#define MATHEX_LISTS_H

#include "../core/owner/owner.h"

// One use of one list. For a function of lists it is also a record of how the list was at the
// start: elements that are pushed meanwhile are not in it.
struct view {
    struct mathex *mathex;
    struct mathex_evaluation *e; // NULL for the owner
    const parcel *pc;
    fxp *elements; // while the list is held; they are reached through element_at()
    uint16_t offset;
    bool doubts_length;
    uint32_t changes;
    size_t length;
};

// Takes hold of the variable's list, and returns it; NULL if it has none, or a number hides that.
// Either way let_go() must follow.
FXP_INLINE struct list *hold(struct view *view)
{
    const struct mathex *mathex = view->mathex;
    struct mathex_evaluation *e = view->e;
    mx_lock(mathex);
    struct list *start = list_or_name_at(mathex, view->offset);
    while (!is_pool(mathex) && e && !try_pin(mathex, e->generation, &e->examining, start)) {
        e->generation = mx_generation(mathex);
        start = list_or_name_at(mathex, view->offset);
    }
    // A list that is being moved still has its old start, so each part of it goes through follow().
    struct list *header = follow(mathex, start);
    const fxp *slot = follow(mathex, value_at(mathex->variables, view->offset));
    if (linked_offset(slot))
        slot = mx_slot_past_link(mathex, view->offset);
    if (header->block.kind != BLOCK_LIST || slot->tag != STAND_IN)
        return NULL;
    view->elements = header->array ? header->array : start->elements;
    return header;
}

FXP_INLINE fxp *element_at(const struct view *view, size_t index)
{
    return follow(view->mathex, view->elements + index);
}

FXP_INLINE void let_go(const struct view *view)
{
    if (is_pool(view->mathex))
        view->mathex->host->unlock();
    else if (view->e)
        STORE_RELEASE(view->e->examining, NULL);
}

// Whether they differ in their coefficients alone.
FXP_INLINE bool are_exact_and_alike(const fxp *a, const fxp *b)
{
    return a->tag == b->tag && !(a->tag & (FXP_TAG_MARKED | FXP_TAG_SPECIAL));
}

// view.c

#define HOLDS_NUMBER "this name holds a number, not a list"

// As hold(), but not inline.
struct list *mx_list_hold(struct view *view);
// These three need the list held.
void mx_list_load(const struct view *view, const struct list *list, size_t index, fxp *value);
void mx_list_store(const struct view *view, struct list *list, size_t index, const fxp *value);
// Tells the functions that are going through the list that its elements have changed places.
void mx_list_rearrange(struct mathex *mathex, struct list *list);
// These fail the evaluation. In the pattern, %u stands for `count`, and %s for `number`.
void mx_list_refuse(const struct view *view, enum problem problem, const char *pattern,
                    size_t count);
void mx_list_refuse_value(const struct view *view, const char *pattern, const fxp *number,
                          size_t count);
// Holds the list and returns it. If there is none, it lets go and fails the evaluation instead.
struct list *mx_view_hold(struct view *view);
// The same, but it takes a step, and just gives NULL if the list has changed under the view.
struct list *mx_view_step(struct view *view);
// After false the evaluation has failed, or else the list has changed and the work must start anew.
bool mx_view_read(struct view *view, size_t index, fxp *value);

// storage.c

// (owner) Makes the list if there is none, and gives it room for just `capacity` elements, or for
// those that it has if they are more. False if there is no memory; nothing has changed then.
bool mx_list_resize(struct mathex *mathex, unsigned offset, size_t capacity);
// These are hooks of struct list_hooks, as are those of syntax.c and steps.c.
void mx_lists_collect(struct mathex *mathex);
void mx_list_drop(struct mathex *mathex, struct list *list);

// change.c

// Appends `count` registers from `first` on, or puts them in place of all the elements, making the
// list if need be. It leaves the new length in the accumulator.
void mx_list_put(struct view *view, int first, size_t count, bool replaces);

// Gives the list that length, with zeros for any new elements.
void mx_list_set_length(struct view *view, size_t length);

// The steps of mx_list_put(). The first two need the list held, and let go of it. One asks for room
// for `count` more elements, where the list may be NULL if they replace it. The other sets the
// length, once they have been stored from `start` on.
#define NOT_ENLARGED_HERE "a list cannot be made or enlarged here"
void mx_list_make_room(struct view *view, const struct list *list, size_t count, bool replaces);
void mx_list_end_put(struct view *view, struct list *list, size_t start, size_t count);
// Gives back the room that a list has beyond its length.
void mx_list_shrink(struct view *view);

// column.c

// OP_LIST and OP_EXTEND find a count of registers in the accumulator. For a column they find a
// negative number: its count of elements times this, plus the place in the source of the first.
enum { COLUMN_COUNT_UNIT = 1 << 16 };

// Passes over an element, and tells whether that is a plain number with at most a sign.
bool mx_column_read(struct lexer *lexer, fxp *number);
// As mx_list_put(), for the column that the accumulator describes.
void mx_column_put(struct view *view, bool replaces);

// arguments.c

// A flag in the tag of a reference: the running code has made it from the list's own name.
enum { REFERENCE_IS_NEW = FXP_TAG_NEGATIVE };

bool mx_list_pass(struct call *call, const struct code *code);

// steps.c

// Field b of OP_NAME: what the function that gets the list may do with it.
enum { NAME_IS_SORTED = 1, NAME_IS_RESIZED = 2, NAME_IS_PASSED = 4 };

// Reads the element into the accumulator, or writes it from there.
void mx_list_use_element(struct view *view, size_t place, bool writes);

const parcel *mx_list_step(struct mathex_evaluation *e, const parcel *pc);
bool mx_list_try_element(struct mathex_evaluation *e, const parcel *pc, fxp *registers);
bool mx_list_doubt(struct mathex_evaluation *e, const parcel *pc, bool of_passed);

// A function of lists gets a view of each, and in *value its number, if it takes one. It leaves its
// result there. False means what it does for mx_view_read().
typedef bool list_function(struct view *views, fxp *value);

list_function mx_list_len, mx_list_pop;                               // steps.c
list_function mx_list_min, mx_list_max, mx_list_median, mx_list_sort; // order.c
list_function mx_list_sum, mx_list_mean, mx_list_stdev, mx_list_interp, mx_list_slope,
    mx_list_intercept; // statistics.c

// table.c

enum {
#define LIST_FORM(name, ...) LIST_##name,
#define LIST_FUNCTION LIST_FORM
#include "lists.def"
#undef LIST_FORM
#undef LIST_FUNCTION
    LIST_FUNCTION_COUNT
};

// signatures.c

extern const struct list_signature {
    const char *name, *usage;
    list_function *run;
    uint8_t arguments, lists, least_length;
} mx_list_signatures[LIST_FUNCTION_COUNT];

// The `call` of every row.
fxp mx_list_refuse_numbers(const struct mathex_call *call);

// syntax.c

enum opening mx_list_parse_name(struct compiler *c, struct span name, unsigned place);
bool mx_list_go_on(struct compiler *c, struct pending *open, enum token token);
bool mx_list_is_assigned(const struct lexer *sign);

#endif
