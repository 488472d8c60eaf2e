// What the kernel's files share, and programs have no use for.
#ifndef KERNEL_PRIVATE_H
#define KERNEL_PRIVATE_H

#include "kernel/task.h"
#include "kernel/trap.h"

struct hart {
    struct coro_hart scheduler;

    // The hart's own.
    coro_time sample_at; // when the load is next sampled, or an earlier such time
    bool has_sstc;

    unsigned char id;     // constant
    atomic_ulong wakeups; // a statistic, which orders nothing
    atomic_bool online;   // set with release order once the scheduler is ready for tasks
};

// The scheduler's port keeps tp pointing at the hart's scheduler.
static inline struct hart *this_hart(void)
{
    register struct hart *hart __asm__("tp");
    __asm__ volatile("" : "=r"(hart));
    return hart;
}

// hart.c: gives the calling hart a scheduler; and, as a task, brings up the other harts.
void hart_init(unsigned id);
void hart_start_others(void);

// vector.S: whether this hart may write stimecmp. Interrupts must be off.
bool trap_probe_sstc(void);

// load.c: takes the samples that are due, and returns when the next one is.
coro_time load_sample(coro_time now);

// guard.c: the boot hart calls the first, and then every hart the second.
void guard_init(void);
void guard_enable(void);
// Makes a guard of the TASK_GUARD_BYTES at this address. Fails if they cannot be one.
bool guard_place(unsigned char *guard);
// Whether nothing has been written there, as far as the processor would not have trapped on it.
bool guard_intact(const unsigned char *guard);

// The byte that fills a stack before its task starts.
enum { STACK_PAINT = 0xa5 };

// trap.c: ends the caller's innermost guarded call, if it is in one, as aborted.
void trap_abort(void);

// All of a trapped hart's registers, by number, with the pc in the place of x0.
enum { FRAME_PC = 0, FRAME_SP = 2, FRAME_REGISTERS = 32 };
struct trap_frame {
    uintptr_t x[FRAME_REGISTERS];
};

// vector.S: where every trap comes in, and what it calls in trap.c.
void trap_vector(void);
void trap_handle(struct trap_frame *frame);

// fatal.c: reports a trap, with its registers unless `frame` is NULL, and stops the machine.
_Noreturn void fatal_trap(const struct trap_record *record, const struct trap_frame *frame);
// Stops the calling hart for good if another has begun such a report.
void fatal_check(void);

// start.c: stops the calling hart for good.
_Noreturn void kernel_halt(void);

#endif
