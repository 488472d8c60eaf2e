// Tasks that wake, stop and move each other under a fast tick, on as many harts as there are.
// Runs on: virt virt-sbi virt-smp virt-smp-sbi unleashed-smp hifive1
#include "tests/coro/support/pattern.h"
#include "tests/coro/support/tasks.h"

#include <stdatomic.h>

enum { FAST_TICK_US = 200, MOVERS = XLEN == 64 ? 100 : 6 };

static void nap(void)
{
    coro_sleep(time_from(200, TIME_US));
}

static coro_id players[2];
static unsigned ball; // ordered by pause and resume alone

// The resume comes now before the pause and now after it. A lost one is a hang.
static void play(void *side)
{
    for (unsigned stroke = side != NULL; stroke < 2000; stroke += 2) {
        CHECK_INT(coro_pause(), CORO_OK);
        CHECK_INT(ball++, stroke);
        coro_resume(players[side == NULL]);
        pattern_delay(stroke % 64 * 50ul);
    }
}

TEST(a_resume_that_races_with_its_pause_is_not_lost)
{
    begin(FAST_TICK_US);
    players[0] = spawn_on(1, play, NULL);
    players[1] = spawn_on(2, play, &ball);
    coro_resume(players[0]);
    end();
    CHECK_INT(ball, 2000);
}

static struct mover {
    coro_id id;
    atomic_uint rounds;
    atomic_uint hart;
} movers[MOVERS];

static void work_and_pause(void *data)
{
    struct mover *mover = data;
    while (coro_pause() == CORO_OK) {
        CHECK(pattern_hold((uintptr_t)mover, 300));
        mover->hart = hart_self();
        mover->rounds++;
    }
}

TEST(paused_tasks_move_back_and_forth)
{
    begin(FAST_TICK_US);
    for (unsigned i = 0; i < MOVERS; i++)
        movers[i].id = spawn_on(i, work_and_pause, &movers[i]);
    for (unsigned round = 1; round <= 20; round++) {
        for (unsigned i = 0; i < MOVERS; i++) {
            while (info_of(movers[i].id).state != CORO_PAUSED)
                nap();
            CHECK_INT(coro_detach(movers[i].id), CORO_OK);
        }
        for (unsigned i = 0; i < MOVERS; i++) {
            CHECK_INT(coro_attach(movers[i].id, nth_hart(i + round % 2)), CORO_OK);
            coro_resume(movers[i].id);
        }
        for (unsigned i = 0; i < MOVERS; i++) {
            while (movers[i].rounds < round)
                nap();
            CHECK_INT(movers[i].hart, hart_id(nth_hart(i + round % 2)));
        }
    }
    for (unsigned i = 0; i < MOVERS; i++)
        coro_cancel(movers[i].id);
    end();
}

static struct coro_mutex mutexes[2];
static atomic_uint holders[2];

// Half of the callers take the two in the other order, so only time-outs end their deadlocks.
static void hold_mutexes(uint32_t seed, unsigned count)
{
    unsigned held = 0;
    for (; held < count; held++) {
        unsigned which = (seed / 8 + held) % 2;
        if (coro_mutex_lock(&mutexes[which], time_after(seed % 900, TIME_US)) != CORO_OK)
            break;
        CHECK_INT(holders[which]++, 0);
        coro_yield();
    }
    while (held-- > 0) {
        unsigned which = (seed / 8 + held) % 2;
        holders[which]--;
        CHECK_INT(coro_mutex_unlock(&mutexes[which]), CORO_OK);
    }
}

static void do_anything(void *data)
{
    uint32_t seed = (uint32_t)(uintptr_t)data;
    while (!ending()) {
        uint32_t choice = next_random(&seed) % 8;
        if (choice == 0)
            coro_preempt_disable();
        CHECK(pattern_hold(seed, 1 + seed % 200));
        if (choice == 0)
            coro_preempt_enable();
        else if (choice < 3)
            CHECK(pattern_call(seed, coro_yield));
        else if (choice < 5)
            coro_pause_until(time_after(seed % 500, TIME_US));
        else if (choice < 7)
            hold_mutexes(seed, choice - 4);
    }
}

static void meddle(coro_id id, uint32_t choice)
{
    if (choice % 8 == 0)
        CHECK_INT(coro_detach(id), CORO_OK);
    else if (choice % 8 == 1)
        CHECK_INT(coro_set_urgent(id, choice % 64 == 1), CORO_OK);
    else if (choice % 8 == 2)
        CHECK_INT(coro_resume(id), CORO_OK);
    else if (choice % 8 == 3)
        CHECK_INT(coro_inject(id, coro_yield), CORO_OK);
    else if (choice % 8 == 4)
        CHECK_INT(coro_set_priority(id, choice / 8 % CORO_TOP_PRIORITY), CORO_OK);
    else if (choice % 16 == 5)
        CHECK_INT(coro_cancel(id), CORO_OK);
    else if (choice % 16 == 13)
        CHECK_INT(coro_set_movable(id, true), CORO_OK);
    else
        CHECK_INT(coro_attach(id, nth_hart(choice / 8)), CORO_OK);
}

