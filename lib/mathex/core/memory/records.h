// The records of an arena and of an evaluation, and who may touch each of their fields.
//
// One task at a time is the owner: it alone takes, frees and moves memory. Evaluations run beside
// it. Any of them may be paused anywhere for any time, so the owner never waits for one. Three
// things keep them apart.
//
// 1. Pins, which are hazard pointers, keep a block from being freed or moved.
//
//        an evaluation, to use a block            the owner, to free or move it
//        1. reads the pointer to it               1. changes that pointer, or takes the lock
//        2. stores that in a pin                  2. counts `generation` up
//        3. fence                                 3. fence
//        4. starts again if `generation` moved    4. leaves the block for later if it is pinned
//
//    Each side writes before its fence and reads after it, so at least one sees the other's write.
//    Before step 4, what the evaluation has read may be rubbish, and it must not follow it.
//
// 2. The lock, which only a pool has, makes it safe to read or write one number that tasks share: a
//    global, or an element of a list. The owner moves blocks under it too, a bounded piece at a
//    time, and an evaluation learns of a new generation only under it. So nobody sees half a move,
//    and nobody waits for more than one piece. In other arenas nothing moves, and the embedder
//    keeps the writer of a variable apart from its readers.
//
// 3. Asking. An evaluation that needs memory or a definition has the owner do that work, and waits
//    until it is done. Meanwhile the owner may touch all of that evaluation.
#ifndef MATHEX_RECORDS_H
#define MATHEX_RECORDS_H

#include "../../mathex_pool.h"
#include "blocks.h"

// The first slots of the variables. NOWHERE never has a value.
enum { SLOT_NOWHERE, SLOT_PI, SLOT_E, SLOT_ANS, FIRST_FREE_SLOT };

// A row of the table of functions. A call names its function by the number of the row, so it finds
// a new definition with no change to its code. Each body that a function can have is a version: the
// built-in, then the definition, and over that any patches. The owner writes a row, and an
// evaluation reads it as in step 1 above.
struct function {
    SHARED(struct code *) versions; // the newest; NULL stands for the built-in, if there is one
    SHARED(const struct mathex_function *) built_in;
    struct symbol *name; // NULL if the row is free
    // How many definitions are current, or are compiled and waiting to be run. While there is one,
    // the function counts against the limit, so running a definition cannot fail for want of room.
    uint16_t claims;
    bool is_reserved; // the name is a built-in's alone, as sin is but not SIN
};

// Of the table of variables, or that of functions. The lowest free entry is always taken next.
struct occupancy {
    unsigned first_free; // none below this is free
    unsigned end;        // all from here on are
};

// A free block, which holds its own record.
struct hole {
    struct hole *next;
    size_t size;
};

typedef bool vm_function(struct mathex_evaluation *e, const parcel *pc, fxp *registers);

// The core calls an optional feature only through its hooks, so a program that does not list the
// feature's table in its config does not link it. That table ends in FEATURE_ROW(name, &hooks): a
// last row that is flagged by its `unary`, and whose `least` says which member below is to be set.
struct features {
    const struct text_hooks *text;
    const struct bounds_hooks *bounds;
    const struct list_hooks *lists;
    const struct pool_hooks *pool;     // this needs no table: mathex_create_pool() sets it
    const struct patch_hooks *patches; // nor does this: the first patch sets it
#if MATHEX_MACHINE_CODE
    const struct machine_hooks *machine;
#endif
};

#define HAS_FEATURE(mathex, name) (MATHEX_FEATURES && (mathex)->features.name)

#define FEATURE_ROW(name, hooks)               \
    {.least = offsetof(struct features, name), \
     .unary = mathex_gives_way,                \
     .context = (void *)(hooks)}

// Where a translation to machine code lies. It is the first member of that.
struct placement {
    uint8_t *start; // of the oldest, so that all lie between this and the newest one's end
    uint8_t *end;
};

// Of machine code. machine/cache.c says how its memory is shared.
struct machine {
    const struct mathex_machine_host *host; // fixed before any evaluation runs
    SHARED(struct translation *) newest;    // the owner writes it
    SHARED(const void *) wish;              // code that is hot; anybody may set it
};

struct mathex {
    // Fixed once it is made.
    struct mathex_config config;
    struct features features;
    const struct mathex_host *host; // NULL unless the arena is a pool
    vm_function *vm;
    uint8_t *first_block;
    size_t capacity;

    // The owner writes these, under the lock if there is one. Evaluations read them under it too,
    // or as in step 1 above.
    SHARED(unsigned) generation;
    SHARED(struct function *) functions;
    SHARED(unsigned) function_rows;
    // The values of the variables. An evaluation that is not private uses them with no lock, so the
    // table stays in place while one is open. But it takes the lock for a global that it shares
    // with a job: see pool/globals.c.
    fxp *variables;
    SHARED(void *) * list_or_name; // for each slot, its list if it has one
    // While a long block is moved: what was in the `size` bytes from `start` is now `distance`
    // away. The size is 0 at all other times.
    struct {
        uintptr_t start;
        size_t size;
        ptrdiff_t distance;
    } moved;

    // Gives each list its `changes`. A task that changes a list counts it up: under the lock in a
    // pool. Elsewhere two tasks may draw the same number for two lists, which does no harm.
    uint32_t list_changes;

    // Anybody may set these.
    SHARED(bool) may_hide_list;   // a name that has a list has been given a number
    SHARED(bool) has_lost_bounds; // see bounds/variables.c

    SHARED(uint8_t) machine_mode; // enum mathex_machine_mode; the owner sets it

