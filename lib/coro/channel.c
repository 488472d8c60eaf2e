// Passes messages of a fixed size through a circular buffer.
#include "scheduler.h"

typedef uintptr_t __attribute__((may_alias)) word;

// Field by field, or the compiler may call memset.
enum coro_result coro_channel_init_sized(struct coro_channel *channel, void *slots, size_t capacity,
                                         size_t message_size)
{
    if (slots == NULL || capacity == 0 || message_size == 0)
        return CORO_MISUSE;
    channel->ends[1].waiters.first = channel->ends[0].waiters.first = NULL;
    channel->ends[1].slot = channel->ends[0].slot = channel->first_slot = slots;
    channel->capacity = capacity;
    channel->count = 0;
    channel->last_slot = channel->first_slot + (capacity - 1) * message_size;
    channel->message_size = message_size;
    return CORO_OK;
}

// Copies a message, wakes the first of those who wait at the other end, and drops the lock.
// The stores are volatile, or the compiler may turn the loops into calls of the C library.
OUT_OF_LINE static enum coro_result copy_and_wake(volatile unsigned char *to,
                                                  const unsigned char *from, size_t size,
                                                  port_interrupts interrupts, struct coro *waiter)
{
    const unsigned char *end = from + size;
    if (LIKELY(((uintptr_t)to | (uintptr_t)from | size) % sizeof(word) == 0)) {
        do {
            *(volatile word *)to = *(const word *)from;
            to += sizeof(word);
        } while ((from += sizeof(word)) != end);
    } else {
        do
            *to++ = *from++;
        while (from != end);
    }
    if (UNLIKELY(waiter != NULL))
        return coro_unblock_and_unlock(waiter, interrupts);
    return unlock_quietly(interrupts, CORO_OK);
}

INLINE bool must_wait(const struct coro_channel *channel, bool sending)
{
    return channel->count == (sending ? channel->capacity : 0);
}

// The lock is held, and the caller need not wait.
INLINE enum coro_result transfer(struct coro_channel *channel, unsigned char *message,
                                 port_interrupts interrupts, bool sending)
{
    struct coro_channel_end *end = &channel->ends[sending], *other = &channel->ends[!sending];
    unsigned char *slot = end->slot;
    size_t size = channel->message_size;
    INVARIANT(LOCKED() && slot <= channel->last_slot && channel->count <= channel->capacity);
    end->slot = UNLIKELY(slot == channel->last_slot) ? channel->first_slot : slot + size;
    channel->count += sending ? 1 : (size_t)-1;
    return copy_and_wake(sending ? slot : message, sending ? message : slot, size, interrupts,
                         other->waiters.first);
}

// A task that is woken looks again, since another may have used the slot before it ran.
RARE static enum coro_result wait_and_transfer(struct coro_channel *channel, unsigned char *message,
                                               coro_time deadline, port_interrupts interrupts,
                                               bool sending)
{
    struct coro_queue *queue = &channel->ends[sending].waiters;
    do {
        enum coro_result result = coro_block(queue, deadline, interrupts, WAIT_QUEUE);
        if (result != CORO_OK)
            return result;
        interrupts = lock();
    } while (must_wait(channel, sending));
    return transfer(channel, message, interrupts, sending);
}

INLINE enum coro_result put_or_get(struct coro_channel *channel, void *message, coro_time deadline,
                                   bool sending)
{
    port_interrupts interrupts = lock();
    if (UNLIKELY(must_wait(channel, sending)))
        return wait_and_transfer(channel, message, deadline, interrupts, sending);
    return transfer(channel, message, interrupts, sending);
}

OUT_OF_LINE enum coro_result coro_channel_put(struct coro_channel *channel, const void *message,
                                              coro_time deadline)
{
    return put_or_get(channel, (void *)message, deadline, true);
}

OUT_OF_LINE enum coro_result coro_channel_get(struct coro_channel *channel, void *message,
                                              coro_time deadline)
{
    return put_or_get(channel, message, deadline, false);
}

RARE enum coro_result coro_channel_init(struct coro_channel *channel, uintptr_t *slots,
                                        size_t capacity)
{
    return coro_channel_init_sized(channel, slots, capacity, sizeof *slots);
}

enum coro_result coro_channel_send(struct coro_channel *channel, uintptr_t message,
                                   coro_time deadline)
{
    if (channel->message_size != sizeof message)
        return CORO_MISUSE;
    return coro_channel_put(channel, &message, deadline);
}

enum coro_result coro_channel_receive(struct coro_channel *channel, uintptr_t *message,
                                      coro_time deadline)
{
    if (channel->message_size != sizeof *message)
        return CORO_MISUSE;
    return coro_channel_get(channel, message, deadline);
}
