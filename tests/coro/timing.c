// Deadlines, slices and latencies, on a clock that counts instructions and so cannot be late.
// Runs on: virt-icount virt-sbi-icount virt-smp-icount unleashed-icount hifive1-icount
// Slow on: hifive1-icount
#include "tests/coro/support/tasks.h"

#define TICK_US 100ul
enum { SLEEPERS = MOST_TASKS - 1, SPINNERS = XLEN == 64 ? 64 : 5 };

static coro_time us(uint64_t microseconds)
{
    return time_from(microseconds, TIME_US);
}

static void spin_for(coro_time duration)
{
    for (coro_time until = time_now() + duration; time_now() < until;) {
        for (volatile int i = 0; i < 100; i++)
            continue;
    }
}

static struct sleeper {
    coro_id id;
    coro_time deadline;
} sleepers[SLEEPERS];
static const struct sleeper *last_woken;
static unsigned woken;

static void sleep_in_turn(void *data)
{
    const struct sleeper *self = data;
    if (coro_sleep_until(self->deadline) != CORO_OK)
        return;
    const struct sleeper *last = last_woken;
    CHECK(time_now() >= self->deadline);
    CHECK(last == NULL || last->deadline < self->deadline ||
          (last->deadline == self->deadline && last < self));
    last_woken = self;
    woken++;
}

TEST(sleepers_wake_by_deadline_and_equal_ones_in_order)
{
    for (uint32_t seed = 1; seed <= 3; seed++) {
        uint32_t state = seed * 2654435761u;
        begin(NO_TICK_US);
        last_woken = NULL;
        woken = 0;
        coro_time soon = time_after(20, TIME_MS);
        for (unsigned i = 0; i < SLEEPERS; i++) {
            sleepers[i].deadline = soon + us(10) * (next_random(&state) % (SLEEPERS / 2));
            sleepers[i].id = spawn(sleep_in_turn, &sleepers[i]);
        }
        for (unsigned i = 0; i < SLEEPERS; i += 3)
            coro_cancel(sleepers[i].id);
        end();
        CHECK_INT(woken, SLEEPERS * 2 / 3);
    }
}

// The dearest single step in the life of `count` sleepers, whose deadlines rise or fall.
static uint64_t dearest_step(unsigned count, bool rising)
{
    uint64_t dearest = 0;
    coro_time later = time_after(1, TIME_SECONDS);
    begin(NO_TICK_US);
    for (unsigned step = 0; step < 2 * count; step++) {
        struct sleeper *sleeper = &sleepers[step % count];
        uint64_t before = hart_instructions();
        if (step < count) {
            sleeper->deadline = rising ? later + step : later - step;
            sleeper->id = spawn(sleep_in_turn, sleeper);
        } else {
            coro_cancel(sleeper->id);
        }
        coro_count(&(struct coro_counts){0});
        uint64_t cost = hart_instructions() - before;
        dearest = cost > dearest ? cost : dearest;
    }
    end();
    return dearest;
}

// A walk would cost at least three instructions a task.
TEST(no_operation_walks_all_tasks)
{
    if (hart_count() > 1)
        return; // QEMU's instret then counts the other harts' instructions too
    CHECK(dearest_step(SLEEPERS, true) < dearest_step(2, true) + 700);
    CHECK(dearest_step(SLEEPERS, false) < dearest_step(2, false) + 700);
}

static void sleep_and_be_punctual(void *deadline)
{
    CHECK_INT(coro_sleep_until(*(coro_time *)deadline), CORO_OK);
    CHECK(time_now() - *(coro_time *)deadline < us(50));
    note((char)('0' + hart_self()));
}

TEST(a_sleep_keeps_its_deadline_when_detached_and_moved)
{
    begin(TICK_US);
    coro_time deadline = time_after(10, TIME_MS);
    coro_id id = spawn(sleep_and_be_punctual, &deadline);
    coro_detach(id);
    coro_sleep(us(3000));
    coro_attach(id, nth_hart(1));
    end();
    CHECK_INT(trace()[0], '0' + hart_id(nth_hart(1)));
}

static void note_each_turn(void *letter)
{
    for (unsigned long seen = ~0ul; !ending(); spin_for(us(2))) {
        unsigned long turns = info_of(coro_self()).preemptions;
        if (turns != seen)
            note_letter(letter);
        seen = turns;
    }
}

TEST(ticks_pass_the_hart_round)
{
    begin(TICK_US);
    coro_preempt_disable();
    coro_id a = spawn(note_each_turn, "a");
    spawn(note_each_turn, "b");
    spawn(note_each_turn, "c");
    coro_preempt_enable();
    coro_time start = time_now();
    coro_set_urgent(coro_self(), true);
    coro_sleep_until(start + us(TICK_US * 17 / 2));
    CHECK_TEXT(trace(), "abcabcabc");
    CHECK(info_of(a).preemptions == 3 && info_of(a).switches == 3);
    CHECK(info_of(a).cpu_time > us(TICK_US * 5 / 2) && info_of(a).cpu_time < us(TICK_US * 7 / 2));
    end();
}

TEST(a_busy_urgent_task_leaves_every_third_slice)
{
    unsigned long preemptions = info_of(coro_self()).preemptions;
    begin(TICK_US);
    coro_set_urgent(coro_self(), true);
    spin_for(us(6 * TICK_US)); // alone, it keeps the hart
    CHECK_INT(info_of(coro_self()).preemptions, preemptions);
    coro_id a = spawn(spin, NULL), b = spawn(spin, NULL);
    spin_for(us(60 * TICK_US));
    CHECK(info_of(a).cpu_time > us(9 * TICK_US) && info_of(a).cpu_time < us(12 * TICK_US));
    CHECK(info_of(b).cpu_time > us(9 * TICK_US) && info_of(b).cpu_time < us(12 * TICK_US));
    end();
}

