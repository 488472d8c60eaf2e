// The kernel's tasks: their control, their stacks, and the traps that end them or a protected call.
// Runs on: virt virt-sbi virt-smp virt-smp-sbi unleashed-smp hifive1
#include "board.h"
#include "boot/xlen.h"
#include "kernel/borrowed.h"
#include "kernel/hart.h"
#include "kernel/protect.h"
#include "kernel/time.h"
#include "tests/check.h"

#include <stdio.h>
#include <string.h>

enum { TASKS = 3, STACK_BYTES = XLEN == 64 ? 8192 : 1536, FAST_TICK_US = 200 };
// Nothing answers at this address on any of the machines.
#ifndef UNMAPPED
#define UNMAPPED 0x18000000
#endif
#define NOWHERE ((void *)UNMAPPED)
enum { ILLEGAL_INSTRUCTION = 2, LOAD_ACCESS_FAULT = 5, STORE_ACCESS_FAULT = 7 };

static TASK_STACK(STACK_BYTES) stacks[TASKS];
static struct task tasks[TASKS];
static atomic_uint progress;
static atomic_bool stop;

static struct task_config config_of(int index, void (*entry)(void *), void *data)
{
    return (struct task_config){.name = "test",
                                .entry = entry,
                                .data = data,
                                .stack = &stacks[index],
                                .stack_size = sizeof stacks[index],
                                .hart = TASK_ANY_HART};
}

static struct task *launch(int index, void (*entry)(void *), void *data)
{
    struct task_config config = config_of(index, entry, data);
    hart_set_tick(FAST_TICK_US);
    CHECK_INT(task_start(&tasks[index], &config), CORO_OK);
    return &tasks[index];
}

// Returns the name of the fault that ended the task, or "none".
static const char *finish(struct task *task)
{
    CHECK_INT(task_join(task, CORO_FOREVER), CORO_OK);
    CHECK(task_finished(task));
    progress = 0;
    stop = false;
    return task_fault(task) != NULL ? cause_name(task_fault(task)->cause) : "none";
}

static struct task_info info_of(const struct task *task)
{
    struct task_info info = {0};
    CHECK_INT(task_inspect(task, &info), CORO_OK);
    return info;
}

static void await_progress(void)
{
    for (unsigned before = progress; progress == before;)
        coro_sleep(time_from(100, TIME_US));
}

static void work(void *hart)
{
    while (!stop) {
        if (hart != NULL)
            *(atomic_uint *)hart = hart_self();
        progress++;
    }
}

static void do_nothing(void *unused)
{
    (void)unused;
}

TEST(main_is_a_task_and_every_hart_has_come)
{
    CHECK(task_self() == task_main());
    CHECK_TEXT(task_main()->name, "main");
    CHECK(hart_count() == 1 || hart_count() == (BOARD_HARTS < 4 ? BOARD_HARTS : 4));
    for (unsigned id = 0; id < 100; id++)
        CHECK_INT(hart_online(id), id - BOARD_FIRST_HART < hart_count());
    CHECK(hart_scheduler(~0u) == NULL);
    hart_fence_instructions();
}

TEST(a_bad_start_is_refused)
{
    static struct task unused;
    struct task_config good = config_of(1, work, NULL), bad[] = {good, good, good, good};
    bad[0].hart = HART_LIMIT;
    bad[1].entry = NULL;
    bad[2].stack_size = TASK_GUARD_BYTES;
    bad[3].stack = (char *)&stacks[1] + 1;
    for (int i = 0; i < 4; i++)
        CHECK_INT(task_start(&unused, &bad[i]), CORO_MISUSE);
    CHECK(task_finished(&unused) && task_fault(&unused) == NULL);
    CHECK_INT(task_inspect(&unused, &(struct task_info){0}), CORO_STALE);

    CHECK_INT(task_start(launch(0, work, NULL), &good), CORO_MISUSE);
    stop = true;
    CHECK_TEXT(finish(&tasks[0]), "none");
}

TEST(each_record_is_listed_once_however_often_it_is_used)
{
    for (int i = 0; i < 2 * TASKS; i++)
        finish(launch(i % TASKS, do_nothing, NULL));
    CHECK(task_next(NULL) == task_main());
    unsigned listed = 0, ours = 0;
    for (const struct task *task = NULL; (task = task_next(task)) != NULL; listed++)
        ours |= task != task_main() ? 1u << (task - tasks) : 0;
    CHECK(listed == 1 + TASKS && ours == (1u << TASKS) - 1);
}

#ifdef CORO_ONE_HART
TEST(a_forgotten_record_leaves_the_list_and_can_join_it_again)
{
    for (int i = 0; i < TASKS; i++)
        finish(launch(i, do_nothing, NULL));
    // It rejoins at the end, so the second round forgets the last record.
    for (int round = 0; round < 2; round++) {
        task_forget(&tasks[0]);
        memset(&tasks[0], 0x55, sizeof tasks[0]);
        CHECK(task_next(&tasks[0]) == NULL);
        unsigned listed = 0;
        const struct task *last = NULL;
        for (; task_next(last) != NULL; last = task_next(last))
            listed++;
        CHECK_INT(listed, TASKS);
        memset(&tasks[0], 0, sizeof tasks[0]);
        finish(launch(0, do_nothing, NULL));
        CHECK(task_next(last) == &tasks[0] && task_next(&tasks[0]) == NULL);
    }
}
#endif

