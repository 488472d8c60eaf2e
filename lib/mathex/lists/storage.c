// Keeps the lists' memory, and lets the owner make, bind, read and clear lists.
#include <string.h>

#include "lists.h"

// So that a list's size is far from overflowing.
#define MOST_ELEMENTS (SIZE_MAX / 4 / sizeof(fxp))

// NULL if the directory does not reach that far. It is good until the owner next takes memory.
static void **holder_of(const struct mathex *mathex, int offset)
{
    const struct list_directory *lists = &mathex->lists;
    return offset / VALUE_SIZE < lists->slots ? (void **)lists->holders + offset / VALUE_SIZE
                                              : NULL;
}

static struct symbol *name_at(const struct mathex *mathex, int offset)
{
    return mathex->owners[offset / VALUE_SIZE];
}

static bool is_hidden(const struct mathex *mathex, int offset)
{
    return number_in(value_at(mathex->variables, offset)) != NULL;
}

struct list *mx_list_at(const struct mathex *mathex, int offset)
{
    void **holder = holder_of(mathex, offset);
    return holder && offset != mathex->lists.unready && !is_hidden(mathex, offset) ? *holder : NULL;
}

void mx_list_load(const struct mathex *mathex, const struct list *list, size_t index, fxp *value)
{
    mx_copy(value, &elements_of(list)[index]);
    if (list->doubts_elements || (list->has_lost_bounds && mx_is_marked(value)))
        mx_forget(mathex, value);
}

void mx_list_store(struct list *list, size_t index, const fxp *value)
{
    if (!list->array) {
        mx_copy(&list->elements[index], value);
        return;
    }
    list->array[index] = mx_plain(value);
    list->has_lost_bounds |= mx_is_marked(value);
}

// The count is the arena's, so that a list which is cleared and made again is still a new edition.
void mx_list_renew(struct mathex *mathex, struct list *list)
{
    list->edition = ++mathex->lists.editions & ((1u << 29) - 1);
}

// ---- Freeing ----

// The name is left for the caller to prune.
static void drop(struct mathex *mathex, int offset)
{
    struct symbol *name = name_at(mathex, offset);
    mathex_borrow(mathex, holder_of(mathex, offset), 0, MATHEX_FOR_LISTS);
    if (name->references < MOST_REFERENCES)
        name->references--;
}

static void set_slots(struct mathex *mathex, int slots)
{
    mx_lock(mathex);
    mathex->lists.slots = (uint16_t)slots;
    mx_unlock(mathex);
}

// A bound list stays even while it is hidden, since only the embedder could bring it back.
static void sweep(struct mathex *mathex, bool hidden_only)
{
    bool any_left = false;
    void **holder;
    for (int offset = 0; (holder = holder_of(mathex, offset)); offset += VALUE_SIZE) {
        const struct list *list = *holder;
        if (list && !list->array && (!hidden_only || is_hidden(mathex, offset))) {
            drop(mathex, offset);
            mx_symbol_prune(mathex, name_at(mathex, offset));
        }
        any_left |= *holder != NULL;
    }
    if (!any_left) {
        set_slots(mathex, 0);
        mathex_borrow(mathex, &mathex->lists.holders, 0, MATHEX_FOR_LISTS);
    }
}

void mx_lists_collect(struct mathex *mathex)
{
    if (mathex->lists.holders && !mathex->lists.resizing)
        sweep(mathex, true);
}

bool mx_lists_clear(struct mathex *mathex, const struct symbol *variable)
{
    if (!variable) {
        sweep(mathex, false);
        return true;
    }
    void **holder = holder_of(mathex, offset_of(variable));
    bool exists = holder && *holder;
    if (exists)
        drop(mathex, offset_of(variable));
    return exists;
}

// ---- Making and resizing ----

static bool extend_directory(struct mathex *mathex, int offset)
{
    struct list_directory *lists = &mathex->lists;
    int slots = offset / VALUE_SIZE + 1;
    if (slots <= lists->slots)
        return true;
    if (!mathex_borrow(mathex, &lists->holders, (size_t)slots * sizeof(void *), MATHEX_FOR_LISTS))
        return false;
    for (int slot = lists->slots; slot < slots; slot++)
        ((void **)lists->holders)[slot] = NULL;
    set_slots(mathex, slots);
    return true;
}

static bool borrow_room(struct mathex *mathex, int offset, size_t capacity)
{
    return mathex_borrow(mathex, holder_of(mathex, offset),
                         sizeof(struct list) + capacity * sizeof(fxp), MATHEX_FOR_LISTS);
}