// Works for `percent` of each slice, and in the middle of that work comes the tick.
static coro_time worst_lateness_astride_the_tick(unsigned percent)
{
    coro_time worst = 0, half = us(TICK_US) * percent / 200;
    for (int slice = 0; slice < 60; slice++) {
        coro_time tick = nth_hart(0)->slice_end;
        coro_sleep_until(tick - half);
        spin_for(2 * half);
        coro_time late = time_now() - (tick + half);
        worst = late > worst ? late : worst;
    }
    return worst;
}

TEST(an_urgent_task_within_its_share_loses_no_slice_though_every_tick_finds_it_running)
{
    begin(TICK_US);
    coro_set_urgent(coro_self(), true);
    coro_id a = spawn(spin, NULL), b = spawn(spin, NULL);
    CHECK(worst_lateness_astride_the_tick(10) < us(10));
    CHECK(worst_lateness_astride_the_tick(60) < us(10));
    // They have had 90% of 60 slices and 40% of 60, and must have taken turns.
    CHECK(info_of(a).cpu_time > us(35 * TICK_US) && info_of(b).cpu_time > us(35 * TICK_US));
    end();
}

TEST(an_urgent_task_that_dodges_the_tick_still_leaves_a_third)
{
    begin(TICK_US);
    coro_set_urgent(coro_self(), true);
    coro_id a = spawn(spin, NULL);
    coro_time start = time_now();
    for (int slice = 0; slice < 100; slice++) {
        coro_time tick = nth_hart(0)->slice_end;
        while (time_now() < tick - us(3))
            continue;
        coro_sleep_until(tick + us(3));
    }
    coro_time percent = 100 * info_of(a).cpu_time / (time_now() - start);
    CHECK(percent >= 30 && percent <= 36);
    end();
}

TEST(equal_strict_priorities_share_the_ticks_and_leave_nothing_to_lower_ones)
{
    begin(TICK_US);
    coro_set_priority(coro_self(), 3);
    coro_id a = spawn_at(2, spin, NULL), b = spawn_at(2, spin, NULL);
    coro_id lower[] = {spawn_at(1, spin, NULL), spawn_urgent(spin, NULL), spawn(spin, NULL)};
    coro_sleep(us(40 * TICK_US));
    CHECK(info_of(a).cpu_time > us(18 * TICK_US) && info_of(b).cpu_time > us(18 * TICK_US));
    for (int i = 0; i < 3; i++)
        CHECK(info_of(lower[i]).cpu_time == 0 && info_of(lower[i]).switches == 0);
    end();
}

// An instruction takes a nanosecond here.
TEST(an_urgent_task_wakes_promptly_among_spinners)
{
    begin(TICK_US);
    coro_set_urgent(coro_self(), true);
    for (int i = 0; i < SPINNERS; i++)
        spawn(spin, NULL);
    for (int i = 0; i < 50; i++) {
        coro_time deadline = time_after(137, TIME_US);
        coro_sleep_until(deadline);
        CHECK(time_now() - deadline <= us(hart_has_sstc() ? 1 : 5));
    }
    end();
}

// CPU time is sampled only in the interrupt.
TEST(a_lone_spinner_keeps_seeing_ticks)
{
    begin(TICK_US);
    for (int tick = 0; tick < 50; tick++) {
        coro_time before = info_of(coro_self()).cpu_time;
        spin_for(us(TICK_US * 11 / 10));
        CHECK(info_of(coro_self()).cpu_time > before);
    }
    end();
}

TEST(a_tick_waits_for_the_end_of_a_section)
{
    begin(TICK_US);
    coro_preempt_disable();
    spawn(note_letter, "a");
    spin_for(us(TICK_US * 7 / 2));
    note('1');
    coro_preempt_enable();
    note('0');
    end();
    CHECK_TEXT(trace(), "1a0");
}

static void note_injected(void)
{
    note('i');
    CHECK_INT(coro_sleep(1), CORO_OK);
}

static void spin_in_a_section(void *unused)
{
    coro_preempt_disable();
    coro_inject(coro_self(), note_injected);
    spin_for(us(2 * TICK_US));
    note('s');
    coro_preempt_enable();
    spin(unused);
}

TEST(an_injected_call_comes_once_and_at_a_safe_point)
{
    begin(TICK_US);
    coro_id id = spawn(spin_in_a_section, NULL);
    coro_sleep(us(4 * TICK_US));
    CHECK_TEXT(trace(), "si");
    coro_inject(id, note_injected);
    coro_sleep(us(4 * TICK_US));
    end();
    CHECK_TEXT(trace(), "sii");
}

TEST(busy_time_counts_work_and_not_idling)
{
    begin(TICK_US);
    coro_time before = hart_busy_time(hart_self()), cpu_before = info_of(coro_self()).cpu_time;
    for (int i = 0; i < 10; i++) {
        spin_for(us(TICK_US / 2));
        coro_sleep(us(1000));
    }
    coro_time busy = hart_busy_time(hart_self()) - before;
    coro_time cpu = info_of(coro_self()).cpu_time - cpu_before;
    CHECK(busy >= us(5 * TICK_US) && busy < us(6 * TICK_US));
    CHECK(cpu >= us(5 * TICK_US) && cpu <= busy + us(5));
    CHECK(hart_count() == 1 || coro_busy_time(nth_hart(2)) < us(1000));
    end();
}
