// What the owner keeps in the arena: free memory, names, definitions and patches.
#ifndef MATHEX_STORE_H
#define MATHEX_STORE_H

#include "bytecode.h"
#include "fxp_inline.h"
#include "mathex_pool.h"

#define LOAD_RELAXED(place) atomic_load_explicit(&(place), memory_order_relaxed)
#define LOAD_ACQUIRE(place) atomic_load_explicit(&(place), memory_order_acquire)
#define STORE_RELAXED(place, value) atomic_store_explicit(&(place), value, memory_order_relaxed)
#define STORE_RELEASE(place, value) atomic_store_explicit(&(place), value, memory_order_release)
#define FULL_FENCE() atomic_thread_fence(memory_order_seq_cst)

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

enum symbol_kind { SYMBOL_VARIABLE, SYMBOL_LOCAL, SYMBOL_FUNCTION };

// A name lives while it has a value or a definition, or while code mentions it.
struct symbol {
    struct symbol *next; // in its bucket
    const char *name;    // ends in NUL, unless it is a local's
    uint32_t references;
    uint16_t length;
    uint16_t offset; // of a variable's slot, or a local's register
    uint8_t kind;
    bool has_handle; // of a variable
    bool assigned;   // of a local: on every path to the code being compiled
    bool sealed;     // of a function: it takes no patch
};

// A function's name. Each body that it can have is a version: the built-in, or the definition, and
// over that any patches.
struct function {
    struct symbol symbol;
    const struct mathex_function *built_in;
    // The owner stores these with release order; evaluations follow them as reclaim.c describes.
    _Atomic(struct code *) definition;
    _Atomic(struct code *) patches; // newest first
    _Atomic(struct code *) direct;  // the definition, if it is a CODE_FUNCTION with no patch
    // How many definitions are current, or are compiled and waiting to be run. While there is one,
    // the function counts against the limit, so running a definition cannot fail for want of room.
    uint32_t claims;
};

static inline bool gives_way(const struct mathex_function *function)
{
    return function->unary == mathex_gives_way;
}

// Whether a built-in keeps the name to itself.
static inline bool is_reserved(const struct function *function)
{
    return function->built_in && !gives_way(function->built_in);
}

// A patch goes through these in order; patch.c describes them.
enum patch_stage { PATCH_PREPARED, PATCH_ON, PATCH_OFF, PATCH_UNLINKED };

struct patch {
    struct patch *next;    // the next newer
    struct code *versions; // one for each function that it covers
    void (*cleanup)(void *context);
    void *context;
    uint32_t number;
    atomic_uint stage; // one store switches all its functions
};

// The first slots of the variables. NOWHERE never has a value.
enum { SLOT_NOWHERE, SLOT_PI, SLOT_E, SLOT_ANS, FIRST_FREE_SLOT };

struct mathex {
    struct mathex_config config;
    const struct mathex_host *host; // NULL unless the arena is a pool

    struct hole *holes;  // free memory, in order of address
    struct hole *latest; // the one before the last block to come back, or NULL
    size_t capacity;
    // While compiling, the largest hole is set aside: the draft grows up from its start, and blocks
    // that fit nowhere else are cut from its end.
    char *draft_start, *draft_end, *draft_limit;

    struct symbol **buckets;
    unsigned bucket_mask;
    fxp *variables;
    struct symbol **owners; // of each slot
    unsigned slots, last_slot_taken;
    unsigned variable_count, function_count;

    struct mathex_evaluation *evaluations;
    struct code *retired; // out of reach of new calls, but perhaps still running
    struct patch *patches;
    uint32_t patches_applied;
    // Set by the first patch, so that programs that never patch do not link it.
    void (*collect_patches)(struct mathex *mathex);
    atomic_uint generation; // counts changes to what a call may find
};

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

static inline bool has_fraction(fxp x)
{
    return !fxp_is_special(x) && !fxp_is_whole(x);
}

static inline fxp *value_at(fxp *base, ptrdiff_t offset)
{
    return (void *)((char *)base + offset);
}

