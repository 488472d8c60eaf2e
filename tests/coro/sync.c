// Wait queues, mutexes, channels and spinlocks: their order on one hart, and their safety on all.
// Runs on: virt virt-sbi virt-smp virt-smp-sbi unleashed-smp hifive1
#include "tests/coro/support/tasks.h"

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
