// A task's life on one hart, with no ticks: ids, pausing, cancelling, joining and clean-up.
// Runs on: virt virt-sbi virt-smp virt-smp-sbi unleashed-smp hifive1
#include "tests/coro/support/tasks.h"

#include <limits.h>
#include <string.h>

#include "drivers/csr.h"
#include "lib/coro/scheduler.h"

static enum coro_result result;

static void pause_once(void *unused)
{
    (void)unused;
    result = coro_pause();
}

static void know_thyself(void *id)
{
    CHECK(coro_self().record == ((coro_id *)id)->record);
    CHECK_INT(coro_self().number, ((coro_id *)id)->number);
    CHECK(coro_local() == &result);
    note('a');
    coro_exit();
}

TEST(a_task_has_its_id_data_and_local_from_the_start)
{
    coro_id id;
    begin(NO_TICK_US);
    struct coro_config config = task_config(know_thyself, &id);
    config.local = &result;
    CHECK_INT(coro_start(&config, &id), CORO_OK);
    struct coro_counts counts;
    coro_count(&counts);
    CHECK_INT(counts.last_number, id.number);
    CHECK_INT(spawn(note_letter, "b").number, id.number + 1);
    end();
    CHECK_TEXT(trace(), "ab");
}

TEST(numbers_skip_zero_when_they_wrap)
{
    begin(NO_TICK_US);
    unsigned long last = coro_shared.last_number;
    coro_shared.last_number = ULONG_MAX;
    CHECK_INT(spawn(note_letter, "a").number, 1);
    coro_shared.last_number = last;
    end();
}

TEST(a_bad_start_is_refused)
{
    begin(NO_TICK_US);
    struct coro_config good = task_config(note_letter, "a"), bad[] = {good, good, good, good, good};
    bad[0].record = NULL;
    bad[1].entry = NULL;
    bad[2].stack = NULL;
    bad[3].stack_size = CORO_STACK_RESERVE - 1;
    bad[4].priority = CORO_TOP_PRIORITY + 1;
    for (int i = 0; i < 5; i++)
        CHECK_INT(coro_start(&bad[i], NULL), CORO_MISUSE);
    CHECK_INT(coro_start(&good, NULL), CORO_OK);
    end();
    CHECK_TEXT(trace(), "a");
}

static void check_stale(coro_id id)
{
    CHECK_INT(coro_resume(id), CORO_STALE);
    CHECK_INT(coro_cancel(id), CORO_STALE);
    CHECK_INT(coro_detach(id), CORO_STALE);
    CHECK_INT(coro_attach(id, NULL), CORO_STALE);
    CHECK_INT(coro_set_urgent(id, true), CORO_STALE);
    CHECK_INT(coro_set_priority(id, 1), CORO_STALE);
    CHECK_INT(coro_set_movable(id, true), CORO_STALE);
    CHECK_INT(coro_inject(id, coro_exit), CORO_STALE);
}

TEST(a_stale_id_is_reported_and_reaches_nobody)
{
    coro_id old;
    struct coro_info info;
    begin(NO_TICK_US);
    check_stale((coro_id){0});
    CHECK_INT(coro_join((coro_id){0}, CORO_FOREVER), CORO_STALE);
    struct coro_config config = task_config(note_letter, "a");
    coro_start(&config, &old);
    check_stale(old);
    CHECK_INT(coro_join(old, CORO_FOREVER), CORO_OK);
    CHECK(info_of(old).state == CORO_FINISHED && info_of(old).hart == NULL);

    coro_id heir = spawn(pause_once, NULL);
    CHECK(heir.record == old.record);
    check_stale(old);
    CHECK_INT(coro_join(old, CORO_FOREVER), CORO_STALE);
    CHECK_INT(coro_inspect(old, &info), CORO_STALE);
    CHECK_INT(info_of(heir).state, CORO_PAUSED);
    coro_resume(heir);
    end();
}

TEST(an_early_resume_is_kept_and_several_count_as_one)
{
    begin(NO_TICK_US);
    coro_resume(coro_self());
    coro_resume(coro_self());
    CHECK_INT(coro_sleep(1), CORO_OK); // which neither ends for it nor uses it up
    CHECK_INT(coro_pause(), CORO_OK);
    CHECK_INT(coro_pause_until(CORO_NO_WAIT), CORO_TIMEOUT);
    CHECK_INT(coro_pause_until(time_now()), CORO_TIMEOUT);
    end();
}

static void sleep_for_ever(void *unused)
{
    (void)unused;
    result = coro_sleep(CORO_FOREVER - 1);
}

static void pause_for_a_day(void *unused)
{
    (void)unused;
    result = coro_pause_until(time_after(86400, TIME_SECONDS));
}

static void join_starter(void *id)
{
    result = coro_join(*(coro_id *)id, CORO_FOREVER);
}

TEST(cancel_ends_any_wait_and_resume_only_a_pause)
{
    void (*const waits[])(void *) = {pause_once, pause_for_a_day, sleep_for_ever, join_starter};
    coro_id self = coro_self();
    for (int i = 0; i < 4; i++) {
        begin(NO_TICK_US);
        CHECK_INT(coro_cancel(spawn(waits[i], &self)), CORO_OK);
        end();
        CHECK_INT(result, CORO_CANCELLED);

        coro_id id = spawn(waits[i], &self);
        coro_resume(id);
        CHECK_INT(info_of(id).state, i < 2 ? CORO_READY : CORO_PAUSED);
        coro_cancel(id);
        end();
        CHECK_INT(result, i < 2 ? CORO_OK : CORO_CANCELLED);
    }
}

