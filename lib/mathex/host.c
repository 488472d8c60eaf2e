// What an evaluation cannot do alone, for which it turns to the pool's host.
#include "evaluation.h"

void mx_lock(const struct mathex *mathex)
{
    if (mathex->host)
        mathex->host->lock();
}

void mx_unlock(const struct mathex *mathex)
{
    if (mathex->host)
        mathex->host->unlock();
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
