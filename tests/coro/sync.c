// The means of waiting for each other: their order on one hart, and their safety on all.
// Runs on: virt virt-sbi virt-smp virt-smp-sbi unleashed-smp hifive1
#include "tests/coro/support/tasks.h"

#include <limits.h>
#include <string.h>

enum { FAST_TICK_US = 200, WORKERS = 6, ROUNDS = 300 };

static struct coro_queue queue;
static struct coro_mutex mutex;
static struct coro_channel channel;
static uintptr_t slots[3];
static int tickets;

static bool take_ticket(void *unused)
{
    (void)unused;
    return tickets > 0 && tickets-- > 0;
}

static void wait_for_ticket(void *letter)
{
    if (coro_wait(&queue, take_ticket, NULL, CORO_FOREVER) == CORO_OK)
        note_letter(letter);
}

TEST(a_queue_wakes_in_order_and_asks_again)
{
    begin(NO_TICK_US);
    coro_wake_one(&queue);
    spawn(wait_for_ticket, "a");
    coro_id b = spawn(wait_for_ticket, "b");
    spawn(wait_for_ticket, "c");
    spawn(wait_for_ticket, "d");
    coro_cancel(b);
    coro_wake_one(&queue); // a finds no ticket, and goes to the back
    coro_yield();
    tickets = 3;
    coro_wake_one(&queue);
    coro_yield();
    note('m');
    coro_wake_all(&queue);
    end();
    CHECK_TEXT(trace(), "cmda");
}

TEST(a_wait_times_out_and_leaves_the_queue)
{
    begin(NO_TICK_US);
    coro_time deadline = time_after(2, TIME_MS);
    CHECK_INT(coro_wait(&queue, take_ticket, NULL, deadline), CORO_TIMEOUT);
    CHECK(time_now() >= deadline);
    spawn(wait_for_ticket, "a");
    tickets = 2;
    CHECK_INT(coro_wait(&queue, take_ticket, NULL, CORO_NO_WAIT), CORO_OK);
    coro_wake_one(&queue);
    end();
    CHECK_TEXT(trace(), "a");
}

static void lock_and_note(void *letter)
{
    CHECK_INT(coro_mutex_lock(&mutex, CORO_FOREVER), CORO_OK);
    note_letter(letter);
    CHECK_INT(coro_mutex_unlock(&mutex), CORO_OK);
}

TEST(a_mutex_is_handed_on_in_order_and_nobody_overtakes)
{
    begin(NO_TICK_US);
    coro_mutex_lock(&mutex, CORO_FOREVER);
    spawn(lock_and_note, "a");
    spawn(lock_and_note, "b");
    coro_mutex_unlock(&mutex);
    lock_and_note("m");
    end();
    CHECK_TEXT(trace(), "abm");
}

static void meddle(void *unused)
{
    (void)unused;
    CHECK_INT(coro_mutex_unlock(&mutex), CORO_MISUSE);
    CHECK_INT(coro_mutex_lock(&mutex, CORO_NO_WAIT), CORO_TIMEOUT);
    CHECK_INT(coro_mutex_lock(&mutex, time_after(1, TIME_MS)), CORO_TIMEOUT);
}

static void meddle_from_a_handler(void)
{
    CHECK_INT(coro_mutex_unlock(&mutex), CORO_MISUSE);
    CHECK_INT(coro_mutex_lock(&(struct coro_mutex){0}, CORO_NO_WAIT), CORO_MISUSE);
}

TEST(a_mutex_reports_misuse_and_times_out)
{
    begin(NO_TICK_US);
    CHECK_INT(coro_mutex_unlock(&mutex), CORO_MISUSE);
    CHECK_INT(coro_mutex_lock(&mutex, CORO_NO_WAIT), CORO_OK);
    CHECK_INT(coro_mutex_lock(&mutex, CORO_FOREVER), CORO_MISUSE);
    with_interrupts_off(meddle_from_a_handler);
    spawn(meddle, NULL);
    end();
    CHECK_INT(coro_mutex_unlock(&mutex), CORO_OK);
}

static void fill_channel(void)
{
    for (uintptr_t message = 1; message <= 3; message++)
        CHECK_INT(coro_channel_send(&channel, message, CORO_NO_WAIT), CORO_OK);
    CHECK_INT(coro_channel_send(&channel, 4, CORO_NO_WAIT), CORO_TIMEOUT);
}

