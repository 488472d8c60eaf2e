// What an evaluation cannot do alone, for which it turns to the pool's host.
#include "internal/evaluation.h"

// While blocks are moving, the lock is not to be had.
void mx_lock(const struct mathex *mathex)
{
    const struct mathex_host *host = mathex->host;
    while (host) {
        host->lock();
        if (LOAD_ACQUIRE(mathex->generation) % 2 == 0)
            return;
        host->unlock();
        host->nap();
    }
}

void mx_unlock(const struct mathex *mathex)
{
    if (mathex->host)
        mathex->host->unlock();
}

bool mx_read_variable(const struct mathex *mathex, int offset, fxp *value)
{
    mx_lock(mathex);
    fxp *slot = value_at(mathex->variables, offset), *number = number_in(slot);
    mx_copy(value, number ? number : slot);
    mx_unlock(mathex);
    return number != NULL;
}

void mx_write_variable(const struct mathex *mathex, int offset, const fxp *value)
{
    mx_lock(mathex);
    fxp *slot = value_at(mathex->variables, offset), *number = number_in(slot);
    mx_copy(number ? number : slot, value);
    mx_unlock(mathex);
}

bool mx_ask_owner(struct mathex_evaluation *e, void (*work)(void *context), void *context)
{
    if (e->mathex->host && e->user)
        e->mathex->host->ask(e->user, work, context);
    else if (e->mode == MATHEX_DEFINING)
        work(context);
    else
        return false;
    return true;
}
