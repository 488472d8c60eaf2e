// The timer and the harts of the RP2350, which has no CLINT.
#include "drivers/rp2350/cores.h"

#include <stdatomic.h>

#include "board.h"
#include "drivers/csr.h"
#include "drivers/harts.h"
#include "drivers/timer.h"

#define SIGNALS (RP2350_SIO + 0x1a0)
#define MTIME (RP2350_SIO + 0x1b0)
#define MTIMECMP (RP2350_SIO + 0x1b8) // each core sees its own

enum { SIGNAL_RAISE = 0x001, SIGNAL_LOWER = 0x100 }; // of core 0; core 1 has the next bits
enum { MAILBOX_WORDS = 8 };

// Set once the second core runs our code. Until then it waits in the boot ROM.
static atomic_bool has_two_cores;

// Each request to park has a new odd number, and the next even one ends it. The core that is asked
// answers with the request's number, so a late answer is never taken for the next, and
// takes that back as it leaves.
static atomic_uint park_request, park_answer, core_to_park;

uint64_t timer_now(void)
{
    return timer_read_halves(MTIME);
}

void timer_set_alarm(uint64_t time)
{
    timer_write_halves(MTIMECMP, time);
}

// The counters of cycles and instructions start out stopped.
void harts_init(void)
{
    csr_write(0x320, 0); // mcountinhibit
    if (csr_read(mhartid) == 1)
        has_two_cores = true;
}

void rp2350_empty_mailbox(void)
{
    for (int i = 0; i < MAILBOX_WORDS && mmio_read32(MAILBOX_STATUS) & MAILBOX_HAS_WORD; i++)
        mmio_read32(MAILBOX_READ);
}

// Hazard3's h3.unblock. The boot ROM sleeps on the mailbox until the other core executes this.
static void wake_other_core(void)
{
    __asm__ volatile("slt zero, zero, x1" ::: "memory");
}

static bool is_echoed(uint32_t word)
{
    if (word == 0) {
        rp2350_empty_mailbox();
        wake_other_core();
    }
    if (!rp2350_await(MAILBOX_STATUS, MAILBOX_HAS_ROOM, MAILBOX_HAS_ROOM))
        return false;
    mmio_write32(MAILBOX_WRITE, word);
    wake_other_core();
    return rp2350_await(MAILBOX_STATUS, MAILBOX_HAS_WORD, MAILBOX_HAS_WORD) &&
           mmio_read32(MAILBOX_READ) == word;
}

// The boot ROM wants 0, 0 and 1, and then an mtvec, an sp and a pc. It echoes each, and any other
// answer means to start again. Interrupts are off, or the mailbox's would take the answers.
bool harts_start(unsigned hart, void (*entry)(void), void *stack_end)
{
    enum { WORDS = 6, ATTEMPTS = 4 };
    uintptr_t pc = (uintptr_t)entry, sp = (uintptr_t)stack_end;
    const uint32_t words[WORDS] = {0, 0, 1, csr_read(mtvec), sp, pc};
    if (hart != 1 || has_two_cores)
        return false;
    uintptr_t before = interrupts_off();
    int sent = 0;
    for (int attempt = 0; attempt < ATTEMPTS && sent < WORDS; attempt++) {
        for (sent = 0; sent < WORDS && is_echoed(words[sent]);)
            sent++;
    }
    interrupts_restore(before);
    return sent == WORDS;
}

void harts_signal(unsigned hart)
{
    mmio_write32(SIGNALS, (uint32_t)SIGNAL_RAISE << hart);
}

RP2350_IN_RAM static void stay_parked(unsigned request)
{
    park_answer = request;
    while (park_request == request)
        rp2350_while_parked();
}

void harts_take_signal(void)
{
    unsigned self = csr_read(mhartid);
    mmio_write32(SIGNALS, (uint32_t)SIGNAL_LOWER << self);
    mmio_fence();
    unsigned request = park_request;
    if (request % 2 == 1 && core_to_park == self) {
        stay_parked(request);
        rp2350_after_parking();
        park_answer = 0;
    }
}

// Neither core caches what it fetches from RAM, beyond the next few instructions.
void harts_fence_instructions(void)
{
    mmio_fence();
    mmio_fence_instructions();
}

bool rp2350_park_other_core(void)
{
    unsigned other = 1 - csr_read(mhartid);
    core_to_park = other;
    unsigned request = ++park_request;
    mmio_fence();
    harts_signal(other);
    for (uint64_t start = timer_now(); has_two_cores && park_answer != request;) {
        if (timer_now() - start > BOARD_TIMER_HZ)
            return false;
    }
    return true;
}

void rp2350_release_other_core(void)
{
    unsigned request = park_request++;
    while (park_answer == request)
        continue; // for a few instructions, since the other core is in nothing but its loop
}
