// Lists: named arrays of values, which every evaluation of an arena shares.
//
// A list has the name and the slot of a variable, and exists while that slot has no number. So
// `v = 5` needs to know nothing of lists: it hides the list, and the owner frees it later.
//
// The owner may move or free a list whenever the short lock is free. An evaluation therefore finds
// it afresh, under that lock, for each element that it reads or writes.
#ifndef MATHEX_LISTS_H
#define MATHEX_LISTS_H

#include "../internal/evaluation.h"
#include "../internal/list_hooks.h"

// A borrowed block.
struct list {
    size_t length, capacity;
    fxp *array; // the embedder's, if the list is bound; otherwise the elements follow
    // Changes whenever elements are replaced wholesale or change places, so that a function that is
    // half way through them can tell.
    uint32_t edition : 29;
    bool has_lost_bounds : 1; // a marked value has gone into `array`, which holds plain numbers
    // Until it is replaced: a rounded index or a doubtful branch may have changed it wrongly.
    bool doubts_elements : 1, doubts_length : 1;
    fxp elements[];
};

// storage.c

// Under the lock: the list of the variable at that offset, or NULL.
struct list *mx_list_at(const struct mathex *mathex, int offset);
void mx_list_load(const struct mathex *mathex, const struct list *list, size_t index, fxp *value);
void mx_list_store(struct list *list, size_t index, const fxp *value);
void mx_list_renew(struct mathex *mathex, struct list *list);

static inline fxp *elements_of(const struct list *list)
{
    return list->array ? list->array : (fxp *)list->elements;
}

// (owner) Makes the list if there is none, and gives it room for just `capacity` elements, or for
// those that it has if they are more. False if there is no memory; nothing has changed then.
bool mx_list_resize(struct mathex *mathex, int offset, size_t capacity);

// (owner) Takes the variable's number away, so that its list shows.
void mx_list_uncover(struct mathex *mathex, int offset);

// (owner) As mathex_list_get(), with the bound.
bool mx_list_value(const struct mathex *mathex, const char *name, size_t index, fxp *value);

// These are the hooks of struct list_hooks, as are those of syntax.c and steps.c.
void mx_lists_collect(struct mathex *mathex);
bool mx_lists_clear(struct mathex *mathex, const struct symbol *variable);
bool mx_list_describe(const struct mathex *mathex, int offset, struct mathex_entry *entry);

// A function's view of one of its lists. Elements that are pushed meanwhile are not in it.
struct view {
    struct mathex_evaluation *e;
    const parcel *pc;
    int offset;
    uint32_t edition;
    size_t length;
    bool doubts_length;
    fxp origin; // from which statistics.c takes distances
};

// Whether they differ in their coefficients alone.
FXP_INLINE bool are_exact_and_alike(const fxp *a, const fxp *b)
{
    return a->tag == b->tag && !(a->tag & (FXP_TAG_MARKED | FXP_TAG_SPECIAL));
}

// view.c

// Fails the evaluation. In the pattern, %s stands for `number` and %u for `count`.
void mx_list_refuse(const struct view *view, enum problem problem, const char *pattern,
                    const fxp *number, size_t count);
// Takes the lock and returns the list. If there is none, it fails the evaluation instead.
struct list *mx_view_lock(const struct view *view);
// The same, but it takes a step, and also gives NULL if the list has changed under the view.
struct list *mx_view_step(const struct view *view);
// After false the evaluation has failed, or else the list has changed and the work must start anew.
bool mx_view_read(const struct view *view, size_t index, fxp *value);
// The same number, taken as exact.
void mx_centre_of(fxp *centre, const fxp *value);

// change.c

// Appends `count` registers from `first` on, or puts them in place of all the elements, making the
// list if need be. It leaves the new length in the accumulator.
void mx_list_put(struct view *view, int first, size_t count, bool replaces);

// steps.c

// Field b of OP_NAME.
enum { NAME_IS_GLOBAL = 1, NAME_IS_SORTED = 2, NAME_IS_PUSHED = 4 };

const parcel *mx_list_step(struct mathex_evaluation *e, const parcel *pc);
void mx_list_doubt(const struct mathex *mathex, const parcel *pc);

// A function of lists gets a view of each, and in *value its number, if it takes one. It leaves its
// result there. False means what it does for mx_view_read().
typedef bool list_function(struct view *views, fxp *value);

list_function mx_list_len;                                            // steps.c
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