static void tell_main(void *data)
{
    CHECK(data == &stop && task_finished(&tasks[0]));
    coro_resume(task_main()->id);
}

TEST(the_record_and_stack_are_free_when_the_hook_runs)
{
    struct task_config config = config_of(0, do_nothing, &stop);
    config.cleanup = tell_main;
    for (int i = 0; i < 100; i++) {
        CHECK_INT(task_start(&tasks[0], &config), CORO_OK);
        CHECK_INT(coro_pause(), CORO_OK);
    }
}

TEST(a_running_task_is_suspended_moved_and_continued)
{
    static atomic_uint seen_on;
    struct task *task = launch(0, work, &seen_on);
    for (unsigned hart = 0; hart < HART_LIMIT; hart++) {
        if (!hart_online(hart)) {
            CHECK_INT(task_move(task, hart), CORO_MISUSE);
            continue;
        }
        CHECK_INT(task_suspend(task), CORO_OK);
        CHECK_INT(task_move(task, hart), CORO_OK);
        CHECK(info_of(task).coro.state == CORO_DETACHED && info_of(task).hart == hart);
        for (unsigned before = ~progress; before != progress;) { // ends only if the task stops
            before = progress;
            coro_sleep(time_from(1, TIME_MS));
        }
        CHECK_INT(task_continue(task), CORO_OK);
        while (seen_on != hart)
            await_progress();
    }
    stop = true;
    finish(task);
    CHECK_INT(task_move(task, hart_self()), CORO_STALE);
    CHECK(info_of(task).coro.cpu_time > 0);
}

static void use_stack(void *bytes)
{
    volatile char *block = __builtin_alloca((uintptr_t)bytes);
    for (uintptr_t i = 0; i < (uintptr_t)bytes; i++)
        block[i] = 0;
}

TEST(the_high_water_mark_follows_use_and_starts_afresh)
{
    finish(launch(0, use_stack, (void *)900));
    CHECK_INT(info_of(&tasks[0]).stack_size, STACK_BYTES);
    CHECK(info_of(&tasks[0]).stack_used >= 900);
    CHECK(info_of(&tasks[0]).stack_used < 900 + CORO_STACK_RESERVE + 128);
    finish(launch(0, do_nothing, NULL));
    CHECK(info_of(&tasks[0]).stack_used < CORO_STACK_RESERVE + 128);
}

static void load_from(void *address)
{
    (void)*(volatile int *)address;
}

static void store_to(void *address)
{
    *(volatile int *)address = 0;
}

static void run_nonsense(void *unused)
{
    (void)unused;
    __asm__ volatile("unimp");
}

TEST(a_trap_ends_that_task_alone_and_is_recorded)
{
    struct task *bystander = launch(1, work, NULL);
    struct task *task = launch(0, store_to, NOWHERE);
    CHECK_TEXT(finish(task), "store access fault");
    CHECK_INT(task_fault(task)->address, (uintptr_t)NOWHERE);
    CHECK(task_fault(task)->pc - (uintptr_t)store_to < 32);
    CHECK_TEXT(finish(launch(0, run_nonsense, NULL)), "illegal instruction");
    CHECK_TEXT(finish(launch(0, do_nothing, NULL)), "none");
    await_progress();
    stop = true;
    CHECK_TEXT(finish(bystander), "none");
}

static void trap_in_a_section(void *address)
{
    coro_preempt_disable();
    load_from(address);
}

static void try_twice(void *address)
{
    struct trap_record inner;
    CHECK(!protect_call(trap_in_a_section, address, &inner));
    CHECK(inner.cause == LOAD_ACCESS_FAULT && inner.address == (uintptr_t)address);
    CHECK(protect_call(do_nothing, NULL, &inner));
    store_to(address);
}

static void try_often(void *address)
{
    for (int i = 0; i < 200; i++) {
        struct trap_record outer;
        CHECK(!protect_call(try_twice, address, &outer));
        CHECK(outer.cause == STORE_ACCESS_FAULT && outer.address == (uintptr_t)address);
        CHECK_INT(coro_preempt_enable(), CORO_MISUSE);
        task_move(task_self(), hart_least_loaded());
    }
}

TEST(protected_calls_nest_under_preemption_and_migration)
{
    for (int i = 0; i < TASKS; i++)
        launch(i, try_often, (char *)NOWHERE + (size_t)16 * (size_t)i);
    for (int i = 0; i < TASKS; i++)
        CHECK_TEXT(finish(&tasks[i]), "none");
    struct trap_record record;
    CHECK(!protect_call(run_nonsense, NULL, &record) && record.cause == ILLEGAL_INSTRUCTION);
}

