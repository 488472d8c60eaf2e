// Preemptive coroutines for bare metal: one scheduler a hart, on memory that the caller supplies.
//
// Run order. A hart runs the highest level that has a ready task, and a task that becomes ready
// interrupts a lower one at once. From the top, the levels are the strict priorities, urgent tasks
// and ordinary tasks. Within a level tasks take turns first in, first out; a turn ends when the
// task yields or waits, or at the next tick. Sleepers wake in deadline order, and equal deadlines
// in the order they were set.
//
// A task of strict priority is held up only by higher and equal ones, by interrupts, by code that
// has preemption or interrupts off, and by the holder of a mutex that it wants. It can starve all
// below it. Urgent tasks cannot: their share is twice the time that ordinary ones get, and when
// they are two slices ahead of that, the ordinary ones go first for a slice.
//
// Waiters. Queues, mutexes, semaphores and channels serve the highest strict priority first, and
// otherwise go by order of arrival, in which urgent and ordinary tasks are alike.
//
// Context. "Task only" marks a call that needs a task with interrupts on; anywhere else a wait
// returns CORO_MISUSE. Every other call works on any hart that has run coro_hart_init(), from a
// task, an interrupt handler or a clean-up hook. So does a join, a take, a channel's transfer or
// coro_wait() whose deadline is CORO_NO_WAIT.
//
// Memory order. What a caller wrote before it starts, resumes or wakes a task, unlocks, gives or
// sends is visible to the task that this lets through, on any hart.
#ifndef CORO_H
#define CORO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The release of rvcalc that this is from.
#define CORO_VERSION_MAJOR 1
#define CORO_VERSION_MINOR 2

