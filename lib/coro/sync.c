// The means by which tasks wait for each other: wait queues, mutexes, channels and spinlocks.
#include "scheduler.h"

OUT_OF_LINE enum coro_result coro_wait(struct coro_queue *queue, bool (*ready)(void *data),
                                       void *data, coro_time deadline)
{
    for (;;) {
        port_interrupts interrupts = lock();
        if (ready(data))
            return coro_unlock(interrupts, CORO_OK);
        enum coro_result result = coro_block(interrupts, queue, deadline, 0);
        if (result != CORO_OK)
            return result;
    }
}

static void unblock_first(struct coro_queue *queue)
{
    if (queue->first != NULL)
        coro_unblock(queue->first, CORO_OK);
}

void coro_wake_one(struct coro_queue *queue)
{
    port_interrupts interrupts = lock();
    unblock_first(queue);
    coro_unlock(interrupts, CORO_OK);
}

void coro_wake_all(struct coro_queue *queue)
{
    port_interrupts interrupts = lock();
    coro_unblock_all(queue);
    coro_unlock(interrupts, CORO_OK);
}

enum coro_result coro_mutex_lock(struct coro_mutex *mutex, coro_time deadline)
{
    port_interrupts interrupts = lock();
    unsigned long self = port_current()->number;
    if (!interrupts || mutex->owner == self)
        return coro_unlock(interrupts, CORO_MISUSE);
    if (mutex->owner != 0)
        return coro_block(interrupts, &mutex->waiters, deadline, 0);
    mutex->owner = self;
    return coro_unlock(interrupts, CORO_OK);
}

// The first waiter is made the owner here, so nobody can overtake it before it runs.
enum coro_result coro_mutex_unlock(struct coro_mutex *mutex)
{
    port_interrupts interrupts = lock();
    if (!interrupts || mutex->owner != port_current()->number)
        return coro_unlock(interrupts, CORO_MISUSE);
    struct coro *heir = mutex->waiters.first;
    mutex->owner = heir != NULL ? heir->number : 0;
    unblock_first(&mutex->waiters);
    return coro_unlock(interrupts, CORO_OK);
}

enum coro_result coro_channel_init(struct coro_channel *channel, uintptr_t *slots, size_t capacity)
{
    if (slots == NULL || capacity == 0)
        return CORO_MISUSE;
    // Field by field, or the compiler may call memset.
    channel->slots = slots;
    channel->capacity = capacity;
    channel->oldest = channel->count = 0;
    channel->senders.first = channel->receivers.first = NULL;
    return CORO_OK;
}

struct transfer {
    struct coro_channel *channel;
    uintptr_t *message;
};

// These two run under the lock, as the questions of coro_wait(), and act if the answer is yes.
static bool put(void *data)
{
    const struct transfer *transfer = data;
    struct coro_channel *channel = transfer->channel;
    if (channel->count == channel->capacity)
        return false;
    size_t slot = channel->oldest + channel->count++;
    channel->slots[slot < channel->capacity ? slot : slot - channel->capacity] = *transfer->message;
    unblock_first(&channel->receivers);
    return true;
}

static bool take(void *data)
{
    const struct transfer *transfer = data;
    struct coro_channel *channel = transfer->channel;
    if (channel->count == 0)
        return false;
    *transfer->message = channel->slots[channel->oldest];
    channel->count--;
    if (++channel->oldest == channel->capacity)
        channel->oldest = 0;
    unblock_first(&channel->senders);
    return true;
}

enum coro_result coro_channel_send(struct coro_channel *channel, uintptr_t message,
                                   coro_time deadline)
{
    return coro_wait(&channel->senders, put, &(struct transfer){channel, &message}, deadline);
}

enum coro_result coro_channel_receive(struct coro_channel *channel, uintptr_t *message,
                                      coro_time deadline)
{
    return coro_wait(&channel->receivers, take, &(struct transfer){channel, message}, deadline);
}

void coro_spin_lock(struct coro_spinlock *spinlock)
{
    port_interrupts interrupts = port_interrupts_off();
    port_acquire(&spinlock->held);
    spinlock->interrupts = interrupts;
}

void coro_spin_unlock(struct coro_spinlock *spinlock)
{
    port_interrupts interrupts = spinlock->interrupts;
    port_release(&spinlock->held);
    port_interrupts_restore(interrupts);
}
