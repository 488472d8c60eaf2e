// Drives the RP2350's watchdog. It counts down 16 seconds at the most, so for a longer time an
// alarm of TIMER1 winds it up again.
#include "drivers/rp2350/watchdog.h"

#include "board.h"
#include "coro.h"
#include "drivers/interrupts.h"
#include "drivers/reset.h"
#include "drivers/rp2350/chip.h"
#include "drivers/timer.h"

enum { CONTROL = BOARD_WATCHDOG, LOAD = CONTROL + 4, REASON = CONTROL + 8, SCRATCH = CONTROL + 12 };
#define TRIGGER (1u << 31)
enum { ENABLE = 1 << 30, LONGEST_MICROSECONDS = 16000000 };

// What the watchdog resets: all of the chip but its two oscillators.
enum { RESET_CHOICE = 0x40018008, ALL_BUT_OSCILLATORS = 0x1fffff3 };

// The boot ROM restarts the chip by the watchdog too, as after it has taken a UF2 file. This word,
// in a register that outlasts such a reset, tells our resets from its.
enum { OUR_MARK = 0x72766361 };

enum {
    ALARM = 0x400b8010,
    ALARM_TIME_NOW = 0x400b8028,
    ALARM_RANG = 0x400b803c,
    ALARM_INTERRUPTS = 0x400b8040,
};

// It covers the registers, and what follows.
static struct coro_spinlock lock;
static uint64_t due; // 0 for never
static bool has_alarm;

static void claim_next_reset(void)
{
    mmio_write32(SCRATCH, OUR_MARK);
    mmio_write32(RESET_CHOICE, ALL_BUT_OSCILLATORS);
}

static void wind_up(uint32_t least)
{
    if (due == 0) {
        rp2350_clear_bits(CONTROL, ENABLE);
        return;
    }
    uint64_t now = timer_now(), left = due > now + least ? due - now : least;
    if (left > LONGEST_MICROSECONDS) {
        left = LONGEST_MICROSECONDS;
        mmio_write32(ALARM, mmio_read32(ALARM_TIME_NOW) + LONGEST_MICROSECONDS / 4);
    }
    claim_next_reset();
    mmio_write32(LOAD, (uint32_t)left);
    rp2350_set_bits(CONTROL, ENABLE);
}

void rp2350_put_off_watchdog(uint32_t microseconds)
{
    coro_spin_lock(&lock);
    wind_up(microseconds);
    coro_spin_unlock(&lock);
}

static void handle_alarm(void *unused)
{
    (void)unused;
    mmio_write32(ALARM_RANG, 1);
    rp2350_put_off_watchdog(1);
}

void reset_after(uint32_t milliseconds)
{
    static struct irq_handler handler = {RP2350_SOURCE_TIMER1, .handle = handle_alarm};
    coro_spin_lock(&lock);
    if (!has_alarm && milliseconds > LONGEST_MICROSECONDS / 1000) {
        rp2350_reset_blocks(RP2350_BLOCK_TIMER1);
        mmio_write32(ALARM_INTERRUPTS, 1);
        has_alarm = irq_attach(&handler);
    }
    due = milliseconds != 0 ? timer_now() + (uint64_t)milliseconds * 1000 : 0;
    wind_up(1);
    coro_spin_unlock(&lock);
}

void reset_soon(void)
{
    claim_next_reset();
    mmio_write32(CONTROL, TRIGGER);
}

bool reset_was_by_watchdog(void)
{
    return mmio_read32(REASON) != 0 && mmio_read32(SCRATCH) == OUR_MARK;
}