    // The rest is the owner's alone.
    bool waives_reserve; // see mathex_keep_reserve()
    bool serves_job;     // a job's list is being enlarged; see reserve.c
    struct hole *holes;  // free memory, in order of address
    struct hole *latest; // the one before the last block to come back, or NULL
    // While compiling, the largest hole is set aside: the draft grows up from its start, and blocks
    // that fit nowhere else are cut from its end.
    char *draft_start, *draft_end, *draft_limit;
    struct symbol **buckets;
    unsigned bucket_mask, slots;
    struct occupancy slots_used, rows_used;
    unsigned variable_count, function_count; // that count against the config's limits
    // In a pool: no variable has its first slot past so many, and so many have a second one.
    uint16_t named_slots, second_slots;
    struct mathex_evaluation *evaluations;
    struct code *retired; // out of reach of new calls, but perhaps still pinned
    struct list *retired_lists;
    struct patch *patches;
    uint32_t patches_applied;
    void *withheld; // values that jobs have handed over while a line was running; see pool/jobs.c

    // Any task that calls rand() counts it up: under the lock in a pool.
    uint32_t random_count;
#if MATHEX_MACHINE_CODE
    struct machine machine;
#endif
};

// The evaluation's task stores a pin, and the owner loads it.
typedef SHARED(const void *) pin;

// A call that has not returned yet.
struct frame {
    pin code; // NULL above the top of the stack
    const parcel *call;
};

// Where something went wrong. It is put into words only if somebody asks.
struct fault {
    pin code;          // NULL if there is no fault. It is stored last
    uint16_t position; // within the instruction, in parcels from the first
    uint8_t problem;
    SHARED(uint8_t) state; // see run/evaluation.h
    uint16_t number;       // for the message: the fewest arguments, or the call depth
    uint8_t most, given;   // of arguments
};

// One branch tells the first from the others by its sign, and one the second by its being 0.
enum { RUN_STOPS = -1, RUN_GOES_ON, RUN_PAUSES };

struct mathex_evaluation {
    // Fixed while it is open, except that the owner keeps `next`.
    struct mathex *mathex;
    struct mathex_evaluation *next;
    void *user;
    uint32_t budget;
    uint16_t call_depth;
    uint8_t mode;
    bool is_in_pool : 1;     // its record and its stack are borrowed
    bool shares_globals : 1; // it runs `formula` and no other; set before it does

    // Its stack: frames, any copy of the variables, and registers. The owner sets these pointers,
    // at first and when it is asked for more, and so can read the frames' pins at any time.
    struct frame *frames, *frames_end;
    fxp *variables; // the arena's, or the copy
    bool *assigned; // of a job: for each slot of the copy, whether it has been assigned
    fxp *values, *values_end;
    uint16_t frame_count;   // the same as frames_end says, also while the stack is being moved
    uint16_t variables_end; // the offset past the copy; UINT16_MAX if it is not private

    // Its task's alone.
    uint8_t doubt; // see bounds/doubt.c
    uint8_t nested_originals;
    uint16_t error_depth; // the frames that were in use when the error was raised
    unsigned generation;  // the latest that it has learnt of
    uint32_t steps;       // still allowed; with machine code, just until the VM next looks up
#if MATHEX_MACHINE_CODE
    uint32_t steps_held_back; // the rest of the budget
#endif
    // What mathex_evaluate() calls. That is the VM, except after a run that left a fault: then it
    // first forgets the fault. So a run that follows a clean one has nothing to clear.
    vm_function *run;
    const struct code *formula;
    fxp *result;
    bool passes_list;  // the call that the VM is about to make has a list
    signed misses : 4; // for these three, see machine/look.c
    unsigned wishes : 4;
    uint16_t heat;
    fxp accumulator; // these three are the VM's, while it calls out
    union {
        fxp operand;
        const fxp *arguments; // until the formula's first instruction has taken them
    };
    fxp *registers;
    struct frame *frame; // the first free one

    // Anybody may set it to RUN_STOPS, and it orders nothing else. Only a pool's owner uses the
    // rest.
    SHARED(int) interrupted;

    // Code passes through the pins in this order, with the frames after `entering`. The next is set
    // before the last is cleared, and the owner reads them in the same order, so none slips past.
    pin examining; // for a moment: a version that a call is looking at, or a list that is held
    pin entering;  // the code that a call has chosen, until a frame holds that
    struct fault error, warning, note;
};

// Steps 2 to 4 of an evaluation's side. After false, it reads mx_generation() and starts again.
FXP_INLINE bool try_pin(const struct mathex *mathex, unsigned generation, pin *place,
                        const void *block)
{
    STORE_RELEASE(*place, block);
    FULL_FENCE();
    return LOAD_RELAXED(mathex->generation) == generation;
}

FXP_INLINE bool is_pool(const struct mathex *mathex)
{
    return MATHEX_POOL && mathex->host;
}

FXP_INLINE void mx_lock(const struct mathex *mathex)
{
    if (is_pool(mathex))
        mathex->host->lock();
}

FXP_INLINE void mx_unlock(const struct mathex *mathex)
{
    if (is_pool(mathex))
        mathex->host->unlock();
}

// Under the lock: where a part of a list or a table is now, given where its block's pointer says.
FXP_INLINE void *follow(const struct mathex *mathex, const volatile void *part)
{
    bool has_moved = MATHEX_POOL && (uintptr_t)part - mathex->moved.start < mathex->moved.size;
    return (char *)part + (UNLIKELY(has_moved) ? mathex->moved.distance : 0);
}

// Under the lock: the variable's list, or else its name.
FXP_INLINE void *list_or_name_at(const struct mathex *mathex, unsigned offset)
{
    SHARED(void *) *entry = follow(mathex, &mathex->list_or_name[offset / VALUE_SIZE]);
    return LOAD_RELAXED(*entry);
}

#endif
