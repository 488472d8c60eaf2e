// What the library's files share: the lock, the rings, and the steps of a task between them.
//
// A hart's rings are its own, so a yield needs no lock. Everything else is under one lock, held
// briefly and with interrupts off. Any hart may change where a task belongs, but only the hart
// concerned links or unlinks it: the others leave it an errand.
#ifndef CORO_SCHEDULER_H
#define CORO_SCHEDULER_H

#include "coro.h"

#ifndef CORO_PORT
#define CORO_PORT "riscv/port.h"
#endif
#include CORO_PORT

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
// For the steps of the fast paths; for what must stay out of their way; and for what is rare
// enough to be compiled for size.
#define INLINE static inline __attribute__((always_inline))
#define OUT_OF_LINE __attribute__((noinline))
#define RARE __attribute__((noinline, cold))

// The accesses to the fields that coro_records.h calls "peeked".
#define PEEK(field) __extension__(*(__typeof__(field) volatile *)&(field))
#define PUBLISH(field, value) (*(__typeof__(field) volatile *)&(field) = (value))

enum task_flag {
    WAITING = 1 << 0,
    RESUMABLE = 1 << 1, // the wait is a pause
    TIMED = 1 << 2,     // the wait has a deadline, so the task is among the sleepers
    RESUMED = 1 << 3,   // kept for its next pause
    CANCELLED = 1 << 4, // kept for its next wait
    POSTED = 1 << 5,    // on a hart's list of errands; no other hart may link it meanwhile
    FINISHED = 1 << 6,
};

enum { ORDINARY, URGENT };

// After this many ticks in a row have found an urgent task running, ordinary ones get a slice.
enum { MOST_URGENT_TICKS = 2 };

struct coro_shared {
    uint32_t lock; // orders the rest
    unsigned long last_number;
    struct coro_hart *harts;
    struct coro_ring nowhere; // the home of detached tasks; none is ever linked here
};

extern struct coro_shared coro_shared;

// ---- The lock ----

INLINE port_interrupts lock(void)
{
    port_interrupts interrupts = port_interrupts_off();
    port_acquire(port_lock());
    return interrupts;
}

// Sends the signals that the locked section asked for, restores interrupts, and returns `result`.
enum coro_result coro_unlock(port_interrupts interrupts, enum coro_result result);

// Sends those signals at once.
void coro_send_signals(struct coro_hart *hart);

// Under the lock: whether the id's record is still that task's, and whether the task lives.
INLINE bool id_matches(coro_id id)
{
    return id.record != NULL && id.record->number == id.number;
}

INLINE bool id_lives(coro_id id)
{
    return id_matches(id) && !(id.record->flags & FINISHED);
}

// ---- Circles of tasks: the rings and the wait queues ----

INLINE void circle_insert_before(struct coro *first, struct coro *task)
{
    struct coro *last = first->previous;
    task->next = first;
    task->previous = last;
    last->next = task;
    first->previous = task;
}

INLINE void circle_append(struct coro **first, struct coro *task)
{
    if (*first != NULL)
        circle_insert_before(*first, task);
    else
        *first = task->next = task->previous = task;
}

// Returns the task that followed, or NULL if none is left.
INLINE struct coro *circle_remove(struct coro *task)
{
    struct coro *next = task->next, *previous = task->previous;
    if (next == task)
        return NULL;
    previous->next = next;
    next->previous = previous;
    return next;
}

// Links a task at the back of the running task's ring, which is its home.
INLINE void ring_join(struct coro *running, struct coro *task)
{
    task->ring = running->ring;
    circle_insert_before(running, task);
}

// Unlinks the running task, and returns the next in its ring, or NULL.
INLINE struct coro *ring_leave(struct coro *running)
{
    struct coro_ring *ring = running->ring;
    running->ring = NULL;
    return ring->first = circle_remove(running);
}

// ---- Whose turn it is; interrupts are off ----

// The `first` of the running task's ring must be up to date.
INLINE struct coro *choose(struct coro_hart *hart)
{
    struct coro *urgent = hart->rings[URGENT].first, *ordinary = hart->rings[ORDINARY].first;
    if (LIKELY(ordinary != NULL && (urgent == NULL || hart->urgent_ticks == MOST_URGENT_TICKS)))
        return ordinary;
    return urgent != NULL ? urgent : &hart->idle;
}

INLINE void charge(struct coro_hart *hart, struct coro *task, coro_time now)
{
    task->cpu_time += now - hart->sampled_at;
    hart->sampled_at = now;
}

INLINE void set_alarm(const struct coro_hart *hart)
{
    coro_board_set_alarm(hart->wake_at < hart->slice_end ? hart->wake_at : hart->slice_end);
}

// ---- With the lock held ----

// Chooses who follows a task that has left its ring, and charges that task if nobody does.
struct coro *coro_successor(struct coro *task);

// Sees to it that a task gets where it belongs: into its home ring, or out of all rings if it
// waits or is detached. If it is running, its hart is interrupted.
void coro_settle(struct coro *task);
void coro_run_errands(struct coro_hart *hart);

// Makes the running task wait, in `queue` unless that is NULL; `flags` is 0 or RESUMABLE.
// Always drops the lock, which was taken with `interrupts`.
enum coro_result coro_block(port_interrupts interrupts, struct coro_queue *queue,
                            coro_time deadline, unsigned flags);

// Ends the wait of a task, or of all in a queue.
void coro_unblock(struct coro *task, enum coro_result outcome);
void coro_unblock_all(struct coro_queue *queue);

// A hart's sleepers, by deadline. A sleeper that is moved stays here, and is woken from here.
void coro_sleepers_add(struct coro_hart *hart, struct coro *task, coro_time deadline);
void coro_sleepers_remove(struct coro *task);
struct coro *coro_sleepers_first(const struct coro_hart *hart);

#endif
