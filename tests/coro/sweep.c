// Makes the timer interrupt fall due at each instruction in turn of the scheduler's delicate steps.
// The linker wraps two of the board's functions (mk/coro.mk), so that this file owns the timer.
// Runs on: virt-icount virt-sbi-icount hifive1-icount
// Slow on: virt-icount hifive1-icount
#include "drivers/csr.h"
#include "tests/coro/support/pattern.h"
#include "tests/coro/support/tasks.h"

// The interrupt comes this many instructions after the timer is armed; each step is shorter.
enum { SPAN = 4000 };

void __real_coro_board_set_alarm(coro_time deadline);
void __real_coro_board_interrupt(void);

static volatile bool armed;
static volatile uintptr_t interrupted_at;
static coro_id tester, partner;

// QEMU counts from each write of the alarm, so another write would move the interrupt.
void __wrap_coro_board_set_alarm(coro_time deadline)
{
    if (!armed)
        __real_coro_board_set_alarm(deadline);
}

// The swept interrupt resumes the tester, as a device's might, and is a tick unless the hart idles.
void __wrap_coro_board_interrupt(void)
{
    if (armed && (csr_read(CSR_IP) & 1 << IRQ_TIMER)) {
        armed = false;
        interrupted_at = *(uintptr_t *)__builtin_frame_address(0); // the trampoline's first slot
        coro_resume(tester);
        if (coro_self().record != NULL)
            nth_hart(0)->slice_end = 0;
    }
    __real_coro_board_interrupt();
}

// Starting on an edge of the clock makes the distance the same every time.
static void arm(void)
{
    coro_time span = time_from(SPAN, TIME_NS), start = time_now();
    while (time_now() == start)
        continue;
    armed = true;
    __real_coro_board_set_alarm(start + 1 + span);
}

// Delays the step by one more instruction each time, from where the interrupt comes after all of
// it to where it comes before. The run of nops in front shows that no instruction is skipped.
static void sweep(void (*step)(void), bool step_awaits_interrupt)
{
    uint64_t nops_hit = 0;
    tester = coro_self();
    for (unsigned long delay = 0; !(nops_hit & 1) && CHECK(delay < 2ul * SPAN); delay++) {
        coro_sleep(1); // an idle moment, so that earlier ticks do not count against urgent tasks
        with_interrupts_off(arm);
        pattern_delay(delay);
        pattern_nops();
        CHECK(pattern_call(delay, step));
        CHECK(armed || delay > 0 || step_awaits_interrupt);
        if (!step_awaits_interrupt)
            CHECK_INT(coro_pause(), CORO_OK);
        uintptr_t nop = (interrupted_at - (uintptr_t)pattern_nops) / 2;
        nops_hit |= nop < PATTERN_NOPS ? (uint64_t)1 << nop : 0;
    }
    CHECK_INT(nops_hit, ((uint64_t)1 << PATTERN_NOPS) - 1);
}

static unsigned asked, answered;

static void answer(void *unused)
{
    (void)unused;
    while (coro_pause() == CORO_OK) {
        answered++;
        CHECK(pattern_hold(~(uintptr_t)answered, 1));
        CHECK(pattern_call(~(uintptr_t)answered, coro_yield));
    }
}

static void ask(void)
{
    asked++;
    coro_resume(partner);
}

// The partner is asked once in each step, and must have answered by the end of the next wait.
static void sweep_with_partner(void (*step)(void), bool urgent)
{
    begin(NO_TICK_US);
    asked = answered = 0;
    partner = urgent ? spawn_urgent(answer, NULL) : spawn(answer, NULL);
    sweep(step, false);
    coro_sleep(time_from(1, TIME_MS));
    CHECK_INT(answered, asked);
    coro_cancel(partner);
    end();
}

static void switch_there_and_back(void)
{
    ask();
    coro_yield();
    coro_yield();
}

TEST(the_switch)
{
    sweep_with_partner(switch_there_and_back, false);
}

// The software interrupt is taken as soon as the registers hold the pattern.
static void be_preempted(void)
{
    interrupts_off();
    ask();
    CHECK(pattern_hold(asked, 1));
}

TEST(the_trampoline)
{
    sweep_with_partner(be_preempted, true);
}

static void end_a_section(void)
{
    coro_preempt_disable();
    ask();
    CHECK_INT(answered, asked - 1);
    coro_preempt_enable();
    CHECK_INT(answered, asked);
}

TEST(the_end_of_a_section)
{
    sweep_with_partner(end_a_section, true);
}

static struct coro_mutex mutex;
static struct coro_config child;

static void borrow_mutex(void *unused)
{
    (void)unused;
    CHECK_INT(coro_mutex_lock(&mutex, CORO_FOREVER), CORO_OK);
    answered++;
    CHECK_INT(coro_mutex_unlock(&mutex), CORO_OK);
}

static void start_unlock_and_join(void)
{
    coro_id id;
    answered = 0;
    CHECK_INT(coro_mutex_lock(&mutex, CORO_FOREVER), CORO_OK);
    coro_start(&child, &id);
    CHECK_INT(answered, 0);
    CHECK_INT(coro_mutex_unlock(&mutex), CORO_OK);
    CHECK_INT(coro_join(id, CORO_FOREVER), CORO_OK);
    CHECK_INT(answered, 1);
}

TEST(start_unlock_and_exit)
{
    begin(NO_TICK_US);
    child = task_config(borrow_mutex, NULL);
    sweep(start_unlock_and_join, false);
    end();
}

static void contend(void *unused)
{
    while (coro_pause() == CORO_OK)
        borrow_mutex(unused);
}

static void inherit_and_pass_on(void)
{
    CHECK_INT(coro_mutex_lock(&mutex, CORO_FOREVER), CORO_OK);
    ask();
    CHECK_INT(answered, asked - 1);
    CHECK_INT(coro_mutex_unlock(&mutex), CORO_OK);
    CHECK_INT(answered, asked);
}

TEST(handing_over_and_inheriting)
{
    begin(NO_TICK_US);
    asked = answered = 0;
    partner = spawn_at(1, contend, NULL);
    sweep(inherit_and_pass_on, false);
    coro_cancel(partner);
    end();
}

// An interrupt that is slept through leaves the hart idle until the deadline.
static void fall_idle(void)
{
    coro_time start = time_now();
    CHECK_INT(coro_pause_until(time_after(1, TIME_SECONDS)), CORO_OK);
    CHECK(time_now() - start < time_from(1, TIME_MS));
}

TEST(pause_and_idle_entry)
{
    begin(NO_TICK_US);
    sweep(fall_idle, true);
    end();
}
