// Reports on tasks and harts. The sums walk the harts, and never the tasks.
#include "scheduler.h"

static enum coro_state state_of(const struct coro *task)
{
    struct coro_hart *hart = task->home->hart;
    if (task->flags & FINISHED)
        return CORO_FINISHED;
    if (hart == NULL)
        return CORO_DETACHED;
    if (task->flags & WAITING)
        return CORO_PAUSED;
    return PEEK(hart->current) == task ? CORO_RUNNING : CORO_READY;
}

RARE enum coro_result coro_inspect(coro_id id, struct coro_info *info)
{
    port_interrupts interrupts = lock();
    if (!id_matches(id))
        return coro_unlock(interrupts, CORO_STALE);
    const struct coro *task = id.record;
    info->state = state_of(task);
    info->urgent = task->urgent;
    info->hart = info->state != CORO_FINISHED ? task->home->hart : NULL;
    info->cpu_time = task->cpu_time;
    info->preemptions = task->preemptions;
    info->switches = task->yields + info->preemptions;
    return coro_unlock(interrupts, CORO_OK);
}

static unsigned load_of(const struct coro_hart *hart)
{
    return hart->rings[ORDINARY].load + hart->rings[URGENT].load;
}

// A task that is about to leave its hart already counts where it is going. No hart's current task
// can finish, or start to wait, while the lock is held.
RARE void coro_count(struct coro_counts *counts)
{
    unsigned running = 0, active = 0, attached = 0;
    unsigned long preemptions = 0;
    port_interrupts interrupts = lock();
    for (struct coro_hart *hart = coro_shared.harts; hart != NULL; hart = hart->next) {
        running += PEEK(hart->current)->home->hart == hart;
        active += load_of(hart);
        attached += hart->rings[ORDINARY].tasks + hart->rings[URGENT].tasks;
        preemptions += hart->preemptions;
    }
    *counts = (struct coro_counts){
        .running = running,
        .ready = active - running,
        .paused = attached - active,
        .detached = coro_shared.nowhere.tasks,
        .last_number = coro_shared.last_number,
        .preemptions = preemptions,
    };
    coro_unlock(interrupts, CORO_OK);
}

coro_time coro_busy_time(const struct coro_hart *hart)
{
    port_interrupts interrupts = lock();
    coro_time time = hart->busy_time;
    if (hart->busy_since != CORO_FOREVER)
        time += coro_board_now() - hart->busy_since;
    coro_unlock(interrupts, CORO_OK);
    return time;
}

RARE struct coro_hart *coro_least_loaded(void)
{
    struct coro_hart *best = NULL;
    unsigned least = ~0u;
    port_interrupts interrupts = lock();
    for (struct coro_hart *hart = coro_shared.harts; hart != NULL; hart = hart->next) {
        unsigned halves = 2 * load_of(hart) - (port_current()->home->hart == hart);
        if (halves < least) {
            least = halves;
            best = hart;
        }
    }
    coro_unlock(interrupts, CORO_OK);
    return best;
}
