// Strict priorities and their inheritance, as strings of letters. No ticks, and one hart.
// Runs on: virt virt-sbi virt-smp unleashed-smp hifive1
#include "tests/coro/support/tasks.h"

#include <string.h>

static struct coro_mutex mutexes[3];
static struct coro_semaphore semaphore;
static struct coro_channel channel;
static struct coro_queue queue;

// The caller outranks all others, and so decides when they run.
static void begin_at_the_top(void)
{
    begin(NO_TICK_US);
    memset(mutexes, 0, sizeof mutexes);
    coro_set_priority(coro_self(), CORO_TOP_PRIORITY);
}

// Returns once every other task waits.
static void let_others_run(void)
{
    for (struct coro_counts counts; coro_count(&counts), counts.ready != 0;)
        coro_sleep(time_from(200, TIME_US));
    check_scheduler();
}

static unsigned priority_of(coro_id id)
{
    return info_of(id).priority;
}

TEST(the_highest_level_runs_first_and_equals_in_order)
{
    begin_at_the_top();
    spawn(note_letter, "o");
    spawn_at(1, note_letter, "1");
    spawn_at(5, note_letter, "a");
    spawn_urgent(note_letter, "u");
    spawn_at(3, note_letter, "3");
    spawn_at(5, note_letter, "b");
    note('m');
    end();
    CHECK_TEXT(trace(), "mab31uo");
}

static void note_each_resume(void *letter)
{
    while (coro_pause() == CORO_OK)
        note_letter(letter);
}

TEST(each_priority_interrupts_the_one_below_which_keeps_its_turn)
{
    for (unsigned low = 0; low < CORO_TOP_PRIORITY; low++) {
        begin(NO_TICK_US);
        coro_set_priority(coro_self(), low);
        coro_id equal = spawn_at(low, note_each_resume, "e");
        coro_id high = spawn_at(low + 1, note_each_resume, "H");
        let_others_run();
        unsigned long preemptions = info_of(coro_self()).preemptions;
        coro_resume(equal);
        CHECK_INT(coro_resume(high), CORO_OK);
        note('m');
        CHECK_INT(info_of(coro_self()).preemptions, preemptions + 1);
        coro_cancel(equal);
        coro_cancel(high);
        end();
        CHECK_TEXT(trace(), "Hme");
    }
}

TEST(a_priority_can_be_changed_and_hides_the_class)
{
    begin_at_the_top();
    coro_id a = spawn_urgent(note_letter, "a"), b = spawn(note_letter, "b");
    coro_id c = spawn_at(4, note_letter, "c"), d = spawn_at(2, note_letter, "d");
    CHECK_INT(coro_set_priority(b, CORO_TOP_PRIORITY + 1), CORO_MISUSE);
    CHECK_INT(coro_set_priority(b, 256), CORO_MISUSE);
    CHECK_INT(coro_set_priority(b, 3), CORO_OK);
    coro_set_priority(c, 0);
    coro_set_urgent(d, true);
    CHECK(priority_of(a) == 0 && priority_of(b) == 3 && priority_of(d) == 2);
    end();
    CHECK_TEXT(trace(), "bdac");
}

static void nap(void)
{
    coro_sleep(1);
}

TEST(a_task_that_gives_way_in_a_section_gives_way_to_the_highest)
{
    for (int i = 0; i < 2; i++) {
        begin(NO_TICK_US);
        coro_preempt_disable();
        spawn(note_letter, "o");
        spawn_at(1, note_letter, "H");
        note('m');
        (i == 0 ? coro_yield : nap)();
        coro_preempt_enable();
        end();
        CHECK_TEXT(trace(), "mHo");
    }
}

static void close_section(void)
{
    coro_preempt_enable();
    note('s');
}

TEST(a_section_that_ends_with_interrupts_off_gives_way_once_they_are_on)
{
    begin(NO_TICK_US);
    coro_preempt_disable();
    coro_id high = spawn_at(1, note_letter, "H");
    with_interrupts_off(close_section);
    while (info_of(high).state != CORO_FINISHED)
        continue;
    end();
    CHECK_TEXT(trace(), "sH");
}

// ---- Waiters ----

static enum { MUTEX, SEMAPHORE, CHANNEL, QUEUE, KINDS } kind;
static int tickets;

static bool take_ticket(void *unused)
{
    (void)unused;
    return tickets > 0 && tickets-- > 0;
}

static void wait_and_note(void *letter)
{
    uintptr_t word;
    CHECK_INT(kind == MUTEX       ? coro_mutex_lock(&mutexes[0], CORO_FOREVER)
              : kind == SEMAPHORE ? coro_semaphore_take(&semaphore, CORO_FOREVER)
              : kind == CHANNEL   ? coro_channel_receive(&channel, &word, CORO_FOREVER)
                                  : coro_wait(&queue, take_ticket, NULL, CORO_FOREVER),
              CORO_OK);
    note_letter(letter);
    if (kind == MUTEX)
        coro_mutex_unlock(&mutexes[0]);
}

static void serve_one(void)
{
    if (kind == MUTEX) {
        coro_mutex_unlock(&mutexes[0]); // the first time only; the waiters pass it on
    } else if (kind == SEMAPHORE) {
        coro_semaphore_give(&semaphore);
    } else if (kind == CHANNEL) {
        coro_channel_send(&channel, 0, CORO_FOREVER);
    } else {
        tickets++;
        coro_wake_one(&queue);
    }
    let_others_run();
}

