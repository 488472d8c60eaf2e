// Tasks as the kernel runs them: coroutines with a name, a guarded stack and a record of any fault.
//
// Everything in coro.h applies to a task through its `id`. The kernel uses coro_local() itself.
//
// A trap or a stack overflow ends just the task that caused it, or its call from kernel/protect.h.
// One in main() or in an interrupt handler stops the machine with a report, and so does any trap
// while interrupts are off, but for an overflow into a guard page.
#ifndef KERNEL_TASK_H
#define KERNEL_TASK_H

#include "boot/guard.h"
#include "coro.h"
#include "kernel/cause.h"

#include <stdatomic.h>

// The low end of every stack is a guard that the task must not reach. Under S-mode its pages
// are taken out of the address space, and under M-mode it may be made read-only until reset. So
// stacks are static, and are used for nothing else.
#ifdef CORO_MACHINE_MODE
#define TASK_GUARD_BYTES GUARD_BYTES
#define TASK_STACK_ALIGNMENT GUARD_BYTES
#else
#define TASK_GUARD_BYTES 8192
#define TASK_STACK_ALIGNMENT 4096
#endif

// The type of a stack with `bytes` above its guard, CORO_STACK_RESERVE included, as in
// `static TASK_STACK(2048) stacks[4];`. The stack check finds these by the name of their member.
#define TASK_STACK(bytes)                                                                    \
    struct {                                                                                 \
        _Alignas(TASK_STACK_ALIGNMENT) unsigned char task_stack[TASK_GUARD_BYTES + (bytes)]; \
    }

// Every program says this once, at file scope. Its main() runs as the first task, an ordinary
// one, and what that returns is the exit status.
#define KERNEL_MAIN_STACK(bytes)                 \
    static TASK_STACK(bytes) main_stack;         \
    void *const kernel_main_stack = &main_stack; \
    const size_t kernel_main_stack_size = sizeof main_stack

extern void *const kernel_main_stack;
extern const size_t kernel_main_stack_size;

// A task with this for its hart starts on the least loaded. After that, if it is waiting for its
// turn or keeps another waiting while a hart idles, the kernel moves it there within 20 ms and a
// tick. A task that is given a hart by number is pinned: it stays there.
#define TASK_ANY_HART (~0u)

struct task_config {
    const char *name; // not copied
    void (*entry)(void *data);
    void *data;
    // Optional. Runs as an interrupt handler would, once task_finished() has become true.
    void (*cleanup)(void *data);
    void *stack; // a TASK_STACK, and its sizeof
    size_t stack_size;
    unsigned hart;
    bool urgent;
    // 0, or a strict priority up to CORO_TOP_PRIORITY, for work that has deadlines. Such a task
    // runs ahead of the console, so it must wait often. coro_set_priority() changes it later.
    unsigned priority;
};

// Static, since the kernel keeps it in a list from its first use on. It may be used again.
struct task {
    // To be read only.
    coro_id id;
    const char *name;
    void (*entry)(void *data);
    void *data;

    // The rest is the kernel's.
    struct coro coro;
    unsigned char *stack, *stack_end; // above the guard
    void (*cleanup)(void *data);
    struct task *_Atomic next;
    struct protected_call *innermost; // the task's own
    struct trap_record fault;         // written by the task, and published by `live`
    bool faulted, fault_taken;
    bool is_watchdog_held;       // see watchdog.c, which also has `watchdog_due`
    unsigned char number;        // for reports: that of a console's job, and otherwise 0
    bool suspended;              // belongs to whoever controls the task
    volatile unsigned char hart; // while it is suspended, or once it has finished
    atomic_bool aborted;         // a flag that orders nothing else
    atomic_bool live;            // cleared with release order when the record and stack are free
    coro_time watchdog_due;
};

// Starts a task as coro_start() does, on a freshly painted stack.
// CORO_MISUSE: the record is in use, the hart is not online, the stack is not a TASK_STACK, or
// there is no such priority.
enum coro_result task_start(struct task *task, const struct task_config *config);

// Whether the record and its stack are free: never started, or finished. It takes no lock, and
// once it is true, all that the task wrote is visible.
bool task_finished(const struct task *task);

// Task only. Waits until task_finished(), with the results of coro_join().
enum coro_result task_join(struct task *task, coro_time deadline);

// The trap or stack overflow that ended a finished task, or NULL.
const struct trap_record *task_fault(const struct task *task);

// The same, but each fault is given only once: for a task that reports on the others.
const struct trap_record *task_take_fault(struct task *task);

// Has `notify` called, as an interrupt handler is, whenever there is something new for
// task_take_fault() or irq_take_stray(). There is one such hook, and console_faults sets it.
void kernel_on_fault(void (*notify)(void));

// Asks `recover` first about each trap. Unless it returns 0, the code goes on at that address with
// its registers as they were. There is one such hook, and console_machine_code sets it.
void kernel_on_trap(uintptr_t (*recover)(uintptr_t pc));

// Whether the caller would have been preempted by now, but for coro_preempt_disable().
bool task_preemption_is_due(void);

// The caller, which is NULL outside the kernel's tasks, and the task that runs main().
struct task *task_self(void);
struct task *task_main(void);

// Goes through every record that has held a task, finished or not, in order of first use. NULL
// gives the first, and the last gives NULL. On a board with one hart the record of a console's job
// is in the pool, so it and its id last only until the console reports that job's end.
struct task *task_next(const struct task *task);

// Stop, restart and move a task, whatever it is doing; a sleep keeps its deadline, and a suspended
// task stays so when moved. Moving pins it. One controller at a time.
// CORO_MISUSE: the hart is not online.
enum coro_result task_suspend(struct task *task);
enum coro_result task_continue(struct task *task);
enum coro_result task_move(struct task *task, unsigned hart);

struct task_info {
    struct coro_info coro; // a suspended task is CORO_DETACHED
    unsigned hart;         // where it runs, or last did
    size_t stack_size;
    size_t stack_used; // the high-water mark
};

// Answers for a finished task too. CORO_STALE: never started.
enum coro_result task_inspect(const struct task *task, struct task_info *info);

#endif
