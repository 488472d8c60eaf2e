// Joins the board's flash driver to lib/store, and lets tasks share it.
#include "kernel/flash.h"

#include "board.h"
#include "drivers/flash/spi_nor.h"
#include "drivers/flash/virtio_disk.h"
#include "drivers/uart/uart.h"
#include "kernel/time.h"
#include "kernel/tty.h"

// The same on every board. tools/rvcalc/store.py knows these too.
enum { SECTOR_BYTES = 4096, CONSOLE_SECTORS = 64, APPLICATION_SECTORS = 16 };

#if defined(BOARD_FLASH_WINDOW)

// Each command runs with interrupts masked on the only hart, so it needs no lock.
static const struct spi_nor chip = {BOARD_FLASH_SPI, BOARD_FLASH_WINDOW, BOARD_FLASH_MIB > 16};

static bool flash_read(void *unused, uint32_t address, void *data, size_t size)
{
    (void)unused;
    return spi_nor_read(&chip, address, data, size);
}

static bool flash_program(void *unused, uint32_t address, const void *data, size_t size)
{
    (void)unused;
    return spi_nor_program(&chip, address, data, size);
}

// An erase outlasts the UART's FIFO, so the sender is first asked to stop, and given time to. If it
// sends on, the tty finds the FIFO full afterwards and reports the loss.
static bool flash_erase(void *unused, uint32_t address)
{
    enum { STOPPING_MS = 60 };
    (void)unused;
    tty_hold_sender(true);
    coro_sleep(time_from(STOPPING_MS, TIME_MS));
    bool finished = spi_nor_erase(&chip, address);
    tty_hold_sender(false);
    return finished;
}

static bool flash_sync(void *unused)
{
    (void)unused;
    return true;
}

const char *flash_problem(void)
{
    return spi_nor_answers(&chip) ? NULL
                                  : "the flash chip does not answer; QEMU's cannot be written";
}

#elif defined(BOARD_FLASH_SPI) || defined(BOARD_FLASH_VIRTIO)

#define NO_FILE "there is no store; run rvcalc with --store FILE"

static struct coro_mutex mutex; // over the device

static bool lock(void)
{
    enum { PATIENCE_SECONDS = 100 }; // longer than a driver waits
    return coro_mutex_lock(&mutex, time_after(PATIENCE_SECONDS, TIME_SECONDS)) == CORO_OK;
}

// Passes on the result of what was done under the lock.
static bool unlock(bool result)
{
    coro_mutex_unlock(&mutex);
    return result;
}

#ifdef BOARD_FLASH_SPI

static const struct spi_nor chip = {BOARD_FLASH_SPI, 0, BOARD_FLASH_MIB > 16};
#define DRIVER(call, ...) spi_nor_##call(&chip, __VA_ARGS__)
#define DRIVER_SYNC() true

// QEMU always has a chip. Given no file, the launcher fills it with zeros.
const char *flash_problem(void)
{
    if (!lock() || !unlock(spi_nor_answers(&chip)))
        return "the flash chip does not answer";
    uint32_t first = 1;
    if (!uart_has_baud_rate(BOARD_UART))
        flash_for_console.read(NULL, BOARD_STORE_START, &first, sizeof first);
    return first == 0 ? NO_FILE : NULL;
}

#else

#define DRIVER(call, ...) virtio_disk_##call(BOARD_FLASH_VIRTIO, __VA_ARGS__)
#define DRIVER_SYNC() virtio_disk_sync(BOARD_FLASH_VIRTIO)

const char *flash_problem(void)
{
    return virtio_disk_answers(BOARD_FLASH_VIRTIO) ? NULL : NO_FILE;
}

#endif

static bool flash_read(void *unused, uint32_t address, void *data, size_t size)
{
    (void)unused;
    return lock() && unlock(DRIVER(read, address, data, size));
}

static bool flash_program(void *unused, uint32_t address, const void *data, size_t size)
{
    (void)unused;
    return lock() && unlock(DRIVER(program, address, data, size));
}

static bool flash_erase(void *unused, uint32_t address)
{
    (void)unused;
    return lock() && unlock(DRIVER(erase, address));
}

static bool flash_sync(void *unused)
{
    (void)unused;
    return lock() && unlock(DRIVER_SYNC());
}

#else

const char *flash_problem(void)
{
    return "this board has no store";
}

#endif

#ifdef BOARD_STORE_START
#define REGION(first, count)                              \
    {flash_read,                                          \
     flash_program,                                       \
     flash_erase,                                         \
     flash_sync,                                          \
     .start = BOARD_STORE_START + (first) * SECTOR_BYTES, \
     .sector_size = SECTOR_BYTES,                         \
     .sectors = (count),                                  \
     .shared = BOARD_STORE_SHARED}
#else
#define REGION(first, count) {.sectors = 0} // which store_open() refuses
#endif

const struct store_flash flash_for_console = REGION(0, CONSOLE_SECTORS);
const struct store_flash flash_for_application = REGION(CONSOLE_SECTORS, APPLICATION_SECTORS);
