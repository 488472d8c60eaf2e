// The layout of the records in coro.h, here only so that callers can allocate them.
//
// These words are used throughout the library:
// - A ring is a circular list of the running and ready tasks of one level on one hart. The levels
//   are, from the lowest: ordinary, urgent, and each strict priority.
// - A task's home is the ring in which it should be whenever it is not waiting. Any hart may change
//   that, but only a ring's own hart may link or unlink a task, so the task may lag behind.
// - To settle a task is to make up that lag, and an errand is a request to a hart to settle one.
// - A section is the code between coro_preempt_disable() and coro_preempt_enable().
// - A task is displaced if a higher level took the hart before its turn was over.
//
// Each group of fields starts by naming what protects it:
// - The lock is the scheduler's one spinlock, taken with acquire and dropped with release order.
//   In a one-hart build, to hold it is just to have interrupts off.
// - The hart means that only the owning hart touches them, with interrupts off. A task passes from
//   one hart to another under the lock, which is dropped only after its registers have been saved.
// A field that is also "peeked" is read without that, by a single relaxed load.
#ifndef CORO_RECORDS_H
#define CORO_RECORDS_H

struct coro_spinlock {
    uint32_t held;            // set with acquire order, cleared with release order
    unsigned long interrupts; // whether they were on before the holder took it
};

// ---- What tasks wait for. The lock protects all of it. ----

// A circular list of waiting tasks, from the highest strict priority down to those with none.
struct coro_queue {
    struct coro *first;
};

struct coro_mutex {
    struct coro_queue waiters;
    struct coro *holder;         // with `holder_number` an id, which goes stale if the holder ends
    unsigned long holder_number; // 0 while it is unlocked
    struct coro_mutex *next;     // in the holder's `contended`
};

struct coro_semaphore {
    struct coro_queue waiters; // empty unless the count is 0
    unsigned long count;
};

// The senders' or the receivers' side of a channel.
struct coro_channel_end {
    struct coro_queue waiters;
    unsigned char *slot; // the next to fill, or to empty
};

struct coro_channel {
    struct coro_channel_end ends[2]; // the receivers', and the senders'
    unsigned char *first_slot, *last_slot;
    size_t message_size, capacity, count;
};

// ---- Tasks and harts ----

struct coro_ring {
    // The task whose turn it is; protected by the hart. A yield does not update it, so in the
    // running task's ring it is only some member, and the running task itself counts as the first.
    struct coro *first;
    struct coro_hart *hart; // constant; NULL in the home of detached tasks
};

struct coro {
    // The port expects these three first, and reads them when it switches to the task.
    uintptr_t context[14]; // the saved registers; protected by the hart
    uint8_t interrupts;    // whether they are on after the switch; protected by the hart
    uint8_t outcome;       // what its wait returns; whoever wakes it writes that, under the lock

    // Protected by the hart; the task itself may also count its sections with interrupts on.
    bool displaced;
    uint8_t deferred;  // enum deferred: a preemption that waits for its sections to end
    uint16_t sections; // how many are open

    // Protected by the lock.
    uint16_t weight;      // its random rank in the tree of sleepers
    unsigned flags;       // enum task_flag
    uint8_t own_priority; // as the program set it
    uint8_t priority;     // the same, or a higher one inherited through a mutex
    bool urgent, movable;

    // Its neighbours: in a ring, protected by the hart; in a queue, by the lock.
    struct coro *next, *previous;

    // Protected by the lock.
    struct coro_ring *ring;       // where it is linked, or NULL; only that ring's hart changes it
    struct coro_queue *queue;     // where it waits, if it is QUEUED
    struct coro *next_errand;     // in a hart's `errands`, if it is POSTED
    struct coro_mutex *contended; // the mutexes that it holds and that others wait for
    struct coro_queue joiners;
    unsigned long number;

    // Its place in the tree of sleepers, if it is TIMED: its two subtrees, and the pointer that
    // leads to it. Protected by the lock.
    coro_time deadline;
    struct coro *earlier, *later, **link;

    // Protected by the lock. Its hart also peeks, and may see an old value. That is harmless, since
    // each change is followed by an errand, which makes the hart look again.
    struct coro_ring *home;
    void (*injected)(void); // from coro_inject(), until it is called

    // Statistics, protected by the hart and peeked. With several 32-bit harts, cpu_time could tear.
    volatile unsigned long yields, preemptions; // a wait counts as a yield
    volatile coro_time cpu_time;

    // Constant while it lives.
    uintptr_t *canary; // the lowest word of its stack
    void (*cleanup)(void *data);
    void *data, *local;
};

struct coro_hart {
    // The port expects these two first.
    struct coro *current; // protected by the hart, and peeked as a statistic
    uint32_t *lock;       // constant: the scheduler's, which is quicker to reach from here

    // Protected by the hart.
    coro_time sampled_at;    // CPU time has been charged up to here
    coro_time slice_end;     // the next tick, or CORO_FOREVER while the hart idles
    coro_time wake_at;       // no later than the first sleeper's deadline
    coro_time urgent_lead;   // how far urgent tasks are ahead of their share; see coro_charge()
    struct coro_ring *top;   // every ring above this one is empty
    unsigned long to_signal; // harts to interrupt once the lock is dropped
    volatile unsigned long preemptions; // peeked as a statistic
    bool ordinary_slice;                // this slice, ordinary tasks go before urgent ones
    bool busy;                          // not idling; written under the lock, for others to read

    // The tasks that this hart is asked to settle, protected by the lock. The hart also peeks, and
    // misses none, since whoever adds the first then interrupts it.
    struct coro *errands;

    // Protected by the lock.
    struct coro **errands_end; // the NULL at the end of that list
    struct coro *sleepers;     // the root of their tree
    struct coro_hart *next;    // in the list of all harts
    unsigned long load;        // tasks whose home is here, and that are not waiting
    uint32_t seed;             // of the sleepers' weights
    coro_time busy_time;       // while it is busy, the present time has yet to be added

    volatile unsigned long slice; // the time between ticks; any hart may set it, unlocked
    unsigned long bit;            // constant: this hart in a mask for coro_board_signal()

    // From the lowest level up: idle, ordinary, urgent and the strict priorities.
    struct coro_ring rings[3 + CORO_TOP_PRIORITY];
    // Holds coro_run()'s registers, so that the switch treats it like any task.
    struct coro idle;
};

#endif
