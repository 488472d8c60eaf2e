// Keeps the date: in the board's clock, or else as its distance from the time since reset.
#include "kernel/date.h"

#include "board.h"
#include "drivers/rtc.h"
#include "kernel/time.h"

// A 64-bit number takes two accesses, to the clock or to a 32-bit chip's memory.
static struct coro_spinlock lock;

#ifdef BOARD_RTC

#define read_seconds rtc_read
#define write_seconds rtc_write

#else

// What time_now() lacks of the timer's counts since 1970, made odd; or 0 if that is unknown.
static uint64_t offset;

static uint64_t read_seconds(void)
{
    return offset != 0 ? time_to(offset + time_now(), TIME_SECONDS) : 0;
}

static void write_seconds(uint64_t seconds)
{
    offset = (time_from(seconds, TIME_SECONDS) - time_now()) | 1;
}

#endif

uint64_t date_now(void)
{
    coro_spin_lock(&lock);
    uint64_t seconds = read_seconds();
    coro_spin_unlock(&lock);
    return seconds;
}

bool date_set(uint64_t seconds)
{
    if (seconds < 1 || seconds > DATE_LATEST)
        return false;
    coro_spin_lock(&lock);
    write_seconds(seconds);
    coro_spin_unlock(&lock);
    return true;
}
