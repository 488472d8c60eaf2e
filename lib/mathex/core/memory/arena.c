// Hands out the arena's memory by first fit, and joins what comes back with its neighbours.
//
// Whoever gives a block back knows its size. Blocks are cut from the end of a hole, so that
// long-lived ones gather at the top and leave the bottom in one piece.
#include <string.h>

#include "memory.h"

_Static_assert(sizeof(struct hole) <= GRAIN && _Alignof(fxp) <= GRAIN, "a grain holds anything");

size_t mx_arena_align(void **memory, size_t size)
{
    size_t skipped = -(uintptr_t)*memory % GRAIN;
    if (size <= skipped)
        return 0;
    *memory = (char *)*memory + skipped;
    return (size - skipped) / GRAIN * GRAIN;
}

void *mx_arena_cut(struct mathex *mathex, struct hole **link, size_t offset, size_t size)
{
    struct hole *hole = *link, rest = {hole->next, hole->size - size};
    MX_CHECK(size <= hole->size && (offset == 0 || offset == rest.size));
    mx_claim(mathex, (char *)hole + offset, size + sizeof *hole);
    if (offset == 0)
        mathex->latest = NULL;
    if (rest.size == 0) {
        *link = rest.next;
    } else {
        *link = offset == 0 ? (struct hole *)((char *)hole + size) : hole;
        **link = rest;
    }
    return (char *)hole + offset;
}

// A long text takes many blocks, and a large arena may have many small holes. So while the draft
// has far more room than any code needs, only the first few holes are tried.
void *mx_arena_take(struct mathex *mathex, size_t size)
{
    enum { AMPLE = 1 << 18, FEW = 8 };
    size_t room = (size_t)(mathex->draft_limit - mathex->draft_end);
    size_t tries = room > AMPLE ? FEW : SIZE_MAX;
    size = round_to_grain(size);
    for (struct hole **link = &mathex->holes; *link && tries-- > 0; link = &(*link)->next)
        if ((*link)->size >= size)
            return mx_arena_cut(mathex, link, (*link)->size - size, size);
    if (room < size)
        return NULL;
    mathex->draft_limit -= size;
    mx_claim(mathex, mathex->draft_limit, size);
    return mathex->draft_limit;
}

static void join_with_next(struct hole *hole)
{
    if ((char *)hole + hole->size == (char *)hole->next) {
        hole->size += hole->next->size;
        hole->next = hole->next->next;
    }
}

void mx_arena_give(struct mathex *mathex, void *block, size_t size)
{
    if (size == 0)
        return;
    // Blocks often come back in order of address, so the search goes on from the latest.
    struct hole *hole = block;
    struct hole *before = mathex->latest && mathex->latest < hole ? mathex->latest : NULL;
    struct hole **link = before ? &before->next : &mathex->holes;
    while (*link && *link < hole) {
        before = *link;
        link = &before->next;
    }
    // A block that overlaps a hole has been given back twice, or with the wrong size.
    MX_CHECK(!before || (char *)before + before->size <= (char *)hole);
    MX_CHECK(!*link || (char *)hole + round_to_grain(size) <= (char *)*link);
    mx_claim(mathex, hole, sizeof *hole);
    *hole = (struct hole){*link, round_to_grain(size)};
    *link = hole;
    join_with_next(hole);
    if (before)
        join_with_next(before);
    mathex->latest = before;
}

size_t mx_arena_free_bytes(const struct mathex *mathex)
{
    size_t bytes = 0;
    for (const struct hole *hole = mathex->holes; hole; hole = hole->next)
        bytes += hole->size;
    return bytes;
}

struct hole **mx_arena_largest(struct mathex *mathex)
{
    struct hole **largest = &mathex->holes;
    for (struct hole **link = largest; *link; link = &(*link)->next)
        if ((*link)->size > (*largest)->size)
            largest = link;
    return largest;
}

void mx_arena_open_draft(struct mathex *mathex)
{
    struct hole **largest = mx_arena_largest(mathex), *hole = *largest;
    if (!hole)
        return;
    mathex->draft_start = mathex->draft_end = mx_arena_unlink(mathex, largest);
    mathex->draft_limit = (char *)hole + hole->size;
}

void mx_arena_close_draft(struct mathex *mathex)
{
    mx_arena_give(mathex, mathex->draft_start, (size_t)(mathex->draft_limit - mathex->draft_start));
    mathex->draft_end = mathex->draft_limit = mathex->draft_start;
}

struct borrowed *mx_lend(void *bytes, size_t size, enum mathex_use use, void **holder)
{
    struct borrowed *block = bytes;
    if (block)
        *block = (struct borrowed){.kind = BLOCK_BORROWED,
                                   .use = use & 7u,
                                   .grains = round_to_grain(size) / GRAIN & MOST_BORROWED_GRAINS,
                                   .holder = holder};
    return block;
}

void mx_shorten(struct mathex *mathex, struct borrowed *block, size_t size)
{
    size_t before = size_of_borrowed(block);
    size = round_to_grain(size);
    block->grains = size / GRAIN & MOST_BORROWED_GRAINS;
    mx_arena_give(mathex, (char *)block + size, before - size);
}

size_t mx_block_size(const uint8_t *block)
{
    if (is_code(block))
        return size_of_code((const struct code *)block);
    if (*block >= BLOCK_BORROWED)
        return size_of_borrowed((const struct borrowed *)block);
    if (*block == BLOCK_PATCH)
        return round_to_grain(sizeof(struct patch));
    MX_CHECK(*block == SYMBOL_VARIABLE || *block == SYMBOL_FUNCTION);
    return round_to_grain(NAME_START + mx_span_of(name_of((const struct symbol *)block)).length +
                          1);
}

uint8_t *mx_block_from(const struct mathex *mathex, uint8_t *place, const struct hole **next_hole)
{
    if (*next_hole && place == (const uint8_t *)*next_hole) {
        place += (*next_hole)->size;
        *next_hole = (*next_hole)->next;
    }
    MX_CHECK(place <= (const uint8_t *)mathex + mathex->capacity);
    MX_CHECK(!*next_hole || place < (const uint8_t *)*next_hole);
    return place < (const uint8_t *)mathex + mathex->capacity ? place : NULL;
}