TEST(an_early_cancel_is_kept_for_one_wait)
{
    begin(NO_TICK_US);
    coro_cancel(coro_self());
    CHECK_INT(coro_pause_until(CORO_NO_WAIT), CORO_TIMEOUT);
    CHECK_INT(coro_pause(), CORO_CANCELLED);
    CHECK_INT(coro_sleep_until(0), CORO_OK);
    end();
}

static coro_id paused;

static void try_to_wait(void)
{
    CHECK_INT(coro_pause(), CORO_MISUSE);
    CHECK_INT(coro_pause_until(CORO_NO_WAIT), CORO_MISUSE);
    CHECK_INT(coro_sleep(1), CORO_MISUSE);
    CHECK_INT(coro_join(paused, CORO_FOREVER), CORO_MISUSE);
    CHECK_INT(coro_join(paused, CORO_NO_WAIT), CORO_TIMEOUT);
    CHECK_INT(coro_join(coro_self(), CORO_NO_WAIT), CORO_TIMEOUT);
    CHECK_INT(coro_resume(paused), CORO_OK);
}

TEST(waiting_in_the_wrong_context_is_reported)
{
    begin(NO_TICK_US);
    paused = spawn(pause_once, NULL);
    with_interrupts_off(try_to_wait);
    CHECK_INT(coro_join(coro_self(), CORO_FOREVER), CORO_MISUSE);
    CHECK_INT(coro_inject(paused, NULL), CORO_MISUSE);
    end();
}

static void join_paused(void *letter)
{
    CHECK_INT(coro_join(paused, CORO_FOREVER), CORO_OK);
    note_letter(letter);
}

TEST(every_joiner_is_woken)
{
    begin(NO_TICK_US);
    paused = spawn(pause_once, NULL);
    spawn(join_paused, "a");
    spawn(join_paused, "b");
    CHECK_INT(coro_join(paused, time_after(1, TIME_MS)), CORO_TIMEOUT);
    coro_resume(paused);
    end();
    CHECK_TEXT(trace(), "ab");
}

static struct coro_config reborn;

// Wrecks the finished task's memory, and starts another in it.
static void recycle(void *letter)
{
    CHECK(letter == reborn.data && coro_self().record == NULL && coro_local() == NULL);
    CHECK_INT(coro_pause(), CORO_MISUSE);
    note('c');
    memset(reborn.stack, 0xff, reborn.stack_size);
    memset(reborn.record, 0xff, sizeof *reborn.record);
    reborn.cleanup = NULL;
    reborn.data = "b";
    start_with(reborn);
}

TEST(the_clean_up_hook_may_reuse_the_stack_and_record)
{
    begin(NO_TICK_US);
    reborn = task_config(note_letter, "a");
    reborn.cleanup = recycle;
    coro_start(&reborn, NULL);
    end();
    CHECK_TEXT(trace(), "acb");
}

static void check_counts(unsigned ready, unsigned waiting, unsigned detached)
{
    struct coro_counts counts;
    coro_count(&counts);
    CHECK_INT(counts.running, 1);
    CHECK_INT(counts.ready, ready);
    CHECK_INT(counts.paused, waiting);
    CHECK_INT(counts.detached, detached);
}

TEST(counts_and_states_follow_each_step)
{
    begin(NO_TICK_US);
    CHECK_INT(info_of(coro_self()).state, CORO_RUNNING);
    coro_id a = spawn(pause_once, NULL), b = spawn(sleep_for_ever, NULL);
    check_counts(0, 2, 0);
    coro_detach(a);
    coro_detach(a);
    check_counts(0, 1, 1);
    coro_resume(a); // kept until it is attached
    coro_set_urgent(a, false);
    coro_yield();
    CHECK(info_of(a).state == CORO_DETACHED && info_of(a).hart == NULL);
    check_counts(0, 1, 1);
    coro_attach(a, NULL);
    CHECK(info_of(a).state == CORO_READY && info_of(a).hart == nth_hart(0));
    check_counts(1, 1, 0);
    coro_cancel(b);
    check_counts(2, 0, 0);
    end();
    CHECK(info_of(a).switches == 1 && info_of(a).preemptions == 0);
}

static void detach_self_and_exit(void)
{
    coro_detach(coro_self());
    coro_exit();
}

static void exit_with_an_errand(void *unused)
{
    (void)unused;
    with_interrupts_off(detach_self_and_exit);
}

TEST(a_task_that_ends_leaves_no_errand_behind)
{
    begin(NO_TICK_US);
    struct coro_config config = task_config(exit_with_an_errand, NULL);
    csr_clear(CSR_IE, 1 << IRQ_SOFTWARE); // or the errand would be run before it can be seen
    coro_start(&config, NULL);
    CHECK(nth_hart(0)->errands == NULL);
    csr_set(CSR_IE, 1 << IRQ_SOFTWARE);
    end();
}

static void check_alignment(void *unused)
{
    (void)unused;
    uintptr_t sp;
    __asm__ volatile("mv %0, sp" : "=r"(sp));
    note(sp % 16 == 0 ? 'a' : '!');
}

TEST(a_1003_byte_stack_at_an_odd_address_is_aligned_and_kept_to)
{
    static _Alignas(16) char memory[1024];
    begin(NO_TICK_US);
    struct coro_config config = task_config(check_alignment, NULL);
    config.stack = &memory[3];
    config.stack_size = 1003;
    start_with(config);
    end();
    CHECK_TEXT(trace(), "a");
    for (size_t i = 0; i < sizeof memory; i++)
        CHECK((i >= 3 && i < 1006) || memory[i] == 0);
}
