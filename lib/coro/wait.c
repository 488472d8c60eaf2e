// Makes tasks wait and ends their waits: sleeping, pausing, resuming and cancelling.
//
// Every wait begins in block() and ends in unblock(). No wake-up is lost, because a task decides
// to wait and is marked as waiting in one locked section, and the lock is dropped only inside the
// switch. coro_pause() and coro_resume() have their own inlined copies of those two, from which the
// compiler drops the queues and deadlines.
#include "scheduler.h"

// For a wait that ends before it begins: the caller cannot wait or only wanted to try, or a resume
// or cancel came early and was kept for this. Uses that up, and drops the lock.
RARE static enum coro_result refuse(enum wait_kind kind, coro_time deadline,
                                    port_interrupts interrupts)
{
    struct coro *self = port_current();
    enum coro_result result = CORO_TIMEOUT;
    if (!interrupts) {
        if (deadline != CORO_NO_WAIT || kind == WAIT_PAUSE)
            result = CORO_MISUSE;
    } else if (kind == WAIT_PAUSE && (self->flags & RESUMED)) {
        self->flags &= ~(unsigned)RESUMED;
        result = CORO_OK;
    } else if (deadline != CORO_NO_WAIT) {
        self->flags &= ~(unsigned)CANCELLED;
        result = CORO_CANCELLED;
    }
    return coro_unlock(interrupts, result);
}

// Has this hart interrupted no later than the deadline. An alarm that nobody needs does no harm.
OUT_OF_LINE static void wake_by(coro_time deadline)
{
    struct coro_hart *hart = port_hart();
    if (deadline < hart->wake_at) {
        hart->wake_at = deadline;
        if (deadline < hart->slice_end)
            coro_board_set_alarm(deadline);
    }
}

// The running task has left `ring` to wait.
INLINE enum coro_result switch_away(struct coro *self, const struct coro_ring *ring)
{
    if (UNLIKELY(!ring_goes_on(ring)))
        return coro_switch_level();
    return switch_and_unlock(self, ring->first);
}

// The steps of block() that need calls are apart, so that a wait without them needs no stack frame.
RARE static enum coro_result finish_blocking(struct coro *self, coro_time deadline,
                                             const struct coro_ring *ring)
{
    if (deadline != CORO_FOREVER) {
        self->flags |= TIMED;
        wake_by(deadline);
        coro_sleepers_add(port_hart(), self, deadline);
    }
    if (self->flags & QUEUED)
        coro_requeue(self);
    if (self->flags & LOCKING) {
        coro_update_holder(self->queue);
        coro_send_signals();
    }
    return switch_away(self, ring);
}

INLINE enum coro_result block(struct coro_queue *queue, coro_time deadline,
                              port_interrupts interrupts, enum wait_kind kind)
{
    INVARIANT(LOCKED() && (queue != NULL) == ((kind & QUEUED) != 0));
    struct coro *self = port_current();
    unsigned kept = (unsigned)kind & RESUMABLE ? RESUMED | CANCELLED : CANCELLED;
    if (UNLIKELY(!interrupts || deadline == CORO_NO_WAIT || (self->flags & kept)))
        return refuse(kind, deadline, interrupts);
    INVARIANT(!(self->flags & (WAITING | FINISHED)));
    self->flags |= kind;
    self->yields++;
    add_load(self->home, -1);
    struct coro_ring *ring = ring_leave(self);
    if (queue != NULL) {
        self->queue = queue;
        circle_append(&queue->first, self);
    }
    if (deadline != CORO_FOREVER || ((unsigned)kind & LOCKING) ||
        (queue != NULL && self->priority != 0))
        return finish_blocking(self, deadline, ring);
    return switch_away(self, ring);
}

enum coro_result coro_block(struct coro_queue *queue, coro_time deadline,
                            port_interrupts interrupts, enum wait_kind kind)
{
    return block(queue, deadline, interrupts, kind);
}

