// Lends an arena's memory, in blocks that can be resized.
#include <string.h>

#include "pool.h"

void mx_shorten(struct mathex *mathex, struct borrowed *block, size_t size)
{
    size = round_to_grain(size);
    mx_arena_give(mathex, (char *)block + size, size_of_borrowed(block) - size);
    set_size(block, size);
}

// What lasts goes as low as it can, and what serves one line as high, so that the free memory
// stays in one piece between them.
static struct borrowed *take(struct mathex *mathex, size_t size, enum mathex_use use)
{
    struct hole **link = use == MATHEX_FOR_LINE ? mx_arena_largest(mathex) : &mathex->holes;
    while (*link && !mx_can_spare(mathex, *link, size, use))
        link = &(*link)->next;
    if (!*link)
        return NULL;
    return mx_arena_cut(mathex, link, use == MATHEX_FOR_LINE ? (*link)->size - size : 0, size);
}

// Puts a longer block in place of the holder's, if it has one. The gate is closed.
static bool replace(struct mathex *mathex, size_t size, enum mathex_use use, struct grip *grip)
{
    void **holder = grip->follow;
    struct borrowed *block = take(mathex, size, use), *old = *holder ? block_of(*holder) : NULL;
    if (!block)
        return false;
    size_t old_size = old ? size_of_borrowed(old) : 0;
    if (old)
        memcpy(block, old, old_size);
    *holder = lend(block, size, use, holder);
    if (old) {
        mx_arena_give(mathex, old, old_size);
        mx_redirect(mathex, old, block, old_size, grip);
    }
    return true;
}

// A line's block grows down into the hole that it was cut from. Were it moved instead, it would end
// up between the free memory and a list that the line is about to lengthen. It holds no holder.
static bool lengthen_downward(struct mathex *mathex, struct borrowed *old, size_t size)
{
    size_t more = size - size_of_borrowed(old);
    struct hole **link = &mathex->holes;
    while (*link && (char *)*link + (*link)->size != (char *)old)
        link = &(*link)->next;
    if (!*link || (*link)->size < more)
        return false;
    struct borrowed *block = mx_arena_cut(mathex, link, (*link)->size - more, more);
    memmove(block, old, size - more);
    set_size(block, size);
    *block->holder = (char *)block + GRAIN;
    return true;
}

static bool enlarge(struct mathex *mathex, void **holder, size_t size, enum mathex_use use,
                    const void *stay)
{
    if (use == MATHEX_FOR_LINE && *holder && lengthen_downward(mathex, block_of(*holder), size))
        return true;
    struct grip grip = {holder, stay};
    const struct hole *largest = *mx_arena_largest(mathex);
    // A line's block goes to the top, where the gaps below do not matter. Moved down, it would be
    // pinned just behind a list that the line is about to lengthen.
    size_t wanted = use == MATHEX_FOR_LINE ? size : size + PLENTY;
    if (mathex->pool && (!largest || largest->size < wanted)) {
        mx_compact(mathex, wanted, &grip);
        struct borrowed *block = *(void **)grip.follow ? block_of(*(void **)grip.follow) : NULL;
        if (block && mx_lengthen(mathex, block, size - size_of_borrowed(block), &grip))
            return true;
    }
    return replace(mathex, size, use, &grip);
}

bool mx_borrow(struct mathex *mathex, void **holder, size_t size, enum mathex_use use,
               const void *stay)
{
    struct borrowed *block = *holder ? block_of(*holder) : NULL;
    if (size / GRAIN >= MOST_BORROWED_GRAINS - 1)
        return false;
    size = size > 0 ? round_to_grain(GRAIN + size) : 0;
    if (size > (block ? size_of_borrowed(block) : 0)) {
        mx_close_gate(mathex);
        bool has_room = enlarge(mathex, holder, size, use, stay);
        mx_open_gate(mathex);
        return has_room;
    }
    if (size > 0) {
        mx_shorten(mathex, block, size);
    } else if (block) {
        mx_lock(mathex);
        *holder = NULL;
        mx_unlock(mathex);
        mx_arena_give(mathex, block, size_of_borrowed(block));
    }
    return true;
}

bool mathex_borrow(struct mathex *mathex, void **holder, size_t size, enum mathex_use use)
{
    return mx_borrow(mathex, holder, size, use, NULL);
}
