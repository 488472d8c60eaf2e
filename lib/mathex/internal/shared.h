// Words that one task writes while others read them.
//
// The library only loads and stores such a word, and never changes it in place. So it also runs on
// a core with no atomic instructions, such as a Cortex-M0 or an rv32imc.
#ifndef MATHEX_SHARED_H
#define MATHEX_SHARED_H

#include <stdint.h> // newlib's <stdatomic.h> needs it first

#if defined(__GNUC__) && __GCC_ATOMIC_POINTER_LOCK_FREE < 2

// For such a core, a compiler may turn even an atomic load into a call to libatomic, which bare
// metal lacks. But the core reads and writes an aligned word whole, so fences are all that it
// needs.
#define SHARED(type) __typeof__(type) volatile
#define FULL_FENCE() __atomic_thread_fence(__ATOMIC_SEQ_CST)
#define LOAD_RELAXED(place) (place)
#define STORE_RELAXED(place, value) ((void)((place) = (value)))
#define STORE_RELEASE(place, value) (FULL_FENCE(), STORE_RELAXED(place, value))
#define LOAD_ACQUIRE(place)            \
    __extension__({                    \
        __auto_type loaded_ = (place); \
        FULL_FENCE();                  \
        loaded_;                       \
    })

#else

#include <stdatomic.h>

#define SHARED(type) _Atomic(type)
#define FULL_FENCE() atomic_thread_fence(memory_order_seq_cst)
#define LOAD_RELAXED(place) atomic_load_explicit(&(place), memory_order_relaxed)
#define STORE_RELAXED(place, value) atomic_store_explicit(&(place), value, memory_order_relaxed)
#define STORE_RELEASE(place, value) atomic_store_explicit(&(place), value, memory_order_release)
#define LOAD_ACQUIRE(place) atomic_load_explicit(&(place), memory_order_acquire)

#endif

#endif
