// Runs a native patch's code so that a trap or Ctrl-C ends only that call.
#ifndef CONSOLE_PATCH_CALL_H
#define CONSOLE_PATCH_CALL_H

#include "console/rvcalc_patch.h"

// Wraps one of a patch's functions, which is its context.
fxp patch_call_function(const struct mathex_call *call);

// For the console task. The hooks run in the foreground task, so that Ctrl-C can stop them.
// The first returns whether the patch agrees to go on.
bool patch_call_enable(const struct rvcalc_patch *patch);
// False if a Ctrl-C came before the hook could begin; try again once that has been answered.
bool patch_call_cleanup(const struct rvcalc_patch *patch);

#endif
