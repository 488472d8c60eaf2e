// What every part of the library uses.
#ifndef MATHEX_COMMON_H
#define MATHEX_COMMON_H

#include <stddef.h>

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

#endif
