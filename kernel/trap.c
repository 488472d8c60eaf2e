// Decides what a trap ends: a protected call, a task, or the whole program.
//
// No trap leaves a spinlock held. One is held only while interrupts are off, and code that traps
// then is never abandoned: after overflowing into a guard page it goes on, and anything else stops
// the machine.
#include "boot/xlen.h"
#include "drivers/csr.h"
#include "kernel/irq.h"
#include "kernel/own_frame.h"
#include "kernel/private.h"

#define CAUSE_INTERRUPT ((uintptr_t)1 << (XLEN - 1))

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

// A preemption begins by pushing a register, in its first two instructions. If that overflows, the
// task was running with interrupts on and so holds no spinlock. Nor could it go on, since this
// trap has overwritten the pc that the interrupt saved.
static bool preemption_was_beginning(const struct trap_record *record)
{
    return record->cause == TRAP_STACK_OVERFLOW && record->pc - (uintptr_t)coro_trap_entry < 8;
}

// Lets a task that overflowed with interrupts off go on, in the guard's spare page. The first tick
// that finds its canary overwritten then ends it, and if it finishes sooner it has still failed.
static bool put_off_overflow(const struct task *task, const struct trap_record *record)
{
    return record->cause == TRAP_STACK_OVERFLOW && task != NULL && task != task_main() &&
           stack_guard_lend(task->stack - TASK_GUARD_BYTES, record->address);
}

// The trapped code's own sp may be anywhere, so it is given one below which nothing is needed.
static void return_into(struct trap_frame *frame, void (*function)(void), const void *stack)
{
    frame->x[FRAME_PC] = (uintptr_t)function;
    frame->x[FRAME_SP] = (uintptr_t)stack & ~(uintptr_t)15;
    csr_set(CSR_STATUS, STATUS_PIE); // it may have been a preemption that trapped
}

OWN_FRAME static void handle_exception(struct trap_frame *frame, unsigned cause)
{
    uintptr_t recovery = fault_recover(frame->x[FRAME_PC]);
    if (recovery != 0) {
        frame->x[FRAME_PC] = recovery;
        return;
    }
    struct trap_record record = {cause, frame->x[FRAME_PC], csr_read(CSR_TVAL)};
#ifdef BOARD_LACKS_MTVAL
    record.address = trap_address(frame, cause);
#endif
    struct task *task = task_self();
    if (stack_guard_was_hit(task, &record, frame->x[FRAME_SP]))
        record.cause = TRAP_STACK_OVERFLOW;
    if (!(csr_read(CSR_STATUS) & STATUS_PIE) && !preemption_was_beginning(&record)) {
        if (!put_off_overflow(task, &record))
            fatal_trap(&record, frame);
        return;
    }

    const void *stack = task != NULL ? protect_fail(task, &record) : NULL;
    if (stack != NULL) {
        return_into(frame, protect_unwind, stack);
    } else {
        condemn(task, &record, frame);
        return_into(frame, coro_exit, task->stack_end);
    }
}

void trap_handle(struct trap_frame *frame)
{
    KERNEL_CHECK(!interrupts_are_on());
    uintptr_t cause = csr_read(CSR_CAUSE);
    if (cause != (CAUSE_INTERRUPT | IRQ_EXTERNAL))
        handle_exception(frame, (unsigned)cause);
    else if (!irq_serve())
        fault_notify();
}
