// An arena as one pool of memory: variables take what they need, evaluations take stack as they
// recurse, and blocks are moved together when the gaps between them are too small to use.
//
// This header is for rvcalc's console. It is not part of the supported interface, and may change
// with any release. A pool differs from other arenas in these ways:
//
// - Any of the owner's calls that takes memory may move names, so it ends the life of a name or a
//   source that an earlier call pointed to. Formulas stay where they are. There are no handles.
// - Variables can be added only while every open evaluation is private.
// - A private evaluation runs only formulas that were compiled before it was opened.
#ifndef MATHEX_POOL_H
#define MATHEX_POOL_H

#include "mathex.h"

// What a pool needs of the system that runs its evaluations.
struct mathex_host {
    // One short lock. Its holder is never preempted, paused or killed.
    void (*lock)(void);
    void (*unlock)(void);
    // In an evaluation's task: has the owner call `work`, and returns when it has. It is used only
    // for evaluations that have a `user`.
    void (*ask)(void *user, void (*work)(void *context), void *context);
};

// As mathex_create(), but the config's counts of variables and functions do not apply, and its
// tables must have mathex_bounds. The host is not copied.
struct mathex *mathex_create_pool(void *memory, size_t size, const struct mathex_config *config,
                                  const struct mathex_host *host);

enum mathex_use {
    MATHEX_FOR_VARIABLES,
    MATHEX_FOR_FUNCTIONS, // patches too
    MATHEX_FOR_LISTS,
    MATHEX_FOR_SETTINGS,
    // Borrowed memory of the last three moves only when it is being resized.
    MATHEX_FOR_DEVICES,
    // This may draw on the part of the reserve that is for replacing the largest definition, since
    // ending the job gives that back.
    MATHEX_FOR_JOBS,
    // For the line in hand, and given back before the next. Only this may draw on the reserve,
    // which is what a small calculation needs, or replacing the largest definition.
    MATHEX_FOR_LINE,
    MATHEX_USES
};

// (owner) Makes *holder point to `size` bytes that start with what it held before. It is NULL to
// begin with, and again after a size of 0. When the bytes move, *holder is changed, so it must
// itself stay in place. False if there is no room; the bytes are then as they were.
bool mathex_borrow(struct mathex *mathex, void **holder, size_t size, enum mathex_use use);

// (owner) While this is false, what lasts may use up the reserve too. Work that once fitted can
// then be put back, though its text or its order now takes a little more.
void mathex_keep_reserve(struct mathex *mathex, bool keeps);

// (owner) Opens an evaluation in the pool's memory; NULL if there is no room. With a `user` it
// starts small and asks for more. Without one it never waits, so it takes four values a call now.
struct mathex_evaluation *mathex_open_in_pool(struct mathex *mathex,
                                              const struct mathex_options *options,
                                              uint16_t call_depth, enum mathex_use use);

// (task, in a C function that is about to wait) Gives back the stack of calls that have returned.
// The function's arguments are gone afterwards.
void mathex_trim_stack(const struct mathex_call *call);

// (any) The text of a formula that defines nothing.
const char *mathex_source(const struct mathex_formula *formula, size_t *length);
// (owner) Whether a branch that was too close to call may have left the list with a wrong length.
bool mathex_list_length_is_in_doubt(const struct mathex *mathex, const char *name);

// (owner) Describes the function of that name, as mathex_walk() would. False if there is none.
bool mathex_find_function(const struct mathex *mathex, const char *name,
                          struct mathex_entry *entry);

// (owner) Whether any code calls a function that is spelt just so, and that nothing defines.
bool mathex_calls_built_in(const struct mathex *mathex, const char *name);

static inline bool mathex_row_gives_way(const struct mathex_function *row)
{
    return row->unary == mathex_gives_way || row->unary == mathex_takes_any;
}

// ---- For the console's C functions, in the evaluation's task ----

// After mathex_fail(): adds to the message. In the pattern, %s stands for the word, which is
// shortened if long, and %u for the number.
fxp mathex_add_to_failure(const struct mathex_call *call, const char *pattern, const char *word,
                          unsigned number);
// As fail() of mathex_failing, with the numbers written by `format`.
fxp mathex_fail_with_arguments(const struct mathex_call *call,
                               void (*format)(char text[FXP_BASE_TEXT_SIZE], const fxp *number));

// Before waiting: marks now what a doubtful branch would otherwise leave unmarked until the run
// ends, since others are about to read it.
void mathex_share_doubt(const struct mathex_call *call);
// For an argument that is taken as a whole number: whether the true one is surely the same. If it
// is not, the run gets a note.
bool mathex_is_surely_whole(const struct mathex_call *call, unsigned index);
// The same for the element that mathex_get_element() has just given.
bool mathex_is_element_surely_whole(const struct mathex_call *call);
// As mathex_set_element(), for a number that owes nothing to the elements that have been read.
bool mathex_set_exact_element(const struct mathex_call *call, unsigned index, size_t place,
                              uint32_t whole);