static void send_the_rest(void *unused)
{
    (void)unused;
    for (uintptr_t message = 4; message <= 10; message++)
        CHECK_INT(coro_channel_send(&channel, message, CORO_FOREVER), CORO_OK);
}

TEST(a_channel_is_bounded_and_keeps_order)
{
    uintptr_t message;
    begin(NO_TICK_US);
    CHECK_INT(coro_channel_init(&channel, slots, 0), CORO_MISUSE);
    CHECK_INT(coro_channel_init(&channel, NULL, 3), CORO_MISUSE);
    CHECK_INT(coro_channel_init(&channel, slots, 3), CORO_OK);
    with_interrupts_off(fill_channel);
    CHECK_INT(info_of(spawn(send_the_rest, NULL)).state, CORO_PAUSED);
    for (uintptr_t expected = 1; expected <= 10; expected++) {
        CHECK_INT(coro_channel_receive(&channel, &message, CORO_FOREVER), CORO_OK);
        CHECK_INT(message, expected);
    }
    CHECK_INT(coro_channel_receive(&channel, &message, time_after(1, TIME_MS)), CORO_TIMEOUT);
    end();
}

// The bytes on either side of the slots and of the message must stay as they are.
static void pass_messages(size_t size, size_t offset)
{
    _Alignas(8) unsigned char memory[3 * 24 + 16] = {0}, sent[32], got[32];
    CHECK_INT(coro_channel_init_sized(&channel, memory + offset, 3, size), CORO_OK);
    for (unsigned number = 0; number < 10; number++) {
        for (unsigned i = 0; i < size; i++)
            sent[i] = (unsigned char)(25 * number + i + 1);
        CHECK_INT(coro_channel_put(&channel, sent, CORO_NO_WAIT), CORO_OK);
        if (number < 2)
            continue;
        CHECK_INT(coro_channel_put(&channel, sent, CORO_NO_WAIT), CORO_TIMEOUT);
        memset(got, 0, sizeof got);
        CHECK_INT(coro_channel_get(&channel, got + number % 2, CORO_NO_WAIT), CORO_OK);
        for (unsigned i = 0; i <= size; i++)
            CHECK_INT(got[number % 2 + i], i < size ? 25 * (number - 2) + i + 1 : 0);
    }
    CHECK(memory[offset - 1] == 0 && memory[offset + 3 * size] == 0);
}

static void pass_all_sizes(void)
{
    for (size_t size = 1; size <= 24; size++) {
        pass_messages(size, 8);
        pass_messages(size, 5);
    }
}

TEST(messages_of_any_size_and_alignment_arrive_whole_even_in_a_handler)
{
    uintptr_t word;
    with_interrupts_off(pass_all_sizes);
    CHECK_INT(coro_channel_init_sized(&channel, slots, 3, 0), CORO_MISUSE);
    CHECK_INT(coro_channel_init_sized(&channel, slots, 3, 1), CORO_OK);
    CHECK_INT(coro_channel_send(&channel, 1, CORO_NO_WAIT), CORO_MISUSE);
    CHECK_INT(coro_channel_receive(&channel, &word, CORO_NO_WAIT), CORO_MISUSE);
}

static struct coro_semaphore semaphore;

static void take_and_note(void *letter)
{
    if (coro_semaphore_take(&semaphore, CORO_FOREVER) == CORO_OK)
        note_letter(letter);
}

static void use_semaphore_in_a_handler(void)
{
    CHECK_INT(coro_semaphore_take(&semaphore, CORO_FOREVER), CORO_MISUSE);
    for (int i = 0; i < 2; i++) {
        CHECK_INT(coro_semaphore_give(&semaphore), CORO_OK);
        CHECK_INT(coro_semaphore_take(&semaphore, CORO_NO_WAIT), CORO_TIMEOUT); // the waiter has it
    }
    CHECK_INT(coro_semaphore_give(&semaphore), CORO_OK);
    CHECK_INT(coro_semaphore_take(&semaphore, CORO_NO_WAIT), CORO_OK);
}

