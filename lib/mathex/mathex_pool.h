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
    // Lets the owner run for a moment, whatever the caller's priority.
    void (*nap)(void);
    // In an evaluation's task: has the owner call `work`, and returns when it has. It is used only
    // for evaluations that have a `user`.
    void (*ask)(void *user, void (*work)(void *context), void *context);
};

// As mathex_create(), but the config's counts of variables and functions do not apply. The host is
// not copied.
struct mathex *mathex_create_pool(void *memory, size_t size, const struct mathex_config *config,
                                  const struct mathex_host *host);

enum mathex_use {
    MATHEX_FOR_VARIABLES,
    MATHEX_FOR_FUNCTIONS, // patches too
    MATHEX_FOR_LISTS,
    MATHEX_FOR_SETTINGS,
    // Borrowed memory of the last two moves only when it is being resized.
    MATHEX_FOR_JOBS,
    // For the line in hand, and given back before the next. Only this may draw on the reserve,
    // which is what a small calculation needs, or replacing the largest definition.
    MATHEX_FOR_LINE,
    MATHEX_USES
};

// (owner) Makes *holder point to `size` bytes that start with what it held before. It is NULL to
// begin with, and again after a size of 0. When the bytes move, *holder is changed; it may itself
// lie in borrowed memory. False if there is no room; the bytes are then as they were.
// It works in any arena, though only a pool moves other blocks to make room.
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

// (task, in a C function that is about to wait or to save) Marks now what a doubtful branch would
// otherwise leave unmarked until the run ends, since others are about to read it.
void mathex_share_doubt(const struct mathex_call *call);

// In bytes. What is not counted here is the pool's own records.
struct mathex_holdings {
    size_t used[MATHEX_USES];
    size_t free, reserve; // the one takes in the other
};

// (owner) Walks the whole pool.
void mathex_count_holdings(const struct mathex *mathex, struct mathex_holdings *holdings);

#endif
