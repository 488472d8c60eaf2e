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
    info->priority = task->priority;
    info->hart = info->state != CORO_FINISHED ? task->home->hart : NULL;
    info->cpu_time = task->cpu_time;
    info->preemptions = task->preemptions;
    info->switches = task->yields + info->preemptions;
    return coro_unlock(interrupts, CORO_OK);
}

// A task that is about to leave its hart already counts where it is going. No hart's current task
// can finish, or start to wait, while the lock is held.
RARE void coro_count(struct coro_counts *counts)
{
    unsigned running = 0, active = 0;
    unsigned long preemptions = 0;
    port_interrupts interrupts = lock();
    for (struct coro_hart *hart = coro_shared.harts; hart != NULL; hart = hart->next) {
        running += PEEK(hart->current)->home->hart == hart;
        active += (unsigned)hart->load;
        preemptions += hart->preemptions;
    }
    // Volatile, or the compiler spends 20 bytes on packing the fields in pairs.
    volatile struct coro_counts *out = counts;
    out->running = running;
    out->ready = active - running;
    out->paused = coro_shared.tasks - coro_shared.detached - active;
    out->detached = coro_shared.detached;
    out->last_number = coro_shared.last_number;
    out->preemptions = preemptions;
    unlock_quietly(interrupts, CORO_OK);
}

coro_time coro_busy_time(const struct coro_hart *hart)
{
    port_interrupts interrupts = lock();
    coro_time time = hart->busy_time;
    if (hart->busy)
        time += coro_board_now();
    coro_unlock(interrupts, CORO_OK);
    return time;
}

// Loads are counted in halves. The caller counts for one half, since it may be about to wait.
RARE struct coro_hart *coro_least_loaded(void)
{
    struct coro_hart *best = NULL;
    unsigned long least = ~0ul;
    port_interrupts interrupts = lock();
    for (struct coro_hart *hart = coro_shared.harts; hart != NULL; hart = hart->next) {
        unsigned long halves = 2 * hart->load - (port_current()->home->hart == hart);
        if (halves < least) {
            least = halves;
            best = hart;
        }
    }
    unlock_quietly(interrupts, CORO_OK);
    return best;
}
