// The layout of the records in coro.h, here only so that callers can allocate them.
//
// Fields are grouped by what orders access to them:
// - "lock": the scheduler's one lock, which is taken with acquire and dropped with release order.
// - "hart": only the owning hart touches them, with interrupts off. A task passes from one hart to
//   another under the lock, which is dropped only after its registers have been saved.
// - "peeked": written as above, but also read without the lock, as single relaxed loads. Each says
//   why an old value does no harm.
#ifndef CORO_RECORDS_H
#define CORO_RECORDS_H

struct coro_spinlock {
    uint32_t held;            // swapped in with acquire order, cleared with release order
    unsigned long interrupts; // the holder's: whether they were on
};

struct coro_queue {
    struct coro *first; // lock
};

struct coro_mutex {
    unsigned long owner; // lock: the number of the holder's id, or 0
    struct coro_queue waiters;
};

struct coro_channel {
    uintptr_t *slots; // lock, like all the rest
    size_t capacity, oldest, count;
    struct coro_queue senders, receivers;
};

// The running and ready tasks of one class on one hart, in a circle.
struct coro_ring {
    struct coro *first;     // hart: whose turn it is, unless the running task is in this ring
    struct coro_hart *hart; // constant; NULL in the home of detached tasks
    unsigned tasks, load;   // lock: those that belong here, and those of them not waiting
};

struct coro {
    // The port expects these three first, and reads them when it switches to the task.
    uintptr_t context[14]; // hart: the saved registers
    uint8_t interrupts;    // hart: whether they are on after the switch
    uint8_t outcome;       // lock, which the hart takes before it links a woken task: of the wait

    // Lock.
    uint8_t flags;
    bool urgent;

    // The task's own, and its hart's interrupts'.
    uint8_t deferred;  // what an interrupt has left for the end of the sections
    unsigned sections; // open no-preempt sections

    uint32_t weight; // lock: its rank among the sleepers

    // In a ring, hart; in a wait queue, lock.
    struct coro *next, *previous;

    // Lock.
    struct coro_ring *ring;   // where it is linked, if anywhere; only that hart changes it
    struct coro_queue *queue; // where it waits, if anywhere
    struct coro *next_errand;
    struct coro_queue joiners;
    unsigned long number;

    // Lock: its place among the sleepers.
    coro_time deadline;
    struct coro *earlier, *later, **link;

    // Lock, and peeked by its hart, to which every change also sends an errand.
    struct coro_ring *home; // where it belongs
    void (*injected)(void);

    // Hart, and peeked as statistics. With several 32-bit harts, cpu_time could be read torn.
    volatile unsigned long yields, preemptions; // a wait counts as a yield
    volatile coro_time cpu_time;

    // Constant while it lives.
    uintptr_t *canary; // the lowest word of its stack
    void (*cleanup)(void *data);
    void *data, *local;
};

struct coro_hart {
    // The port expects these two first.
    struct coro *current; // hart, and peeked as a statistic
    uint32_t *lock;       // constant: the scheduler's, which is quicker to reach from here

    volatile unsigned long preemptions; // hart, and peeked as a statistic

    // Hart.
    struct coro_ring rings[2]; // ordinary, urgent
    coro_time sampled_at;      // CPU time has been charged up to here
    coro_time slice_end;
    coro_time wake_at;       // no later than the first sleeper's deadline
    unsigned long to_signal; // harts to interrupt once the lock is dropped
    unsigned urgent_ticks;   // how many in a row found an urgent task running

    // Lock, and peeked by the hart. Whoever makes it non-empty then sends a signal.
    struct coro *errands; // tasks for this hart to put where they belong

    // Lock.
    struct coro **errands_end;
    struct coro *sleepers;
    uint32_t last_weight;
    coro_time busy_time, busy_since;
    struct coro_hart *next;

    volatile unsigned long slice; // one word that orders nothing else
    unsigned long bit;            // constant
    struct coro idle;
};

#endif
