// A task's life: starting, finishing and being joined.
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
    task->movable = config->movable;
    task->priority = task->own_priority = (uint8_t)config->priority;
    task->contended = NULL;
    task->joiners.first = NULL;
    task->injected = NULL;
    task->interrupts = PORT_INTERRUPTS_ON;
    task->flags = 0;
    task->deferred = 0;
    task->displaced = false;
    task->sections = 0;
    task->yields = 0;
    task->preemptions = 0;
    task->cpu_time = 0;
}

// The record is filled under the lock, since holders of its last task's id may still look at it.
enum coro_result coro_start(const struct coro_config *config, coro_id *id)
{
    struct coro *task = config->record;
    if (task == NULL || config->entry == NULL || config->stack == NULL ||
        config->stack_size < CORO_STACK_RESERVE || config->priority > CORO_TOP_PRIORITY)
        return CORO_MISUSE;

    port_interrupts interrupts = lock();
    struct coro_hart *hart = config->hart != NULL ? config->hart : port_hart();
    struct coro_ring *home = ring_for(hart, config->priority, config->urgent);
    fill_record(task, config);
    // On 32 bits the numbers can wrap, and 0 is nobody's.
    unsigned long number = coro_shared.last_number + 1;
    task->number = coro_shared.last_number = number += number == 0;
    if (id != NULL)
        *id = (coro_id){task, number};
    task->home = home;
    task->ring = NULL;
    coro_shared.tasks++;
    hart->load++;

    // A starter of the same level that may be preempted yields, so the new task runs before it.
    struct coro *self = port_current();
    if (UNLIKELY(self->ring != home || !interrupts || self->sections != 0))
        return coro_admit_and_unlock(task, interrupts);
    ring_join(self, task);
    self->yields++;
    self->outcome = CORO_OK;
    return switch_and_unlock(self, self->next);
}

// Runs on the idle loop's stack, so the task's own is free by the time anybody hears of its end.
RARE static struct coro *announce_end(struct coro *task)
{
    struct coro_hart *hart = port_hart();
    void (*cleanup)(void *) = task->cleanup;
    void *data = task->data;
    hart->current = &hart->idle;
    coro_run_errands(); // the task may be among them, and its record is about to be given away
    coro_unblock_all(&task->joiners);
    coro_unlock(0, CORO_OK);
    if (cleanup != NULL)
        cleanup(data);
    return coro_choose();
}

// With no hook to run, no joiner to wake and a successor at hand, the task just switches away.
// Otherwise it moves to another stack, and announce_end() does the rest.
void coro_exit(void)
{
    lock();
    struct coro *self = port_current();
    struct coro_ring *ring = ring_leave(self);
    self->flags |= FINISHED;
    coro_shared.tasks--;
    if (LIKELY(self->home->hart != NULL))
        self->home->hart->load--;
    else
        coro_shared.detached--;
    if (ring_goes_on(ring) && self->cleanup == NULL && self->joiners.first == NULL &&
        port_hart()->errands == NULL) {
        INVARIANT(MAY_SWITCH(self, ring->first));
        coro_port_leave_unlock(self, ring->first);
    }
    coro_charge(coro_board_now());
    coro_port_abandon(self, &port_hart()->idle, announce_end);
}

RARE enum coro_result coro_join(coro_id id, coro_time deadline)
{
    port_interrupts interrupts = lock();
    enum coro_result result = CORO_MISUSE;
    if (!id_matches(id))
        result = CORO_STALE;
    else if (id.record->flags & FINISHED)
        result = CORO_OK;
    else if (id.record != port_current() || !interrupts)
        return coro_block(&id.record->joiners, deadline, interrupts, WAIT_QUEUE);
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