TEST(a_semaphore_counts_and_serves_its_waiters_in_order)
{
    begin(NO_TICK_US);
    coro_semaphore_init(&semaphore, 2);
    spawn(take_and_note, "a");
    spawn(take_and_note, "b");
    spawn(take_and_note, "c");
    coro_id d = spawn(take_and_note, "d");
    spawn(take_and_note, "e");
    CHECK_INT(coro_semaphore_take(&semaphore, time_after(1, TIME_MS)), CORO_TIMEOUT);
    coro_cancel(d);
    with_interrupts_off(use_semaphore_in_a_handler);
    note('m');
    end();
    CHECK_TEXT(trace(), "abmce");

    coro_semaphore_init(&semaphore, ULONG_MAX);
    CHECK_INT(coro_semaphore_give(&semaphore), CORO_MISUSE);
    CHECK_INT(coro_semaphore_take(&semaphore, CORO_NO_WAIT), CORO_OK);
}

static void give_units(void *unused)
{
    (void)unused;
    for (int round = 0; round < ROUNDS; round++) {
        coro_semaphore_give(&semaphore);
        coro_sleep(time_from((unsigned)round % 100, TIME_US));
    }
}

static void take_units(void *unused)
{
    (void)unused;
    for (int taken = 0; taken < ROUNDS;)
        taken += coro_semaphore_take(&semaphore, time_after(50, TIME_US)) == CORO_OK;
}

// A unit that is lost is a hang, and one that is made up is left over.
TEST(no_unit_is_lost_or_made_up_when_time_outs_race_with_gives)
{
    begin(FAST_TICK_US);
    coro_semaphore_init(&semaphore, 0);
    for (unsigned i = 0; i < WORKERS / 2; i++) {
        spawn_on(i, give_units, NULL);
        coro_set_priority(spawn_on(i + 1, take_units, NULL), i == 0);
    }
    end();
    CHECK_INT(coro_semaphore_take(&semaphore, CORO_NO_WAIT), CORO_TIMEOUT);
}

static struct coro_spinlock spinlock;
static volatile unsigned under_mutex, under_spinlock;

// Slow enough to be interrupted, or overlapped by another hart.
static void add_one_slowly(volatile unsigned *count)
{
    unsigned old = *count;
    for (volatile int i = 0; i < 500; i++)
        continue;
    *count = old + 1;
}

static void count_under_locks(void *unused)
{
    (void)unused;
    for (int round = 0; round < ROUNDS; round++) {
        CHECK_INT(coro_mutex_lock(&mutex, CORO_FOREVER), CORO_OK);
        add_one_slowly(&under_mutex);
        coro_mutex_unlock(&mutex);
    }
    for (int round = 0; round < ROUNDS; round++) {
        coro_spin_lock(&spinlock);
        add_one_slowly(&under_spinlock);
        coro_spin_unlock(&spinlock);
    }
}

TEST(locks_exclude_across_harts_and_preemption)
{
    begin(FAST_TICK_US);
    for (unsigned i = 0; i < WORKERS; i++)
        spawn_on(i, count_under_locks, NULL);
    end();
    CHECK_INT(under_mutex, WORKERS * ROUNDS);
    CHECK_INT(under_spinlock, WORKERS * ROUNDS);
}

enum { SENDERS = WORKERS / 2 };
static uint8_t arrivals[SENDERS * ROUNDS];

static void send_range(void *first)
{
    for (uintptr_t i = 0; i < ROUNDS; i++)
        CHECK_INT(coro_channel_send(&channel, (uintptr_t)first + i, CORO_FOREVER), CORO_OK);
}

// The short deadlines race with the senders' wake-ups.
static void receive_share(void *unused)
{
    (void)unused;
    for (int received = 0; received < ROUNDS;) {
        uintptr_t message;
        if (coro_channel_receive(&channel, &message, time_after(50, TIME_US)) == CORO_OK) {
            arrivals[message]++;
            received++;
        }
    }
}

TEST(every_message_arrives_once_across_harts)
{
    begin(FAST_TICK_US);
    coro_channel_init(&channel, slots, 3);
    for (uintptr_t i = 0; i < SENDERS; i++) {
        spawn_on((unsigned)i, send_range, (void *)(i * ROUNDS));
        spawn_on((unsigned)i + 1, receive_share, NULL);
    }
    end();
    for (size_t i = 0; i < sizeof arrivals; i++)
        CHECK_INT(arrivals[i], 1);
}