// arena.c

enum { GRAIN = 2 * sizeof(void *) }; // of sizes and addresses

static inline size_t round_to_grain(size_t size)
{
    return (size + GRAIN - 1) & ~(size_t)(GRAIN - 1);
}

// A free block, which holds its own record.
struct hole {
    struct hole *next;
    size_t size;
};

// Moves *memory up to a whole grain, and returns the whole grains that are left of `size`.
size_t mx_arena_align(void **memory, size_t size);
void *mx_arena_take(struct mathex *mathex, size_t size);
void mx_arena_give(struct mathex *mathex, void *block, size_t size);
size_t mx_arena_free_bytes(const struct mathex *mathex);
void mx_arena_open_draft(struct mathex *mathex);
void mx_arena_close_draft(struct mathex *mathex);

// check.c

// Walks the whole arena and traps if an invariant is broken. No compilation may be under way.
#ifdef RVCALC_CHECKS
void mx_check_arena(const struct mathex *mathex);
#else
#define mx_check_arena(mathex) ((void)0)
#endif

// host.c

// The host's short lock, if there is a host. It guards the reading or writing of one number that
// several tasks share, and a borrowed block against being moved.
void mx_lock(const struct mathex *mathex);
void mx_unlock(const struct mathex *mathex);

// symbols.c

// A feature is a part of the library that is switched on, and linked, by listing its table of
// functions in the config. That table ends in FEATURE_ROW(&its_feature).
struct feature {
    bool (*switch_on)(struct mathex *mathex); // false for want of memory
};
#define FEATURE_ROW(feature) {.unary = mx_marks_feature, .context = (void *)(feature)}
fxp mx_marks_feature(fxp x);

// Finds the innermost local or else the variable, or finds the function.
struct symbol *mx_symbol_find(const struct mathex *mathex, struct span name, bool function);
void mx_symbol_link(struct mathex *mathex, struct symbol *symbol);
void mx_symbol_unlink(struct mathex *mathex, struct symbol *symbol);
// These return NULL when memory or slots run out. A new name has no reference yet.
struct symbol *mx_variable_add(struct mathex *mathex, struct span name);
struct function *mx_function_intern(struct mathex *mathex, struct span name);
const struct mathex_function *mx_built_in_find(const struct mathex *mathex, struct span name);
// Frees the name if nothing needs it.
void mx_symbol_prune(struct mathex *mathex, struct symbol *symbol);
// `visit` may prune the symbol that it is given.
void mx_symbols_visit(struct mathex *mathex, void (*visit)(struct mathex *, struct symbol *));
fxp mx_slot_first_value(unsigned slot);
bool mx_span_is(struct span span, const char *word);

// reclaim.c

void mx_code_retain_names(struct mathex *mathex, const struct code *code);
void mx_code_release(struct mathex *mathex, struct code *code);
void mx_code_free(struct mathex *mathex, struct code *code);
// Makes `code`, or nothing, the function's definition. It neither takes nor frees memory.
void mx_function_define(struct mathex *mathex, struct function *function, struct code *code);
// Must follow each change to a function's definition or patches: it makes calls look again.
void mx_function_publish(struct mathex *mathex, struct function *function);
// Whether any evaluation is running `code` or, if that belongs to a patch, any of the patch. Unless
// `inside_only`, one that is just looking at it, or whose diagnostic quotes it, counts too.
bool mx_code_in_use(const struct mathex *mathex, const struct code *code, bool inside_only);

// names.c

// Returns a version of the function that nothing holds yet; NULL for a bad name or with no memory.
struct code *mx_native_create(struct mathex *mathex, const struct mathex_function *function);

// patch.c

// The version of a function that a new evaluation would call; NULL for a built-in, or for none.
const struct code *mx_current_version(const struct mathex *mathex, const char *string);

// walk.c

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

#define XOR_OF_FRACTION "^ is xor, and drops the fraction; ** is power"
#define NO_NAME ((struct span){"", 0})

#endif
