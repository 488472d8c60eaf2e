// Decides what a trap ends: a guarded call, a task, or the whole program.
#include "kernel/trap.h"

#include "boot/csr.h"
#include "boot/xlen.h"
#include "kernel/private.h"
#include "kernel/tty.h"

#include <setjmp.h>

enum { LOAD_PAGE_FAULT = 13, STORE_PAGE_FAULT = 15 };
#define CAUSE_INTERRUPT ((uintptr_t)1 << (XLEN - 1))

// One guarded call, on the stack of the task that makes it.
struct trap_guard {
    jmp_buf unwind;
    struct trap_record *record;
    const void *stack; // all below here belongs to the call
};

const char *trap_name(unsigned cause)
{
    static const char *const names[] = {
        "misaligned instruction address",
        "instruction access fault",
        "illegal instruction",
        "breakpoint",
        "misaligned load",
        "load access fault",
        "misaligned store",
        "store access fault",
        [11] = "environment call",
        "instruction page fault",
        [LOAD_PAGE_FAULT] = "load page fault",
        [STORE_PAGE_FAULT] = "store page fault",
    };
    if (cause == TRAP_STACK_OVERFLOW)
        return "stack overflow";
    if (cause == TRAP_ABORTED)
        return "aborted";
    bool known = cause < sizeof names / sizeof names[0] && names[cause] != NULL;
    return known ? names[cause] : "unknown trap";
}

static _Noreturn void unwind(void)
{
    longjmp(task_self()->guard->unwind, 1);
}

void trap_abort(void)
{
    struct trap_guard *guard = task_self()->guard;
    if (guard != NULL) {
        *guard->record = (struct trap_record){.cause = TRAP_ABORTED};
        unwind();
    }
}

static unsigned open_sections(void)
{
    unsigned open = coro_preempt_disable();
    coro_preempt_enable();
    return open;
}

// The guard is in place before the flag is read, so an abort is either seen here or finds it.
static __attribute__((noinline)) void call_guarded(struct task *task, struct trap_guard *guard,
                                                   void (*function)(void *), void *argument)
{
    guard->stack = __builtin_frame_address(0);
    atomic_signal_fence(memory_order_seq_cst);
    task->guard = guard;
    atomic_signal_fence(memory_order_seq_cst);
    if (atomic_load_explicit(&task->aborted, memory_order_relaxed))
        trap_abort();
    function(argument);
}

bool trap_try(void (*function)(void *), void *argument, struct trap_record *record)
{
    struct task *task = task_self();
    struct trap_guard guard, *outer = task->guard;
    unsigned sections = open_sections();
    guard.record = record;
    if (setjmp(guard.unwind) == 0) {
        call_guarded(task, &guard, function, argument);
        task->guard = outer;
        return true;
    }
    task->guard = outer;
    while (open_sections() > sections)
        coro_preempt_enable();
    return false;
}

// Notes why a task is about to end, unless it is one that the program cannot do without.
static void condemn(struct task *task, const struct trap_record *record,
                    const struct trap_frame *frame)
{
    if (task == NULL || task == task_main())
        fatal_trap(record, frame);
    task->fault = *record;
    task->faulted = true;
}

void coro_board_overflow(void)
{
    condemn(task_self(), &(struct trap_record){.cause = TRAP_STACK_OVERFLOW}, NULL);
    coro_exit();
}

static bool hit_own_guard(const struct task *task, const struct trap_record *record)
{
    return task != NULL &&
           (record->cause == LOAD_PAGE_FAULT || record->cause == STORE_PAGE_FAULT) &&
           (uintptr_t)task->stack - record->address - 1 < TASK_GUARD_BYTES;
}

// The trapped code's own sp may be anywhere, so it is given one below which nothing is needed.
static void return_into(struct trap_frame *frame, void (*function)(void), const void *stack)
{
    frame->x[FRAME_PC] = (uintptr_t)function;
    frame->x[FRAME_SP] = (uintptr_t)stack & ~(uintptr_t)15;
}

// With interrupts off a lock may be held, so the trap is fatal. A stack overflow is the exception:
// taking a lock probes the stack first.
static void handle_exception(struct trap_frame *frame, unsigned cause)
{
    struct trap_record record = {cause, frame->x[FRAME_PC], csr_read(CSR_TVAL)};
    struct task *task = task_self();
    bool interrupts_were_on = csr_read(CSR_STATUS) & STATUS_PIE;
    if (hit_own_guard(task, &record))
        record.cause = TRAP_STACK_OVERFLOW;
    else if (!interrupts_were_on)
        fatal_trap(&record, frame);

    if (task != NULL && task->guard != NULL && interrupts_were_on) {
        *task->guard->record = record;
        return_into(frame, unwind, task->guard->stack);
    } else {
        condemn(task, &record, frame);
        return_into(frame, coro_exit, task->stack_end);
    }
}

void trap_handle(struct trap_frame *frame)
{
    uintptr_t cause = csr_read(CSR_CAUSE);
    if (cause == (CAUSE_INTERRUPT | IRQ_EXTERNAL))
        tty_handle_interrupt();
    else
        handle_exception(frame, (unsigned)cause);
}
