// The arena's free memory, its names, and the versions of its functions. All is for the owner,
// unless it says otherwise.
#ifndef MATHEX_MEMORY_H
#define MATHEX_MEMORY_H

#include "../base/message.h"
#include "../base/operators.h"
#include "records.h"

enum {
    MOST_VARIABLES = 4000, // so that the offset of a slot fits an instruction
    MOST_GRAINS = 1 << 24, // and so does the distance of a block
};

// A DEFINE holds its block's distance from the start of the arena, in grains.
static inline int distance_of(const struct mathex *mathex, const void *block)
{
    return (int)((size_t)((const char *)block - (const char *)mathex) / GRAIN);
}

static inline struct code *code_defined_by(const struct mathex *mathex, const parcel *define)
{
    size_t grains = halfword_at(define + 1) | (size_t)define[1 + HALFWORD] << 16;
    return (struct code *)((char *)mathex + grains * GRAIN);
}

// The row stays where it is only until the next function is added.
FXP_INLINE struct function *function_at(const struct mathex *mathex, unsigned number)
{
    return &LOAD_RELAXED(mathex->functions)[number];
}

// NULL unless the variable at that offset has a list, which a number may be hiding.
static inline struct list *any_list_at(const struct mathex *mathex, unsigned offset)
{
    struct list *owner = LOAD_RELAXED(mathex->list_or_name[offset / VALUE_SIZE]);
    return MATHEX_FEATURES && owner && owner->block.kind == BLOCK_LIST ? owner : NULL;
}

// NULL if the slot is free.
static inline struct symbol *variable_at(const struct mathex *mathex, unsigned offset)
{
    struct list *list = any_list_at(mathex, offset);
    return list ? list->block.name : LOAD_RELAXED(mathex->list_or_name[offset / VALUE_SIZE]);
}

// The function may be NULL.
static inline bool takes_any(const struct mathex_function *function)
{
    return MATHEX_LIST_ARGUMENTS && function && function->unary == mathex_takes_any;
}

static inline bool gives_way(const struct mathex_function *function)
{
    return function->unary == mathex_gives_way ||
           (MATHEX_LIST_ARGUMENTS && function->unary == mathex_takes_any);
}

// ---- Hooks ----

struct call;
struct compiler;
struct pending;
struct lexer;

// What a pool does beyond any other arena.
struct pool_hooks {
    bool (*add_slots)(struct mathex *mathex);
    void (*trim_slots)(struct mathex *mathex);
    // Comes between finding a free slot and giving it to a new variable. It may free a lower one.
    void (*prepare_named_slot)(struct mathex *mathex);
    // Makes a block, if `block` is NULL, or else gives it that size. It may move this block and
    // others. NULL if there is no room.
    struct borrowed *(*resize)(struct mathex *mathex, struct borrowed *block, size_t size,
                               enum mathex_use use);
    void (*begin_compiling)(struct compiler *c, size_t length);
    void (*admit)(struct compiler *c);
    struct code *(*settle)(struct compiler *c, struct code *formula);
    // In the evaluation's task, as mx_make_room(). Returns an enum problem.
    int (*grow_stack)(struct mathex_evaluation *e, unsigned frames, ptrdiff_t bytes,
                      unsigned variables_end);
    void (*pause)(struct mathex_evaluation *e); // in that task too: see mathex_request_pause()
    void (*close)(struct mathex_evaluation *e);
};

struct patch_hooks {
    // In an evaluation's task: the version that a call should run, at or below that one of a patch.
    // Patches from the number `ceiling` on are passed over.
    const struct code *(*choose)(struct mathex_evaluation *e, const struct code *code,
                                 uint32_t ceiling);
    void (*collect)(struct mathex *mathex);
};

struct machine_hooks {
    // In an evaluation's task, whose steps have run out: gives it more, and may run machine code
    // on e->accumulator and e->registers. Returns the instruction at which the VM goes on.
    const parcel *(*look_up)(struct mathex_evaluation *e, const parcel *pc, bool is_turn);
    void (*forget)(struct mathex *mathex, const struct code *code);
};

// Before code is freed or moved, or with NULL before a call may come to mean something else: drops
// the machine code that was made of it.
static inline void mx_forget_code(struct mathex *mathex, const struct code *code)
{
#if MATHEX_MACHINE_CODE
    if (LOAD_RELAXED(mathex->machine.newest))
        mathex->features.machine->forget(mathex, code);
#endif
    (void)mathex, (void)code;
}

