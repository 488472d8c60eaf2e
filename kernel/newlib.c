// Refuses newlib a heap. Its snprintf shares code with asprintf, and so names these three
// functions, but it never calls them.
#include <reent.h>
#include <stdlib.h>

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
