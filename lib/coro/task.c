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
    task->interrupts = PORT_INTERRUPTS_ON;
    task->flags = task->deferred = 0;
    task->sections = 0;
    task->yields = 0;
    task->preemptions = 0;
    task->cpu_time = 0;
}

INLINE struct coro_ring *ring_of(struct coro_hart *hart, bool urgent)
{
    if (hart == NULL)
        hart = port_hart();
    return urgent ? &hart->rings[URGENT] : &hart->rings[ORDINARY];
}

OUT_OF_LINE static enum coro_result start_elsewhere(struct coro *task, port_interrupts interrupts)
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
    task->home = home;
    home->tasks++;
    home->load++;

    struct coro *self = port_current();
    if (UNLIKELY(self->ring != home || !interrupts || self->sections != 0))
        return start_elsewhere(task, interrupts);
    ring_join(self, task);
    self->yields++;
    self->outcome = CORO_OK;
    return coro_port_switch_unlock(self, self->next);
}

// Runs on the idle loop's stack, so the task's own is free by the time anybody hears of its end.
static struct coro *announce_end(struct coro *task)
{
    struct coro_hart *hart = port_hart();
    void (*cleanup)(void *) = task->cleanup;
    void *data = task->data;
    coro_successor(task); // only for its charge: who follows is not settled yet
    hart->current = &hart->idle;
    coro_run_errands(hart); // the task may be among them
    coro_unblock_all(&task->joiners);
    coro_unlock(0, CORO_OK);
    if (cleanup != NULL)
        cleanup(data);
    return choose(hart);
}

void coro_exit(void)
{
    lock();
    struct coro *self = port_current(), *next = ring_leave(self);
    unsigned flags = self->flags;
    self->flags = (uint8_t)(flags | FINISHED);
    self->home->tasks--;
    self->home->load--;
    if (next != NULL && self->cleanup == NULL && self->joiners.first == NULL && !(flags & POSTED))
        coro_port_leave_unlock(self, next);
    coro_port_abandon(self, &port_hart()->idle, announce_end);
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

enum change { DETACH, ATTACH, MAKE_ORDINARY, MAKE_URGENT };

// Changes where a task belongs. `hart` is for ATTACH.
RARE static enum coro_result rehome(coro_id id, struct coro_hart *hart, enum change change)
{
    struct coro *task = id.record;
    port_interrupts interrupts = lock();
    if (!id_lives(id))
        return coro_unlock(interrupts, CORO_STALE);
    struct coro_ring *old = task->home, *nowhere = &coro_shared.nowhere;
    if (change >= MAKE_ORDINARY) {
        task->urgent = change == MAKE_URGENT;
        hart = old->hart;
    }
    struct coro_ring *home =
        change == ATTACH || hart != NULL ? ring_of(hart, task->urgent) : nowhere;

    if (!(task->flags & WAITING)) {
        old->load--;
        home->load++;
    }
    old->tasks--;
    home->tasks++;
    PUBLISH(task->home, home);
    coro_settle(task);
    return coro_unlock(interrupts, CORO_OK);
}

enum coro_result coro_detach(coro_id id)
{
    return rehome(id, NULL, DETACH);
}

enum coro_result coro_attach(coro_id id, struct coro_hart *hart)
{
    return rehome(id, hart, ATTACH);
}

enum coro_result coro_set_urgent(coro_id id, bool urgent)
{
    return rehome(id, NULL, urgent ? MAKE_URGENT : MAKE_ORDINARY);
}

RARE enum coro_result coro_inject(coro_id id, void (*function)(void))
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
