// Makes protected calls, and unwinds the ones that fail.
#include "kernel/protect.h"

#include "kernel/private.h"

// One protected call, on the stack of the task that makes it.
struct protected_call {
    // For the compiler's own setjmp. newlib's jmp_buf has 304 bytes, mostly for an FPU's registers.
    void *unwind[5];
    struct trap_record *record;
    const void *stack; // all below here belongs to the call
};

void protect_unwind(void)
{
    __builtin_longjmp(task_self()->innermost->unwind, 1);
}

const void *protect_fail(struct task *task, const struct trap_record *record)
{
    if (task->innermost == NULL)
        return NULL;
    *task->innermost->record = *record;
    return task->innermost->stack;
}

static void abort_innermost(void)
{
    if (protect_fail(task_self(), &(struct trap_record){.cause = TRAP_ABORTED}) != NULL)
        protect_unwind();
}

// The scheduler's lock orders the flag before the injected call.
enum coro_result protect_abort(struct task *task)
{
    atomic_store_explicit(&task->aborted, true, memory_order_relaxed);
    return coro_inject(task->id, abort_innermost);
}

static unsigned open_sections(void)
{
    unsigned open = coro_preempt_disable();
    coro_preempt_enable();
    return open;
}

struct protected_call *protect_hold_off(void)
{
    struct protected_call *innermost = task_self()->innermost;
    task_self()->innermost = NULL;
    atomic_signal_fence(memory_order_seq_cst);
    return innermost;
}

// The call is recorded before the flag is read. So an abort either set the flag in time to be seen
// here, or injects its call later and finds something to unwind.
void protect_let_in(struct protected_call *innermost)
{
    struct task *task = task_self();
    atomic_signal_fence(memory_order_seq_cst);
    task->innermost = innermost;
    atomic_signal_fence(memory_order_seq_cst);
    if (atomic_load_explicit(&task->aborted, memory_order_relaxed))
        abort_innermost();
}

// Out of line, so that its frame starts below protect_call()'s, which must survive an unwinding.
static __attribute__((noinline)) void enter(struct protected_call *call, void (*function)(void *),
                                            void *argument)
{
    call->stack = __builtin_frame_address(0);
    protect_let_in(call);
    function(argument);
}

bool protect_call(void (*function)(void *), void *argument, struct trap_record *record)
{
    KERNEL_CHECK(interrupts_are_on() && task_self() != NULL);
    struct task *task = task_self();
    struct protected_call call, *outer = task->innermost;
    unsigned sections = open_sections();
    call.record = record;
    if (__builtin_setjmp(call.unwind) == 0) {
        enter(&call, function, argument);
        task->innermost = outer;
        return true;
    }
    task->innermost = outer;
    while (open_sections() > sections)
        coro_preempt_enable();
    return false;
}