static void be_aborted(void *unused)
{
    struct trap_record record;
    CHECK(!protect_call(work, unused, &record));
    CHECK_TEXT(cause_name(record.cause), "aborted");
    CHECK(!protect_call(do_nothing, NULL, &record));
}

static void work_and_then_be_aborted(void *unused)
{
    work(unused);
    be_aborted(unused);
}

TEST(abort_ends_protected_calls_and_nothing_else)
{
    struct task *task = launch(0, be_aborted, NULL);
    await_progress();
    CHECK_INT(protect_abort(task), CORO_OK);
    CHECK_TEXT(finish(task), "none");
    CHECK_INT(protect_abort(task), CORO_STALE);

    protect_abort(launch(0, work_and_then_be_aborted, NULL));
    await_progress();
    stop = true;
    CHECK_TEXT(finish(task), "none");
}

static void work_held_off(void *has_worked)
{
    struct protected_call *innermost = protect_hold_off();
    work(NULL);
    *(bool *)has_worked = true;
    protect_let_in(innermost);
}

static void be_aborted_late(void *unused)
{
    (void)unused;
    struct trap_record record;
    bool has_worked = false;
    CHECK(!protect_call(work_held_off, &has_worked, &record) && has_worked);
}

TEST(an_abort_that_is_held_off_comes_afterwards)
{
    struct task *task = launch(0, be_aborted_late, NULL);
    await_progress();
    CHECK_INT(protect_abort(task), CORO_OK);
    await_progress();
    await_progress();
    stop = true;
    CHECK_TEXT(finish(task), "none");
}

// Writes over the lowest word of its stack and the one below, as a frame too many would.
static void overrun(void *then_spin)
{
    memset(task_self()->stack - sizeof(long), 0, 2 * sizeof(long));
    if (then_spin != NULL)
        work(NULL);
}

static void spoil_canary(void *unused)
{
    *(long *)task_self()->stack = 0;
    work(unused);
}

TEST(an_overflow_ends_the_task)
{
    CHECK_TEXT(finish(launch(0, overrun, NULL)), "stack overflow");
    CHECK_TEXT(finish(launch(0, overrun, &stop)), "stack overflow");
    CHECK_TEXT(finish(launch(0, spoil_canary, NULL)), "stack overflow");
}

// The frame reaches into the stack below, and touches neither the guard nor the canary on its way.
static void leap(void *unused)
{
    *(volatile char *)__builtin_alloca(sizeof stacks[0]) = 0;
    work(unused);
}

TEST(a_frame_that_leaps_the_guard_is_found_at_the_next_tick)
{
    CHECK_TEXT(finish(launch(1, leap, NULL)), "stack overflow");
}

#ifndef CORO_MACHINE_MODE
// Uses a little more stack each time round, and calls the scheduler at every depth.
static void descend(void *step)
{
    while (!stop) {
        *(volatile char *)__builtin_alloca(16) = 0;
        if (step == NULL)
            continue;
        coro_resume(coro_self());
        coro_pause();
        coro_inject(coro_self(), coro_yield);
    }
}

static void descend_protected(void *unused)
{
    struct trap_record record;
    CHECK(!protect_call(descend, unused, &record));
    CHECK_INT(record.cause, TRAP_STACK_OVERFLOW);
}

TEST(a_guard_page_stops_a_runaway_before_it_does_harm)
{
    finish(launch(0, do_nothing, NULL));
    memset(tasks[0].stack, 'x', STACK_BYTES);
    CHECK_TEXT(finish(launch(1, descend, NULL)), "stack overflow");
    CHECK_TEXT(finish(launch(1, descend, &stop)), "stack overflow");
    finish(launch(1, descend_protected, NULL));
    for (int i = 0; i < STACK_BYTES; i++)
        CHECK_INT(tasks[0].stack[i], 'x');
}
#endif

static void format_numbers(void *first)
{
    for (unsigned n = (unsigned)(uintptr_t)first, i = 0; i < 100000 / TASKS + 1; i++, n += 7) {
        char text[16], expected[] = "<000000000>";
        for (unsigned rest = n, place = 9; rest != 0; rest /= 10)
            expected[place--] = (char)('0' + rest % 10);
        snprintf(text, sizeof text, "<%09u>", n);
        CHECK_TEXT(text, expected);
    }
}

TEST(preempted_tasks_format_different_numbers)
{
    for (int i = 0; i < TASKS; i++)
        launch(i, format_numbers, (void *)((uintptr_t)i * 111111111));
    for (int i = 0; i < TASKS; i++)
        CHECK_TEXT(finish(&tasks[i]), "none");
}

TEST(every_cause_has_a_name)
{
    CHECK_TEXT(cause_name(4), "misaligned load");
    CHECK_TEXT(cause_name(13), "load page fault");
    CHECK_TEXT(cause_name(14), "unknown trap");
    CHECK_TEXT(cause_name(1000), "unknown trap");
}
