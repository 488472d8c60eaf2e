// What the library's files share: the lock, the lists, and the steps of a task between them.
// coro_records.h defines the words: ring, home, settle, errand, section and displaced.
//
// A hart's rings are its own, so a yield needs no lock. Everything else is under one lock, held
// briefly and with interrupts off.
#ifndef CORO_SCHEDULER_H
#define CORO_SCHEDULER_H

#include "coro.h"

#ifndef CORO_PORT
#define CORO_PORT "riscv/port.h"
#endif
#include CORO_PORT

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
// INLINE is for the steps of a fast path. OUT_OF_LINE keeps a function's registers and frame out of
// its callers. RARE does that too, and has the function compiled for size.
#define INLINE static inline __attribute__((always_inline))
#define OUT_OF_LINE __attribute__((noinline))
#define RARE __attribute__((noinline, cold))

// The accesses to the fields that coro_records.h calls "peeked".
#define PEEK(field) __extension__(*(__typeof__(field) volatile *)&(field))
#define PUBLISH(field, value) (*(__typeof__(field) volatile *)&(field) = (value))

// Stops at a broken rule, in a build with checks. Otherwise the condition is not evaluated.
#ifdef RVCALC_CHECKS
#define INVARIANT(condition) (LIKELY(condition) ? (void)0 : __builtin_trap())
#else
#define INVARIANT(condition) ((void)0)
#endif

enum task_flag {
    WAITING = 1 << 0,
    RESUMABLE = 1 << 1, // the wait is a pause
    QUEUED = 1 << 2,    // the wait is in a queue
    LOCKING = 1 << 3,   // that queue is a mutex's
    TIMED = 1 << 4,     // the wait has a deadline, so the task is among the sleepers
    RESUMED = 1 << 5,   // kept for its next pause
    CANCELLED = 1 << 6, // kept for its next wait
    POSTED = 1 << 7,    // on a hart's list of errands; no other hart may link it meanwhile
    FINISHED = 1 << 8,
};

// What has asked for a preemption that is yet to happen.
enum deferred { DEFERRED_INTERRUPT = 1 << 0, DEFERRED_TICK = 1 << 1 };

enum wait_kind {
    WAIT_SLEEP = WAITING,
    WAIT_PAUSE = WAITING | RESUMABLE,
    WAIT_QUEUE = WAITING | QUEUED,
    WAIT_MUTEX = WAITING | QUEUED | LOCKING,
};

// The indices of a hart's rings. Strict priority p has URGENT + p. The idle ring only ever names
// the hart's `idle`, so that a search down the levels ends without a test for the bottom.
enum level { IDLE, ORDINARY, URGENT };

struct coro_shared {
    uint32_t lock;            // protects the rest
    unsigned tasks, detached; // all that live, and those of them on no hart
    unsigned long last_number;
    struct coro_hart *harts;
    struct coro_ring nowhere; // the home of detached tasks; none is ever linked here
};

extern struct coro_shared coro_shared;

// ---- The lock ----

// Whether this hart holds the lock, as it may only with interrupts off. For INVARIANT alone.
#define LOCKED() (!port_interrupts_are_on() && port_holds(port_lock()))

// Interrupts must be off. With one hart that is exclusion enough, and only the checks need a lock.
INLINE void take_lock(void)
{
#if !defined(CORO_ONE_HART) || defined(RVCALC_CHECKS)
    port_acquire(port_lock());
#endif
}

INLINE void drop_lock(void)
{
#if !defined(CORO_ONE_HART) || defined(RVCALC_CHECKS)
    port_release(port_lock());
#endif
}

// Turns interrupts off as well, and returns whether they were on.
INLINE port_interrupts lock(void)
{
    port_interrupts interrupts = port_interrupts_off();
    INVARIANT(!port_holds(port_lock()));
    take_lock();
    return interrupts;
}

// Drops the lock, sends the signals that were asked for while it was held, restores interrupts, and
// returns `result`.
enum coro_result coro_unlock(port_interrupts interrupts, enum coro_result result);

// The same, but faster, for a caller that has woken and moved no task and so has no signal to send.
INLINE enum coro_result unlock_quietly(port_interrupts interrupts, enum coro_result result)
{
    INVARIANT(LOCKED() && port_hart()->to_signal == 0);
    drop_lock();
    port_interrupts_restore(interrupts);
    return result;
}

// Interrupts the harts in `to_signal`, and empties that.
void coro_send_signals(void);

// A hart signals itself only to make itself choose a task. One that is about to choose need not.
INLINE void forget_own_signal(void)
{
    port_hart()->to_signal &= ~port_hart()->bit;
}

// Under the lock: whether the id's record is still that task's, and whether the task lives.
INLINE bool id_matches(coro_id id)
{
    return id.record != NULL && id.record->number == id.number;
}

INLINE bool id_lives(coro_id id)
{
    return id_matches(id) && !(id.record->flags & FINISHED);
}

// ---- Circular lists of tasks: the rings and the queues ----

#define LINKED(task) ((task)->next->previous == (task) && (task)->previous->next == (task))

INLINE void circle_insert_before(struct coro *member, struct coro *task)
{
    INVARIANT(LINKED(member) && member != task);
    struct coro *last = member->previous;
    task->next = member;
    task->previous = last;
    last->next = task;
    member->previous = task;
}

INLINE void circle_append(struct coro **first, struct coro *task)
{
    if (*first != NULL)
        circle_insert_before(*first, task);
    else
        *first = task->next = task->previous = task;
}

