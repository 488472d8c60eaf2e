// Pins the run order as strings of letters. There are no ticks, and all is on one hart.
// Runs on: virt virt-sbi virt-smp virt-smp-sbi unleashed-smp hifive1
#include "tests/coro/support/tasks.h"

static void three_turns(void *letter)
{
    for (int turn = 0; turn < 3; turn++) {
        note_letter(letter);
        coro_yield();
    }
}

static void pause_then_note(void *letter)
{
    CHECK_INT(coro_pause(), CORO_OK);
    note_letter(letter);
}

// Leaves tasks ready, in the order of their letters, that have not run yet.
static void queue_up(void (*entry)(void *), char *letters, coro_id *ids)
{
    coro_preempt_disable();
    for (; *letters != '\0'; letters++)
        *ids++ = spawn(entry, letters);
    coro_preempt_enable();
}

TEST(ready_tasks_take_turns_first_in_first_out)
{
    coro_id ids[3];
    begin(NO_TICK_US);
    queue_up(three_turns, "abc", ids);
    three_turns("m");
    end();
    CHECK_TEXT(trace(), "mabcmabcmabc");
}

TEST(a_new_task_is_queued_ahead_of_its_starter)
{
    begin(NO_TICK_US);
    spawn(three_turns, "a");
    note('1');
    spawn(three_turns, "b");
    note('2');
    spawn(note_letter, "c");
    note('3');
    end();
    CHECK_TEXT(trace(), "a1ab2abc3b");
}

static void start_a(void)
{
    spawn(note_letter, "a");
    coro_yield();
    note('m');
}

TEST(with_interrupts_off_nothing_switches)
{
    begin(NO_TICK_US);
    with_interrupts_off(start_a);
    end();
    CHECK_TEXT(trace(), "ma");
}

TEST(resumed_tasks_go_to_the_back)
{
    coro_id ready;
    begin(NO_TICK_US);
    coro_id a = spawn(pause_then_note, "a"), b = spawn(pause_then_note, "b");
    queue_up(note_letter, "r", &ready);
    coro_resume(b);
    coro_resume(a);
    note('m');
    end();
    CHECK_TEXT(trace(), "mrba");
}

// The software interrupt that preempts the caller may take a moment to arrive.
static void await_end(coro_id id)
{
    while (info_of(id).state != CORO_FINISHED)
        continue;
}

TEST(an_urgent_task_borrows_the_turn)
{
    coro_id ready;
    begin(NO_TICK_US);
    queue_up(note_letter, "r", &ready);
    await_end(spawn_urgent(three_turns, "U"));
    note('m');
    end();
    CHECK_TEXT(trace(), "UUUmr");
}

TEST(urgent_tasks_take_turns_among_themselves)
{
    begin(NO_TICK_US);
    coro_set_urgent(coro_self(), true);
    spawn(note_letter, "o");
    spawn_urgent(three_turns, "A");
    spawn_urgent(three_turns, "B");
    note('M');
    end();
    CHECK_TEXT(trace(), "AABMABBo");
}

TEST(a_ready_task_can_change_class)
{
    coro_id ids[3];
    begin(NO_TICK_US);
    queue_up(note_letter, "abc", ids);
    CHECK_INT(coro_set_urgent(ids[0], false), CORO_OK); // no change, so it keeps its place
    CHECK_INT(coro_set_urgent(ids[2], true), CORO_OK);
    await_end(ids[2]);
    CHECK(info_of(ids[2]).urgent);
    note('m');
    end();
    CHECK_TEXT(trace(), "cmab");
}

TEST(a_task_that_becomes_ordinary_goes_to_the_back)
{
    begin(NO_TICK_US);
    coro_set_urgent(coro_self(), true);
    spawn(note_letter, "a");
    coro_id b = spawn(note_letter, "b");
    note('M');
    coro_set_urgent(coro_self(), false);
    await_end(b);
    note('m');
    end();
    CHECK_TEXT(trace(), "Mabm");
}

TEST(a_detached_task_loses_its_place)
{
    coro_id ids[3];
    begin(NO_TICK_US);
    coro_set_urgent(coro_self(), true);
    queue_up(note_letter, "abc", ids);
    coro_detach(ids[0]);
    coro_join(ids[2], CORO_FOREVER);
    note('M');
    coro_attach(ids[0], NULL);
    end();
    CHECK_TEXT(trace(), "bcMa");
}

TEST(sections_nest_and_hold_off_an_urgent_task)
{
    begin(NO_TICK_US);
    CHECK_INT(coro_preempt_disable(), 0);
    CHECK_INT(coro_preempt_disable(), 1);
    spawn_urgent(note_letter, "U");
    note('2');
    CHECK_INT(coro_preempt_enable(), CORO_OK);
    note('1');
    CHECK_INT(coro_preempt_enable(), CORO_OK);
    note('0');
    CHECK_INT(coro_preempt_enable(), CORO_MISUSE);
    end();
    CHECK_TEXT(trace(), "21U0");
}

static void close_section(void)
{
    coro_preempt_enable();
    note('m');
}

TEST(a_section_that_ends_with_interrupts_off_does_not_switch)
{
    begin(NO_TICK_US);
    coro_preempt_disable();
    spawn_urgent(note_letter, "U");
    with_interrupts_off(close_section);
    end();
    CHECK_TEXT(trace(), "mU");
}
