// What a native patch defines. docs/patching.md walks through an example.
#ifndef RVCALC_PATCH_H
#define RVCALC_PATCH_H

#include "mathex.h"

// The functions and hooks run in a calculation's task, on its stack, and may call fxp.h and the
// (task) and (any) calls of mathex.h. Several tasks may be inside at once, on several harts.
// A trap or Ctrl-C abandons them wherever they are, so they must take no lock.
struct rvcalc_patch {
    // At most RVCALC_PATCH_FUNCTIONS, ending in a null name. Each replaces the function of its
    // name, or adds one.
    const struct mathex_function *functions;
    // Optional. Runs before any function is switched; false refuses the patch.
    bool (*enable)(void);
    // Optional. Runs once the patch is off and no task is inside it, unless enabling failed.
    void (*cleanup)(void);
};

enum { RVCALC_PATCH_FUNCTIONS = 32 };

extern const struct rvcalc_patch rvcalc_patch;

#endif
