// Serves waiters by priority, and lends a waiter's priority to the holder of its mutex.
#include "scheduler.h"

// The search passes only tasks that stay ahead, so lower ones that wait do not make it longer.
RARE void coro_requeue(struct coro *task)
{
    INVARIANT(LOCKED() && (task->flags & QUEUED));
    struct coro_queue *queue = task->queue;
    if (task->next == task)
        return;
    circle_remove(&queue->first, task);
    struct coro *behind = queue->first;
    if (behind->priority < task->priority) {
        queue->first = task;
    } else if (behind->previous->priority < task->priority) {
        while (behind->priority >= task->priority)
            behind = behind->next;
    }
    circle_insert_before(behind, task);
}

_Static_assert(offsetof(struct coro_mutex, waiters) == 0, "a mutex is found from its queue");

// NULL if the holder has finished: its record may then be another task's.
static struct coro *holder_of(const struct coro_queue *waiters)
{
    const struct coro_mutex *mutex = (const struct coro_mutex *)waiters;
    return id_lives((coro_id){mutex->holder, mutex->holder_number}) ? mutex->holder : NULL;
}

// The highest of a task's own priority and its waiters'. On the way, this drops from `contended`
// any mutex that the task has passed on, or whose waiters have all gone.
static unsigned due_priority(struct coro *task)
{
    unsigned priority = task->own_priority;
    for (struct coro_mutex **link = &task->contended, *mutex; (mutex = *link) != NULL;) {
        struct coro *waiter = mutex->waiters.first;
        if (waiter == NULL || mutex->holder != task) {
            *link = mutex->next;
        } else {
            priority = waiter->priority > priority ? waiter->priority : priority;
            link = &mutex->next;
        }
    }
    return priority;
}

// Each step changes a priority, and all in the same direction, so the walk ends even when the
// chain is a circle of deadlocked tasks.
RARE void coro_update_priority(struct coro *task)
{
    INVARIANT(LOCKED());
    for (; task != NULL; task = task->flags & LOCKING ? holder_of(task->queue) : NULL) {
        unsigned priority = due_priority(task);
        if (priority == task->priority)
            return;
        task->priority = (uint8_t)priority;
        if (task->flags & QUEUED)
            coro_requeue(task);
        coro_rehome(task, task->home->hart);
    }
}

RARE void coro_update_holder(struct coro_queue *waiters)
{
    struct coro_mutex *mutex = (struct coro_mutex *)waiters, **link;
    struct coro *holder = holder_of(waiters);
    if (holder == NULL)
        return;
    for (link = &holder->contended; *link != mutex; link = &(*link)->next) {
        if (*link == NULL) {
            *link = mutex;
            mutex->next = NULL;
            break;
        }
    }
    coro_update_priority(holder);
}
