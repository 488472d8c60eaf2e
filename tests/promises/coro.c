// A program for release 1.0 of coro.h, which uses every name in it. Add, but change nothing.
// It runs in machine mode on QEMU's virt with no C library, and prints its verdict.
#include "coro.h"

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define MSIP REGISTER(0x02000000)
#define MTIMECMP(half) REGISTER(0x02004000 + 4 * (half))
#define MTIME REGISTER(0x0200bff8)
#define POWER REGISTER(0x00100000)
#define UART_TX (*(volatile uint8_t *)0x10000000)
enum { SLICE = 1000, SOFTWARE_AND_TIMER = 0x88, POWER_OFF = 0x5555 };

__attribute__((noreturn)) static void finish(const char *verdict)
{
    while (*verdict != '\0')
        UART_TX = (uint8_t)*verdict++;
    for (;;)
        POWER = POWER_OFF;
}

#define TEXT_OF(line) #line
#define FAILED_AT(line) "failed at line " TEXT_OF(line)
#define EXPECT(condition) ((condition) ? (void)0 : finish(FAILED_AT(__LINE__)))
#define OK(call) EXPECT((call) == CORO_OK)

// The run is too short for the clock to need its upper half.
coro_time coro_board_now(void)
{
    return MTIME;
}

void coro_board_set_alarm(coro_time deadline)
{
    MTIMECMP(1) = UINT32_MAX;
    MTIMECMP(0) = (uint32_t)deadline;
    MTIMECMP(1) = (uint32_t)(deadline >> 32);
}

void coro_board_signal(unsigned long harts)
{
    MSIP = harts & 1;
}

void coro_board_interrupt(void)
{
    MSIP = 0;
    coro_preempt(coro_board_now());
}

void coro_board_idle(void)
{
    __asm__ volatile("wfi");
}

void coro_board_overflow(void)
{
    finish("a stack overflowed");
}

static struct coro_hart hart;
static struct coro first_record, second_record;
static char stacks[2][CORO_STACK_RESERVE + 1024];
static volatile unsigned progress;
static enum coro_result waited;

static void clean_up(void *data)
{
    EXPECT(data == &hart);
    progress += 100;
}

static coro_id start(void (*entry)(void *), bool urgent)
{
    static struct coro_config config = {.record = &second_record,
                                        .stack = stacks[1],
                                        .stack_size = sizeof stacks[1],
                                        .data = &hart,
                                        .cleanup = clean_up,
                                        .local = &waited,
                                        .hart = &hart};
    config.entry = entry;
    config.urgent = urgent;
    coro_id id;
    progress = 0;
    OK(coro_start(&config, &id));
    return id;
}

static enum coro_state state_of(coro_id id)
{
    struct coro_info info;
    OK(coro_inspect(id, &info));
    return info.state;
}

static void pause_twice(void *data)
{
    EXPECT(data == &hart && coro_local() == &waited && coro_self().record == &second_record);
    OK(coro_pause());
    progress++;
    waited = coro_pause_until(CORO_FOREVER);
    coro_exit();
}

static void a_life(void)
{
    coro_id id = start(pause_twice, false);
    EXPECT(id.number == 2 && state_of(id) == CORO_PAUSED && state_of(coro_self()) == CORO_RUNNING);
    EXPECT(coro_join(id, CORO_NO_WAIT) == CORO_TIMEOUT);
    EXPECT(coro_join(coro_self(), CORO_FOREVER) == CORO_MISUSE);
    OK(coro_resume(id));
    EXPECT(state_of(id) == CORO_READY);
    OK(coro_detach(id));
    coro_yield();
    EXPECT(state_of(id) == CORO_DETACHED && progress == 0);
    OK(coro_attach(id, coro_least_loaded()));
    coro_yield();

    struct coro_counts counts;
    coro_count(&counts);
    EXPECT(progress == 1 && counts.running == 1 && counts.paused == 1 && counts.last_number == 2);
    OK(coro_set_urgent(id, true));
    OK(coro_cancel(id));
    EXPECT(waited == CORO_CANCELLED && progress == 101 && state_of(id) == CORO_FINISHED);
    EXPECT(coro_resume(id) == CORO_STALE);
}

static struct coro_queue queue;
static struct coro_mutex mutex;
static struct coro_channel channel;

static bool has_reached(void *goal)
{
    return progress >= (uintptr_t)goal;
}

static void answer(void *unused)
{
    (void)unused;
    OK(coro_wait(&queue, has_reached, (void *)1, CORO_FOREVER));
    OK(coro_wait(&queue, has_reached, (void *)2, CORO_FOREVER));
    OK(coro_mutex_lock(&mutex, CORO_FOREVER));
    OK(coro_channel_send(&channel, 42, CORO_FOREVER));
    OK(coro_mutex_unlock(&mutex));
}

static void waiting_for_each_other(void)
{
    static uintptr_t slots[1];
    static struct coro_spinlock spinlock;
    uintptr_t message;
    OK(coro_channel_init(&channel, slots, 1));
    OK(coro_mutex_lock(&mutex, CORO_FOREVER));
    coro_id id = start(answer, true);
    coro_spin_lock(&spinlock);
    progress = 1;
    coro_wake_one(&queue);
    coro_spin_unlock(&spinlock);
    progress = 2;
    coro_wake_all(&queue);
    EXPECT(coro_channel_receive(&channel, &message, CORO_NO_WAIT) == CORO_TIMEOUT);
    OK(coro_mutex_unlock(&mutex));
    OK(coro_channel_receive(&channel, &message, CORO_FOREVER));
    EXPECT(message == 42);
    OK(coro_join(id, CORO_FOREVER));
}

static void hog(void *unused)
{
    (void)unused;
    for (;;)
        progress = 1;
}

static void time_and_preemption(void)
{
    coro_set_slice(&hart, SLICE);
    coro_time before = coro_board_now();
    OK(coro_sleep(SLICE));
    OK(coro_sleep_until(before + 2 * (coro_time)SLICE));
    EXPECT(coro_board_now() - before >= 2 * (coro_time)SLICE);

    EXPECT(coro_preempt_disable() == 0);
    coro_id id = start(hog, false);
    while (coro_board_now() - before < 5 * (coro_time)SLICE)
        EXPECT(progress == 0);
    OK(coro_preempt_enable());
    while (progress == 0)
        continue;

    struct coro_info info;
    OK(coro_inspect(id, &info));
    EXPECT(info.preemptions > 0 && info.switches >= info.preemptions && info.hart == &hart);
    EXPECT(info.cpu_time > 0 && coro_busy_time(&hart) >= info.cpu_time && !info.urgent);
    OK(coro_inject(id, coro_exit));
    OK(coro_join(id, CORO_FOREVER));
}

static void run_all(void *unused)
{
    (void)unused;
    a_life();
    waiting_for_each_other();
    time_and_preemption();
    finish("passed");
}

int main(void)
{
    static const struct coro_config config = {.record = &first_record,
                                              .stack = stacks[0],
                                              .stack_size = sizeof stacks[0],
                                              .entry = run_all};
    coro_hart_init(&hart, 0, 100ul * SLICE);
    OK(coro_start(&config, NULL));
    __asm__ volatile("csrw mtvec, %0\n csrw mie, %1"
                     :
                     : "r"(coro_trap_entry), "r"(SOFTWARE_AND_TIMER));
    coro_run();
}

__asm__(".section .reset, \"ax\"\n .globl reset\n reset: li sp, 0x80100000\n tail main\n .text");