// The block is in the directory before it has been filled in, so evaluations are told to pass over
// it meanwhile.
static bool make(struct mathex *mathex, int offset, size_t capacity)
{
    mx_lock(mathex);
    mathex->lists.unready = (uint16_t)offset;
    mx_unlock(mathex);
    bool made = borrow_room(mathex, offset, capacity);
    mx_lock(mathex);
    if (made) {
        struct list *list = *holder_of(mathex, offset);
        *list = (struct list){.capacity = capacity};
        mx_list_renew(mathex, list);
        mx_symbol_retain(name_at(mathex, offset));
    }
    mathex->lists.unready = 0;
    mx_unlock(mathex);
    return made;
}

// Others may push at any time, so the capacity goes down before the block does, and up after it.
static bool refit(struct mathex *mathex, int offset, size_t capacity)
{
    mx_lock(mathex);
    struct list *list = *holder_of(mathex, offset);
    capacity = capacity > list->length ? capacity : list->length;
    bool shrinks = capacity <= list->capacity;
    if (shrinks)
        list->capacity = capacity;
    mx_unlock(mathex);
    if (!borrow_room(mathex, offset, capacity))
        return shrinks;
    mx_lock(mathex);
    list = *holder_of(mathex, offset);
    list->capacity = capacity;
    mx_unlock(mathex);
    return true;
}

void mx_list_uncover(struct mathex *mathex, int offset)
{
    mx_lock(mathex);
    *value_at(mathex->variables, offset) = stand_in_for(NULL);
    mx_unlock(mathex);
}

bool mx_list_resize(struct mathex *mathex, int offset, size_t capacity)
{
    mathex_collect(mathex);
    mathex->lists.resizing = true;
    bool fits = capacity <= MOST_ELEMENTS && extend_directory(mathex, offset);
    if (fits) {
        const struct list *list = *holder_of(mathex, offset);
        if (!list)
            fits = make(mathex, offset, capacity);
        else if (!list->array)
            fits = refit(mathex, offset, capacity);
    }
    mathex->lists.resizing = false;
    return fits;
}

// ---- For the embedder ----

// The name is not parsed, which would take much stack, and time under the lock.
static struct list *find(const struct mathex *mathex, const char *name)
{
    const struct symbol *variable =
        mx_symbol_find(mathex, (struct span){name, strlen(name)}, false);
    return variable ? mx_list_at(mathex, offset_of(variable)) : NULL;
}

bool mathex_bind_list(struct mathex *mathex, const char *name, fxp *array, size_t length,
                      size_t capacity)
{
    bool possible = mathex->list_hooks && array && length <= capacity;
    struct symbol *variable = possible ? mx_variable_named(mathex, name) : NULL;
    if (!variable)
        return false;
    int offset = offset_of(variable);
    mx_symbol_retain(variable);
    bool bound = !is_held_by_c(mathex, offset) && mx_list_resize(mathex, offset, 0);
    if (bound) {
        mx_lock(mathex);
        struct list *list = *holder_of(mathex, offset);
        *list = (struct list){.length = length, .capacity = capacity, .array = array};
        mx_list_renew(mathex, list);
        mx_unlock(mathex);
        mx_list_uncover(mathex, offset);
        borrow_room(mathex, offset, 0); // it may have had elements of its own
    }
    mx_symbol_release(mathex, name_at(mathex, offset));
    mathex_collect(mathex);
    return bound;
}

bool mathex_list_length(const struct mathex *mathex, const char *name, size_t *length)
{
    mx_lock(mathex);
    const struct list *list = find(mathex, name);
    if (list)
        *length = list->length;
    mx_unlock(mathex);
    return list != NULL;
}

bool mathex_list_length_is_in_doubt(const struct mathex *mathex, const char *name)
{
    mx_lock(mathex);
    const struct list *list = find(mathex, name);
    bool in_doubt = list && list->doubts_length;
    mx_unlock(mathex);
    return in_doubt;
}

bool mx_list_value(const struct mathex *mathex, const char *name, size_t index, fxp *value)
{
    mx_lock(mathex);
    const struct list *list = find(mathex, name);
    bool exists = list && index < list->length;
    if (exists)
        mx_list_load(mathex, list, index, value);
    mx_unlock(mathex);
    return exists;
}

bool mathex_list_get(const struct mathex *mathex, const char *name, size_t index, fxp *number)
{
    fxp value;
    bool exists = mx_list_value(mathex, name, index, &value);
    if (exists)
        *number = mx_plain(&value);
    return exists;
}

bool mathex_list_get_within(const struct mathex *mathex, const char *name, size_t index,
                            fxp *number, fxp *bound)
{
    fxp value;
    if (!mx_list_value(mathex, name, index, &value))
        return false;
    *number = mx_plain(&value);
    *bound = mx_bound_of(mathex, &value);
    return true;
}

bool mx_list_describe(const struct mathex *mathex, int offset, struct mathex_entry *entry)
{
    mx_lock(mathex);
    const struct list *list = mx_list_at(mathex, offset);
    entry->kind = MATHEX_LIST;
    entry->length = list ? list->length : 0;
    mx_unlock(mathex);
    return list != NULL;
}
