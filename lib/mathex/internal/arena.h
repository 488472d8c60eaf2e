// The arena: its record, its free memory, and how it is set up and shared.
#ifndef MATHEX_ARENA_H
#define MATHEX_ARENA_H

#include "../mathex_pool.h"
#include "blocks.h"
#include "common.h"
#include "value.h"

enum { MOST_VARIABLES = 4000 }; // so that the offset of a slot fits an instruction

// The first slots of the variables. NOWHERE never has a value.
enum { SLOT_NOWHERE, SLOT_PI, SLOT_E, SLOT_ANS, FIRST_FREE_SLOT };

// How to find the list of a variable. lists/storage.c keeps this.
struct list_directory {
    void *holders; // borrowed while there is any list: for each slot, a pointer to its list or NULL
    uint32_t editions;
    uint16_t slots;
    uint16_t unready; // the offset of the variable whose list is being made, or 0
    bool resizing;
};

struct mathex {
    struct mathex_config config;
    // Both are NULL unless the arena is a pool.
    const struct mathex_host *host;
    const struct pool *pool;
    const struct text_compiler *text; // NULL unless mathex_text is listed
    const struct bounds *bounds;      // NULL unless error bounds are on
    bool has_lost_bounds;             // see bounds/variables.c
    bool waives_reserve;              // see mathex_keep_reserve()
    bool has_globals; // some code has declared one, which a job may then use at any time

    struct hole *holes;  // free memory, in order of address
    struct hole *latest; // the one before the last block to come back, or NULL
    uint8_t *first_block;
    size_t capacity;
    // While compiling, the largest hole is set aside: the draft grows up from its start, and blocks
    // that fit nowhere else are cut from its end.
    char *draft_start, *draft_end, *draft_limit;

    struct symbol **buckets;
    unsigned bucket_mask;
    fxp *variables;
    struct symbol **owners; // of each slot
    unsigned slots;
    unsigned first_free_slot, slots_used; // none below the one is free, and all from the other on
    unsigned variable_count, function_count;

    struct mathex_evaluation *evaluations;
    struct code *retired; // out of reach of new calls, but perhaps still running
    struct patch *patches;
    uint32_t patches_applied;
    // Set by the first patch, so that programs that never patch do not link it.
    void (*collect_patches)(struct mathex *mathex);
    const struct list_hooks *list_hooks; // NULL without lists
    struct list_directory lists;
    // Goes up by two with each change to what a call may find, and is odd while blocks are moving.
    SHARED(unsigned) generation;
};

struct compiler;

// What a pool does beyond any other arena. Calling it through here leaves it out of other programs.
struct pool {
    bool (*add_slots)(struct mathex *mathex);
    void (*trim_slots)(struct mathex *mathex);
    void (*begin_compiling)(struct compiler *c, size_t length);
    void (*admit)(struct compiler *c);
    struct code *(*settle)(struct compiler *c, struct code *formula);
    // In the evaluation's task, as mx_make_room(). Returns an enum problem.
    int (*grow_stack)(struct mathex_evaluation *e, unsigned frames, ptrdiff_t bytes,
                      unsigned reach);
    void (*close)(struct mathex_evaluation *e);
};

// Code refers to a block by its distance from the start of the arena, in grains.
enum { MOST_GRAINS = 1 << 24 };

static inline unsigned reference_to(const struct mathex *mathex, const void *block)
{
    return block ? (unsigned)((size_t)((const char *)block - (const char *)mathex) / GRAIN) : 0;
}

FXP_INLINE void *block_at(const struct mathex *mathex, const parcel *field)
{
    return (char *)mathex + reference_at(field) * GRAIN;
}

FXP_INLINE struct function *callee_of(const struct mathex *mathex, const parcel *call)
{
    return block_at(mathex, call + CALL_NAME);
}

// arena.c

// A free block, which holds its own record.
struct hole {
    struct hole *next;
    size_t size;
};

// Moves *memory up to a whole grain, and returns the whole grains that are left of `size`.
size_t mx_arena_align(void **memory, size_t size);
void *mx_arena_take(struct mathex *mathex, size_t size);
void mx_arena_give(struct mathex *mathex, void *block, size_t size);
// Takes bytes from the start or the end of the hole that `link` points to.
void *mx_arena_cut(struct mathex *mathex, struct hole **link, size_t offset, size_t size);
// The link to the largest hole, or else to none.
struct hole **mx_arena_largest(struct mathex *mathex);
size_t mx_arena_free_bytes(const struct mathex *mathex);
void mx_arena_open_draft(struct mathex *mathex);
void mx_arena_close_draft(struct mathex *mathex);

// blocks.c

size_t mx_block_size(const uint8_t *block);
// The block at `place`, or after the hole there; NULL at the end of the arena.
uint8_t *mx_block_from(const struct mathex *mathex, uint8_t *place, const struct hole **next_hole);

// `block` points to the kind of each block in turn. No compilation may be under way.
// NOLINTBEGIN(bugprone-macro-parentheses): `block` is being declared
#define EACH_BLOCK(block, mathex)                                                           \
    for (const struct hole *hole_ = (mathex)->holes, **once_ = &hole_; once_; once_ = NULL) \
        for (uint8_t *block = (mathex)->first_block;                                        \
             ((block) = mx_block_from(mathex, block, &hole_)); (block) += mx_block_size(block))
// NOLINTEND(bugprone-macro-parentheses)

// check.c

// Walks the whole arena and traps if an invariant is broken. No compilation may be under way.
#ifdef RVCALC_CHECKS
void mx_check_arena(const struct mathex *mathex);
#else
#define mx_check_arena(mathex) ((void)0)
#endif

// create.c

// A feature is a part of the library that is switched on, and linked, by listing its table of
// functions in the config. That table ends in FEATURE_ROW(&its_feature).
struct feature {
    bool (*switch_on)(struct mathex *mathex); // false for want of memory
};
#define FEATURE_ROW(feature) {.unary = mx_marks_feature, .context = (void *)(feature)}
fxp mx_marks_feature(fxp x);

// The two halves of mathex_create(). The first lays out an arena with that many slots for
// variables, and about as many buckets as it is given; the second gives it its presets and
// features.
struct mathex *mx_lay_out(void *memory, size_t size, const struct mathex_config *config,
                          unsigned slots, size_t buckets);
bool mx_furnish(struct mathex *mathex);

// host.c

// The host's short lock, if there is a host. It guards the reading or writing of one number that
// several tasks share, and a borrowed block against being moved.
void mx_lock(const struct mathex *mathex);
void mx_unlock(const struct mathex *mathex);
// These copy a variable's value under that lock. The first returns false, with the stand-in, if
// there is none.
bool mx_read_variable(const struct mathex *mathex, int offset, fxp *value);
void mx_write_variable(const struct mathex *mathex, int offset, const fxp *value);

#endif
