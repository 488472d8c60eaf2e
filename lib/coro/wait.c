// Makes tasks wait and ends their waits: sleeping, pausing, resuming and cancelling.
//
// No wake-up is lost, because a task decides to wait and is marked as waiting in one locked
// section, and the lock is dropped only inside the switch.
#include "scheduler.h"

OUT_OF_LINE static enum coro_result switch_ring(struct coro *self)
{
    return coro_port_switch_unlock(self, coro_successor(self));
}

// Gives up the hart and the lock. The caller has left its ring, in which `next` followed it.
INLINE enum coro_result switch_away(struct coro *self, struct coro *next)
{
    self->home->load--;
    self->yields++;
    return LIKELY(next != NULL) ? coro_port_switch_unlock(self, next) : switch_ring(self);
}

// Says why a wait cannot begin, and uses up what was kept for it.
RARE static enum coro_result refuse(port_interrupts interrupts, coro_time deadline, unsigned flags)
{
    struct coro *self = port_current();
    enum coro_result result = CORO_TIMEOUT;
    if (!interrupts) {
        if (deadline != CORO_NO_WAIT || flags == RESUMABLE)
            result = CORO_MISUSE;
    } else if (flags == RESUMABLE && (self->flags & RESUMED)) {
        self->flags &= (uint8_t)~RESUMED;
        result = CORO_OK;
    } else if (deadline != CORO_NO_WAIT) {
        self->flags &= (uint8_t)~CANCELLED;
        result = CORO_CANCELLED;
    }
    return coro_unlock(interrupts, result);
}

// Has this hart interrupted no later than the deadline. An alarm that nobody needs does no harm.
INLINE void wake_by(coro_time deadline)
{
    struct coro_hart *hart = port_hart();
    if (deadline < hart->wake_at) {
        hart->wake_at = deadline;
        if (deadline < hart->slice_end)
            coro_board_set_alarm(deadline);
    }
}

enum coro_result coro_block(port_interrupts interrupts, struct coro_queue *queue,
                            coro_time deadline, unsigned flags)
{
    struct coro *self = port_current();
    unsigned kept = flags == RESUMABLE ? RESUMED | CANCELLED : CANCELLED;
    if (UNLIKELY(!interrupts || deadline == CORO_NO_WAIT || (self->flags & kept)))
        return refuse(interrupts, deadline, flags);
    self->flags |= (uint8_t)(WAITING | flags);
    struct coro *next = ring_leave(self);
    self->queue = queue;
    if (queue != NULL)
        circle_append(&queue->first, self);
    if (deadline != CORO_FOREVER) {
        self->flags |= TIMED;
        coro_sleepers_add(port_hart(), self, deadline);
        wake_by(deadline);
    }
    return switch_away(self, next);
}

OUT_OF_LINE void coro_unblock(struct coro *task, enum coro_result outcome)
{
    struct coro_queue *queue = task->queue;
    if (queue != NULL) {
        struct coro *next = circle_remove(task);
        if (queue->first == task)
            queue->first = next;
        task->queue = NULL;
    }
    if (task->flags & TIMED)
        coro_sleepers_remove(task);
    task->flags &= (uint8_t) ~(WAITING | RESUMABLE | TIMED);
    task->outcome = (uint8_t)outcome;
    task->home->load++;
    coro_settle(task);
}

void coro_unblock_all(struct coro_queue *queue)
{
    while (queue->first != NULL)
        coro_unblock(queue->first, CORO_OK);
}

// Setting the alarm can be slow, so a wait that is all but certain does that before it locks.
OUT_OF_LINE static enum coro_result block_until(coro_time deadline, unsigned flags)
{
    port_interrupts interrupts = port_interrupts_off();
    if (deadline != CORO_NO_WAIT)
        wake_by(deadline);
    port_acquire(port_lock());
    return coro_block(interrupts, NULL, deadline, flags);
}

// Time 0 has passed like any other, and is not CORO_NO_WAIT here.
enum coro_result coro_sleep_until(coro_time deadline)
{
    return block_until(deadline + (deadline == 0), 0);
}

enum coro_result coro_sleep(coro_time duration)
{
    coro_time deadline;
    if (__builtin_add_overflow(coro_board_now(), duration, &deadline))
        deadline = CORO_FOREVER;
    return coro_sleep_until(deadline);
}

enum coro_result coro_pause_until(coro_time deadline)
{
    return block_until(deadline, RESUMABLE);
}

// With no deadline and nothing kept, coro_block() comes down to the last two lines.
enum coro_result coro_pause(void)
{
    port_interrupts interrupts = lock();
    struct coro *self = port_current();
    if (UNLIKELY(!interrupts || self->flags != 0))
        return coro_block(interrupts, NULL, CORO_FOREVER, RESUMABLE);
    self->flags = WAITING | RESUMABLE;
    return switch_away(self, ring_leave(self));
}

// Ends the task's wait, or keeps `token`, RESUMED or CANCELLED, for a later one. Drops the lock.
OUT_OF_LINE static enum coro_result end_or_keep(coro_id id, port_interrupts interrupts,
                                                unsigned token)
{
    struct coro *task = id.record;
    if (!id_lives(id))
        return coro_unlock(interrupts, CORO_STALE);
    if (task->flags & (token == RESUMED ? RESUMABLE : WAITING))
        coro_unblock(task, token == RESUMED ? CORO_OK : CORO_CANCELLED);
    else
        task->flags |= (uint8_t)token;
    return coro_unlock(interrupts, CORO_OK);
}

// For a plain pause in the caller's own ring, coro_unblock() comes down to a few stores.
enum coro_result coro_resume(coro_id id)
{
    struct coro *task = id.record;
    port_interrupts interrupts = lock();
    struct coro *running = port_current();
    if (UNLIKELY(!id_matches(id) || task->flags != (WAITING | RESUMABLE) ||
                 task->home != running->ring))
        return end_or_keep(id, interrupts, RESUMED);
    task->flags = 0;
    task->outcome = CORO_OK;
    task->home->load++;
    ring_join(running, task);
    port_release(port_lock());
    port_interrupts_restore(interrupts);
    return CORO_OK;
}

enum coro_result coro_cancel(coro_id id)
{
    return end_or_keep(id, lock(), CANCELLED);
}