// Returns the task that followed, or NULL if none is left.
INLINE struct coro *circle_unlink(struct coro *task)
{
    INVARIANT(LINKED(task));
    struct coro *next = task->next, *previous = task->previous;
    if (UNLIKELY(next == task))
        return NULL;
    previous->next = next;
    next->previous = previous;
    return next;
}

INLINE void circle_remove(struct coro **first, struct coro *task)
{
    struct coro *next = circle_unlink(task);
    if (*first == task)
        *first = next;
}

// Links a task at the back of the running task's ring, which is its home.
INLINE void ring_join(struct coro *running, struct coro *task)
{
    INVARIANT(LOCKED() && task->home == running->ring);
    task->ring = running->ring;
    circle_insert_before(running, task);
}

// Unlinks the running task, and returns the ring that it was in.
INLINE struct coro_ring *ring_leave(struct coro *running)
{
    struct coro_ring *ring = running->ring;
    INVARIANT(LOCKED() && running == port_current() && ring->hart == port_hart());
    running->ring = NULL;
    ring->first = circle_unlink(running);
    return ring;
}

INLINE void count_preemption(struct coro *task)
{
    task->preemptions++;
    port_hart()->preemptions++;
}

// The home that a task's priority and class give it on a hart.
INLINE struct coro_ring *ring_for(struct coro_hart *hart, unsigned priority, bool urgent)
{
    return &hart->rings[priority != 0 ? URGENT + priority : urgent ? URGENT : ORDINARY];
}

// ---- Whose turn it is; interrupts are off ----

// A short cut for coro_choose(), once the running task has left `ring`: true if that ring's first
// task is the one to run next. False only means that it takes a search to tell.
INLINE bool ring_goes_on(const struct coro_ring *ring)
{
    return ring->first != NULL && ring == port_hart()->top;
}

// Returns the task to run now, which may be `idle`, in at most one step for each level.
// The `first` of the running task's ring must be up to date.
struct coro *coro_choose(void);

// Carries out the running task's deferred preemption; the lock must not be held. After a tick the
// task goes behind the others of its level. Its `interrupts` are restored even if it stays.
void coro_reschedule(struct coro *self);

// The lock is held, and the running task has left its ring or been displaced. Charges it, switches
// to the task that coro_choose() names, and drops the lock.
enum coro_result coro_switch_level(void);

// Adds the time since the hart's last sample to the running task, and to its level's share.
void coro_charge(coro_time now);

INLINE void set_alarm(const struct coro_hart *hart)
{
    coro_board_set_alarm(hart->wake_at < hart->slice_end ? hart->wake_at : hart->slice_end);
}

// What every switch needs: `self` is running and cannot be interrupted, and `next` is ready here.
#define MAY_SWITCH(self, next)                                \
    (!port_interrupts_are_on() && (self) == port_current() && \
     ((next) == &port_hart()->idle || ((next)->ring->hart == port_hart() && LINKED(next))))

INLINE void switch_to(struct coro *self, struct coro *next)
{
    INVARIANT(MAY_SWITCH(self, next) && !port_holds(port_lock()));
    coro_port_switch(self, next);
}

// The lock is dropped once the caller's registers are saved, so no hart can resume it too soon.
INLINE enum coro_result switch_and_unlock(struct coro *self, struct coro *next)
{
    INVARIANT(MAY_SWITCH(self, next) && LOCKED() && port_hart()->to_signal == 0);
    return coro_port_switch_unlock(self, next);
}

// ---- With the lock held ----

// Counts a task that starts or stops being runnable in the load of its home's hart, if any.
INLINE void add_load(const struct coro_ring *home, int change)
{
    if (LIKELY(home->hart != NULL))
        home->hart->load += (unsigned long)change;
}

// Sees to it that a task gets where it belongs: into its home, or out of all rings if it is
// detached. What this hart may not do itself, it leaves as an errand.
void coro_settle(struct coro *task);
void coro_run_errands(void);

// Settles a task that has just become ready and is in no ring, and does as coro_unlock(). If it has
// a strict priority above the caller's, this switches to it there and then.
enum coro_result coro_admit_and_unlock(struct coro *task, port_interrupts interrupts);

// Gives a task the home that its priority and class have on `hart`. NULL detaches it.
void coro_rehome(struct coro *task, struct coro_hart *hart);

// Makes the running task wait, and drops the lock, which was taken with `interrupts`.
enum coro_result coro_block(struct coro_queue *queue, coro_time deadline,
                            port_interrupts interrupts, enum wait_kind kind);

// Ends a task's wait because what it waited for has come; or, with `outcome`, although it has not.
void coro_unblock(struct coro *task);
void coro_abort_wait(struct coro *task, enum coro_result outcome);
void coro_unblock_all(struct coro_queue *queue);

// Ends a task's wait with CORO_OK, and then does as coro_admit_and_unlock().
enum coro_result coro_unblock_and_unlock(struct coro *task, port_interrupts interrupts);

// Moves a task within its queue, to just behind those whose priority is at least its own.
void coro_requeue(struct coro *task);

// Brings a task's priority up to date, and those of the holders of the mutexes that it waits for.
void coro_update_priority(struct coro *task);

// The same for the holder of the mutex that has this queue, after its waiters have changed.
void coro_update_holder(struct coro_queue *waiters);

// A hart's sleepers, by deadline. A sleeper that is moved stays here, and is woken from here.
void coro_sleepers_add(struct coro_hart *hart, struct coro *task, coro_time deadline);
void coro_sleepers_remove(struct coro *task);
struct coro *coro_sleepers_first(const struct coro_hart *hart);

#endif