FXP_INLINE bool mx_has_machine_code_in(const struct mathex *mathex, const void *start, size_t size)
{
#if MATHEX_MACHINE_CODE && MATHEX_POOL
    const struct placement *code = (const void *)LOAD_RELAXED(mathex->machine.newest);
    return UNLIKELY(code && (const uint8_t *)start < code->end &&
                    (const uint8_t *)start + size > code->start);
#else
    (void)mathex, (void)start, (void)size;
    return false;
#endif
}

// Before free memory is written. A pool's machine code may be there, and then has to go.
FXP_INLINE void mx_claim(struct mathex *mathex, const void *start, size_t size)
{
    if (mx_has_machine_code_in(mathex, start, size))
        mx_forget_code(mathex, NULL);
}

// How the start of an operand has been read.
enum opening {
    OPENING_NONE,    // the token is an ordinary name
    OPENING_PENDING, // an operand must follow
    OPENING_WHOLE,
};

struct list_hooks {
    // At the token after a name, which is left to the parser if this gives OPENING_NONE.
    enum opening (*parse_name)(struct compiler *c, struct span name, unsigned place);
    // As mx_statement_go_on(), for a record of one of the kinds that lists have.
    bool (*go_on)(struct compiler *c, struct pending *open, enum token token);
    // Whether the assignment at this sign is of a list, which makes no name local.
    bool (*is_assigned)(const struct lexer *sign);

    // In an evaluation's task. The first is a short cut for ELEMENT and SET_ELEMENT, which may
    // decline, and the second is as mx_step_slowly().
    bool (*try_element)(struct mathex_evaluation *e, const parcel *pc, fxp *registers);
    const parcel *(*step)(struct mathex_evaluation *e, const parcel *pc);
    // Before a call that has a list among its arguments. False, after an error, unless the callee
    // takes it. That is the code, or with NULL the built-in.
    bool (*pass)(struct call *call, const struct code *code);
    // If the instruction could change or hide a list, nothing is certain of that list from now on.
    // It returns true if that is a parameter's, and so could be any list that is passed. Those are
    // doubted with `of_passed`.
    bool (*doubt)(struct mathex_evaluation *e, const parcel *pc, bool of_passed);

    // Frees the lists that have been given up, and those whose names have been given numbers.
    void (*collect)(struct mathex *mathex);
    // Gives up the list, but leaves its name to be pruned.
    void (*drop)(struct mathex *mathex, struct list *list);

    fxp (*own_call)(const struct mathex_call *call); // tells its rows from others of their names
};

// ---- arena.c ----

// Moves *memory up to a whole grain, and returns the whole grains that are left of `size`.
size_t mx_arena_align(void **memory, size_t size);
void *mx_arena_take(struct mathex *mathex, size_t size);
void mx_arena_give(struct mathex *mathex, void *block, size_t size);
// Takes bytes from the start or the end of the hole that `link` points to.
void *mx_arena_cut(struct mathex *mathex, struct hole **link, size_t offset, size_t size);
// Takes all of it out of the list. The caller claims what it writes.
static inline void *mx_arena_unlink(struct mathex *mathex, struct hole **link)
{
    struct hole *hole = *link;
    *link = hole->next;
    mathex->latest = NULL;
    return hole;
}
// The link to the largest hole, or else to none.
struct hole **mx_arena_largest(struct mathex *mathex);
size_t mx_arena_free_bytes(const struct mathex *mathex);
void mx_arena_open_draft(struct mathex *mathex);
void mx_arena_close_draft(struct mathex *mathex);
// Makes a borrowed block of `size` bytes that were taken from the arena; NULL for NULL.
struct borrowed *mx_lend(void *bytes, size_t size, enum mathex_use use, void **holder);
// Makes the block shorter where it is, or with a size of 0 frees it.
void mx_shorten(struct mathex *mathex, struct borrowed *block, size_t size);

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

// ---- sharing.c ----

// Steps 2 and 3 of the owner's side in records.h.
void mx_publish(struct mathex *mathex);
// (any task) The generation, read under the lock.
unsigned mx_generation(const struct mathex *mathex);
// Whether any evaluation is running the block or, if that is code of a patch, any of the patch.
// Unless `inside_only`, one that is just looking at it, or whose diagnostic quotes it, counts too.
bool mx_is_pinned(const struct mathex *mathex, const void *block, bool inside_only);

