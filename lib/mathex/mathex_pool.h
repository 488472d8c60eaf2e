// An arena as one pool of memory, which evaluations draw on while they run.
//
// This header is for rvcalc's console. It is not part of the supported interface, and may change
// with any release.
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

// As mathex_create(). The host is not copied.
struct mathex *mathex_create_pool(void *memory, size_t size, const struct mathex_config *config,
                                  const struct mathex_host *host);

// (owner) Makes *holder point to `size` bytes that start with what it held before. It is NULL to
// begin with, and again after a size of 0. Any of the owner's calls may move the bytes, and then
// changes *holder. False if there is no room; nothing has changed then.
bool mathex_borrow(struct mathex *mathex, void **holder, size_t size);

#endif
