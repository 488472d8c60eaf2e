// Waiting for a device, and for a bus.
#include "drivers/devices/private.h"

#include <string.h>

struct coro_spinlock device_lock;

const char *device_explain(enum device_result result)
{
#define X(name, text) text "\0"
    const char *text = DEVICE_RESULTS(X);
#undef X
    for (unsigned i = 0; i < result; i++)
        text += strlen(text) + 1;
    return text;
}

// The time is read before the register, so a task that was preempted for long is not timed out.
enum device_result device_poll(uintptr_t address, uint32_t bits, uint32_t busy, uint32_t *value)
{
    // A sensor may hold I2C's clock for the 85 ms that it takes to measure.
    enum {
        SPIN = BOARD_TIMER_HZ / 2500,
        NAP = BOARD_TIMER_HZ / 2000,
        PATIENCE = BOARD_TIMER_HZ / 5
    };
    uint32_t start = (uint32_t)coro_board_now();
    for (uint32_t waited = 0;; waited = (uint32_t)coro_board_now() - start) {
        if (((*value = mmio_read32(address)) & bits) != busy)
            return DEVICE_OK;
        if (waited > PATIENCE)
            return DEVICE_TIMEOUT;
        if (waited > SPIN && coro_sleep(NAP) == CORO_CANCELLED)
            return DEVICE_CANCELLED;
    }
}

bool device_begin(struct device_transfer *transfer, enum device_result problem,
                  struct coro_mutex *bus, coro_time deadline)
{
    *transfer = (struct device_transfer){.result = problem};
    if (problem != DEVICE_OK)
        return false;
    enum coro_result result = coro_mutex_lock(bus, deadline);
    transfer->has_bus = result == CORO_OK;
    if (!transfer->has_bus)
        transfer->result = result == CORO_TIMEOUT ? DEVICE_OTHER_READER : DEVICE_CANCELLED;
    mmio_fence();
    return transfer->has_bus;
}

enum device_result device_end(struct device_transfer *transfer, struct coro_mutex *bus)
{
    mmio_fence();
    if (transfer->has_bus)
        coro_mutex_unlock(bus);
    return transfer->result;
}