// (any task, under the lock) The variable's slot or, if that is a link, the one that it leads to.
fxp *mx_slot_past_link(const struct mathex *mathex, unsigned offset);
// The same, and past any tie too. What is there is a number, or else EMPTY.
fxp *mx_place_of_value(const struct mathex *mathex, unsigned offset);
// (any task) These take the lock. The first returns false, with EMPTY, if there is no value.
bool mx_read_variable(const struct mathex *mathex, unsigned offset, fxp *value);
bool mx_has_number(const struct mathex *mathex, unsigned offset);
// Unless `expected` is NULL, it writes only if the variable holds that. If not, it gives false, and
// what the variable does hold is in *expected.
bool mx_write_variable(struct mathex *mathex, unsigned offset, const fxp *value, fxp *expected);
// (any task, but not in a pool) Whether C uses the variable directly, by a handle or a tie.
bool mx_is_held_by_c(const struct mathex *mathex, unsigned offset);

// (an evaluation's task) Has the owner run `work`, and waits. False if it cannot reach the owner.
bool mx_ask_owner(struct mathex_evaluation *e, void (*work)(void *context), void *context);
// (the same) Waits until a pool's owner has finished what it is doing. False if it cannot.
bool mx_await_owner(struct mathex_evaluation *e);

// ---- symbols.c ----

// Finds the innermost local or else the variable, or finds the function.
struct symbol *mx_symbol_find(const struct mathex *mathex, struct span name, bool function);
// The pointer to the symbol in its bucket.
struct symbol **mx_link_to_symbol(const struct mathex *mathex, const struct symbol *symbol);
void mx_symbol_link(struct mathex *mathex, struct symbol *symbol);
// These return NULL when memory or slots run out. A new name has no reference yet.
struct symbol *mx_variable_add(struct mathex *mathex, struct span name);
struct symbol *mx_function_intern(struct mathex *mathex, struct span name);
const struct mathex_function *mx_find_built_in(const struct mathex *mathex, struct span name);
// The first sees to it that a slot is free, and the second then gives its offset to the name.
bool mx_find_free_slot(struct mathex *mathex);
uint16_t mx_take_slot(struct mathex *mathex, struct symbol *variable);
void mx_free_slot(struct mathex *mathex, unsigned offset);
// Whether the variable has a number or a list.
bool mx_has_value(const struct mathex *mathex, unsigned offset);
// How many entries a table should have when that many are in use. That depends on nothing else, so
// clearing names gives back all that making them took.
unsigned mx_entries_for(unsigned used);
// Gives back the rows of functions that are no longer needed.
void mx_trim_functions(struct mathex *mathex);
void mx_symbol_retain(struct symbol *symbol);
// Gives up a reference, and then prunes.
void mx_symbol_release(struct mathex *mathex, struct symbol *symbol);
// Frees the name if nothing needs it.
void mx_symbol_prune(struct mathex *mathex, struct symbol *symbol);
// `visit` may prune the symbol that it is given.
void mx_symbols_visit(struct mathex *mathex, void (*visit)(struct mathex *, struct symbol *));
fxp mx_slot_first_value(unsigned slot);

// ---- versions.c ----

// For code that has just been compiled: counts its references to names, ends its declarations of
// globals, and works out its `variables_end`.
void mx_code_retain_names(struct mathex *mathex, struct code *code);
void mx_code_release(struct mathex *mathex, struct code *code);
void mx_code_free(struct mathex *mathex, struct code *code);
// Makes `code`, or nothing, the function's definition. It neither takes nor frees memory.
void mx_function_define(struct mathex *mathex, unsigned function, struct code *code);
struct code *mx_definition_of(const struct mathex *mathex, unsigned function);
// The pointer to a version among those of its function. With NULL, the one to the definition.
SHARED(struct code *) *
    mx_link_to_version(const struct mathex *mathex, unsigned function, const struct code *version);

// ---- check.c ----

// Walks the whole arena and traps if an invariant is broken. No compilation may be under way.
#ifdef RVCALC_CHECKS
void mx_check_arena(const struct mathex *mathex);
#else
#define mx_check_arena(mathex) ((void)0)
#endif

#endif
