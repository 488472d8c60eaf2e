// Makes an arena a pool, and lends its memory.
#include <string.h>

#include "store.h"

struct mathex *mathex_create_pool(void *memory, size_t size, const struct mathex_config *config,
                                  const struct mathex_host *host)
{
    struct mathex *mathex = mathex_create(memory, size, config);
    if (mathex)
        mathex->host = host;
    return mathex;
}

// The grain before the bytes holds their number.
bool mathex_borrow(struct mathex *mathex, void **holder, size_t size)
{
    size_t *old = *holder ? (void *)((char *)*holder - GRAIN) : NULL, *new = NULL;
    if (size > 0) {
        new = mx_arena_take(mathex, GRAIN + size);
        if (!new)
            return false;
        *new = size;
    }
    mx_lock(mathex);
    if (old && new)
        memcpy((char *)new + GRAIN, *holder, *old < size ? *old : size);
    *holder = new ? (char *)new + GRAIN : NULL;
    mx_unlock(mathex);
    if (old)
        mx_arena_give(mathex, old, GRAIN + *old);
    return true;
}
