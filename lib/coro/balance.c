// Spreads tasks from a hart that has too many over those that have none.
#include "scheduler.h"

// Returns the highest movable task that waits for its turn here. Failing that it returns the
// running one if that is movable, to make room for those that are not. A task whose home is not
// this ring is being moved already, and is passed over.
static struct coro *find_movable(struct coro_hart *hart)
{
    struct coro *found = NULL;
    for (struct coro_ring *ring = hart->top; ring != &hart->rings[IDLE]; ring--) {
        struct coro *task = ring->first;
        if (task == NULL)
            continue;
        do {
            if (task->movable && task->home == ring) {
                found = task;
                if (task != hart->current)
                    return task;
            }
        } while ((task = task->next) != ring->first);
    }
    return found;
}

RARE void coro_balance(void)
{
    port_interrupts interrupts = lock();
    for (struct coro_hart *hart = coro_shared.harts; hart != NULL; hart = hart->next) {
        if (hart->load != 0)
            continue;
        struct coro *task = port_hart()->load > 1 ? find_movable(port_hart()) : NULL;
        if (task == NULL)
            break;
        coro_rehome(task, hart);
    }
    coro_unlock(interrupts, CORO_OK);
}
