// lib/coro with nothing under it: a whole machine-mode program for QEMU's sifive_e.
// One task never yields, and the tick lets two others talk over a channel all the same.
#include "coro.h"

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define MSIP REGISTER(0x02000000)
#define MTIMECMP(half) REGISTER(0x02004000 + 4 * (half))
#define MTIME(half) REGISTER(0x0200bff8 + 4 * (half))
#define UART_TX REGISTER(0x10013000)
#define UART_TX_ENABLE REGISTER(0x10013008)
// A slice is 30 ms at the chip's 32768 Hz. The timer of older QEMU runs 305 times as fast.
enum { SLICE = 1000, SOFTWARE_AND_TIMER = 0x88 };

// ---- The board ----

coro_time coro_board_now(void)
{
    uint32_t high, low;
    do {
        high = MTIME(1);
        low = MTIME(0);
    } while (high != MTIME(1));
    return (coro_time)high << 32 | low;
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
    coro_exit();
}

static void print(const char *text)
{
    for (; *text != '\0'; text++) {
        while ((int32_t)UART_TX < 0)
            continue;
        UART_TX = (uint8_t)*text;
    }
}

// ---- The tasks ----

static struct coro_channel channel;

static void hog(void *unused)
{
    (void)unused;
    for (;;)
        continue;
}

static void produce(void *unused)
{
    (void)unused;
    static const char *const words[] = {"one\n", "two\n", "three\n"};
    for (int i = 0; i < 3; i++) {
        coro_sleep(2 * (coro_time)SLICE);
        coro_channel_send(&channel, (uintptr_t)words[i], CORO_FOREVER);
    }
}

static void consume(void *unused)
{
    (void)unused;
    uintptr_t word;
    while (coro_channel_receive(&channel, &word, CORO_FOREVER) == CORO_OK)
        print((const char *)word);
}

int main(void)
{
    static struct coro_hart hart;
    static struct coro records[3];
    static char stacks[3][512];
    static uintptr_t slots[2];
    static void (*const entries[])(void *) = {hog, produce, consume};

    UART_TX_ENABLE = 1;
    coro_hart_init(&hart, 0, SLICE);
    coro_channel_init(&channel, slots, 2);
    for (int i = 0; i < 3; i++) {
        static struct coro_config config = {.stack_size = sizeof stacks[0]};
        config.record = &records[i];
        config.stack = stacks[i];
        config.entry = entries[i];
        coro_start(&config, NULL);
    }
    __asm__ volatile("csrw mtvec, %0\n csrw mie, %1"
                     :
                     : "r"(coro_trap_entry), "r"(SOFTWARE_AND_TIMER));
    coro_run();
}

// QEMU loads the data and clears the rest, so all that start-up needs is a stack.
__asm__(".section .reset, \"ax\"\n .globl reset\n reset: li sp, 0x80004000\n tail main\n .text");