// Whether every digit that mathex_write_formatted() would write is certain, up to the 16th.
bool mathex_format_is_certain(const struct mathex_call *call);
// Whether the run can come to a call of that built-in, once this call has returned.
bool mathex_may_yet_call(const struct mathex_call *call, const struct mathex_function *row);
// Whether the run ends when this call returns, with the call's result for its own.
bool mathex_call_is_last(const struct mathex_call *call);
// Lets the owner take the run's first warning and first note, if it has had them. Returns whether
// there is one that is new. Once the run has ended, the owner may call this too.
bool mathex_publish_notices(struct mathex_evaluation *evaluation);

// ---- Jobs, which are private evaluations (owner) ----

// While this is true, the evaluation asks the owner for nothing at its next call or loop turn. So
// it then waits where it has written no half of a number. It must have a `user`, and no step
// budget.
void mathex_request_pause(struct mathex_evaluation *evaluation, bool wanted);

// Gives each published warning or note once, while the run goes on. False if none is waiting.
bool mathex_take_notice(struct mathex_evaluation *evaluation, struct mathex_diagnostic *notice);

// Readies the job for that formula, which must outlive it, and which the calls below are about.
// Each name that the formula declares global, itself or in a function that it can call, becomes the
// console's throughout. False if there is no room; the job must then be closed.
bool mathex_prepare_job(struct mathex_evaluation *job, const struct mathex_formula *formula);

// While the evaluation waits: gives the console each variable that it has assigned since it last
// did so. If a line is open, which must be standing still, they are withheld until that is closed.
// False if there is no memory to withhold them in.
bool mathex_hand_over(struct mathex_evaluation *evaluation);
// Puts the withheld values in their variables for a moment, or takes them out again.
void mathex_show_withheld(struct mathex *mathex, bool shows);

// A variable that the line assigns and the job reads from its own copy, or NULL.
const char *mathex_find_stale_copy(const struct mathex_evaluation *job,
                                   const struct mathex_formula *line);
// A variable of the console's that the job has assigned in its own copy and not handed over, and
// that `reader` reads before assigning it; or NULL. The reader may be the job's own formula.
const char *mathex_find_unshared_change(const struct mathex_evaluation *job,
                                        const struct mathex_formula *reader);
// A variable that the job can bring back if it is cleared now, or NULL: that one, or with NULL any.
// `saver` names the function that hands the job's own variables over.
const char *mathex_find_comeback(const struct mathex_evaluation *job, const char *name,
                                 const char *saver);
// A function that the formula can come to call, and that does not exist; or NULL.
const char *mathex_find_unknown_call(struct mathex *mathex, const struct mathex_formula *formula);

// ---- Machine code ----

// A C function that machine code need not leave for.
struct mathex_shortcut {
    fxp (*call)(const struct mathex_call *call); // of its rows
    // Does the same for one or two whole numbers from 0 to below 2^31, and never waits. With a
    // result below 0 it has done nothing, and `call` is called instead. If this is NULL, the rows
    // read or write memory, as many bits as their context says.
    int32_t (*on_words)(void *user, unsigned count, uint32_t first, uint32_t last);
};

// What machine code needs of the system. A pool needs all but the last two.
struct mathex_machine_host {
    void (*fence)(void); // makes every hart see the instructions that the owner has written
    // Between these two the task is not preempted. The third says whether it would have been.
    void (*hold)(void);
    void (*release)(void);
    bool (*is_wanted)(void);
    // In an evaluation's task: has the owner call mathex_compile_hot() soon. If it may wait and
    // has, it returns true.
    bool (*call_owner)(struct mathex *mathex, void *user, bool may_wait);
    // Lets other tasks run; the owner calls it every so often as it compiles. If it returns false,
    // the compiling is put off until an evaluation asks again.
    bool (*make_way)(void);
    const struct mathex_shortcut *(*find_shortcut)(const struct mathex_function *row);
};

// (owner) Lets a pool whose config has mathex_machine_code keep that in its free memory.
void mathex_host_machine_code(struct mathex *mathex, const struct mathex_machine_host *host);

enum mathex_machine_mode { MATHEX_MACHINE_OFF, MATHEX_MACHINE_WHEN_HOT, MATHEX_MACHINE_AT_ONCE };

// (owner) Setting it drops all machine code.
enum mathex_machine_mode mathex_machine_mode(const struct mathex *mathex);
void mathex_set_machine_mode(struct mathex *mathex, enum mathex_machine_mode mode);

// (in a trap handler) If a load or a store of machine code has trapped at `pc`, this is where to go
// on, with all registers as they were. Otherwise it is 0. It reads nothing of the pool's memory,
// which a stray poke may have spoilt.
uintptr_t mathex_exit_from(const void *pool, size_t size, uintptr_t pc);

// In bytes. What is not counted here is the pool's own records.
struct mathex_holdings {
    size_t used[MATHEX_USES];
    size_t free; // all that no block has, of which the following are parts
    size_t reserve, reserve_for_job;
    size_t usable, usable_by_job; // the most that one list, or one job, could take now
};

// (owner) Moves the blocks together, as a lack of memory would, so that `usable` is at its most.
void mathex_compact(struct mathex *mathex);

// (owner) Walks the whole pool.
void mathex_count_holdings(const struct mathex *mathex, struct mathex_holdings *holdings);

#endif