TEST(tasks_are_moved_whatever_they_are_doing)
{
    uint32_t seed = 1;
    begin(FAST_TICK_US);
    coro_set_priority(coro_self(), CORO_TOP_PRIORITY);
    for (unsigned i = 0; i < MOVERS; i++)
        movers[i].id = spawn_on(i, do_anything, &movers[i]);
    for (int step = 0; step < 5000; step++) {
        coro_id id = movers[next_random(&seed) % MOVERS].id;
        meddle(id, next_random(&seed));
        struct coro_counts counts;
        coro_count(&counts);
        CHECK(counts.running <= hart_count() && counts.ready <= MOVERS && counts.paused <= MOVERS);
        CHECK_INT(counts.running + counts.ready + counts.paused + counts.detached, MOVERS + 1);
        if (step % 16 == 0) {
            coro_balance();
            check_scheduler();
            nap();
        }
    }
    for (unsigned i = 0; i < MOVERS; i++)
        coro_attach(movers[i].id, nth_hart(i));
    end();
}

static void brief_life(void *delay)
{
    pattern_delay((uintptr_t)delay);
}

// An errand that outlived its task would touch a record that is already the next task's.
TEST(a_task_may_finish_while_it_is_being_moved)
{
    for (uintptr_t round = 0; round < 300; round++) {
        begin(FAST_TICK_US);
        coro_id id = spawn_on(1, brief_life, (void *)(round * 300));
        for (unsigned hart = 2; hart < 6; hart++)
            coro_attach(id, nth_hart(hart));
        end();
    }
}

static void tour(void *unused)
{
    (void)unused;
    for (int step = 0; step < 20; step++) {
        struct coro_hart *next = nth_hart(1);
        coro_preempt_disable();
        unsigned before = hart_self();
        coro_attach(coro_self(), next);
        CHECK_INT(hart_self(), before);
        coro_preempt_enable();
        CHECK_INT(hart_self(), hart_id(next));
    }
}

TEST(a_task_moves_itself_when_its_section_ends)
{
    begin(FAST_TICK_US);
    spawn(tour, NULL);
    end();
}

TEST(a_spinner_on_any_hart_is_reached_without_a_tick)
{
    begin(NO_TICK_US);
    coro_set_urgent(coro_self(), true);
    coro_id id = spawn_on(1, spin, NULL);
    do
        nap();
    while (info_of(id).state != CORO_RUNNING && info_of(id).preemptions == 0);
    coro_inject(id, coro_exit);
    CHECK_INT(coro_join(id, CORO_FOREVER), CORO_OK);
    end();
}

TEST(an_idle_hart_gains_no_busy_time)
{
    begin(FAST_TICK_US);
    spawn_on(1, brief_life, (void *)1000000);
    end();
    CHECK(coro_busy_time(nth_hart(1)) > 0);
    for (coro_time before = 0; hart_count() > 1 && before != coro_busy_time(nth_hart(1)); nap())
        before = coro_busy_time(nth_hart(1)); // a count that went on would never let this end
}

TEST(new_tasks_spread_over_the_least_loaded_harts)
{
    unsigned placed[HART_LIMIT] = {0}, harts = hart_count();
    begin(FAST_TICK_US);
    CHECK(harts == 1 || hart_least_loaded() != hart_self());
    for (unsigned i = 0; i < 3 * harts; i++) {
        struct coro_config config = task_config(spin, NULL);
        config.hart = coro_least_loaded();
        placed[hart_id(config.hart)]++;
        start_with(config);
    }
    end();
    for (unsigned id = 0; id < HART_LIMIT; id++)
        CHECK_INT(placed[id], hart_online(id) ? 3 : 0);
}

static coro_id spawn_spinner(bool movable)
{
    struct coro_config config = task_config(spin, NULL);
    config.movable = movable;
    return start_with(config);
}

TEST(balancing_gives_each_idle_hart_one_movable_task)
{
    coro_id movable[5];
    unsigned placed[HART_LIMIT] = {0};
    begin(FAST_TICK_US);
    coro_preempt_disable();
    coro_id pinned = spawn_spinner(false);
    for (int i = 0; i < 5; i++)
        movable[i] = spawn_spinner(true);
    coro_balance();
    coro_balance();
    CHECK(info_of(pinned).hart == nth_hart(0));
    for (int i = 0; i < 5; i++)
        placed[hart_id(info_of(movable[i]).hart)]++;
    for (unsigned i = 1; i < hart_count(); i++)
        CHECK_INT(placed[hart_id(nth_hart(i))], 1);
    coro_preempt_enable();
    end();
}

TEST(a_running_task_is_moved_only_to_make_room_for_a_pinned_one)
{
    begin(FAST_TICK_US);
    struct coro_hart *first = nth_hart(0);
    coro_set_movable(coro_self(), true);
    coro_balance();
    CHECK(info_of(coro_self()).hart == first);
    coro_id pinned = spawn_spinner(false);
    coro_balance();
    coro_set_movable(coro_self(), false);
    CHECK(info_of(pinned).hart == first);
    CHECK((info_of(coro_self()).hart != first) == (hart_count() > 1));
    coro_attach(coro_self(), first);
    end();
}
