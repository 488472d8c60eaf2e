// The little that newlib's snprintf needs of a system: a place for errno, and no heap.
#include <reent.h>
#include <stddef.h>
#include <stdlib.h>

// Of newlib's state, the integer functions touch errno alone, and the rest would cost 236 bytes of
// RAM. A program that calls strtod or dtoa gets all of it by linking with -u _global_impure_ptr, or
// with -u _impure_data in newer releases.
_Static_assert(offsetof(struct _reent, _errno) == 0, "errno comes first");
static _Alignas(struct _reent) int shared_errno;
__attribute__((weak)) struct _reent *_impure_ptr = (struct _reent *)&shared_errno;

// snprintf shares code with asprintf, and so names these three, but it never calls them.
void *_malloc_r(struct _reent *state, size_t size)
{
    (void)state;
    (void)size;
    return NULL;
}

void *_realloc_r(struct _reent *state, void *block, size_t size)
{
    (void)block;
    return _malloc_r(state, size);
}

void _free_r(struct _reent *state, void *block)
{
    (void)state;
    (void)block;
}
