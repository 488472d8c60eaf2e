// Counts how long the real console takes to echo a key and to obey Ctrl-C, with 64 jobs spinning.
//
// The linker's --wrap puts a typist beside the console, and shows it each byte that is sent. Keys
// go in through the 16550's loopback mode, so they raise the real interrupt. Only virt has that.
#include "bench/bench.h"
#include "board.h"
#include "boot/platform.h"
#include "capacities.h"
#include "drivers/csr.h"
#include "kernel/task.h"
#include "kernel/time.h"

enum { MODEM_CONTROL = 4, LOOPBACK = 0x10, KEYS = 40 };

static struct task typist;
// What the typist waits to see sent; the part of it that has not been.
static const char *volatile awaited = "";
static volatile uint32_t seen_at;

bool __real_uart_send(uintptr_t uart, uint8_t byte);
int __real_main(void);

bool __wrap_uart_send(uintptr_t uart, uint8_t byte)
{
    if (!__real_uart_send(uart, byte))
        return false;
    if (byte != 0 && byte == (uint8_t)*awaited && *++awaited == '\0') {
        seen_at = bench_instructions();
        coro_set_urgent(typist.id, true);
    }
    return true;
}

static void press(char key)
{
    volatile uint8_t *uart = (volatile uint8_t *)BOARD_UART;
    uintptr_t before = interrupts_off();
    uart[MODEM_CONTROL] |= LOOPBACK;
    uart[0] = (uint8_t)key;
    uart[MODEM_CONTROL] &= (uint8_t)~LOOPBACK;
    interrupts_restore(before);
}

static void type(const char *text)
{
    for (; *text != '\0'; text++) {
        press(*text);
        coro_sleep(time_from(20, TIME_US));
    }
}

// Meanwhile the typist is one more ordinary task that spins, which the console has to preempt.
static uint32_t time_key(char key, const char *answer)
{
    coro_preempt_disable();
    coro_set_urgent(typist.id, false);
    awaited = answer;
    uint32_t start = bench_instructions();
    press(key);
    coro_preempt_enable();
    while (*awaited != '\0')
        continue;
    return seen_at - start;
}

static void typist_main(void *data)
{
    (void)data;
    coro_sleep(time_from(5, TIME_MS));
    for (int i = 0; i < CAPACITY_JOBS; i++)
        type("while(1, 0) &\r");
    coro_sleep(time_from(50, TIME_MS));
    struct coro_counts counts;
    coro_count(&counts);
    if (counts.ready < CAPACITY_JOBS)
        platform_power_off(1);

    uint32_t slowest = 0;
    for (int i = 0; i < KEYS; i++) {
        uint32_t taken = time_key('1', "1");
        slowest = taken > slowest ? taken : slowest;
        coro_sleep(time_from(1, TIME_MS));
    }
    bench_report("console.echo", slowest, 1);

    type("\025while(1, 0)\r");
    coro_sleep(time_from(50, TIME_MS));
    for (int i = 0; i < BOARD_TTY_INPUT_BYTES / 4; i++)
        type("1+1\r");
    bench_report("console.interrupt", time_key('\003', "error: interrupted"), 1);
    platform_power_off(0);
}

int __wrap_main(void)
{
    static TASK_STACK(4096) stack;
    task_start(&typist, &(struct task_config){"typist", typist_main, .stack = &stack,
                                              .stack_size = sizeof stack, .hart = TASK_ANY_HART,
                                              .urgent = true});
    return __real_main();
}
