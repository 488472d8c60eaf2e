// Restarts the machine, and leaves a note of the reason for the next boot.
#include "kernel/restart.h"

#include "boot/boot.h"
#include "boot/platform.h"
#include "drivers/pins.h"
#include "kernel/private.h"

#include <string.h>

enum { MOST_FAILURES = 11, HEALTHY_SECONDS = 600 };

_Static_assert(sizeof restart_note <= (sizeof(void *) == 4 ? 24 : 64), "linker.ld has room for it");

struct watchdog_alarm watchdog_alarm = {.due = CORO_FOREVER};

// Another image's note would point to names that are not there.
static uint32_t check_word(void)
{
    uint32_t word;
    memcpy(&word, image_id_start, sizeof word);
    return word | 1;
}

void restart_read_note(void)
{
    struct restart_note *note = &restart_note;
    if (note->check != check_word() || note->cause > RESTART_BY_TRAP)
        *note = (struct restart_note){.check = check_word()};
    if (!note->is_fresh) {
        note->cause = platform_was_reset_by_watchdog() ? RESTART_BY_WATCHDOG : RESTART_BY_POWER;
        note->task = NULL;
    }
    if (note->cause < RESTART_BY_WATCHDOG)
        note->failures = 0;
    else if (note->failures < MOST_FAILURES)
        note->failures++;
    note->is_fresh = note->restarts_at_trap = false;
}

unsigned restart_pause_seconds(void)
{
    return restart_note.failures < 2 ? 0 : 1u << (restart_note.failures - 1);
}

void restart_forgive_failures(void)
{
    if (platform_time() > (coro_time)(restart_pause_seconds() + HEALTHY_SECONDS) * BOARD_TIMER_HZ)
        restart_note.failures = 0;
}

void restart_at_fatal_trap(bool restarts)
{
    restart_note.restarts_at_trap = restarts;
}

void restart_prepare(unsigned cause, const char *task, unsigned number)
{
    restart_note.cause = (uint8_t)cause;
    restart_note.task = task;
    restart_note.number = (uint8_t)number;
    restart_note.is_fresh = true;
    restart_forgive_failures();
    pins_make_all_safe(); // last, so that the interrupted task's stack has no frame of ours
}

void restart_now(void)
{
    uintptr_t before = interrupts_off(); // or a task could drive its pin again
    restart_prepare(RESTART_AS_ASKED, NULL, 0);
    platform_reset();
    pins_carry_on();
    restart_note.is_fresh = false;
    interrupts_restore(before);
}

void watchdog_bite(void)
{
    watchdog_alarm.due = CORO_FOREVER;
    restart_prepare(RESTART_BY_WATCHDOG, watchdog_alarm.task, watchdog_alarm.number);
    platform_reset();
    pins_carry_on();
}