#ifdef __cplusplus
extern "C" {
#endif

// Counts of the board's clock. A deadline is a value of coro_board_now(), or one of these two.
typedef uint64_t coro_time;
#define CORO_NO_WAIT ((coro_time)0) // only try, and else return CORO_TIMEOUT
#define CORO_FOREVER UINT64_MAX

enum coro_result {
    CORO_OK,
    CORO_TIMEOUT,   // the deadline came first
    CORO_CANCELLED, // coro_cancel() ended the wait
    CORO_STALE,     // the id's task has finished, or never was
    CORO_MISUSE,    // wrong context or argument; nothing was done
};

// The caller supplies these records. Their fields, in coro_records.h, are the library's own.
struct coro;           // a task
struct coro_hart;      // a hart's scheduler
struct coro_queue;     // all zeros is empty
struct coro_mutex;     // all zeros is unlocked
struct coro_semaphore; // all zeros has a count of 0
struct coro_channel;   // see coro_channel_init()
struct coro_spinlock;  // all zeros is unlocked

// Names one task, and goes stale when that finishes, even if its record is used again. The record
// must stay a record for as long as the id is used. All zeros is a stale id.
typedef struct __attribute__((aligned(2 * sizeof(void *)))) { // so that GCC keeps it in registers
    struct coro *record;
    unsigned long number; // 1 for the first task started, and so on
} coro_id;

// ---- Tasks ----

// The stack that a preemption may need under whatever the task uses, in an optimised build whose
// coro_board_* functions have small frames.
#define CORO_STACK_RESERVE (64 * sizeof(void *))

// Strict priorities run from 1 up to this. A task of priority 0 is ordinary or urgent.
enum { CORO_TOP_PRIORITY = 6 };

// Leave zero whatever you do not need.
struct coro_config {
    struct coro *record; // need not be initialised, and must not be a live task's
    void *stack;         // any alignment
    size_t stack_size;
    void (*entry)(void *data);
    void *data;
    // Optional. Runs once the task has finished, in the context of an interrupt handler, on the
    // stack of coro_run(). It may give away the task's stack and record.
    void (*cleanup)(void *data);
    void *local;            // for coro_local()
    struct coro_hart *hart; // NULL for the caller's
    bool urgent;            // its class, which counts while its priority is 0
    bool movable;           // coro_balance() may take it to another hart
    unsigned priority;
};

// Sets *id, unless that is NULL, and puts a new task at the back of its level. A starter of the
// same hart and level then yields, unless it has preemption or interrupts off. CORO_MISUSE: no
// record, no entry, a stack smaller than CORO_STACK_RESERVE, or no such priority.
enum coro_result coro_start(const struct coro_config *config, coro_id *id);

// Task only. Ends the caller, as returning from its entry does. A mutex that it holds stays locked,
// and goes on using its id.
__attribute__((noreturn)) void coro_exit(void);

// Task only. Waits until a task has finished; its stack and record are then free, unless they are
// its clean-up hook's to give away: on another hart, that may still be running.
// CORO_STALE: the record has since gone to another task. CORO_MISUSE: the caller's own id.
enum coro_result coro_join(coro_id id, coro_time deadline);

// The running or interrupted task's id and `local`. An idle hart has a stale id and NULL.
coro_id coro_self(void);
void *coro_local(void);

// Goes behind the other ready tasks of the caller's level. With interrupts off it just returns.
void coro_yield(void);

// Task only. CORO_OK once the time has come.
enum coro_result coro_sleep(coro_time duration);
enum coro_result coro_sleep_until(coro_time deadline);

// Task only. Waits for coro_resume(). A resume that finds the task not paused is kept for its next
// pause, so none is lost; several such count as one.
enum coro_result coro_pause(void);
enum coro_result coro_pause_until(coro_time deadline);
enum coro_result coro_resume(coro_id id);

// Ends the task's present wait of any kind, or else its next one, with CORO_CANCELLED.
enum coro_result coro_cancel(coro_id id);

// Detaching takes a task off its hart; it does not run again until attached. Attaching gives a
// task, detached or not, to a hart (NULL for the caller's). The task may be doing anything: a wait
// goes on, and keeps its deadline. One that is running stops as soon as it can be preempted, which
// on another hart may be just after the call returns.
enum coro_result coro_detach(coro_id id);
enum coro_result coro_attach(coro_id id, struct coro_hart *hart);

// Change a task's class or its own priority. A task whose level changes, by these or by
// inheritance, goes to the back of the new one. CORO_MISUSE: above CORO_TOP_PRIORITY.
enum coro_result coro_set_urgent(coro_id id, bool urgent);
enum coro_result coro_set_priority(coro_id id, unsigned priority);

// Allows or forbids coro_balance() to move a task.
enum coro_result coro_set_movable(coro_id id, bool movable);

// Attaches movable tasks of the caller's hart to harts that have nothing to run, one each, for as
// long as the caller's has a task waiting for its turn. Nothing else moves a task unasked, so a
// program that wants balance calls this now and then on each busy hart, as from
// coro_board_interrupt().
void coro_balance(void);

// Makes a task call `function` where an interrupt preempts it, before it goes on. The function
// may return, exit or longjmp. It takes the place of an earlier one that has not yet been called.
enum coro_result coro_inject(coro_id id, void (*function)(void));

// Task only. Between these, which nest up to 65535 deep, the caller keeps its hart unless it yields
// or waits. Interrupts are still served, and a preemption that falls due happens at the outermost
// enable. Disabling returns the number of sections that were open already. CORO_MISUSE: none is
// open.
unsigned coro_preempt_disable(void);
enum coro_result coro_preempt_enable(void);

// ---- Waiting for each other ----

// Task only. Waits until ready(data) is true, asking at first and whenever woken. `ready` runs
// under the scheduler's lock, so no wake-up slips in between the answer and the wait; it must be
// short, and not call this library. A detached waiter is woken in its turn like any other.
enum coro_result coro_wait(struct coro_queue *queue, bool (*ready)(void *data), void *data,
                           coro_time deadline);
void coro_wake_one(struct coro_queue *queue);
void coro_wake_all(struct coro_queue *queue);

// Task only. Unlocking passes the mutex to the first waiter. Until then the holder inherits the
// highest strict priority among the waiters, and lends it on if it waits for a mutex itself.
// CORO_MISUSE: locking one that the caller holds, or unlocking one that it does not.
enum coro_result coro_mutex_lock(struct coro_mutex *mutex, coro_time deadline);
enum coro_result coro_mutex_unlock(struct coro_mutex *mutex);

// A count of units. Giving hands one to the first waiter, or else adds it to the count.
// CORO_MISUSE: the count is ULONG_MAX already. Initialise only a semaphore that nobody is using.
void coro_semaphore_init(struct coro_semaphore *semaphore, unsigned long count);
enum coro_result coro_semaphore_give(struct coro_semaphore *semaphore);
// Task only. Waits for a unit.
enum coro_result coro_semaphore_take(struct coro_semaphore *semaphore, coro_time deadline);

// A first-in, first-out buffer of `capacity` messages of one size, in an array that the caller
// supplies. Messages are copied with interrupts off: by words if their size and addresses allow,
// and else by bytes. CORO_MISUSE: no slots, or a size of 0.
enum coro_result coro_channel_init_sized(struct coro_channel *channel, void *slots, size_t capacity,
                                         size_t message_size);
// Task only. Putting waits for a free slot, and getting for a message.
enum coro_result coro_channel_put(struct coro_channel *channel, const void *message,
                                  coro_time deadline);
enum coro_result coro_channel_get(struct coro_channel *channel, void *message, coro_time deadline);

// The same three for messages of one word. CORO_MISUSE: the channel's are of another size.
enum coro_result coro_channel_init(struct coro_channel *channel, uintptr_t *slots, size_t capacity);
enum coro_result coro_channel_send(struct coro_channel *channel, uintptr_t message,
                                   coro_time deadline);
enum coro_result coro_channel_receive(struct coro_channel *channel, uintptr_t *message,
                                      coro_time deadline);

// For data shared with interrupt handlers and other harts. Interrupts are off while it is held;
// the holder may resume and wake tasks. Usable before coro_hart_init(). It does not nest in itself.
void coro_spin_lock(struct coro_spinlock *spinlock);
void coro_spin_unlock(struct coro_spinlock *spinlock);

// ---- Looking on ----

// CORO_PAUSED stands for every kind of wait, and CORO_DETACHED hides it.
enum coro_state { CORO_RUNNING, CORO_READY, CORO_PAUSED, CORO_DETACHED, CORO_FINISHED };

struct coro_info {
    enum coro_state state;
    bool urgent;
    struct coro_hart *hart;    // NULL if detached or finished
    coro_time cpu_time;        // sampled at interrupts, and when the hart changes level
    unsigned long switches;    // times it has yielded, waited or been preempted
    unsigned long preemptions; // the last of these alone
    unsigned priority;         // its own, or a higher one that it has inherited
};

// Answers for a finished task too, until its record is used again.
enum coro_result coro_inspect(coro_id id, struct coro_info *info);

struct coro_counts {
    unsigned running, ready, paused, detached; // each task is in one of these
    unsigned long last_number;                 // of the newest task's id
    unsigned long preemptions;                 // on all harts, ever
};

void coro_count(struct coro_counts *counts);

// How long a hart has had a task to run.
coro_time coro_busy_time(const struct coro_hart *hart);

// The hart with the fewest tasks running or ready. The caller counts as half of one.
struct coro_hart *coro_least_loaded(void);

// ---- Setting up ----

// Each hart calls this first, with interrupts off and a record of all zeros. Its `number`, below
// the bits in a long, is its bit in coro_board_signal(). `slice` is the time between ticks.
// A one-hart build, which is any without the A extension, takes one call, with the number 0. Any
// other stops at a breakpoint trap in coro_built_for_hart_0_only().
void coro_hart_init(struct coro_hart *hart, unsigned number, unsigned long slice);

// Changes the time between ticks, from the next one on.
void coro_set_slice(struct coro_hart *hart, unsigned long slice);

// Runs the hart's tasks for good, and idles on the caller's stack. Call it with interrupts off.
__attribute__((noreturn)) void coro_run(void);

// Not for calling: a trap vector jumps here on the timer and software interrupts, with every
// register as it was. The interrupted code is made to call coro_board_interrupt().
void coro_trap_entry(void);

// Only for coro_board_interrupt(), as its last act: wakes sleepers, sets the alarm, and yields if
// the turn is over.
void coro_preempt(coro_time now);

// ---- What the program supplies; all but the first are called with interrupts off ----

// The time, which never goes back and is the same on every hart.
coro_time coro_board_now(void);
// Has this hart's timer interrupt pending from `deadline` on, and not before.
void coro_board_set_alarm(coro_time deadline);
// Raises the software interrupt of each hart whose bit is set, which may include this one.
void coro_board_signal(unsigned long harts);
// Clears the software interrupt if that was the cause, and then calls coro_preempt().
void coro_board_interrupt(void);
// Waits until an interrupt is pending, as `wfi` does, or returns sooner.
void coro_board_idle(void);
// The calling task was found to have overrun its stack. Stops the machine, or calls coro_exit().
__attribute__((noreturn)) void coro_board_overflow(void);

#include "coro_records.h"

// For assertions: whether anybody holds it.
static inline bool coro_spin_is_held(const struct coro_spinlock *spinlock)
{
    return *(const volatile uint32_t *)&spinlock->held != 0;
}

// For coro_board_set_alarm(), about its own hart: false while that idles, and so has no ticks.
static inline bool coro_is_busy(const struct coro_hart *hart)
{
    return hart->busy;
}

#ifdef __cplusplus
}
#endif

#endif
