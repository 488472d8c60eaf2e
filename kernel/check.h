// Checks of invariants, for the kernel and the console. They exist only under RVCALC_CHECKS, where
// one that fails is a breakpoint trap, whose report gives its pc.
#ifndef KERNEL_CHECK_H
#define KERNEL_CHECK_H

#ifdef RVCALC_CHECKS
#define KERNEL_CHECK(condition) ((condition) ? (void)0 : __builtin_trap())
#else
#define KERNEL_CHECK(condition) ((void)sizeof(condition))
#endif

#endif
