// Keeps the lists' memory, and lets the owner make, tie and read lists.
#include <string.h>

#include "lists.h"

enum { MOST_ELEMENTS = (MOST_BORROWED_GRAINS * GRAIN - sizeof(struct list)) / sizeof(fxp) - 1 };

// In a pool nobody pins a list, though a pin that is about to fail may happen to have its address.
static void free_retired(struct mathex *mathex)
{
    for (struct list **link = &mathex->retired_lists, *list; (list = *link);) {
        if (!is_pool(mathex) && mx_is_pinned(mathex, list, false)) {
            link = &list->block.next_retired;
        } else {
            *link = list->block.next_retired;
            mx_shorten(mathex, &list->block, 0);
        }
    }
}

// Makes a list, or with NULL the name itself, the owner of the variable's slot. A list that was
// that before may still be pinned, and is then freed later.
static void install(struct mathex *mathex, unsigned offset, struct list *list)
{
    struct list *old = any_list_at(mathex, offset);
    struct symbol *name = variable_at(mathex, offset);
    mx_lock(mathex);
    if (list) {
        list->block.kind = BLOCK_LIST;
        list->block.name = name;
        if (!old || list->array)
            mx_list_rearrange(mathex, list);
    }
    STORE_RELEASE(mathex->list_or_name[offset / VALUE_SIZE], list ? (void *)list : name);
    mx_publish(mathex);
    mx_unlock(mathex);
    if (old) {
        old->block.next_retired = mathex->retired_lists;
        mathex->retired_lists = old;
        free_retired(mathex);
    }
    if (list && mx_has_number(mathex, offset))
        STORE_RELAXED(mathex->may_hide_list, true);
}

void mx_list_drop(struct mathex *mathex, struct list *list)
{
    install(mathex, list->block.name->offset, NULL);
}

// A list that is tied to C stays even while it is hidden, since only C could bring it back.
void mx_lists_collect(struct mathex *mathex)
{
    free_retired(mathex);
    if (!LOAD_ACQUIRE(mathex->may_hide_list))
        return;
    STORE_RELAXED(mathex->may_hide_list, false);
    FULL_FENCE();
    for (unsigned offset = 0; offset < mathex->slots_used.end * VALUE_SIZE; offset += VALUE_SIZE) {
        const struct list *list = any_list_at(mathex, offset);
        if (list && !list->array && mx_has_number(mathex, offset))
            install(mathex, offset, NULL);
    }
}

static size_t bytes_for(size_t capacity)
{
    return sizeof(struct list) + capacity * sizeof(fxp);
}

static struct list *make(struct mathex *mathex, size_t capacity)
{
    const struct pool_hooks *pool = mathex->features.pool;
    size_t size = bytes_for(capacity);
    struct borrowed *block =
        pool ? pool->resize(mathex, NULL, size, MATHEX_FOR_LISTS)
             : mx_lend(mx_arena_take(mathex, size), size, MATHEX_FOR_LISTS, NULL);
    if (block)
        *(struct list *)block = (struct list){.block = *block, .capacity = capacity};
    return (struct list *)block;
}

// Others may push at any time, so the capacity goes down before the block does, and up after it.
static bool resize_in_pool(struct mathex *mathex, struct list *list, size_t capacity)
{
    mx_lock(mathex);
    capacity = capacity > list->length ? capacity : list->length;
    list->capacity = capacity < list->capacity ? capacity : list->capacity;
    mx_unlock(mathex);
    list = (struct list *)mathex->features.pool->resize(mathex, &list->block, bytes_for(capacity),
                                                        MATHEX_FOR_LISTS);
    mx_lock(mathex);
    if (list)
        list->capacity = capacity;
    mx_unlock(mathex);
    return list != NULL;
}

// With no lock to keep a reader out, even a list that shrinks is copied.
bool mx_list_resize(struct mathex *mathex, unsigned offset, size_t capacity)
{
    mathex_collect(mathex);
    struct list *old = any_list_at(mathex, offset);
    if (capacity > MOST_ELEMENTS || (old && old->array))
        return capacity <= MOST_ELEMENTS;
    if (old && is_pool(mathex))
        return resize_in_pool(mathex, old, capacity);
    struct list *list = make(mathex, old && old->length > capacity ? old->length : capacity);
    if (!list)
        return false;
    if (old) {
        struct list head = *list;
        memcpy(list, old, bytes_for(old->length));
        list->block = head.block;
        list->capacity = head.capacity;
    }
    install(mathex, offset, list);
    return true;
}

// ---- For the embedder ----

bool mathex_bind_list(struct mathex *mathex, const char *name, fxp *array, size_t length,
                      size_t capacity)
{
    bool possible = mathex->features.lists && array && length <= capacity;
    struct symbol *variable = possible ? mx_variable_named(mathex, name) : NULL;
    if (!variable)
        return false;
    unsigned offset = variable->offset;
    struct list *list = mx_is_held_by_c(mathex, offset) ? NULL : make(mathex, 0);
    if (list) {
        *list = (struct list){list->block, length, capacity, .array = array};
        install(mathex, offset, list);
        mx_write_variable(mathex, offset, &EMPTY, NULL);
    }
    mx_symbol_prune(mathex, variable_at(mathex, offset));
    mathex_collect(mathex);
    return list != NULL;
}

// Copies the list's record, and unless `value` is NULL that element. The name is not parsed, which
// would take much stack. False if there is no such list or element.
static bool look_up(const struct mathex *mathex, const char *name, struct list *record,
                    size_t index, fxp *value)
{
    const struct symbol *variable = mx_symbol_find(mathex, mx_span_of(name), false);
    struct view view = {(struct mathex *)mathex,
                        .offset = variable ? variable->offset : SLOT_NOWHERE};
    const struct list *list = mx_list_hold(&view);
    bool exists = list && (!value || index < list->length);
    if (exists && value)
        mx_list_load(&view, list, index, value);
    else if (exists)
        *record = *list;
    let_go(&view);
    return exists;
}

bool mathex_list_length(const struct mathex *mathex, const char *name, size_t *length)
{
    struct list list;
    bool exists = look_up(mathex, name, &list, 0, NULL);
    if (exists)
        *length = list.length;
    return exists;
}

bool mathex_list_length_is_in_doubt(const struct mathex *mathex, const char *name)
{
    struct list list;
    return look_up(mathex, name, &list, 0, NULL) && list.doubts_length;
}

uint32_t mathex_list_revision(const struct mathex *mathex, const char *name)
{
    struct list list;
    return look_up(mathex, name, &list, 0, NULL) ? list.changes : UINT32_MAX;
}

bool mathex_list_get(const struct mathex *mathex, const char *name, size_t index, fxp *number)
{
    fxp bound;
    return mathex_list_get_within(mathex, name, index, number, &bound);
}

bool mathex_list_get_within(const struct mathex *mathex, const char *name, size_t index,
                            fxp *number, fxp *bound)
{
    fxp value;
    if (!look_up(mathex, name, NULL, index, &value))
        return false;
    *number = mx_plain(&value);
    *bound = mx_bound_of(mathex, &value);
    return true;
}
