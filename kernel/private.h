// What the kernel's files share, and programs have no use for.
#ifndef KERNEL_PRIVATE_H
#define KERNEL_PRIVATE_H

#include "drivers/csr.h"
#include "kernel/check.h"
#include "kernel/task.h"

struct hart {
    struct coro_hart scheduler;

    // The hart's own.
    coro_time sample_at; // when the load is next sampled, or an earlier such time
    coro_time chores_at; // the first interrupt from then on also samples or balances; <= sample_at

    atomic_ulong wakeups; // a statistic, which orders nothing
    unsigned char id;     // constant
    bool has_sstc;        // constant
    atomic_bool online;   // set with release order once the scheduler is ready for tasks
};

// The scheduler's port keeps tp pointing at the hart's scheduler.
static inline struct hart *this_hart(void)
{
    register struct hart *hart __asm__("tp");
    __asm__ volatile("" : "=r"(hart));
    return hart;
}

static inline bool interrupts_are_on(void)
{
    return csr_read(CSR_STATUS) & STATUS_IE;
}

// restart.c: the earliest deadline of any task's watchdog, with that task's name and number. The
// timer's interrupt calls watchdog_bite() once it has come.
extern struct watchdog_alarm {
    coro_time due;
    const char *task;
    uint8_t number;
} watchdog_alarm;
void watchdog_bite(void);

// Has the hart do its chores no later than that deadline. Interrupts must be off.
static inline void heed_watchdog(struct hart *hart)
{
    coro_time due = watchdog_alarm.due;
    hart->sample_at = due < hart->sample_at ? due : hart->sample_at;
    hart->chores_at = due < hart->chores_at ? due : hart->chores_at;
}

// restart.c: the boot hart calls the first. The second notes why the machine is about to stop or
// restart, and makes its outputs safe. The third clears the count of failures, once this boot has
// lasted long enough.
void restart_read_note(void);
void restart_prepare(unsigned cause, const char *task, unsigned number);
void restart_forgive_failures(void);

// hart.c: gives the calling hart a scheduler; and, as a task, brings up the other harts.
void hart_init(unsigned id);
void hart_start_others(void);

// hart.c: the guard under the calling hart's trap stack, which only machine mode has.
unsigned char *hart_trap_guard(void);

// sstc.S: whether this hart may write stimecmp. Interrupts must be off.
bool sstc_probe(void);

// load.c: the first counts the active tasks if that is due, and returns when it next is, which may
// be at once. After idling, and at boot, the second comes before it, and takes all the samples that
// were missed.
coro_time load_sample(coro_time now);
void load_catch_up(coro_time now);

// stack_guard.c: the boot hart calls the first, and then every hart the second.
void stack_guard_init(void);
void stack_guard_enable(void);
// Makes a guard of the TASK_GUARD_BYTES at this address. Fails if they cannot be one.
bool stack_guard_place(unsigned char *guard);
// Has a store into a placed guard trap, if the board can. Its memory is then lost for good.
void stack_guard_fix(const unsigned char *guard);
// Whether a trap came of overflowing a stack. `task` is the one that was running, or NULL.
bool stack_guard_was_hit(const struct task *task, const struct trap_record *record, uintptr_t sp);
// Whether the guard is as it was placed: nothing has been written there.
bool stack_guard_intact(const unsigned char *guard);
// Lets the calling hart use the guard's spare page as stack. Fails unless `address` lies in that.
bool stack_guard_lend(const unsigned char *guard, uintptr_t address);

// pmp.c: makes TASK_GUARD_BYTES read-only until reset, if the board has an entry left for that.
// Each hart has entries of its own. The first call sets the caller's. The second also signals the
// other harts, which then make the third, with interrupts off.
void pmp_protect(const void *guard);
void pmp_protect_on_all_harts(const void *guard);
void pmp_catch_up(void);

// The byte that fills a stack before its task starts.
enum { STACK_PAINT = 0xa5 };

// protect.c: gives the task's innermost protected call its record, and returns a stack pointer from
// which the task can run protect_unwind() to end that call. NULL if it is in none.
const void *protect_fail(struct task *task, const struct trap_record *record);
_Noreturn void protect_unwind(void);

// All of a trapped hart's registers, by number, with the pc in the place of x0.
enum { FRAME_PC = 0, FRAME_SP = 2, FRAME_REGISTERS = 32 };
struct trap_frame {
    uintptr_t x[FRAME_REGISTERS];
};

// trap_address.c: what CSR_TVAL would hold, for a chip that leaves it at 0.
uintptr_t trap_address(const struct trap_frame *frame, unsigned cause);

// vector.S: where every trap comes in, and what it calls in trap.c.
void trap_vector(void);
void trap_handle(struct trap_frame *frame);

// fault.c: these call the hooks of kernel_on_fault() and kernel_on_trap(), if there are any.
void fault_notify(void);
uintptr_t fault_recover(uintptr_t pc);

// fatal.c: reports a trap, with its registers unless `frame` is NULL, and stops or restarts the
// machine.
_Noreturn void fatal_trap(const struct trap_record *record, const struct trap_frame *frame);
// Stops the calling hart for good if another has begun such a report.
void fatal_check(void);

#endif
