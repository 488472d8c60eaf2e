// What the files of the pool share. mathex_pool.h says what a pool is.
#ifndef MATHEX_POOL_PRIVATE_H
#define MATHEX_POOL_PRIVATE_H

#include "../internal/compiler.h"
#include "../internal/evaluation.h"

// While the largest hole has more than this, no block is moved and the reserve is not worked out.
enum { PLENTY = 16384 };

static inline struct borrowed *block_of(const void *bytes)
{
    return (struct borrowed *)((char *)bytes - GRAIN);
}

static inline size_t size_of_borrowed(const struct borrowed *block)
{
    return (size_t)block->grains * GRAIN;
}

static inline void set_size(struct borrowed *block, size_t size)
{
    block->grains = (size / GRAIN) & MOST_BORROWED_GRAINS;
}

// Makes `size` bytes that were taken from the arena a borrowed block, and returns what it lends.
static inline void *lend(struct borrowed *block, size_t size, enum mathex_use use, void **holder)
{
    *block = (struct borrowed){.kind = BLOCK_BORROWED, .use = use & 7u, .holder = holder};
    set_size(block, size);
    return (char *)block + GRAIN;
}

// compact.c

// While the gate is closed, no evaluation enters code or gets the short lock. Outside a pool
// there is no gate.
void mx_close_gate(struct mathex *mathex);
void mx_open_gate(struct mathex *mathex);

// What the caller has in hand while blocks move.
struct grip {
    void *follow;     // a pointer that is kept up to date; if it is to a formula, that may move
    const void *stay; // a pointer into borrowed memory that must not move
};

// These need the gate closed. The first moves blocks toward the start, until a hole is as large as
// wanted or none is left that can move.
void mx_compact(struct mathex *mathex, size_t wanted, struct grip *grip);
// After it: moves the blocks that follow this one, to lengthen it. False if they cannot make way.
bool mx_lengthen(struct mathex *mathex, struct borrowed *block, size_t more, struct grip *grip);
// Adjusts every pointer into `size` bytes at `from`, which are now at `to`.
void mx_redirect(struct mathex *mathex, const void *from, const void *to, size_t size,
                 struct grip *grip);

// borrow.c

// As mathex_borrow(), with a pointer into borrowed memory that must not move.
bool mx_borrow(struct mathex *mathex, void **holder, size_t size, enum mathex_use use,
               const void *stay);
// Makes the block shorter, where it is.
void mx_shorten(struct mathex *mathex, struct borrowed *block, size_t size);

// reserve.c

enum mathex_use mx_use_of(const struct mathex *mathex, const uint8_t *block);
// The hole that must be left, less what the line in hand has drawn from it.
size_t mx_reserve_size(const struct mathex *mathex);
// Whether that many bytes may be taken from the hole for that use.
bool mx_can_spare(struct mathex *mathex, const struct hole *hole, size_t size, enum mathex_use use);
void mx_pool_begin_compiling(struct compiler *c, size_t length);
void mx_pool_admit(struct compiler *c);
struct code *mx_pool_settle(struct compiler *c, struct code *formula);

// stack.c

int mx_stack_grow(struct mathex_evaluation *e, unsigned frames, ptrdiff_t bytes, unsigned reach);
void mx_stack_close(struct mathex_evaluation *e);

#endif