// Leaves the task in no list, for the caller to settle. `flags` are the task's.
INLINE void unblock(struct coro *task, unsigned flags)
{
    INVARIANT(LOCKED() && flags == task->flags && (flags & WAITING) && task->ring == NULL);
    add_load(task->home, 1);
    task->flags = flags & ~(unsigned)(WAITING | RESUMABLE | QUEUED | LOCKING | TIMED);
    task->outcome = CORO_OK;
    if (flags & QUEUED)
        circle_remove(&task->queue->first, task);
    if (UNLIKELY(flags & TIMED))
        coro_sleepers_remove(task);
}

OUT_OF_LINE static void unblock_any(struct coro *task)
{
    unblock(task, task->flags);
}

RARE void coro_unblock(struct coro *task)
{
    unblock_any(task);
    coro_settle(task);
}

OUT_OF_LINE enum coro_result coro_unblock_and_unlock(struct coro *task, port_interrupts interrupts)
{
    unblock_any(task);
    return coro_admit_and_unlock(task, interrupts);
}

// A waiter that gives up on a mutex takes back the priority that it lent to the holder.
RARE void coro_abort_wait(struct coro *task, enum coro_result outcome)
{
    bool locking = task->flags & LOCKING;
    coro_unblock(task);
    task->outcome = (uint8_t)outcome;
    if (locking)
        coro_update_holder(task->queue);
}

RARE void coro_unblock_all(struct coro_queue *queue)
{
    while (queue->first != NULL)
        coro_unblock(queue->first);
}

// Setting the alarm can be slow, so it is done before the lock is taken. If the wait is then
// refused, the alarm only causes a needless interrupt.
OUT_OF_LINE static enum coro_result block_until(coro_time deadline, enum wait_kind kind)
{
    port_interrupts interrupts = port_interrupts_off();
    if (deadline != CORO_NO_WAIT)
        wake_by(deadline);
    take_lock();
    return coro_block(NULL, deadline, interrupts, kind);
}

// A deadline of 0 would mean CORO_NO_WAIT and time out, so it becomes 1, which has passed as well.
OUT_OF_LINE enum coro_result coro_sleep_until(coro_time deadline)
{
    return block_until(deadline + (deadline == 0), WAIT_SLEEP);
}

RARE enum coro_result coro_sleep(coro_time duration)
{
    coro_time deadline;
    if (__builtin_add_overflow(coro_board_now(), duration, &deadline))
        deadline = CORO_FOREVER;
    return coro_sleep_until(deadline);
}

enum coro_result coro_pause_until(coro_time deadline)
{
    return block_until(deadline, WAIT_PAUSE);
}

enum coro_result coro_pause(void)
{
    return block(NULL, CORO_FOREVER, lock(), WAIT_PAUSE);
}

// `token` is RESUMED or CANCELLED. A resume ends a pause, and a cancel any wait. If there is none
// to end, the token stays in the task's flags for its next one.
RARE static enum coro_result end_or_keep(coro_id id, port_interrupts interrupts, unsigned token)
{
    struct coro *task = id.record;
    enum coro_result result = CORO_OK;
    if (!id_lives(id))
        result = CORO_STALE;
    else if (!(task->flags & (token == RESUMED ? RESUMABLE : WAITING)))
        task->flags |= token;
    else if (token == RESUMED)
        return coro_unblock_and_unlock(task, interrupts);
    else
        coro_abort_wait(task, CORO_CANCELLED);
    return coro_unlock(interrupts, result);
}

enum coro_result coro_resume(coro_id id)
{
    struct coro *task = id.record;
    port_interrupts interrupts = lock();
    struct coro *running = port_current();
    if (UNLIKELY(!id_matches(id) || task->flags != WAIT_PAUSE))
        return end_or_keep(id, interrupts, RESUMED);
    unblock(task, WAIT_PAUSE);
    if (UNLIKELY(task->home != running->ring))
        return coro_admit_and_unlock(task, interrupts);
    ring_join(running, task);
    return unlock_quietly(interrupts, CORO_OK);
}

enum coro_result coro_cancel(coro_id id)
{
    return end_or_keep(id, lock(), CANCELLED);
}
