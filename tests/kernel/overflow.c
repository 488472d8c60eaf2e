// A stack overflow, wherever it strikes, ends its task and leaves no lock held. A lock that was
// left shows as a hang. Each test sweeps the stack that remains in steps of 16 bytes.
// Runs on: virt-icount virt-smp unleashed-smp
#include "kernel/hart.h"
#include "kernel/load.h"
#include "kernel/private.h"
#include "kernel/protect.h"
#include "kernel/time.h"
#include "kernel/tty.h"
#include "tests/check.h"

enum { STACK_BYTES = 4096, MOST_LEFT = 1536, STEP = 16 };

static TASK_STACK(STACK_BYTES) stack;
static struct task task;
static struct coro_spinlock outer, inner;

static void (*action)(void);
static uintptr_t bytes_left;

static void act_near_the_guard(void *unused)
{
    (void)unused;
    uintptr_t here = (uintptr_t)__builtin_alloca(STEP);
    char *lowest = __builtin_alloca(here - (uintptr_t)task.stack - bytes_left);
    action();
    __asm__ volatile("" : : "r"(lowest) : "memory"); // so that the call is made from down there
}

static void take_every_lock(void)
{
    coro_spin_lock(&outer);
    coro_spin_lock(&inner);
    coro_count(&(struct coro_counts){0});
    load_read();
    tty_offer("", 0);
    coro_spin_unlock(&inner);
    coro_spin_unlock(&outer);
}

// Returns whether the task overflowed.
static bool run(void (*entry)(void *), uintptr_t left)
{
    bytes_left = left;
    struct task_config config = {.name = "deep",
                                 .entry = entry,
                                 .stack = &stack,
                                 .stack_size = sizeof stack,
                                 .hart = TASK_ANY_HART};
    CHECK_INT(task_start(&task, &config), CORO_OK);
    CHECK_INT(task_join(&task, CORO_FOREVER), CORO_OK);
    take_every_lock();
    return task_fault(&task) != NULL && CHECK_INT(task_fault(&task)->cause, TRAP_STACK_OVERFLOW);
}

// The sweep must run from too little to enough, or it has missed the place that matters.
static void sweep(void (*what)(void))
{
    action = what;
    unsigned overflows = 0;
    for (uintptr_t left = 0; left < MOST_LEFT; left += STEP)
        overflows += run(act_near_the_guard, left);
    CHECK(overflows >= 3);
    CHECK(!run(act_near_the_guard, MOST_LEFT));
}

TEST(under_nested_spinlocks)
{
    sweep(take_every_lock);
}

static void sleep_briefly(void)
{
    coro_sleep(time_from(50, TIME_US));
    take_every_lock();
}

TEST(while_starting_to_wait)
{
    sweep(sleep_briefly);
}

static void be_preempted(void)
{
    csr_set(CSR_IP, 1 << IRQ_SOFTWARE);
    for (bool pending = true; pending;) // NOLINT(bugprone-infinite-loop): it misreads csr_read
        pending = csr_read(CSR_IP) & 1 << IRQ_SOFTWARE;
}

TEST(in_a_preemption)
{
    sweep(be_preempted);
}

// Sleeping takes no time under -icount, so the task can wake just before a sample, and be the one
// that is interrupted to take it.
static coro_time sample_due;

static void spin_through_the_sample(void)
{
    while (csr_read(time) < sample_due + 1000)
        continue;
}

static void wait_for_the_sample(void *unused)
{
    sample_due = this_hart()->sample_at;
    coro_sleep_until(sample_due - time_from(100, TIME_US));
    act_near_the_guard(unused);
}

TEST(in_a_load_sample)
{
    if (hart_count() > 1)
        return; // those machines keep real time
    action = spin_through_the_sample;
    unsigned overflows = 0;
    for (uintptr_t left = 0; left < MOST_LEFT; left += STEP) {
        overflows += run(wait_for_the_sample, left);
        coro_sleep_until(sample_due + 2000);
    }
    CHECK(overflows > 144 / STEP); // more than the trampoline alone needs
    CHECK(!run(wait_for_the_sample, MOST_LEFT));
}

static void act_in_a_protected_call(void *unused)
{
    struct trap_record record;
    CHECK(!protect_call(act_near_the_guard, unused, &record));
    CHECK_INT(record.cause, TRAP_STACK_OVERFLOW);
    CHECK(interrupts_are_on());
}

TEST(a_preemption_with_no_room_at_all_ends_just_the_protected_call)
{
    action = be_preempted;
    CHECK(!run(act_in_a_protected_call, 32));
}