TEST(waiters_are_served_by_priority_and_else_as_they_came)
{
    static const unsigned priorities[] = {0, 2, 0, 4, 2, 1};
    static uintptr_t slot;
    coro_channel_init(&channel, &slot, 1);
    for (kind = 0; kind < KINDS; kind++) {
        coro_id ids[6];
        begin_at_the_top();
        coro_mutex_lock(&mutexes[0], CORO_FOREVER);
        for (int i = 0; i < 6; i++) {
            ids[i] = spawn_at(priorities[i], wait_and_note, &"oau4bx"[i]);
            coro_set_urgent(ids[i], i == 2);
            let_others_run();
        }
        coro_set_priority(ids[5], 3);
        for (int i = 0; i < 6; i++)
            serve_one();
        end();
        CHECK_TEXT(trace(), "4xabou");
    }
}

// ---- Inheritance ----

// Follows a script: a digit locks that mutex, '.' pauses, '!' exits, and a letter is noted. At the
// end, or when a wait is cancelled, it unlocks what it holds, the first mutex first.
static void act(void *script)
{
    for (const char *step = script; *step != '\0'; step++) {
        if (*step == '!')
            coro_exit();
        else if (*step >= 'A')
            note(*step);
        else if ((*step == '.' ? coro_pause()
                               : coro_mutex_lock(&mutexes[*step - '0'], CORO_FOREVER)) != CORO_OK)
            break;
    }
    for (int i = 0; i < 3; i++)
        coro_mutex_unlock(&mutexes[i]);
}

static coro_id start(unsigned priority, const char *script)
{
    coro_id id = spawn_at(priority, act, (void *)script);
    let_others_run();
    return id;
}

TEST(a_holder_runs_ahead_of_the_middle_and_falls_back_when_it_unlocks)
{
    begin_at_the_top();
    coro_id low = start(0, "0.l");
    start(4, "0H");
    CHECK_INT(priority_of(low), 4);
    spawn_at(2, note_letter, "M");
    coro_resume(low);
    end();
    CHECK_TEXT(trace(), "lHM");
}

TEST(inheritance_follows_a_chain_up_and_down)
{
    begin_at_the_top();
    coro_id a = start(0, "0.a"), b = start(1, "10b"), c = start(0, "21c"), d = start(4, "2d");
    CHECK(priority_of(a) == 4 && priority_of(b) == 4 && priority_of(c) == 4);
    coro_set_priority(d, 5);
    CHECK_INT(priority_of(a), 5);
    coro_set_priority(a, 2);
    CHECK_INT(priority_of(a), 5);
    coro_set_priority(a, 0);
    coro_cancel(d);
    CHECK(priority_of(a) == 1 && priority_of(b) == 1 && priority_of(c) == 0);
    coro_resume(a);
    end();
    CHECK_TEXT(trace(), "abc");
}

TEST(a_waiter_that_times_out_takes_its_priority_back_at_once)
{
    begin_at_the_top();
    coro_id holder = start(1, "0.");
    coro_id middle = start(3, "0");
    CHECK_INT(coro_mutex_lock(&mutexes[0], time_after(1, TIME_MS)), CORO_TIMEOUT);
    CHECK_INT(priority_of(holder), 3);
    coro_cancel(middle);
    CHECK_INT(priority_of(holder), 1);
    coro_resume(holder);
    end();
}

TEST(a_holder_of_two_keeps_the_priority_of_the_other)
{
    begin_at_the_top();
    coro_mutex_lock(&mutexes[0], CORO_FOREVER);
    coro_mutex_lock(&mutexes[1], CORO_FOREVER);
    start(4, "0a");
    start(2, "1b");
    coro_set_priority(coro_self(), 0);
    CHECK_INT(priority_of(coro_self()), 4);
    coro_mutex_unlock(&mutexes[0]);
    CHECK_INT(priority_of(coro_self()), 2);
    coro_mutex_unlock(&mutexes[1]);
    CHECK_INT(priority_of(coro_self()), 0);
    end();
    CHECK_TEXT(trace(), "ab");
}

TEST(an_heir_inherits_from_those_who_still_wait)
{
    begin_at_the_top();
    coro_mutex_lock(&mutexes[0], CORO_FOREVER);
    coro_id heir = start(4, "0.");
    start(2, "0");
    coro_mutex_unlock(&mutexes[0]);
    coro_set_priority(heir, 0);
    CHECK_INT(priority_of(heir), 2);
    coro_resume(heir);
    end();
}

TEST(a_deadlock_does_not_hang_the_scheduler)
{
    begin_at_the_top();
    coro_id a = start(1, "0.1a"), b = start(2, "10b");
    coro_resume(a);
    let_others_run();
    coro_cancel(start(5, "0"));
    coro_cancel(a);
    CHECK(priority_of(a) == 2 && priority_of(b) == 2);
    end();
    CHECK_TEXT(trace(), "b");
}

TEST(a_holder_that_has_ended_passes_nothing_to_its_record_s_next_task)
{
    begin_at_the_top();
    start(0, "0!");
    end();
    coro_set_priority(coro_self(), CORO_TOP_PRIORITY);
    coro_id next = start(0, "."), waiter = start(3, "0");
    CHECK(priority_of(next) == 0 && info_of(waiter).state == CORO_PAUSED);
    coro_cancel(waiter);
    coro_resume(next);
    end();
}

TEST(an_urgent_waiter_lends_nothing)
{
    begin_at_the_top();
    coro_id holder = start(0, "0.h");
    spawn_urgent(act, "0U");
    let_others_run();
    spawn(note_letter, "o");
    coro_resume(holder);
    end();
    CHECK_TEXT(trace(), "ohU");
}
