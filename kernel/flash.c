// Joins the board's flash driver to lib/store, and lets tasks share it.
#include "kernel/flash.h"

#include "board.h"
#include "drivers/flash_chip.h"
#include "drivers/pins.h"
#include "kernel/time.h"

// The same on every board. tools/rvcalc/store.py knows these too.
enum { SECTOR_BYTES = 4096, CONSOLE_SECTORS = 64, APPLICATION_SECTORS = 16 };
enum { EVENT_SECTORS = 8, RECORD_SECTORS = 160 };
enum {
    STORE_SECTORS = CONSOLE_SECTORS + APPLICATION_SECTORS,
    JOURNAL_SECTORS = EVENT_SECTORS + RECORD_SECTORS,
};

#ifdef BOARD_STORE_START

#define JOURNAL_START (BOARD_STORE_START + STORE_SECTORS * SECTOR_BYTES)

static struct coro_mutex mutex; // over the device

// The context of a region whose caller holds the lock. That of the others is NULL.
static const char caller_locks = 1;

bool flash_lock(void)
{
    enum { PATIENCE_SECONDS = 100 }; // longer than a driver waits
    return coro_mutex_lock(&mutex, time_after(PATIENCE_SECONDS, TIME_SECONDS)) == CORO_OK;
}

void flash_unlock(void)
{
    coro_mutex_unlock(&mutex);
}

static bool lock(const void *context)
{
    return context == &caller_locks || flash_lock();
}

// Passes on the result of what was done under the lock.
static bool unlock(const void *context, bool result)
{
    if (context != &caller_locks)
        flash_unlock();
    return result;
}

// Under the lock. A blank sector may still be part of somebody's file system. The stores and the
// journals are judged apart, so that a table which leaves room for just the stores lets them save.
static inline bool is_ours(uint32_t address)
{
    if (!BOARD_STORE_SHARED)
        return true;
    static bool was_found_free[2];
    bool is_journal = address >= JOURNAL_START;
    if (!was_found_free[is_journal])
        was_found_free[is_journal] =
            flash_chip_leaves_free(is_journal ? JOURNAL_START : BOARD_STORE_START,
                                   (is_journal ? JOURNAL_SECTORS : STORE_SECTORS) * SECTOR_BYTES);
    return was_found_free[is_journal];
}

const char *flash_problem(void)
{
    if (!flash_lock())
        return "the flash chip does not answer";
    const char *problem = flash_chip_problem();
    if (problem == NULL && !is_ours(BOARD_STORE_START))
        problem = "the flash's partition table gives the store's place to something else";
    flash_unlock();
    return problem;
}

static bool flash_read(void *context, uint32_t address, void *data, size_t size)
{
    return lock(context) && unlock(context, flash_chip_read(address, data, size));
}

// A chip that the program runs from is written with interrupts held off.
#if BOARD_PINS > 0 && (defined(BOARD_FLASH_WINDOW) || !defined(BOARD_FLASH_SPI))
#define HOLDS_OFF_EDGES true
#else
#define HOLDS_OFF_EDGES false
#endif

static bool begin_write(const void *context)
{
    bool is_locked = lock(context);
    if (HOLDS_OFF_EDGES && is_locked)
        pin_edges_hold_off(true);
    return is_locked;
}

static bool end_write(const void *context, bool result)
{
    if (HOLDS_OFF_EDGES)
        pin_edges_hold_off(false);
    return unlock(context, result);
}

static bool flash_program(void *context, uint32_t address, const void *data, size_t size)
{
    return begin_write(context) &&
           end_write(context, is_ours(address) && flash_chip_program(address, data, size));
}

static bool flash_erase(void *context, uint32_t address)
{
    return begin_write(context) &&
           end_write(context, is_ours(address) && flash_chip_erase(address));
}

static bool flash_sync(void *context)
{
    return lock(context) && unlock(context, flash_chip_sync());
}

const char *flash_journal_problem(void)
{
    const char *problem = flash_problem();
    if (problem == NULL && !(lock(NULL) && unlock(NULL, is_ours(JOURNAL_START))))
        return "the flash's partition table gives the journal's place to something else";
    return problem;
}

const char *flash_journal_failure(void)
{
    const char *problem = flash_problem();
    if (problem != NULL)
        return problem;
    uint8_t last;
    if (!flash_read(NULL, JOURNAL_START + JOURNAL_SECTORS * SECTOR_BYTES - 1, &last, 1))
        return "the store's file is too short for the journal; rvcalc --store FILE extends it";
    return "the journal's flash failed, or did not keep what was written";
}

#else

const char *flash_problem(void)
{
    return "this board has no store";
}

const char *flash_journal_problem(void)
{
    return flash_problem();
}

const char *flash_journal_failure(void)
{
    return flash_problem();
}

bool flash_lock(void)
{
    return false;
}

void flash_unlock(void)
{
}

#endif

#ifdef BOARD_STORE_START
#define REGION(first, count, locking)                     \
    {flash_read,                                          \
     flash_program,                                       \
     flash_erase,                                         \
     flash_sync,                                          \
     .context = (void *)(locking),                        \
     .start = BOARD_STORE_START + (first) * SECTOR_BYTES, \
     .sector_size = SECTOR_BYTES,                         \
     .sectors = (count),                                  \
     .shared = BOARD_STORE_SHARED}
#else
#define REGION(first, count, locking) {.sectors = 0} // which store_open() refuses
#endif

const struct store_flash flash_for_console = REGION(0, CONSOLE_SECTORS, NULL);
const struct store_flash flash_for_application = REGION(CONSOLE_SECTORS, APPLICATION_SECTORS, NULL);
const struct store_flash flash_for_events = REGION(STORE_SECTORS, EVENT_SECTORS, &caller_locks);
const struct store_flash flash_for_records =
    REGION(STORE_SECTORS + EVENT_SECTORS, RECORD_SECTORS, &caller_locks);
