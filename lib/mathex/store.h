// The arena, and what its owner does with free memory, names, definitions and patches.
#ifndef MATHEX_STORE_H
#define MATHEX_STORE_H

#include "blocks.h"
#include "mathex_pool.h"
#include "value.h"

#ifdef __GNUC__
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define NOT_INLINE __attribute__((noinline))
#else
#define UNLIKELY(condition) (condition)
#define NOT_INLINE
#endif

// An invariant, which is checked only under RVCALC_CHECKS.
#ifdef RVCALC_CHECKS
#define MX_CHECK(condition) ((condition) ? (void)0 : __builtin_trap())
#else
#define MX_CHECK(condition) ((void)sizeof(condition))
#endif

struct span {
    const char *text;
    size_t length;
};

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
    atomic_uint generation;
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

// A stand-in is what a variable's slot, or a register, holds when it has no number of its own. It
// is a bit pattern that no fast path of fxp accepts, so the VM needs no test for it. It carries a
// pointer: to the caller's number if the variable is bound, and NULL if it has no value.
static inline fxp stand_in_for(const fxp *bound)
{
    return (fxp){(uint64_t)1 << 63 | (uintptr_t)bound >> 1, FXP_TAG_SPECIAL | FXP_TAG_SIGN_CARRY};
}

static inline bool is_stand_in(fxp value)
{
    return (value.tag & FXP_TAG_SIGN_CARRY) != 0;
}

static inline fxp *bound_number(fxp stand_in)
{
    return (fxp *)(uintptr_t)(stand_in.coefficient << 1);
}

// Where the slot's number really is, or NULL if it has none.
static inline fxp *number_in(fxp *slot)
{
    return is_stand_in(*slot) ? bound_number(*slot) : slot;
}

static inline bool is_faulted(const fxp *x)
{
    return fxp_is_special(*x) && fxp_fault_of(*x) != FXP_OK;
}

static inline fxp *value_at(fxp *base, ptrdiff_t offset)
{
    return (void *)((char *)base + offset);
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

// symbols.c

// Finds the innermost local or else the variable, or finds the function.
struct symbol *mx_symbol_find(const struct mathex *mathex, struct span name, bool function);
void mx_symbol_link(struct mathex *mathex, struct symbol *symbol);
void mx_symbol_unlink(struct mathex *mathex, struct symbol *symbol);
// These return NULL when memory or slots run out. A new name has no reference yet.
struct symbol *mx_variable_add(struct mathex *mathex, struct span name);
struct function *mx_function_intern(struct mathex *mathex, struct span name);
const struct mathex_function *mx_built_in_find(const struct mathex *mathex, struct span name);
size_t mx_symbol_size(const struct symbol *symbol);
void mx_symbol_retain(struct symbol *symbol);
// Frees the name if nothing needs it.
void mx_symbol_prune(struct mathex *mathex, struct symbol *symbol);
// `visit` may prune the symbol that it is given.
void mx_symbols_visit(struct mathex *mathex, void (*visit)(struct mathex *, struct symbol *));
fxp mx_slot_first_value(unsigned slot);
bool mx_span_is(struct span span, const char *word);
// The same, if the span's capitals are taken for small letters.
bool mx_span_is_like(struct span span, const char *word);

// reclaim.c

// Gives up a reference, and frees the name if nothing else needs it.
void mx_symbol_release(struct mathex *mathex, struct symbol *symbol);
// Counts the code's references to names, and works out its reach.
void mx_code_retain_names(struct mathex *mathex, struct code *code);
void mx_code_release(struct mathex *mathex, struct code *code);
void mx_code_free(struct mathex *mathex, struct code *code);
// Makes `code`, or nothing, the function's definition. It neither takes nor frees memory.
void mx_function_define(struct mathex *mathex, struct function *function, struct code *code);
struct code *mx_definition_of(const struct function *function);
// Must follow each change to a function's versions: it makes calls look again.
void mx_publish(struct mathex *mathex);
// Whether any evaluation is running `code` or, if that belongs to a patch, any of the patch. Unless
// `inside_only`, one that is just looking at it, or whose diagnostic quotes it, counts too.
bool mx_code_in_use(const struct mathex *mathex, const struct code *code, bool inside_only);

// names.c

// Finds or adds the variable. NULL for a bad name, at the limit of variables, or with no memory.
struct symbol *mx_variable_named(struct mathex *mathex, const char *string);
// Returns a version of the function that nothing holds yet; NULL for a bad name or with no memory.
struct code *mx_native_create(struct mathex *mathex, const struct mathex_function *function,
                              bool of_patch);

// patch.c

// The version of a function that a new evaluation would call; NULL for a built-in, or for none.
const struct code *mx_current_version(const struct mathex *mathex, const char *string);

// walk.c

static inline bool is_function_entry(const struct mathex_entry *entry)
{
    return entry->kind >= MATHEX_DEFINITION && entry->kind <= MATHEX_BUILT_IN;
}

// Visits every name, in no order and perhaps twice. Variables have the values given.
void mx_names_visit(const struct mathex *mathex, fxp *variables,
                    void (*visit)(void *context, const struct mathex_entry *entry), void *context);

// message.c

enum { LINE_SIZE = sizeof(((struct mathex_diagnostic *)0)->message) };

// Appends to a line of LINE_SIZE bytes. In the pattern, %s stands for the name, which is shortened
// if long, %u for the number and %x for the number in hex.
void mx_append(char *line, const char *pattern, struct span name, unsigned number);
// Appends at most `most` bytes of text, in whole characters.
void mx_append_text(char *line, struct span text, size_t most);

// Messages that more than one stage gives. %s is the word or operator at fault.
#define TEXT_MISPLACED "text can only be a whole argument of the built-in print or printf"
#define FORMAT_MISSING "printf needs a format in quotes as its first argument"
#define STARTS_STATEMENT "%s starts a statement, inside braces"
#define NO_CASTS "no types or casts; u8(x) wraps, as do u16 u32 u64 i8 i16 i32 i64"
#define NOT_PERCENT "%s is the remainder, not percent; for a share, write /100"
#define NOT_INCREMENT "%s%s is two signs, and changes no variable; write %s= 1"
#define XOR_OF_FRACTION "^ is xor, and drops the fraction; ** is power"

#define NO_NAME ((struct span){"", 0})

#endif
