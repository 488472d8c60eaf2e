// The means by which tasks wait for each other: queues, mutexes, semaphores and spinlocks.
#include "scheduler.h"

RARE enum coro_result coro_wait(struct coro_queue *queue, bool (*ready)(void *data), void *data,
                                coro_time deadline)
{
    for (;;) {
        port_interrupts interrupts = lock();
        if (ready(data))
            return coro_unlock(interrupts, CORO_OK);
        enum coro_result result = coro_block(queue, deadline, interrupts, WAIT_QUEUE);
        if (result != CORO_OK)
            return result;
    }
}

void coro_wake_one(struct coro_queue *queue)
{
    port_interrupts interrupts = lock();
    if (queue->first != NULL)
        coro_unblock_and_unlock(queue->first, interrupts);
    else
        coro_unlock(interrupts, CORO_OK);
}

void coro_wake_all(struct coro_queue *queue)
{
    port_interrupts interrupts = lock();
    coro_unblock_all(queue);
    coro_unlock(interrupts, CORO_OK);
}

INLINE void give_mutex(struct coro_mutex *mutex, struct coro *task)
{
    mutex->holder = task;
    mutex->holder_number = task->number;
}

enum coro_result coro_mutex_lock(struct coro_mutex *mutex, coro_time deadline)
{
    port_interrupts interrupts = lock();
    struct coro *self = port_current();
    if (LIKELY(interrupts && mutex->holder_number == 0)) {
        INVARIANT(mutex->waiters.first == NULL);
        give_mutex(mutex, self);
        return unlock_quietly(interrupts, CORO_OK);
    }
    if (!interrupts || mutex->holder_number == self->number)
        return coro_unlock(interrupts, CORO_MISUSE);
    return coro_block(&mutex->waiters, deadline, interrupts, WAIT_MUTEX);
}

// The first waiter is made the holder here, so nobody can overtake it before it runs. The mutex
// must leave the caller's list of contended ones before it joins the heir's.
RARE static enum coro_result pass_on(struct coro_mutex *mutex, port_interrupts interrupts)
{
    struct coro *heir = mutex->waiters.first;
    give_mutex(mutex, heir);
    coro_unblock(heir);
    coro_update_priority(port_current());
    coro_update_holder(&mutex->waiters);
    return coro_unlock(interrupts, CORO_OK);
}

enum coro_result coro_mutex_unlock(struct coro_mutex *mutex)
{
    port_interrupts interrupts = lock();
    if (UNLIKELY(!interrupts || mutex->holder_number != port_current()->number))
        return coro_unlock(interrupts, CORO_MISUSE);
    if (UNLIKELY(mutex->waiters.first != NULL))
        return pass_on(mutex, interrupts);
    mutex->holder_number = 0;
    return unlock_quietly(interrupts, CORO_OK);
}

void coro_semaphore_init(struct coro_semaphore *semaphore, unsigned long count)
{
    semaphore->waiters.first = NULL;
    semaphore->count = count;
}

// A waiter gets the unit directly, so nobody can take it before the waiter runs.
enum coro_result coro_semaphore_give(struct coro_semaphore *semaphore)
{
    port_interrupts interrupts = lock();
    struct coro *waiter = semaphore->waiters.first;
    INVARIANT(waiter == NULL || semaphore->count == 0);
    if (UNLIKELY(waiter != NULL))
        return coro_unblock_and_unlock(waiter, interrupts);
    unsigned long count = semaphore->count + 1;
    if (UNLIKELY(count == 0))
        return coro_unlock(interrupts, CORO_MISUSE);
    semaphore->count = count;
    return unlock_quietly(interrupts, CORO_OK);
}

enum coro_result coro_semaphore_take(struct coro_semaphore *semaphore, coro_time deadline)
{
    port_interrupts interrupts = lock();
    if (UNLIKELY(semaphore->count == 0))
        return coro_block(&semaphore->waiters, deadline, interrupts, WAIT_QUEUE);
    semaphore->count--;
    return unlock_quietly(interrupts, CORO_OK);
}

void coro_spin_lock(struct coro_spinlock *spinlock)
{
    port_interrupts interrupts = port_interrupts_off();
    port_acquire(&spinlock->held);
    spinlock->interrupts = interrupts;
}

void coro_spin_unlock(struct coro_spinlock *spinlock)
{
    INVARIANT(!port_interrupts_are_on() && port_holds(&spinlock->held));
    port_interrupts interrupts = spinlock->interrupts;
    port_release(&spinlock->held);
    port_interrupts_restore(interrupts);
}
