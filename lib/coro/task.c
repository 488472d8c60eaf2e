// A task's life: starting, changing hart or class, and finishing.
#include "scheduler.h"

INLINE void fill_record(struct coro *task, const struct coro_config *config)
{
    uintptr_t stack = (uintptr_t)config->stack;
    port_prepare(task, stack + config->stack_size, config->entry, config->data);
    task->canary = (uintptr_t *)((stack + sizeof(uintptr_t) - 1) & -sizeof(uintptr_t));
    *task->canary = (uintptr_t)task->canary;
    task->cleanup = config->cleanup;
    task->data = config->data;
    task->local = config->local;
    task->urgent = config->urgent;
    task->queue = NULL;
    task->joiners.first = NULL;
    task->injected = NULL;
    task->flags = task->deferred = 0;
    task->sections = 0;
    task->switches = 0;
    task->preemptions = 0;
    task->cpu_time = 0;
}

INLINE struct coro_ring *ring_of(struct coro_hart *hart, bool urgent)
{
    if (hart == NULL)
        hart = port_hart();
    return urgent ? &hart->rings[URGENT] : &hart->rings[ORDINARY];
}

OUT_OF_LINE enum coro_result start_elsewhere(struct coro *task, port_interrupts interrupts)
{
    task->ring = NULL;
    coro_settle(task);
    return coro_unlock(interrupts, CORO_OK);
}

// The record is filled under the lock, since holders of its last task's id may still look at it.
enum coro_result coro_start(const struct coro_config *config, coro_id *id)
{
    struct coro *task = config->record;
    if (task == NULL || config->entry == NULL || config->stack == NULL ||
        config->stack_size < CORO_STACK_RESERVE)
        return CORO_MISUSE;

    port_interrupts interrupts = lock();
    struct coro_ring *home = ring_of(config->hart, config->urgent);
    fill_record(task, config);
    // On 32 bits the numbers can wrap, and 0 is nobody's.
    unsigned long number = coro_shared.last_number + 1;
    task->number = coro_shared.last_number = number += number == 0;
    if (id != NULL)
        *id = (coro_id){task, number};
    coro_shared.tasks++;
    task->home = home;
    home->load++;

    struct coro *self = port_current();
    if (UNLIKELY(self->ring != home || !interrupts || self->sections != 0))
        return start_elsewhere(task, interrupts);
    ring_join(self, task);
    self->switches++;
    coro_port_switch_unlock(self, self->next, interrupts, &coro_shared.lock);
    return CORO_OK;
}

// Runs on the idle loop's stack, so the task's own is free by the time anybody hears of its end.
static struct coro *finish(void)
{
    struct coro_hart *hart = port_hart();
    struct coro *task = hart->current;
    void (*cleanup)(void *) = task->cleanup;
    void *data = task->data;

    port_acquire(&coro_shared.lock);
    if (UNLIKELY(task->flags & POSTED))
        coro_run_errands(hart);
    task->flags = FINISHED;
    task->home->load--;
    coro_shared.tasks--;
    if (UNLIKELY(task->home == &coro_shared.nowhere))
        coro_shared.detached--;
    if (UNLIKELY(ring_leave(task) == NULL))
        coro_successor(task); // for its charge: the hook may yet change the choice
    hart->current = &hart->idle;
    if (task->joiners.first != NULL)
        coro_unblock_all(&task->joiners);
    coro_unlock(0, CORO_OK);

    if (cleanup != NULL)
        cleanup(data);
    return choose(hart);
}

void coro_exit(void)
{
    port_interrupts_off();
    coro_port_abandon(&port_hart()->idle, finish);
}

enum coro_result coro_join(coro_id id, coro_time deadline)
{
    port_interrupts interrupts = lock();
    enum coro_result result = CORO_MISUSE;
    if (!id_matches(id))
        result = CORO_STALE;
    else if (id.record->flags & FINISHED)
        result = CORO_OK;
    else if (id.record != port_current() || !interrupts)
        return coro_block(interrupts, &id.record->joiners, deadline, 0);
    return coro_unlock(interrupts, result);
}

coro_id coro_self(void)
{
    struct coro *self = port_current();
    return (coro_id){self->number != 0 ? self : NULL, self->number};
}

void *coro_local(void)
{
    return port_current()->local;
}

// Gives a task a new home, and drops the lock.
OUT_OF_LINE enum coro_result rehome(coro_id id, port_interrupts interrupts, struct coro_ring *home)
{
    struct coro *task = id.record;
    if (!(task->flags & WAITING)) {
        task->home->load--;
        home->load++;
    }
    coro_shared.detached -= task->home == &coro_shared.nowhere;
    coro_shared.detached += home == &coro_shared.nowhere;
    PUBLISH(task->home, home);
    coro_settle(task);
    return coro_unlock(interrupts, CORO_OK);
}

enum coro_result coro_detach(coro_id id)
{
    port_interrupts interrupts = lock();
    if (!id_lives(id))
        return coro_unlock(interrupts, CORO_STALE);
    return rehome(id, interrupts, &coro_shared.nowhere);
}

enum coro_result coro_attach(coro_id id, struct coro_hart *hart)
{
    port_interrupts interrupts = lock();
    if (!id_lives(id))
        return coro_unlock(interrupts, CORO_STALE);
    return rehome(id, interrupts, ring_of(hart, id.record->urgent));
}

enum coro_result coro_set_urgent(coro_id id, bool urgent)
{
    port_interrupts interrupts = lock();
    if (!id_lives(id))
        return coro_unlock(interrupts, CORO_STALE);
    struct coro_ring *home = id.record->home;
    id.record->urgent = urgent;
    return rehome(id, interrupts, home->hart != NULL ? ring_of(home->hart, urgent) : home);
}

enum coro_result coro_inject(coro_id id, void (*function)(void))
{
    port_interrupts interrupts = lock();
    if (!id_lives(id))
        return coro_unlock(interrupts, CORO_STALE);
    if (function == NULL)
        return coro_unlock(interrupts, CORO_MISUSE);
    PUBLISH(id.record->injected, function);
    coro_settle(id.record);
    return coro_unlock(interrupts, CORO_OK);
}
